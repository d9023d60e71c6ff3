//! Traps that only Azure has.

pub mod aks_dns_address;
pub mod aks_service_overlap;
pub mod bastion_subnet;
pub mod default_api_address;
pub mod mistyped_name;
