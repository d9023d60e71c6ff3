//! Addresses that something inside or beside the cluster hands out, rather than a cloud.

use std::net::IpAddr;

use ipnet::IpNet;

use super::{Cluster, Demand, Fact};
use crate::address::{AddressSet, Interval};
use crate::object::{Place, Text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PoolUse {
    #[default]
    Nodes,
    LoadBalancers,
    Pods,
}

#[derive(Debug, Default)]
pub struct Pool {
    pub name: Text,
    /// Also its identity: several clusters may draw on one pool.
    pub place: Place,
    /// The index of its file. Only objects of one file are certain to be applied together.
    pub file: u32,
    pub namespace: Option<Text>,
    pub purpose: PoolUse,
    /// Who refuses pools of its own that overlap, if anyone does: "MetalLB".
    pub exclusive_in: Option<&'static str>,
    pub entries: Vec<Fact<Interval>>,
    /// What it hands out: the entries, less whatever is excluded or reserved.
    pub addresses: AddressSet,
    /// Whether `addresses` is known in full.
    pub complete: bool,
    /// The subnet that the addresses are on.
    pub segment: Option<Fact<IpNet>>,
    pub gateway: Option<Fact<IpAddr>>,
}

impl Pool {
    /// What it hands out, cut up by the entry that each part comes from.
    pub fn parts(&self) -> impl Iterator<Item = (&Fact<Interval>, Interval)> {
        self.entries
            .iter()
            .flat_map(|entry| self.addresses.within(entry.value).map(move |part| (entry, part)))
    }
}

/// Addresses that a cluster takes from a pool.
#[derive(Debug)]
pub struct Draw {
    /// The pool's [`Pool::place`].
    pub pool: Place,
    pub demand: Demand,
    /// The replicas or the claim that asks for them.
    pub source: Place,
}

/// Makes the addresses of load balancer pools reachable.
#[derive(Debug)]
pub struct Advertisement {
    pub place: Place,
    /// By ARP or NDP, which reach no further than the segment.
    pub layer2: bool,
    /// Empty means every pool. `None` if the choice is unknown.
    pub pools: Option<Vec<Fact<Text>>>,
}

impl Cluster {
    pub fn add_pool(&mut self, pool: Pool) {
        if self.pool_places.insert(pool.place.clone()) {
            self.pools.push(pool);
        }
    }

    pub fn pools_for(&self, purpose: PoolUse) -> impl Iterator<Item = &Pool> + Clone {
        self.pools.iter().filter(move |pool| pool.purpose == purpose)
    }

    pub fn demand_on(&self, pool: &Pool) -> Option<Demand> {
        let draws = self.draws.iter().filter(|draw| draw.pool == pool.place);
        draws.map(|draw| draw.demand).reduce(|mut total, more| {
            total.add(more);
            total
        })
    }
}
