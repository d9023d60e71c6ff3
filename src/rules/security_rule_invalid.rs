use crate::finding::declare_rule;

declare_rule! {
    /// A security rule is refused, or does not do what it says.
    ///
    /// Its priority is out of range or taken, or it names its peer in two ways. An allow-list that the
    /// provider drops is a warning.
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
    ///       - name: nodes
    ///         role: cluster
    ///         securityGroup:
    ///           securityRules:
    ///             - {name: web, description: HTTPS, direction: Inbound, protocol: Tcp, priority: 50}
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
    ///       - name: nodes
    ///         role: cluster
    ///         securityGroup:
    ///           securityRules:
    ///             - {name: web, description: HTTPS, direction: Inbound, protocol: Tcp, priority: 500}
    /// ```
    RULE = "security-rule-invalid", Error, OnRead
}
