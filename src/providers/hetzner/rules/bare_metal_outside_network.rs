use crate::finding::{Fault, declare_rule};
use crate::reader::{Field, Reader};

declare_rule! {
    /// A cluster with a private network has bare metal machines.
    ///
    /// The provider attaches only cloud servers to the network, and does not support this mix. The bare
    /// metal nodes cannot reach private addresses unless you connect them through a vSwitch yourself.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: shop}
    /// spec:
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: HetznerCluster, name: shop}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: shop}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true}
    /// ---
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: MachineDeployment
    /// metadata: {name: metal}
    /// spec:
    ///   clusterName: shop
    ///   template:
    ///     spec:
    ///       infrastructureRef:
    ///         apiGroup: infrastructure.cluster.x-k8s.io
    ///         kind: HetznerBareMetalMachineTemplate
    ///         name: metal
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerBareMetalMachineTemplate
    /// metadata: {name: metal}
    /// spec: {template: {spec: {}}}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: shop}
    /// spec:
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: HetznerCluster, name: shop}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: shop}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: false}
    /// ---
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: MachineDeployment
    /// metadata: {name: metal}
    /// spec:
    ///   clusterName: shop
    ///   template:
    ///     spec:
    ///       infrastructureRef:
    ///         apiGroup: infrastructure.cluster.x-k8s.io
    ///         kind: HetznerBareMetalMachineTemplate
    ///         name: metal
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerBareMetalMachineTemplate
    /// metadata: {name: metal}
    /// spec: {template: {spec: {}}}
    /// ```
    RULE = "hetzner-bare-metal-outside-network", Warning, OnRead
}

pub fn fault(machine: &Reader, enabled: &Field) -> Fault {
    let spec = machine.spec();
    RULE.at(enabled, "the cluster has a private network, which its bare metal machines do not join")
        .also(if spec.is_mentioned() { spec.place() } else { machine.object.place() }, "bare metal")
        .help("The provider does not support this mix. Turn the network off, or attach them by a vSwitch yourself.")
}
