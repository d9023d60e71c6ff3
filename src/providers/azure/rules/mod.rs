//! Traps that only Azure has.

pub mod bastion_subnet;
pub mod default_api_address;
pub mod mistyped_name;
