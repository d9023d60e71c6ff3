//! What GCP allows of a range.

use crate::address::v4;
use crate::finding::Severity;
use crate::model::{Limits, Reserved};

const GCP: Limits = Limits {
    owner: "GCP",
    v4_prefixes: 4..=29,
    // GCP assigns IPv6 ranges itself, and no field takes one.
    v6_prefixes: None,
    barred: &[
        v4([0, 0, 0, 0], 8),
        v4([127, 0, 0, 0], 8),
        v4([169, 254, 0, 0], 16),
        v4([199, 36, 153, 4], 30),
        v4([199, 36, 153, 8], 30),
        v4([224, 0, 0, 0], 4),
        v4([255, 255, 255, 255], 32),
    ],
    discouraged: &[(v4([172, 17, 0, 0], 16), "Docker's bridge uses it, and so do some of Google's services")],
    host_bits: (Severity::Error, "GCP refuses such a range, so provisioning stalls."),
    ..Limits::NONE
};

pub static PRIMARY: Limits = Limits { v4_reserved: Reserved { head: 2, tail: 2 }, ..GCP };
pub static SECONDARY: Limits = GCP;
pub static GKE_CONTROL_PLANE: Limits = Limits { owner: "GKE", v4_prefixes: 28..=28, ..GCP };
