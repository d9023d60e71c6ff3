use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::finding::{Log, declare_rule};
use crate::model::{Cluster, Demand, Draw};
use crate::wording::count;

declare_rule! {
    /// A pool has too few addresses for the machines that draw on it.
    ///
    /// The count is summed over every cluster and claim that uses the pool, and leaves out its exclusions
    /// and gateway. It is an error if the declared replicas do not fit, and a warning if only the peak does
    /// not: every autoscaler at its maximum, plus the extra machines of a rolling upgrade.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: alder}
    /// spec:
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: ProxmoxCluster, name: alder}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
    /// kind: ProxmoxCluster
    /// metadata: {name: alder}
    /// spec:
    ///   controlPlaneEndpoint: {host: 10.20.0.5, port: 6443}
    ///   ipv4Config: {addresses: [10.20.0.10-10.20.0.19], prefix: 24, gateway: 10.20.0.1}
    /// ---
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: MachineDeployment
    /// metadata: {name: workers}
    /// spec:
    ///   clusterName: alder
    ///   replicas: 12
    ///   template:
    ///     spec:
    ///       infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: ProxmoxMachineTemplate, name: workers}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
    /// kind: ProxmoxMachineTemplate
    /// metadata: {name: workers}
    /// spec:
    ///   template: {spec: {sourceNode: pve1}}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: Cluster
    /// metadata: {name: alder}
    /// spec:
    ///   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: ProxmoxCluster, name: alder}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
    /// kind: ProxmoxCluster
    /// metadata: {name: alder}
    /// spec:
    ///   controlPlaneEndpoint: {host: 10.20.0.5, port: 6443}
    ///   ipv4Config: {addresses: [10.20.0.10-10.20.0.19], prefix: 24, gateway: 10.20.0.1}
    /// ---
    /// apiVersion: cluster.x-k8s.io/v1beta2
    /// kind: MachineDeployment
    /// metadata: {name: workers}
    /// spec:
    ///   clusterName: alder
    ///   replicas: 8
    ///   template:
    ///     spec:
    ///       infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: ProxmoxMachineTemplate, name: workers}
    /// ---
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
    /// kind: ProxmoxMachineTemplate
    /// metadata: {name: workers}
    /// spec:
    ///   template: {spec: {sourceNode: pve1}}
    /// ```
    RULE = "pool-capacity", Error, Fleet(check)
}

fn check(clusters: &[Cluster], _: &Config, log: &Log) {
    // By cluster name, so that the same cluster in several folders counts once.
    let mut draws: FxHashMap<_, BTreeMap<_, Vec<&Draw>>> = FxHashMap::default();
    for cluster in clusters.iter().filter(|cluster| !cluster.draws.is_empty()) {
        let mut own: FxHashMap<_, Vec<&Draw>> = FxHashMap::default();
        cluster.draws.iter().for_each(|draw| own.entry(&draw.pool).or_default().push(draw));
        for (pool, own) in own {
            draws.entry(pool).or_default().insert(cluster.qualified_name(), own);
        }
    }
    for pool in clusters.iter().flat_map(|cluster| &cluster.pools).filter(|pool| pool.complete) {
        let (Some(users), Some(first)) = (draws.remove(&pool.place), pool.entries.first()) else { continue };
        let mut demand = Demand::default();
        users.values().flatten().for_each(|draw| demand.add(draw.demand));
        let available = pool.addresses.size();
        if demand.peak <= available {
            continue;
        }
        let certain = demand.declared > available;
        let (needed, when) = if certain {
            (demand.declared, "")
        } else {
            (demand.peak, " at the peak of scaling and upgrading")
        };
        let fault = RULE
            .at(
                first,
                format!(
                    "pool `{}` has {}, but {needed} are needed{when}",
                    pool.name,
                    count(available, "address")
                ),
            )
            .label(format!("{} short", count(needed - available, "address")))
            .error_if(certain)
            .short_by(needed - available)
            .about(pool.name.clone())
            .help("The last machines wait for an address for ever. Add addresses to the pool.");
        let asking = users.values().flatten().filter(|draw| draw.demand.peak > 0);
        log.report(asking.fold(fault, |fault, draw| fault.also(&draw.source, "draws on it")));
    }
}
