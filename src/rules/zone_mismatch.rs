use crate::finding::declare_rule;

declare_rule! {
    /// Things that must share a zone or region do not.
    ///
    /// Hetzner's `networkZone`, for one, defaults to `eu-central` whatever the regions are, and a server in
    /// another zone cannot attach.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: alder}
    /// spec:
    ///   controlPlaneRegions: [ash]
    ///   controlPlaneLoadBalancer: {region: ash}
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
    ///   controlPlaneRegions: [ash]
    ///   controlPlaneLoadBalancer: {region: ash}
    ///   hcloudNetwork: {enabled: true, networkZone: us-east}
    /// ```
    RULE = "zone-mismatch", Error, OnRead
}
