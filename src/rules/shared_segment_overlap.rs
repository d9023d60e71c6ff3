use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pool_overlap::{Part, clashes, describe};
use crate::address::Interval;
use crate::config::Config;
use crate::finding::{Log, declare_rule};
use crate::model::{Cluster, PoolUse};
use crate::order::Order;

declare_rule! {
    /// Two pools on what seems to be one LAN hand out the same address.
    ///
    /// Nothing compares node pools with each other, or one cluster's load balancer pool with another's.
    /// Pools with the same subnet and gateway are most likely on one LAN, where two machines would then get
    /// one address. Separate sites may reuse both, so this is a warning, unless one cluster draws on both
    /// pools.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: ipam.cluster.x-k8s.io/v1alpha2
    /// kind: InClusterIPPool
    /// metadata: {name: nodes}
    /// spec:
    ///   addresses: [10.20.0.10-10.20.0.50]
    ///   prefix: 24
    ///   gateway: 10.20.0.1
    /// ---
    /// apiVersion: ipam.cluster.x-k8s.io/v1alpha2
    /// kind: InClusterIPPool
    /// metadata: {name: staging}
    /// spec:
    ///   addresses: [10.20.0.40-10.20.0.90]
    ///   prefix: 24
    ///   gateway: 10.20.0.1
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: ipam.cluster.x-k8s.io/v1alpha2
    /// kind: InClusterIPPool
    /// metadata: {name: nodes}
    /// spec:
    ///   addresses: [10.20.0.10-10.20.0.50]
    ///   prefix: 24
    ///   gateway: 10.20.0.1
    /// ---
    /// apiVersion: ipam.cluster.x-k8s.io/v1alpha2
    /// kind: InClusterIPPool
    /// metadata: {name: staging}
    /// spec:
    ///   addresses: [10.20.0.51-10.20.0.90]
    ///   prefix: 24
    ///   gateway: 10.20.0.1
    /// ```
    RULE = "shared-segment-overlap", Warning, Fleet(check)
}

fn check(clusters: &[Cluster], _: &Config, log: &Log) {
    let mut lans: BTreeMap<_, Vec<Part>> = BTreeMap::new();
    let mut owners = FxHashMap::default();
    let mut users: FxHashMap<_, FxHashSet<usize>> = FxHashMap::default();
    for (position, cluster) in clusters.iter().enumerate() {
        for draw in cluster.draws.iter().filter(|_| cluster.listed) {
            users.entry(&draw.pool).or_default().insert(position);
        }
        let lan_of = |pool: &crate::model::Pool| {
            Some((pool.segment.as_ref()?.value, pool.gateway.as_ref().map(|gateway| gateway.value)))
        };
        let mut own: Vec<_> = cluster.pools_for(PoolUse::Nodes).filter_map(lan_of).collect();
        own.order();
        own.dedup();
        for pool in cluster.pools.iter().filter(|pool| pool.purpose != PoolUse::Pods) {
            if owners.insert(&pool.place, cluster).is_some() {
                continue;
            }
            for (entry, part) in pool.parts() {
                let around =
                    || own.iter().find(|(segment, _)| Interval::from(*segment).contains(part)).copied();
                lan_of(pool)
                    .or_else(around)
                    .into_iter()
                    .for_each(|lan| lans.entry(lan).or_default().push((pool, entry, part)));
            }
        }
    }

    for (later, earlier) in lans.values().flat_map(|parts| clashes(parts)) {
        let (pool, other) = (later.0, earlier.0);
        let Some((owner, other_owner)) = owners.get(&pool.place).zip(owners.get(&other.place)) else {
            continue;
        };
        let is_version = pool.name == other.name
            && pool.file != other.file
            && owner.qualified_name() == other_owner.qualified_name();
        let both_for_nodes = pool.purpose == PoolUse::Nodes && other.purpose == PoolUse::Nodes;
        if pool.place == other.place || is_version || (!both_for_nodes && owner.place == other_owner.place) {
            continue;
        }
        let used_together = users
            .get(&pool.place)
            .zip(users.get(&other.place))
            .is_some_and(|(left, right)| !left.is_disjoint(right));
        let help =
            "They have the same subnet and gateway. On one LAN, two things would get the same address.";
        log.report(describe(&RULE, later, earlier).help(help).error_if(used_together));
    }
}
