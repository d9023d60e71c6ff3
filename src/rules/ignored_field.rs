use crate::finding::declare_rule;

declare_rule! {
    /// A field is accepted and then has no effect.
    ///
    /// The cluster comes up, but not as the manifest says. The finding tells what happens instead.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    /// kind: OpenStackCluster
    /// metadata: {name: alder}
    /// spec:
    ///   managedSubnets: [{cidr: 10.6.0.0/24}]
    ///   network: {filter: {name: team}}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    /// kind: OpenStackCluster
    /// metadata: {name: alder}
    /// spec:
    ///   managedSubnets: [{cidr: 10.6.0.0/24}]
    /// ```
    RULE = "ignored-field", Warning, OnRead
}
