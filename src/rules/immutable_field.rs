use crate::finding::declare_rule;

declare_rule! {
    /// An update changes a field that cannot change.
    ///
    /// The provider refuses the update; the only way to the new value is a new object. Writing out a
    /// default is no change. This rule needs `--previous`.
    ///
    /// ## Before the update
    ///
    /// ```yaml previous
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: alder}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true}
    /// ```
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: alder}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true, subnetCidrBlock: 10.0.0.0/23}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: alder}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true, subnetCidrBlock: 10.0.0.0/24}
    /// ```
    RULE = "immutable-field", Error, OnRead
}
