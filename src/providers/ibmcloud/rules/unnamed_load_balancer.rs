use crate::finding::declare_rule;
use crate::reader::{Field, Reader};

declare_rule! {
    /// A PowerVS cluster's only public load balancer is first in its list and has no name.
    ///
    /// The provider creates it as `NAME-loadbalancer-public`, and then waits for the host name of
    /// `NAME-loadbalancer-public-0`. The cluster never gets an endpoint. A name of your own avoids this.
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
    ///   network: {type: Provision, provision: {dhcpServer: {cidr: 172.24.8.0/24}}}
    ///   vpc: {type: Provision, region: us-south, provision: {name: yew}}
    ///   transitGateway:
    ///     type: Provision
    ///     vpcConnection: {type: Provision}
    ///     powerVSConnection: {type: Provision}
    ///   loadBalancers: [{type: Provision, provision: {type: Public}}]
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
    ///   loadBalancers: [{type: Provision, provision: {name: yew-api, type: Public}}]
    /// ```
    RULE = "ibm-unnamed-load-balancer", Warning, OnRead
}

pub fn check(reader: &Reader, name: &Field, default_name: &str) {
    if !name.is_mentioned() && name.is_absent() {
        let fault = RULE.at(name, "the only public load balancer has no name").help(format!(
            "The provider makes `{default_name}` but waits for `{default_name}-0`, so the cluster never gets an \
             endpoint. Name it."
        ));
        reader.report(if reader.own_name().is_some() { fault.fix_to(default_name) } else { fault });
    }
}
