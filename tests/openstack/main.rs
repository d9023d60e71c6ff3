//! OpenStack: CAPO in each API version, and its inventories.

mod endpoint;
mod examples;
mod existing;
mod external;
mod fixtures;
mod inventory;
mod load_balancer;
mod machines;
mod managed;
mod security;
#[path = "../support/mod.rs"]
mod support;
mod updates;
