//! Hetzner's own traps, a file each.

pub mod bare_metal_outside_network;
pub mod extra_subnet;
pub mod network_id_unreleased;
pub mod network_name_taken;
pub mod pod_routes;
pub mod pool_in_any_subnet;
pub mod shared_network;

use crate::finding::Rule;

pub const ALL: &[&Rule] = &[
    &bare_metal_outside_network::RULE,
    &extra_subnet::RULE,
    &network_id_unreleased::RULE,
    &network_name_taken::RULE,
    &pod_routes::RULE,
    &pool_in_any_subnet::RULE,
    &shared_network::RULE,
];
