use crate::finding::{Log, declare_rule};
use crate::model::{Action, Cluster, Lifecycle, OnDelete};
use crate::object::Place;

declare_rule! {
    /// Something that exists already will be deleted with the cluster.
    ///
    /// Several providers adopt a network that they find by name, label or tag, and then treat it as their
    /// own. Deleting the cluster deletes it, whoever else uses it. `netfit plan` lists what each cluster
    /// would take along.
    ///
    /// ## Inventory
    ///
    /// ```json inventory
    /// [{"id": 4100, "name": "shared", "ip_range": "10.0.0.0/16", "labels": {"caph-cluster-alder": "owned"},
    ///   "subnets": [{"type": "cloud", "ip_range": "10.0.0.0/24", "network_zone": "eu-central", "gateway": "10.0.0.1"}]}]
    /// ```
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: alder}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: birch}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true}
    /// ```
    RULE = "adopted-but-deleted", Warning, Cluster(check)
}

fn is_lost(lifecycle: &Lifecycle) -> bool {
    lifecycle.action == Action::Adopt
        && lifecycle.on_delete == OnDelete::Delete
        && !lifecycle.made_by_controller
}

fn check(cluster: &Cluster, log: &Log) {
    let check_one = |noun: &str, name: &str, place: &Place, lifecycle: &Lifecycle| {
        if is_lost(lifecycle) {
            let fault =
                RULE.at(place, format!("{noun} `{name}` exists already, but is deleted with the cluster"));
            let help = if lifecycle.note.is_empty() {
                "Make sure that nothing else uses it."
            } else {
                lifecycle.note
            };
            log.report(fault.label("adopted").about(format!("{noun} {name}")).help(help));
        }
    };
    cluster.networks.iter().for_each(|one| check_one("network", &one.name, &one.place, &one.lifecycle));
    // A network takes its subnets along, which needs no finding of its own.
    let apart = cluster
        .subnets
        .iter()
        .filter(|one| cluster.network_of(one).is_none_or(|network| !is_lost(&network.lifecycle)));
    apart.for_each(|one| check_one("subnet", &one.name, &one.place, &one.lifecycle));
    cluster.resources.iter().for_each(|one| check_one(one.kind, &one.name, &one.place, &one.lifecycle));
}
