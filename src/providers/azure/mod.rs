//! Azure, as cluster-api-provider-azure (CAPZ) drives it.

mod cluster;
mod endpoints;
mod existing;
mod fields;
mod inventory;
#[cfg(feature = "authoring")]
mod layout;
mod limits;
mod load_balancers;
mod machines;
mod rules;
mod security_rules;
mod subnets;
mod update;
mod vnet;

use super::{INFRASTRUCTURE, Kind, Planning, Provider, Role, Slot};
use crate::model::SubnetRole;
use crate::reader::Update;

const ID: &str = "azure";

const fn kind(name: &'static str, role: Role, update: Option<fn(&Update)>) -> Kind {
    Kind { group: INFRASTRUCTURE, name, versions: &["v1beta1"], role, update }
}

pub static PROVIDER: Provider = Provider {
    id: ID,
    kinds: &[
        kind("AzureCluster", Role::Infrastructure(cluster::read), Some(update::cluster)),
        kind("AzureMachine", Role::Machine(machines::read_machine), Some(machines::update)),
        kind("AzureMachinePool", Role::Machine(machines::read_pool), None),
    ],
    rules: &[&rules::bastion_subnet::RULE, &rules::default_api_address::RULE, &rules::mistyped_name::RULE],
    importer: Some(inventory::IMPORTER),
    planning: Some(Planning {
        network_limits: &limits::VNET,
        subnet_limits: &limits::SUBNET,
        slots: &[
            Slot { name: "control-plane", role: SubnetRole::ControlPlane, extra_hosts: 1 },
            Slot { name: "nodes", role: SubnetRole::Workers, extra_hosts: 0 },
        ],
        has_network_range: true,
        dual_stack: true,
        max_machines: None,
        kinds: ("AzureCluster", "AzureMachineTemplate"),
        #[cfg(feature = "authoring")]
        manifests: layout::manifests,
    }),
};
