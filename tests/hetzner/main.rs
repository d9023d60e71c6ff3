//! Hetzner: CAPH, its inventories, and the workloads that use its networks.

mod adoption;
mod autoscaler;
mod cluster;
mod examples;
mod fixtures;
mod free_addresses;
mod machines;
mod routes;
#[path = "../support/mod.rs"]
mod support;
mod updates;
