use crate::finding::declare_rule;

declare_rule! {
    /// Two fields are set that exclude each other.
    ///
    /// A schema, a webhook or a component refuses the pair. The finding points at both.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: AzureMachineTemplate
    /// metadata: {name: workers}
    /// spec:
    ///   template:
    ///     spec:
    ///       subnetName: workers
    ///       networkInterfaces: [{subnetName: workers}]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: AzureMachineTemplate
    /// metadata: {name: workers}
    /// spec:
    ///   template:
    ///     spec:
    ///       networkInterfaces: [{subnetName: workers}]
    /// ```
    RULE = "conflicting-fields", Error, OnRead
}
