use std::net::IpAddr;

use ipnet::IpNet;

use super::{Blocks, Fact, Lifecycle, Limits, Ranges};
use crate::address::AddressSet;
use crate::object::{Place, Text};

#[derive(Debug, Default)]
pub struct Network {
    pub name: Text,
    pub place: Place,
    /// Equal for two clusters exactly if they use the same network. `None` if that cannot be told.
    pub identity: Option<Text>,
    /// Unknown if the network has no range of its own, as in OpenStack and GCP.
    pub ranges: Ranges,
    pub limits: &'static Limits,
    pub lifecycle: Lifecycle,
    pub peers: Vec<Peer>,
    /// Subnets that the inventory shows on it and that are not this cluster's, by name.
    pub foreign_subnets: Vec<(Text, Fact<IpNet>)>,
    /// How many machines and load balancers may attach, if the cloud caps that.
    pub max_attachments: Option<u64>,
}

/// A network that this one is peered with.
#[derive(Debug, Default)]
pub struct Peer {
    pub name: Text,
    pub place: Place,
    pub identity: Option<Text>,
    /// Known only from an inventory.
    pub ranges: Blocks,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SubnetRole {
    /// Any of the cluster's machines.
    #[default]
    Machines,
    ControlPlane,
    Workers,
    LoadBalancer,
    Bastion,
    /// Meant to hold the pod or service range, so an overlap with those is no fault.
    Pods,
    Other,
}

impl SubnetRole {
    pub fn holds_nodes(self) -> bool {
        matches!(self, Self::Machines | Self::ControlPlane | Self::Workers)
    }
}

#[derive(Debug, Default)]
pub struct Subnet {
    pub name: Text,
    pub place: Place,
    /// Equal for two clusters on one network exactly if they share the subnet. Without it the name decides.
    pub identity: Option<Text>,
    pub role: SubnetRole,
    /// A position in [`super::Cluster::networks`].
    pub network: Option<usize>,
    pub ranges: Ranges,
    pub limits: &'static Limits,
    pub lifecycle: Lifecycle,
    /// Addresses that are kept beyond what `limits` says, such as a gateway.
    pub reserved: Vec<IpAddr>,
    /// If set, machines get their addresses from these alone.
    pub pools: Option<AddressSet>,
    /// Addresses that things other than machines and fixed addresses are certain to take.
    pub overhead: u64,
    /// Addresses that they may take on top of that.
    pub likely_overhead: u64,
    /// Its size rests on an assumption, so a shortfall is not certain.
    pub assumed: bool,
}

impl Subnet {
    /// What a fixed address in `block` may be.
    pub fn assignable(&self, block: IpNet) -> AddressSet {
        let hosts: AddressSet = self.limits.hosts(block).into_iter().collect();
        if self.reserved.is_empty() { hosts } else { hosts.without(&self.reserved.iter().copied().collect()) }
    }

    /// How many machines `block` can give an address.
    pub fn usable(&self, block: IpNet) -> u128 {
        match &self.pools {
            Some(pools) => pools.intersection(&self.assignable(block)).size(),
            None => self.assignable(block).size(),
        }
    }
}

/// An address that the manifests ask for by number.
#[derive(Debug)]
pub struct FixedAddress {
    /// What takes it: "the API load balancer".
    pub purpose: Text,
    pub address: Fact<IpAddr>,
    /// Positions in [`super::Cluster::subnets`], one of which must hold it. Empty if that is unknown.
    pub subnets: Vec<usize>,
    /// Whether a webhook tests it against the admitted ranges too.
    pub webhook_checked: bool,
}

/// A list entry that a provider adds by default. To change a value in it, a fix writes the whole entry.
#[derive(Debug)]
pub struct ImpliedEntry {
    /// The place of the defaulted range or address.
    pub value: Place,
    pub list: Place,
    pub entry: serde_json::Value,
    /// A JSON pointer to the value in `entry`.
    pub pointer: &'static str,
}
