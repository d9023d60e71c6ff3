use crate::finding::declare_rule;

declare_rule! {
    /// A field that the network needs is left out.
    ///
    /// The object is refused, or is admitted and never becomes ready. It is not reported where a patch may
    /// supply the field.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: alder}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {enabled: true}
    ///   hcloudNetwork: {enabled: true}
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
    ///   controlPlaneLoadBalancer: {enabled: true, region: fsn1}
    ///   hcloudNetwork: {enabled: true}
    /// ```
    RULE = "missing-field", Error, OnRead
}
