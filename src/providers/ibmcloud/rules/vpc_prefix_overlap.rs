use crate::address::Cidr;
use crate::finding::{Log, declare_rule};
use crate::model::{Blocks, Cluster};
use crate::providers::ibmcloud::VPC_LIMITS;

declare_rule! {
    /// The PowerVS network, the pods or the services overlap the address prefixes of an IBM Cloud VPC.
    ///
    /// A new VPC gets a /18 for each zone from its region's own /16, between 10.240.0.0 and 10.255.0.0, and the
    /// cloud places the subnets in those. A transit gateway cannot route to a PowerVS network that overlaps
    /// them, and pods or services there hide the load balancers or nodes. The common pod range 10.244.0.0/16
    /// is Tokyo's.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta3
    /// kind: IBMPowerVSCluster
    /// metadata:
    ///   name: yew
    /// spec:
    ///   topology: LoadBalancer
    ///   zone: dal10
    ///   resourceGroup: {type: Reference, reference: {name: platform}}
    ///   workspace: {type: Provision, provision: {name: yew}}
    ///   network: {type: Provision, provision: {dhcpServer: {cidr: 10.240.8.0/24}}}
    ///   vpc: {type: Provision, region: us-south, provision: {name: yew}}
    ///   transitGateway:
    ///     type: Provision
    ///     vpcConnection: {type: Provision}
    ///     powerVSConnection: {type: Provision}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta3
    /// kind: IBMPowerVSCluster
    /// metadata:
    ///   name: yew
    /// spec:
    ///   topology: LoadBalancer
    ///   zone: dal10
    ///   resourceGroup: {type: Reference, reference: {name: platform}}
    ///   workspace: {type: Provision, provision: {name: yew}}
    ///   network: {type: Provision, provision: {dhcpServer: {cidr: 172.24.8.0/24}}}
    ///   vpc: {type: Provision, region: us-south, provision: {name: yew}}
    ///   transitGateway:
    ///     type: Provision
    ///     vpcConnection: {type: Provision}
    ///     powerVSConnection: {type: Provision}
    /// ```
    RULE = "ibm-vpc-prefix-overlap", Warning, Cluster(check)
}

fn check(cluster: &Cluster, log: &Log) {
    let is_vpc = |limits| std::ptr::eq(limits, &VPC_LIMITS);
    let Some(vpc) = cluster.networks.iter().find(|network| is_vpc(network.limits)) else { return };
    let subnets = || cluster.subnets.iter().filter(|subnet| is_vpc(subnet.limits));
    let known_subnets = || subnets().flat_map(|subnet| subnet.ranges.effective().iter());
    let compare = |blocks: &Blocks, noun: &str, consequence: &str| {
        for range in blocks.iter().filter(|range| !log.has_fault_at(&range.place)) {
            let mut taken = vpc.ranges.effective().iter().chain(known_subnets());
            let Some(prefix) = taken.find(|prefix| prefix.value.overlaps(&range.value)) else { continue };
            let fault = RULE
                .at(range, format!("the {noun} {range} overlaps {prefix} of the VPC `{}`", vpc.name))
                .also(prefix, "the VPC")
                .help(format!("{consequence} Choose a range outside the VPC's prefixes."));
            log.report(fault);
        }
    };
    for network in cluster.networks.iter().filter(|network| !is_vpc(network.limits)) {
        compare(
            network.ranges.effective(),
            "PowerVS network",
            "The transit gateway cannot route between the two.",
        );
    }
    // Where every subnet's range is known, the rules on subnets say all there is to say.
    if subnets().any(|subnet| !subnet.ranges.effective().complete) {
        let consequence = "IBM Cloud may place the subnets there, out of the pods' reach.";
        compare(&cluster.pods, "pod range", consequence);
        compare(&cluster.services, "service range", consequence);
    }
}
