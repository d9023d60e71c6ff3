//! Cluster API's own kinds, and kubeadm.

mod class;
mod cluster;
mod groups;
mod kubeadm;
mod kubeadm_flags;
pub mod references;
#[cfg(feature = "authoring")]
pub mod scaffold;
#[cfg(feature = "authoring")]
pub mod topology;

pub use cluster::{api_server_port, endpoint, read_cluster};
pub use groups::{cluster_of, control_plane_group, worker_group};

use super::{CONTROL_PLANE, INFRASTRUCTURE, Kind, Provider, Role};
use crate::object::Object;

pub const GROUP: &str = "cluster.x-k8s.io";
pub const CLUSTER_NAME_LABEL: &str = "cluster.x-k8s.io/cluster-name";
pub const TOPOLOGY_OWNED_LABEL: &str = "topology.cluster.x-k8s.io/owned";
pub const KUBEADM_CONTROL_PLANE: &str = "KubeadmControlPlane";
const VERSIONS: &[&str] = &["v1beta2", "v1beta1"];
/// The fields that are read of these kinds were the same before v1beta1.
const WITH_ALPHAS: &[&str] = &["v1beta2", "v1beta1", "v1alpha4", "v1alpha3"];

const fn group_kind(name: &'static str) -> Kind {
    Kind { group: GROUP, name, versions: WITH_ALPHAS, role: Role::Group, update: None }
}

pub static PROVIDER: Provider = Provider {
    id: "cluster-api",
    kinds: &[
        Kind {
            group: GROUP,
            name: "Cluster",
            versions: WITH_ALPHAS,
            role: Role::Cluster,
            update: Some(cluster::update),
        },
        Kind {
            group: CONTROL_PLANE,
            name: KUBEADM_CONTROL_PLANE,
            versions: VERSIONS,
            role: Role::ControlPlane(kubeadm::read),
            update: Some(kubeadm::update),
        },
        group_kind("MachineDeployment"),
        group_kind("MachinePool"),
        group_kind("MachineSet"),
        group_kind("Machine"),
        Kind { group: GROUP, name: class::KIND, versions: VERSIONS, role: Role::Class, update: None },
    ],
    rules: &[],
    importer: None,
    planning: None,
};

/// By Cluster API's naming convention, whether or not netfit knows the kind.
pub fn is_infrastructure_cluster(object: &Object) -> bool {
    object.group == INFRASTRUCTURE && object.kind.ends_with("Cluster")
}
