//! OpenStack's own traps, a file each.

pub mod allocation_pool;
pub mod allowed_cidrs;
pub mod load_balancer_subnet_filter;
pub mod router_overlap;
pub mod template_address;

use crate::finding::Rule;

pub const ALL: &[&Rule] = &[
    &allocation_pool::RULE,
    &allowed_cidrs::RULE,
    &load_balancer_subnet_filter::RULE,
    &router_overlap::RULE,
    &template_address::RULE,
];
