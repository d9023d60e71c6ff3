//! AWS's own traps.

pub mod default_subnets;
pub mod eks_service_range;
pub mod public_subnet_missing;
pub mod secondary_block;
pub mod vpc_name_taken;
pub mod vpc_overlap;
