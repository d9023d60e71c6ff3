use crate::finding::declare_rule;

declare_rule! {
    /// A value is not one that its field allows.
    ///
    /// A schema, a webhook or a component refuses it. The finding lists what is allowed.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    /// kind: KubeadmControlPlane
    /// metadata: {name: alder}
    /// spec:
    ///   replicas: 2
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    /// kind: KubeadmControlPlane
    /// metadata: {name: alder}
    /// spec:
    ///   replicas: 3
    /// ```
    RULE = "invalid-value", Error, OnRead
}
