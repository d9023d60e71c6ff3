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
    check_pods(cluster, log);
    check_nodes(cluster, log);
}

fn check_nodes(cluster: &Cluster, log: &Log) {
    let Some(services) = cluster.services.known.first().filter(|_| cluster.kubeadm.is_some()) else { return };
    let family = services.value.family();
    let mut subnets = cluster
        .subnets
        .iter()
        .filter(|subnet| subnet.role.holds_nodes())
        .map(|subnet| subnet.ranges.effective());
    let nodes = subnets.clone().find_map(|blocks| blocks.known.first());
    let lack_it = subnets.all(|blocks| blocks.complete && blocks.of_family(family).next().is_none());
    if let Some(nodes) = nodes.filter(|_| lack_it && !log.has_fault_at(&services.place)) {
        let message =
            format!("the first service range {services} is {family}, but no subnet of the nodes is");
        let help = "The API server exits unless it advertises an address of that family. Put the nodes' family first.";
        log.report(RULE.at(services, message).label("services").also(nodes, "nodes").help(help));
    }
}

fn check_pods(cluster: &Cluster, log: &Log) {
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
