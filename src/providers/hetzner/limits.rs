//! What Hetzner allows of a private network.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::IpNet;

use crate::address::{Cidr, PRIVATE};
use crate::finding::Severity;
use crate::model::{Limits, Reserved};

/// Servers and load balancers together.
pub const MOST_ATTACHED: u64 = 100;

/// The gateway of every server's public interface.
const PUBLIC_GATEWAY: IpAddr = IpAddr::V4(Ipv4Addr::new(172, 31, 1, 1));

const PRIVATE_IPV4: Limits =
    Limits { owner: "Hetzner", v6_prefixes: None, allowed: &PRIVATE, ..Limits::NONE };

pub static NETWORK: Limits = Limits { v4_prefixes: 0..=24, ..PRIVATE_IPV4 };

pub static SUBNET: Limits = Limits {
    v4_prefixes: 0..=30,
    network_gateway: true,
    v4_reserved: Reserved { head: 1, tail: 1 },
    host_bits: (
        Severity::Error,
        "The subnet is created without them, and every later reconcile fails because it no longer equals \
         the spec.",
    ),
    ..PRIVATE_IPV4
};

/// What no subnet of this network gives out. Its first host is the gateway of them all.
pub fn reserved_in(network: IpNet) -> Vec<IpAddr> {
    network.nth(1).into_iter().chain([PUBLIC_GATEWAY]).collect()
}
