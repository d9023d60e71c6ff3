//! What Neutron allows of a subnet.

use crate::address::{v4, v6};
use crate::finding::Severity;
use crate::model::{Limits, Reserved};

/// The DHCP or metadata ports that a subnet usually has. The cloud's set-up decides.
pub const SERVICE_PORTS: u64 = 2;
/// The machines behind an Octavia load balancer that has a standby.
pub const AMPHORAE: u64 = 2;

const NEUTRON: Limits = Limits {
    owner: "Neutron",
    v4_prefixes: 1..=30,
    v6_prefixes: Some(1..=126),
    v4_reserved: Reserved { head: 1, tail: 1 },
    v6_reserved: Reserved { head: 1, tail: 0 },
    barred: &[v4([0, 0, 0, 0], 32), v4([127, 0, 0, 0], 8), v4([224, 0, 0, 0], 4), v6(0, 127), v6(0xff00, 8)],
    host_bits: (
        Severity::Warning,
        "Neutron drops them, and the provider, which looks the subnet up as written, may never find it again.",
    ),
    ..Limits::NONE
};

/// The gateway can be any address, so each subnet states its own.
pub static SUBNET: Limits = NEUTRON;

/// For subnets that are yet to be planned, whose gateway is taken to be their first host.
pub static WITH_GATEWAY: Limits = Limits {
    v4_reserved: Reserved { head: 2, tail: 1 },
    v6_reserved: Reserved { head: 2, tail: 0 },
    ..NEUTRON
};
