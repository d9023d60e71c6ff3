//! Hetzner: the Cluster API provider (CAPH), and the workloads that put servers and routes on its networks.

mod cluster;
mod existing;
mod inventory;
#[cfg(feature = "authoring")]
mod layout;
mod limits;
mod load_balancer;
mod machines;
mod network;
mod rules;
mod update;
mod workload;
mod zones;

use super::{INFRASTRUCTURE, Kind, Planning, Provider, Role, Slot};
use crate::model::SubnetRole;
use crate::reader::Update;

const ID: &str = "hetzner";
const CLUSTER: &str = "HetznerCluster";

const fn own(name: &'static str, role: Role, update: Option<fn(&Update)>) -> Kind {
    Kind { group: INFRASTRUCTURE, name, versions: &["v1beta2", "v1beta1"], role, update }
}

const fn built_in(group: &'static str, name: &'static str, role: Role) -> Kind {
    Kind { group, name, versions: &["v1"], role, update: None }
}

/// The policy never sees a Deployment, so it is built without their readers.
const WORKLOAD: Role = if cfg!(feature = "authoring") {
    Role::AddonIf(workload::is_known, workload::read)
} else {
    Role::Support
};

pub static PROVIDER: Provider = Provider {
    id: ID,
    kinds: &[
        own(CLUSTER, Role::Infrastructure(cluster::read), Some(update::cluster)),
        own("HCloudMachine", Role::Machine(machines::read_cloud), Some(update::machine)),
        own("HetznerBareMetalMachine", Role::Machine(machines::read_bare_metal), None),
        built_in("apps", "Deployment", WORKLOAD),
        built_in("apps", "DaemonSet", WORKLOAD),
        built_in("", "Secret", Role::Support),
        built_in("", "ConfigMap", Role::Support),
    ],
    rules: rules::ALL,
    importer: Some(inventory::IMPORTER),
    planning: Some(Planning {
        network_limits: &limits::NETWORK,
        subnet_limits: &limits::SUBNET,
        // The API load balancer.
        slots: &[Slot { name: "nodes", role: SubnetRole::Machines, extra_hosts: 1 }],
        has_network_range: true,
        dual_stack: false,
        max_machines: Some(limits::MOST_ATTACHED - 1),
        kinds: (CLUSTER, "HCloudMachineTemplate"),
        #[cfg(feature = "authoring")]
        manifests: layout::manifests,
    }),
};
