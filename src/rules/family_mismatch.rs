use crate::address::{Cidr, Family};
use crate::finding::{Log, declare_rule};
use crate::model::Cluster;

declare_rule! {
    /// Services use an IP family that the pods or the API server lack.
    ///
    /// A Service of a family in which no pod has an address has no backends. With kubeadm this happens by
    /// omission: IPv6 pods without a service range get the IPv4 default. The API server also exits if the
    /// first service range is not of the family of its advertised address.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: alder}
    /// spec:
    ///   clusterNetwork:
    ///     pods: {cidrBlocks: ["fd00:1::/56"]}
    ///   controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: alder}
    /// ---
    /// apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    /// kind: KubeadmControlPlane
    /// metadata: {name: alder}
    /// spec:
    ///   replicas: 3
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
    ///     pods: {cidrBlocks: ["fd00:1::/56"]}
    ///     services: {cidrBlocks: ["fd00:2::/108"]}
    ///   controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: alder}
    /// ---
    /// apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    /// kind: KubeadmControlPlane
    /// metadata: {name: alder}
    /// spec:
    ///   replicas: 3
    /// ```
    RULE = "family-mismatch", Warning, Cluster(check)
}

fn check(cluster: &Cluster, log: &Log) {
    let Some(pods) = cluster.pods.known.first().filter(|_| cluster.pods.complete) else { return };
    for family in
        [Family::V4, Family::V6].into_iter().filter(|family| cluster.pods.of_family(*family).next().is_none())
    {
        let Some(services) = cluster.services.of_family(family).find(|range| !log.has_fault_at(&range.place))
        else {
            continue;
        };
        let message = format!(
            "the service range {services} is {family}, but the pods have only {}",
            pods.value.family()
        );
        let help = "Services of that family have no backends. Give pods and services the same families.";
        log.report(RULE.at(services, message).label("services").also(pods, "pods").help(help));
    }
}
