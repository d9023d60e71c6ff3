use crate::finding::declare_rule;

declare_rule! {
    /// An update is accepted, and deletes or strands something.
    ///
    /// Nothing refuses the change, but the controller acts on it. Renaming an Azure subnet, for one,
    /// deletes the old subnet. This rule needs `--previous`.
    ///
    /// ## Before the update
    ///
    /// ```yaml previous
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: AzureCluster
    /// metadata: {name: alder}
    /// spec:
    ///   location: westeurope
    ///   networkSpec:
    ///     subnets:
    ///       - {name: control, role: control-plane}
    ///       - {name: workers, role: node}
    /// ```
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: AzureCluster
    /// metadata: {name: alder}
    /// spec:
    ///   location: westeurope
    ///   networkSpec:
    ///     subnets:
    ///       - {name: control, role: control-plane}
    ///       - {name: nodes, role: node}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: AzureCluster
    /// metadata: {name: alder}
    /// spec:
    ///   location: westeurope
    ///   networkSpec:
    ///     subnets:
    ///       - {name: control, role: control-plane}
    ///       - {name: workers, role: node}
    /// ```
    RULE = "destructive-update", Warning, OnRead
}
