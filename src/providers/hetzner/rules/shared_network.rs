use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::finding::{Log, declare_rule};
use crate::model::{Cluster, Network, OnDelete};
use crate::providers::hetzner::ID;

declare_rule! {
    /// HetznerClusters in two namespaces have the same name.
    ///
    /// The provider finds a network by a label that holds the HetznerCluster's name but not its namespace.
    /// If both clusters use one Hetzner project they share a network, and deleting either one deletes it.
    /// Manifests do not show the project: waive this rule if the projects differ.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: shop, namespace: red}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: shop, namespace: blue}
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
    /// metadata: {name: red-shop, namespace: red}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: HetznerCluster
    /// metadata: {name: blue-shop, namespace: blue}
    /// spec:
    ///   controlPlaneRegions: [fsn1]
    ///   controlPlaneLoadBalancer: {region: fsn1}
    ///   hcloudNetwork: {enabled: true}
    /// ```
    RULE = "hetzner-shared-network", Warning, Fleet(check)
}

fn check(clusters: &[Cluster], _: &Config, log: &Log) {
    let mut first_by_name: FxHashMap<&str, (&Cluster, &Network)> = FxHashMap::default();
    for cluster in
        clusters.iter().filter(|cluster| cluster.provider == Some(ID) && cluster.namespace.is_some())
    {
        let Some(network) = cluster.networks.first() else { continue };
        let is_placeholder = network.name.contains(['$', '{', '*']);
        if is_placeholder || network.lifecycle.on_delete != OnDelete::Delete {
            continue;
        }
        let (first, theirs) = *first_by_name.entry(&network.name).or_insert((cluster, network));
        let are_apart = network
            .identity
            .as_ref()
            .zip(theirs.identity.as_ref())
            .is_some_and(|(ours, theirs)| ours != theirs);
        if first.namespace != cluster.namespace && !are_apart {
            let message =
                format!("a cluster in another namespace also claims the network `{}`", network.name);
            let fault = RULE.at(&network.place, message).also(&theirs.place, "claims it too").help(
                "In one Hetzner project they share it, and deleting either cluster deletes it. Rename one \
                 HetznerCluster.",
            );
            log.report(fault);
        }
    }
}
