use rustc_hash::FxHashSet;

use crate::address::{Interval, overlapping_pairs};
use crate::finding::{Fault, Log, declare_rule};
use crate::model::{Cluster, Fact, Pool, PoolUse};

declare_rule! {
    /// Two pools of one cluster hand out the same address.
    ///
    /// MetalLB and Calico refuse pools that overlap, and a load balancer pool must keep clear of the nodes'
    /// addresses and their gateway. That is an error if both objects are in one file, and a warning if they
    /// only share a folder. A node or load balancer pool inside the pod or service range is a warning too.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: metallb.io/v1beta1
    /// kind: IPAddressPool
    /// metadata: {name: edge}
    /// spec:
    ///   addresses: [10.20.0.200-10.20.0.230]
    /// ---
    /// apiVersion: metallb.io/v1beta1
    /// kind: IPAddressPool
    /// metadata: {name: internal}
    /// spec:
    ///   addresses: [10.20.0.224/28]
    /// ---
    /// apiVersion: metallb.io/v1beta1
    /// kind: L2Advertisement
    /// metadata: {name: edge}
    /// spec:
    ///   ipAddressPools: [edge, internal]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: metallb.io/v1beta1
    /// kind: IPAddressPool
    /// metadata: {name: edge}
    /// spec:
    ///   addresses: [10.20.0.200-10.20.0.230]
    /// ---
    /// apiVersion: metallb.io/v1beta1
    /// kind: IPAddressPool
    /// metadata: {name: internal}
    /// spec:
    ///   addresses: [10.20.0.240/29]
    /// ---
    /// apiVersion: metallb.io/v1beta1
    /// kind: L2Advertisement
    /// metadata: {name: edge}
    /// spec:
    ///   ipAddressPools: [edge, internal]
    /// ```
    RULE = "pool-overlap", Error, Cluster(check)
}

/// A stretch of addresses, with the pool and the entry that it comes from.
pub(super) type Part<'a> = (&'a Pool, &'a Fact<Interval>, Interval);

pub(super) fn parts<'a>(pools: impl Iterator<Item = &'a Pool>) -> Vec<Part<'a>> {
    pools.flat_map(|pool| pool.parts().map(move |(entry, part)| (pool, entry, part))).collect()
}

/// The later of each overlapping pair first. Exclusions cut an entry in parts, but each pair comes once.
pub(super) fn clashes<'a>(parts: &[Part<'a>]) -> Vec<(Part<'a>, Part<'a>)> {
    let mut seen = FxHashSet::default();
    let pairs = overlapping_pairs(parts.iter().map(|(.., part)| *part)).into_iter();
    let pairs = pairs
        .filter_map(|(outer, inner)| Some((*parts.get(outer.max(inner))?, *parts.get(outer.min(inner))?)));
    pairs.filter(|((_, later, _), (_, earlier, _))| seen.insert((&later.place, &earlier.place))).collect()
}

pub(super) fn describe(
    rule: &'static crate::finding::Rule,
    (pool, entry, part): Part,
    (other, other_entry, other_part): Part,
) -> Fault {
    let shared = part.intersection(other_part).unwrap_or(part);
    let message = if pool.place == other.place {
        format!("pool `{}` lists {shared} twice", pool.name)
    } else {
        format!("pools `{}` and `{}` both hand out {shared}", pool.name, other.name)
    };
    rule.at(entry, message).label("overlaps").also(other_entry, format!("in `{}`", other.name))
}

fn check(cluster: &Cluster, log: &Log) {
    for (later, earlier) in clashes(&parts(cluster.pools.iter())) {
        let (pool, other) = (later.0, earlier.0);
        let refuser = pool.exclusive_in.filter(|_| pool.exclusive_in == other.exclusive_in);
        let is_other_version = pool.name == other.name && pool.place.node.object != other.place.node.object;
        let both_for_nodes = pool.purpose == PoolUse::Nodes && other.purpose == PoolUse::Nodes;
        if both_for_nodes || is_other_version || (pool.place == other.place && refuser.is_none()) {
            continue;
        }
        let help = match refuser {
            Some(who) => format!("{who} refuses pools that overlap. Give each address to one of them."),
            None => "Two things may be given the same address. Give each address to one pool.".into(),
        };
        let involves_pods = pool.purpose == PoolUse::Pods || other.purpose == PoolUse::Pods;
        let is_other_instance =
            pool.namespace.as_ref().zip(other.namespace.as_ref()).is_some_and(|(own, theirs)| own != theirs);
        let certain = pool.file == other.file && !is_other_instance && (refuser.is_some() || !involves_pods);
        log.report(describe(&RULE, later, earlier).help(help).error_if(certain));
    }
    check_gateways(cluster, log);
    check_overlays(cluster, log);
}

fn check_gateways(cluster: &Cluster, log: &Log) {
    let gateways = cluster.pools.iter().filter_map(|pool| Some((pool.gateway.as_ref()?, pool.file)));
    let balancers = parts(cluster.pools_for(PoolUse::LoadBalancers));
    for (gateway, file) in gateways.take_while(|_| !balancers.is_empty()) {
        if let Some((pool, entry, _)) = balancers.iter().find(|(.., part)| part.contains(gateway.value)) {
            let fault = RULE
                .at(*entry, format!("pool `{}` hands out {gateway}, the nodes' gateway", pool.name))
                .also(gateway, "the gateway")
                .about(format!("{} gateway", pool.name))
                .help("A Service that gets it cuts the nodes off. Take it out of the pool.");
            log.report(fault.error_if(pool.file == file));
        }
    }
}

fn check_overlays(cluster: &Cluster, log: &Log) {
    for (noun, ranges) in [("pod", &cluster.pods), ("service", &cluster.services)] {
        for range in ranges.iter().filter(|range| !log.has_fault_at(&range.place)) {
            let pools = cluster.pools.iter().filter(|pool| {
                pool.purpose != PoolUse::Pods
                    || !cluster.pods.iter().any(|pods| pool.addresses.overlaps(pods.value))
            });
            let mut hits = pools.filter_map(|pool| {
                // A prefix of 0 only ties unrelated addresses together.
                let segment = pool.segment.as_ref().filter(|segment| segment.value.prefix_len() > 0);
                let segment = segment.map(|segment| {
                    (pool.entries.first().map_or(&segment.place, |entry| &entry.place), segment.value.into())
                });
                let mut stretches = pool.parts().map(|(entry, part)| (&entry.place, part)).chain(segment);
                stretches.find(|(_, part)| part.intersection(range.value).is_some()).map(|hit| (pool, hit))
            });
            let Some((pool, (place, part))) = hits.next() else {
                continue;
            };
            let fault = RULE
                .at(
                    range,
                    format!("the {noun} range {range} overlaps {part}, which pool `{}` is on", pool.name),
                )
                .also(place, "overlapped")
                .help(format!("A {noun} may get an address that is in use there. Move the {noun} range."));
            log.report(fault.warning());
        }
    }
}
