use crate::finding::{Fault, declare_rule};
use crate::reader::Field;

declare_rule! {
    /// `hcloudNetwork.id` is in no released provider.
    ///
    /// The field is a proposal. A released CRD does not have it: strict clients refuse the object, and
    /// others drop the field, so the provider creates a new network with the default ranges. Waive this
    /// rule if you run a build that has the field.
    ///
    /// A released provider adopts a network that has the label `caph-cluster-NAME=owned`, and then deletes
    /// it with the cluster.
    ///
    /// With this inventory:
    ///
    /// ```json inventory
    /// [{"id": 4100, "name": "shared", "ip_range": "10.0.0.0/16", "labels": {},
    ///   "subnets": [
    ///     {"type": "cloud", "ip_range": "10.0.0.0/24", "network_zone": "eu-central"}]}]
    /// ```
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: shop}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true, id: 4100}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: shop}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true, cidrBlock: 10.8.0.0/16, subnetCidrBlock: 10.8.1.0/24}
    /// ```
    RULE = "hetzner-network-id-unreleased", Warning, OnRead
}

pub fn fault(id: &Field) -> Fault {
    RULE.at(id, "released providers have no hcloudNetwork.id").help(
        "They refuse the field, or drop it and create a new network. Use a build that has it, or adopt the \
         network with the label caph-cluster-NAME=owned.",
    )
}
