use crate::finding::{Fault, declare_rule};
use crate::object::Place;

declare_rule! {
    /// An autoscaler pool names no subnet, and its network has several.
    ///
    /// Hetzner then chooses a subnet for each new server, which may be one that is meant for the control
    /// plane or for fixed addresses. Set `subnetIPRange` for the pool, or `defaultSubnetIPRange` for all of
    /// them.
    ///
    /// With this inventory:
    ///
    /// ```json inventory
    /// [{"id": 4100, "name": "shop", "ip_range": "10.0.0.0/16", "labels": {},
    ///   "subnets": [
    ///     {"type": "cloud", "ip_range": "10.0.0.0/24", "network_zone": "eu-central"},
    ///     {"type": "cloud", "ip_range": "10.0.1.0/24", "network_zone": "eu-central"}]}]
    /// ```
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata: {name: autoscaler}
    /// spec:
    ///   template:
    ///     spec:
    ///       containers:
    ///         - name: autoscaler
    ///           args: [--cloud-provider=hetzner, "--nodes=1:10:cpx32:fsn1:pool1"]
    ///           env:
    ///             - {name: HCLOUD_NETWORK, value: shop}
    ///             - {name: HCLOUD_CLUSTER_CONFIG_FILE, value: /config/cluster.json}
    ///           volumeMounts: [{name: config, mountPath: /config}]
    ///       volumes: [{name: config, configMap: {name: autoscaler}}]
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: autoscaler}
    /// data:
    ///   cluster.json: '{"nodeConfigs": {"pool1": {}}}'
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata: {name: autoscaler}
    /// spec:
    ///   template:
    ///     spec:
    ///       containers:
    ///         - name: autoscaler
    ///           args: [--cloud-provider=hetzner, "--nodes=1:10:cpx32:fsn1:pool1"]
    ///           env:
    ///             - {name: HCLOUD_NETWORK, value: shop}
    ///             - {name: HCLOUD_CLUSTER_CONFIG_FILE, value: /config/cluster.json}
    ///           volumeMounts: [{name: config, mountPath: /config}]
    ///       volumes: [{name: config, configMap: {name: autoscaler}}]
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: autoscaler}
    /// data:
    ///   cluster.json: '{"nodeConfigs": {"pool1": {"subnetIPRange": "10.0.1.0/24"}}}'
    /// ```
    RULE = "hetzner-pool-in-any-subnet", Warning, OnRead
}

pub fn fault(flag: &Place, pool: &str, subnets: &str, network: &Place) -> Fault {
    RULE.at(flag, format!("servers of pool `{pool}` may land in any of {subnets}"))
        .label("names no subnet")
        .context(network, "has several subnets")
        .about(pool)
        .help("Hetzner chooses for each server. Set subnetIPRange or defaultSubnetIPRange in HCLOUD_CLUSTER_CONFIG.")
}
