//! Everything that is particular to a provider. Each has a folder, and an entry in [`PROVIDERS`].

mod addons;
mod aws;
mod azure;
pub mod cluster_api;
mod fields;
mod gcp;
mod hetzner;
mod ibmcloud;
mod kind;
mod layout;
mod openstack;

pub use kind::{Kind, Role, kind_of};
pub use layout::{Layout, Planning, Slot};

use crate::finding::Rule;
use crate::inventory::Importer;

pub static PROVIDERS: [&Provider; 8] = [
    &cluster_api::PROVIDER,
    &azure::PROVIDER,
    &hetzner::PROVIDER,
    &openstack::PROVIDER,
    &ibmcloud::PROVIDER,
    &aws::PROVIDER,
    &gcp::PROVIDER,
    &addons::PROVIDER,
];

pub const INFRASTRUCTURE: &str = "infrastructure.cluster.x-k8s.io";
pub const CONTROL_PLANE: &str = "controlplane.cluster.x-k8s.io";

#[derive(Debug)]
pub struct Provider {
    /// As `--provider` spells it.
    pub id: &'static str,
    pub kinds: &'static [Kind],
    /// Rules that make sense for this provider alone.
    pub rules: &'static [&'static Rule],
    pub importer: Option<Importer>,
    /// What `suggest` needs. Clouds have it.
    pub planning: Option<Planning>,
}
