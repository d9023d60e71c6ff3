//! Proposes addresses: subnets, single addresses, whole clusters, and repairs for findings.

pub mod addresses;
#[cfg(feature = "authoring")]
pub mod cluster;
pub mod recheck;
pub mod repair;
pub mod subnets;
pub mod taken;

use crate::address::{PRIVATE, v4};
use crate::model::{Limits, Reserved};

/// Without a provider, a subnet loses its network and broadcast addresses and no more.
pub static PLAIN_SUBNET: Limits = Limits {
    v4_reserved: Reserved { head: 1, tail: 1 },
    v6_reserved: Reserved { head: 1, tail: 0 },
    ..Limits::NONE
};

/// Where pod and service ranges are taken from, best first. The last is RFC 6598's shared space.
const CLUSTER_SPACE: [ipnet::IpNet; 4] = [PRIVATE[0], PRIVATE[1], PRIVATE[2], v4([100, 64, 0, 0], 10)];
/// Docker's default bridge, which a node may well have.
const DOCKER_BRIDGE: ipnet::IpNet = v4([172, 17, 0, 0], 16);
