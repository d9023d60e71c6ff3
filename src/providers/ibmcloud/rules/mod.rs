//! IBM Cloud's own traps.

pub mod conversion_loss;
pub mod subnet_cidr_ignored;
pub mod unnamed_load_balancer;
pub mod vpc_prefix_overlap;
