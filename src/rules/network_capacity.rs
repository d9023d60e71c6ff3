use super::subnet_capacity::blame_groups;
use crate::finding::{Log, declare_rule};
use crate::model::{Cluster, Group};

declare_rule! {
    /// More machines may join a network than the cloud lets attach to one.
    ///
    /// A Hetzner network takes 100 servers and load balancers together, however large its range. The count
    /// is for the peak: every autoscaler at its maximum, plus the extra machines of a rolling upgrade. It
    /// is a warning because the limit is the cloud's to change.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: alder}
    /// spec:
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: HetznerCluster, name: alder}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: alder}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true}
    /// ---
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: MachineDeployment
    /// metadata: {name: workers}
    /// spec:
    ///   clusterName: alder
    ///   replicas: 120
    ///   template:
    ///     spec:
    ///       infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: HCloudMachineTemplate, name: workers}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HCloudMachineTemplate
    /// metadata: {name: workers}
    /// spec:
    ///   template: {spec: {type: cpx31}}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: alder}
    /// spec:
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: HetznerCluster, name: alder}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: alder}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true}
    /// ---
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: MachineDeployment
    /// metadata: {name: workers}
    /// spec:
    ///   clusterName: alder
    ///   replicas: 60
    ///   template:
    ///     spec:
    ///       infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: HCloudMachineTemplate, name: workers}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HCloudMachineTemplate
    /// metadata: {name: workers}
    /// spec:
    ///   template: {spec: {type: cpx31}}
    /// ```
    RULE = "network-capacity", Warning, Cluster(check)
}

fn check(cluster: &Cluster, log: &Log) {
    for (position, network) in cluster.networks.iter().enumerate() {
        let Some(limit) = network.max_attachments else { continue };
        let attaches = |group: &&Group| {
            let mut subnets =
                group.placements.iter().flat_map(|placement| cluster.subnets_at(&placement.subnets));
            subnets.any(|subnet| subnet.network == Some(position))
        };
        let groups = cluster.groups.iter().filter(attaches);
        let own_subnets = cluster.subnets.iter().filter(|subnet| subnet.network == Some(position));
        let others = own_subnets.flat_map(|subnet| [subnet.overhead, subnet.likely_overhead]);
        let peak: u128 = groups.clone().map(Group::peak).chain(others).map(u128::from).sum();
        if peak <= limit.into() {
            continue;
        }
        let message = format!(
            "network `{}` takes {limit} machines and load balancers, but up to {peak} may attach",
            network.name
        );
        let fault = RULE
            .at(&network.place, message)
            .about(network.name.clone())
            .short_by(peak - u128::from(limit))
            .help("Those past the limit are never created. Use fewer and larger machines, or split the cluster.");
        log.report(blame_groups(fault, &mut { groups }, false));
    }
}
