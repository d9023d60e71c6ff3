//! What the planner needs to know of a provider to propose a network for it.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::model::{Limits, SubnetRole};

#[derive(Debug)]
pub struct Planning {
    pub network_limits: &'static Limits,
    pub subnet_limits: &'static Limits,
    /// The subnets that a new cluster gets.
    pub slots: &'static [Slot],
    /// False if the subnets stand alone, with no range around them.
    pub has_network_range: bool,
    /// Whether the manifests can ask for IPv6 ranges by number.
    pub dual_stack: bool,
    /// The most machines that one network takes, if the cloud caps that.
    pub max_machines: Option<u64>,
    /// The infrastructure cluster's kind and the machine template's, which the shared objects refer to.
    pub kinds: (&'static str, &'static str),
    /// Writes the infrastructure cluster and one machine template, both named after the cluster, as YAML
    /// documents. What the user must fill in is marked `# TODO`.
    #[cfg(feature = "authoring")]
    pub manifests: fn(&Layout) -> String,
}

#[derive(Debug)]
pub struct Slot {
    pub name: &'static str,
    /// Decides which machines it is sized for.
    pub role: SubnetRole,
    /// Addresses that it needs beyond those machines.
    pub extra_hosts: u64,
}

/// The addresses that the planner chose.
#[derive(Debug)]
pub struct Layout {
    pub name: String,
    /// IPv4 first.
    pub network: Vec<IpNet>,
    /// The ranges of each of [`Planning::slots`], IPv4 first.
    pub subnets: Vec<Vec<IpNet>>,
    /// The pod and service ranges.
    pub overlays: Vec<IpNet>,
    /// A free address beside the control plane, for an internal load balancer.
    pub api_address: IpAddr,
}
