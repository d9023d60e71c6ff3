//! A cluster's network, in terms that no provider owns. Providers write it; rules and the planner read it.

mod fact;
mod kubeadm;
mod limits;
mod machines;
mod network;
mod ownership;
mod usage;

pub use fact::{Blocks, Fact, Origin, Ranges};
use ipnet::IpNet;
pub use kubeadm::{Kubeadm, NodeMasks};
pub use limits::{Limits, Reserved, UNLIMITED};
pub use machines::{Group, GroupRole, Placement};
pub use network::{FixedAddress, Network, Peer, Subnet, SubnetRole};
pub use ownership::{Action, Lifecycle, OnDelete, Resource};
pub use usage::{Demand, Usage};

use crate::object::{Place, Text};

#[derive(Debug, Default)]
pub struct Cluster {
    pub name: Text,
    pub namespace: Option<Text>,
    /// The Cluster, or the object that stands in for it.
    pub place: Place,
    /// False for objects that are checked but are no cluster: a lone template, an add-on.
    pub listed: bool,
    /// Whether some of it could not be checked.
    pub partial: bool,
    pub provider: Option<&'static str>,
    pub networks: Vec<Network>,
    pub subnets: Vec<Subnet>,
    /// The ranges in force. A provider clears them if its control plane never reads the Cluster's.
    pub pods: Blocks,
    pub services: Blocks,
    /// Set if each node is given a block of the pod range.
    pub node_masks: Option<NodeMasks>,
    /// Set if the control plane is known to be kubeadm's.
    pub kubeadm: Option<Kubeadm>,
    pub addresses: Vec<FixedAddress>,
    pub groups: Vec<Group>,
    /// What `plan` lists beside networks and subnets: load balancers, routers and so on.
    pub resources: Vec<Resource>,
}

impl Cluster {
    /// Returns its position, which subnets refer to it by.
    pub fn add_network(&mut self, network: Network) -> usize {
        self.networks.push(network);
        self.networks.len() - 1
    }

    /// Returns its position, which groups and fixed addresses refer to it by.
    pub fn add_subnet(&mut self, subnet: Subnet) -> usize {
        self.subnets.push(subnet);
        self.subnets.len() - 1
    }

    pub fn network_of(&self, subnet: &Subnet) -> Option<&Network> {
        self.networks.get(subnet.network?)
    }

    /// The effective range of every subnet.
    pub fn subnet_ranges(&self) -> impl Iterator<Item = (&Subnet, &Fact<IpNet>)> {
        self.subnets
            .iter()
            .flat_map(|subnet| subnet.ranges.effective().iter().map(move |range| (subnet, range)))
    }

    /// `namespace/name`, or the name alone.
    pub fn qualified_name(&self) -> String {
        match &self.namespace {
            Some(namespace) => format!("{namespace}/{}", self.name),
            None => self.name.to_string(),
        }
    }
}
