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
mod paths;
mod range_fields;
mod rules;
mod update;
mod workload;
mod zones;

use super::{INFRASTRUCTURE, Kind, Machines, Planning, Provider, Role, Slot};
use crate::inventory::TerraformResource;
use crate::model::SubnetRole;

const ID: &str = "hetzner";
const CLUSTER: &str = "HetznerCluster";

const fn own(name: &'static str, role: Role) -> Kind {
    Kind::new(INFRASTRUCTURE, name, &["v1beta2", "v1beta1"], role)
}

const AUTOSCALER: Role = Role::workload(workload::is_autoscaler, workload::read_autoscaler);
const CLOUD_CONTROLLER: Role = Role::workload(workload::is_cloud_controller, workload::read_cloud_controller);

pub static PROVIDER: Provider = Provider {
    id: ID,
    kinds: &[
        own(CLUSTER, Role::Infrastructure(cluster::read))
            .with_paths(paths::read)
            .on_update(update::cluster)
            .with_annotations(&[cluster::ALLOW_EMPTY])
            .with_ranges(&range_fields::CLUSTER),
        own("HCloudMachine", Role::Machine(machines::read_cloud)).on_update(update::machine),
        own("HetznerBareMetalMachine", Role::Machine(machines::read_bare_metal)),
        Kind::new("apps", "Deployment", &["v1"], AUTOSCALER),
        Kind::new("apps", "DaemonSet", &["v1"], AUTOSCALER),
        Kind::new("apps", "Deployment", &["v1"], CLOUD_CONTROLLER),
        Kind::new("apps", "DaemonSet", &["v1"], CLOUD_CONTROLLER),
        #[cfg(feature = "authoring")]
        Kind::settings("hcloud-cloud-controller-manager", workload::chart::read),
    ],
    controller_namespaces: &["caph-system"],
    rules: rules::ALL,
    importer: Some(inventory::IMPORTER),
    terraform: &[
        TerraformResource::network("hcloud_network", &["ip_range"]),
        TerraformResource::subnet("hcloud_network_subnet", &["ip_range"]),
    ],
    other_plannings: &[],
    planning: Some(Planning {
        network_limits: &limits::NETWORK,
        subnet_limits: &limits::SUBNET,
        // The API load balancer.
        slots: &[Slot { name: "nodes", role: SubnetRole::Machines, extra_hosts: 1 }],
        has_network_range: true,
        dual_stack: false,
        max_machines: Some(limits::MOST_ATTACHED - 1),
        machines: Machines::ON_KUBEADM,
        kinds: (CLUSTER, "HCloudMachineTemplate"),
        #[cfg(feature = "authoring")]
        manifests: layout::manifests,
    }),
};
