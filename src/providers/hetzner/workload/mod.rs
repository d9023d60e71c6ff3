//! Workloads that change a Hetzner network from inside a cluster.

mod autoscaler;
mod cluster_config;
mod container;
mod environment;
mod network;
mod pools;
mod routes;

use container::Container;

use crate::model::Cluster;
use crate::object::Object;
use crate::reader::Reader;

const AUTOSCALER: &str = "hetzner";
const CLOUD_CONTROLLER: &str = "hcloud";

pub fn is_known(object: &Object) -> bool {
    [AUTOSCALER, CLOUD_CONTROLLER].iter().any(|provider| container::running(object, provider).is_some())
}

pub fn read(reader: &Reader, cluster: &mut Cluster) {
    if let Some(container) = Container::of(reader, AUTOSCALER) {
        autoscaler::read(&container, cluster);
    } else if let Some(container) = Container::of(reader, CLOUD_CONTROLLER) {
        routes::read(&container, cluster);
    }
}
