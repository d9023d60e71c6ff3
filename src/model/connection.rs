//! Which clusters can reach each other, and by which ranges.

use std::collections::BTreeMap;

use ipnet::IpNet;

use super::{Cluster, Fact};
use crate::config::{Config, Pool, routing_domains};
use crate::order::Order;

/// Ranges that must not overlap.
#[derive(Debug, Default)]
pub struct Connection<'a> {
    /// Completes "…, and ": "both are in routing domain `backbone`".
    pub how: String,
    pub members: Vec<Member<'a>>,
    /// Two members conflict only if one was allocated: defaults may fall into a pool by chance.
    pub needs_allocation: bool,
    pub bond: Bond,
}

/// What connects the members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bond {
    #[default]
    Peering,
    /// They are subnets of one network.
    Network,
    /// Says whether pod and service ranges are routed too.
    RoutingDomain {
        pods: bool,
        services: bool,
    },
    Pool,
}

#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub cluster: &'a Cluster,
    pub range: &'a Fact<IpNet>,
    /// Equal for members that are the same network or subnet, seen from two clusters.
    pub identity: Option<&'a str>,
    /// Set if the range is not the cluster's own, but that of a network it is peered with.
    pub peer: Option<&'a str>,
}

impl Member<'_> {
    pub fn owner(&self) -> String {
        match self.peer {
            Some(network) => format!("network `{network}`"),
            None => format!("cluster `{}`", self.cluster.qualified_name()),
        }
    }
}

fn routed(cluster: &Cluster) -> impl Iterator<Item = Member<'_>> {
    cluster.routed_ranges().map(move |(network, range)| Member {
        cluster,
        range,
        identity: network.and_then(|one| one.identity.as_deref()),
        peer: None,
    })
}

pub fn connections<'a>(clusters: &'a [Cluster], config: &Config) -> Vec<Connection<'a>> {
    let clusters: Vec<&Cluster> = clusters.iter().filter(|cluster| cluster.listed).collect();
    let mut all = shared_networks(&clusters);
    all.extend(peerings(&clusters));
    let domains = routing_domains(config);
    let mut selected = vec![Vec::new(); config.routing_domains.len()];
    for cluster in &clusters {
        for position in domains.selecting(cluster.namespace.as_deref(), &cluster.name) {
            if let Some(others) = selected.get_mut(position) {
                others.push(*cluster);
            }
        }
    }
    for (domain, selected) in config.routing_domains.iter().zip(selected) {
        let mut members = Vec::new();
        for cluster in selected {
            members.extend(routed(cluster));
            let inner = cluster
                .pods
                .iter()
                .filter(|_| domain.pods)
                .chain(cluster.services.iter().filter(|_| domain.services));
            // A range inside the cluster's own network is there already.
            let apart = inner
                .filter(|range| !cluster.routed_ranges().any(|(_, own)| own.value.contains(&range.value)));
            members.extend(apart.map(|range| Member { cluster, range, identity: None, peer: None }));
        }
        all.push(Connection {
            how: format!("both are in routing domain `{}`", domain.name),
            members,
            needs_allocation: false,
            bond: Bond::RoutingDomain { pods: domain.pods, services: domain.services },
        });
    }
    all.extend(config.pools.iter().map(|pool| pool_members(&clusters, pool)));
    all
}

/// Whatever lies inside the pool, the allocated first so that each overlap with one of those is found.
fn pool_members<'a>(clusters: &[&'a Cluster], pool: &Pool) -> Connection<'a> {
    let is_inside = |member: &Member| pool.holds(member.range.value);
    let mut members: Vec<Member> =
        clusters.iter().flat_map(|cluster| routed(cluster)).filter(is_inside).collect();
    members.order_by_key(|member| !member.cluster.allocated);
    Connection {
        how: format!("both lie in pool `{}`", pool.name),
        members,
        needs_allocation: true,
        bond: Bond::Pool,
    }
}

/// The subnets of each network that several clusters use.
fn shared_networks<'a>(clusters: &[&'a Cluster]) -> Vec<Connection<'a>> {
    let mut users: rustc_hash::FxHashMap<&str, Vec<(&Cluster, usize)>> = Default::default();
    for cluster in clusters {
        for (position, network) in cluster.networks.iter().enumerate() {
            if let Some(identity) = &network.identity {
                users.entry(identity).or_default().push((cluster, position));
            }
        }
    }
    let mut shared: Vec<_> = users.into_iter().filter(|(_, users)| users.len() > 1).collect();
    shared.order_by_key(|(identity, _)| *identity);
    let subnets_of = |(cluster, position): (&'a Cluster, usize)| {
        let own = cluster.subnet_ranges().filter(move |(subnet, _)| subnet.network == Some(position));
        // An existing subnet is among the other clusters' foreign ones, and is reported there.
        own.filter(|(_, range)| !range.is_observed()).map(move |(subnet, range)| Member {
            cluster,
            range,
            identity: Some(subnet.identity.as_deref().unwrap_or(&subnet.name)),
            peer: None,
        })
    };
    let connect = |users: Vec<(&'a Cluster, usize)>| Connection {
        how: "both are subnets of one network".into(),
        members: users.into_iter().flat_map(subnets_of).collect(),
        needs_allocation: false,
        bond: Bond::Network,
    };
    shared.into_iter().map(|(_, users)| connect(users)).collect()
}

/// Each network that something is peered with, together with everything that is peered with it.
fn peerings<'a>(clusters: &[&'a Cluster]) -> Vec<Connection<'a>> {
    let mut hubs: BTreeMap<&str, Connection> = BTreeMap::new();
    let mut unnamed = Vec::new();
    for cluster in clusters {
        for network in &cluster.networks {
            for peer in &network.peers {
                let own = routed(cluster).filter(|member| member.identity == network.identity.as_deref());
                let (identity, name) = (peer.identity.as_deref(), Some(peer.name.as_str()));
                let theirs = peer.ranges.iter().map(|range| Member { cluster, range, identity, peer: name });
                let empty = || Connection {
                    how: format!("both are connected to `{}`", peer.name),
                    ..Connection::default()
                };
                match identity {
                    Some(identity) => {
                        hubs.entry(identity).or_insert_with(empty).members.extend(theirs.chain(own))
                    }
                    None => unnamed.push(Connection { members: theirs.chain(own).collect(), ..empty() }),
                }
            }
        }
    }
    if hubs.is_empty() {
        return unnamed;
    }
    for member in clusters.iter().flat_map(|cluster| routed(cluster)) {
        if let Some(hub) = member.identity.and_then(|identity| hubs.get_mut(identity)) {
            hub.members.push(member);
        }
    }
    hubs.into_values().chain(unnamed).collect()
}
