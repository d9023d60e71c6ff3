use crate::finding::declare_rule;

declare_rule! {
    /// A load balancer cannot be made as it is described.
    ///
    /// Its type, front ends or listeners do not go together, so the provider refuses it or never finishes
    /// it.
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
    ///     apiServerLB:
    ///       type: Internal
    ///       frontendIPs: [{name: api, privateIP: 10.0.0.100}, {name: spare, privateIP: 10.0.0.101}]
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
    ///     apiServerLB:
    ///       type: Internal
    ///       frontendIPs: [{name: api, privateIP: 10.0.0.100}]
    /// ```
    RULE = "load-balancer-invalid", Error, OnRead
}
