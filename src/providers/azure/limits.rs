//! What Azure allows of a range.

use ipnet::IpNet;

use crate::address::v4;
use crate::finding::Severity;
use crate::model::{Limits, Reserved};

const RESERVED: Reserved = Reserved { head: 4, tail: 1 };

pub const BARRED: [IpNet; 5] = [
    v4([127, 0, 0, 0], 8),
    v4([168, 63, 129, 16], 32),
    v4([169, 254, 0, 0], 16),
    v4([224, 0, 0, 0], 4),
    v4([255, 255, 255, 255], 32),
];

pub const AZURE: Limits = Limits {
    owner: "Azure",
    v4_prefixes: 2..=29,
    v6_prefixes: Some(64..=64),
    v4_reserved: RESERVED,
    v6_reserved: RESERVED,
    barred: &BARRED,
    host_bits: (Severity::Error, "Azure refuses such a range, so provisioning stalls."),
    ..Limits::NONE
};

pub static VNET: Limits = Limits { v6_prefixes: Some(0..=64), ..AZURE };
pub static SUBNET: Limits = Limits { webhook_checks_containment: true, ..AZURE };
/// A subnet that only Azure judges, such as the bastion's.
pub static UNGUARDED_SUBNET: Limits = AZURE;
