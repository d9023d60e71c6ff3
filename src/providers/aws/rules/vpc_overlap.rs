use crate::address::{AddressSet, Cidr};
use crate::finding::{Log, declare_rule};
use crate::model::Cluster;
use crate::providers::aws::ID;

declare_rule! {
    /// The pod or service range overlaps a part of the VPC that none of the cluster's subnets takes.
    ///
    /// Pods then cannot reach whatever else is, or comes to be, in that part of the VPC. A CNI that gives pods
    /// addresses from the VPC, such as Cilium in ENI mode, overlaps on purpose: waive the rule for it.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: teak}
    /// spec:
    ///   clusterNetwork:
    ///     pods: {cidrBlocks: [10.0.128.0/17]}
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: teak}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    /// kind: AWSCluster
    /// metadata: {name: teak}
    /// spec:
    ///   region: eu-west-1
    ///   network:
    ///     subnets:
    ///       - {id: public, availabilityZone: eu-west-1a, cidrBlock: 10.0.0.0/24, isPublic: true}
    ///       - {id: private, availabilityZone: eu-west-1a, cidrBlock: 10.0.1.0/24}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: teak}
    /// spec:
    ///   clusterNetwork:
    ///     pods: {cidrBlocks: [192.168.0.0/16]}
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: teak}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    /// kind: AWSCluster
    /// metadata: {name: teak}
    /// spec:
    ///   region: eu-west-1
    ///   network:
    ///     subnets:
    ///       - {id: public, availabilityZone: eu-west-1a, cidrBlock: 10.0.0.0/24, isPublic: true}
    ///       - {id: private, availabilityZone: eu-west-1a, cidrBlock: 10.0.1.0/24}
    /// ```
    RULE = "aws-vpc-overlap", Warning, Cluster(check)
}

fn check(cluster: &Cluster, log: &Log) {
    let Some(vpc) = cluster.networks.first().filter(|_| cluster.provider == Some(ID)) else { return };
    let mut subnets = None;
    for (ranges, noun) in [(&cluster.pods, "pod"), (&cluster.services, "service")] {
        for range in ranges.iter().filter(|range| !log.has_fault_at(&range.place)) {
            let mut blocks = vpc.ranges.effective().iter().enumerate();
            let Some((position, block)) = blocks.find(|(_, block)| block.value.overlaps(&range.value)) else {
                continue;
            };
            // A secondary block that is the pod range is there for the pods.
            let is_meant = noun == "pod" && position > 0 && block.value == range.value;
            let subnets: &AddressSet =
                subnets.get_or_insert_with(|| cluster.subnet_ranges().map(|(_, own)| own.value).collect());
            if !is_meant && !subnets.overlaps(range.value) {
                let fault = RULE
                    .at(range, format!("the {noun} range {range} overlaps the VPC's {block}"))
                    .also(block, "the VPC")
                    .help(
                        "Pods cannot reach what else is in that part of the VPC. Choose a range outside it.",
                    );
                log.report(fault);
            }
        }
    }
}
