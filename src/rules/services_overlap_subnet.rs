use super::pods_overlap_subnet::check_range;
use crate::finding::{Log, declare_rule};
use crate::model::Cluster;

declare_rule! {
    /// The service range shares addresses with a subnet.
    ///
    /// When a Service is given the address of a node or a load balancer, every node redirects traffic for
    /// that address to the Service. It may take a long time to happen, and official templates have this
    /// overlap, so it is a warning.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: alder}
    /// spec:
    ///   clusterNetwork:
    ///     services: {cidrBlocks: [10.96.0.0/12]}
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: alder}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: AzureCluster
    /// metadata: {name: alder}
    /// spec:
    ///   location: westeurope
    ///   networkSpec:
    ///     vnet: {cidrBlocks: [10.96.0.0/20]}
    ///     subnets:
    ///       - {name: control, role: control-plane, cidrBlocks: [10.96.0.0/24]}
    ///       - {name: workers, role: node, cidrBlocks: [10.96.4.0/22]}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: alder}
    /// spec:
    ///   clusterNetwork:
    ///     services: {cidrBlocks: [172.20.0.0/16]}
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: alder}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: AzureCluster
    /// metadata: {name: alder}
    /// spec:
    ///   location: westeurope
    ///   networkSpec:
    ///     vnet: {cidrBlocks: [10.96.0.0/20]}
    ///     subnets:
    ///       - {name: control, role: control-plane, cidrBlocks: [10.96.0.0/24]}
    ///       - {name: workers, role: node, cidrBlocks: [10.96.4.0/22]}
    /// ```
    RULE = "services-overlap-subnet", Warning, Cluster(check)
}

fn check(cluster: &Cluster, log: &Log) {
    let help =
        "A Service may get an address that is in use there, and capture its traffic. Move the service range.";
    check_range(&RULE, "service", &cluster.services, help, cluster, log);
}
