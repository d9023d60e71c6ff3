use crate::finding::declare_rule;

declare_rule! {
    /// An update is accepted but never acted on.
    ///
    /// The manifest and the running cluster then disagree, and the next rebuild brings the change out
    /// unannounced. This rule needs `--previous`.
    ///
    /// ## Before the update
    ///
    /// ```yaml previous
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: alder}
    /// spec:
    ///   clusterNetwork:
    ///     pods: {cidrBlocks: [10.244.0.0/16]}
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: alder}
    /// ```
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: alder}
    /// spec:
    ///   clusterNetwork:
    ///     pods: {cidrBlocks: [10.244.0.0/15]}
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: alder}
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
    ///     pods: {cidrBlocks: [10.244.0.0/16]}
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: alder}
    /// ```
    RULE = "ineffective-update", Warning, OnRead
}
