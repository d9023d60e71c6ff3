//! On-premises addressing, and the add-ons that hand out addresses inside a cluster.

mod calico;
mod entries;
mod ipam;
mod metallb;
mod pool_not_advertised;
mod proxmox;
mod service_cidr;

use super::{INFRASTRUCTURE, Kind, Provider, Role};
use crate::model::Cluster;
use crate::reader::Reader;

const fn addon(
    group: &'static str,
    name: &'static str,
    versions: &'static [&'static str],
    read: fn(&Reader, &mut Cluster),
) -> Kind {
    Kind { group, name, versions, role: Role::Addon(read), update: None }
}

const fn infrastructure(name: &'static str, versions: &'static [&'static str], role: Role) -> Kind {
    Kind { group: INFRASTRUCTURE, name, versions, role, update: None }
}

const POOL_VERSIONS: &[&str] = &["v1alpha2", "v1alpha1"];
const CLAIM_VERSIONS: &[&str] = &["v1beta2", "v1beta1", "v1alpha1"];

pub static PROVIDER: Provider = Provider {
    id: "on-premises",
    kinds: &[
        addon(ipam::GROUP, "InClusterIPPool", POOL_VERSIONS, ipam::read_pool),
        addon(ipam::GROUP, "GlobalInClusterIPPool", POOL_VERSIONS, ipam::read_pool),
        addon(ipam::GROUP, "InClusterPrefixPool", &["v1alpha2"], ipam::read_prefix_pool),
        addon(ipam::GROUP, "GlobalInClusterPrefixPool", &["v1alpha2"], ipam::read_prefix_pool),
        addon(ipam::GROUP, "IPAddressClaim", CLAIM_VERSIONS, ipam::read_claim),
        addon(ipam::GROUP, "IPAddress", CLAIM_VERSIONS, ipam::read_address),
        infrastructure("ProxmoxCluster", POOL_VERSIONS, Role::Infrastructure(proxmox::read_cluster)),
        infrastructure("ProxmoxMachine", POOL_VERSIONS, Role::Machine(proxmox::read_machine)),
        infrastructure("VSphereMachine", &["v1beta2", "v1beta1"], Role::Machine(ipam::read_vsphere_machine)),
        addon(metallb::GROUP, "IPAddressPool", &["v1beta1"], metallb::read_pool),
        addon(metallb::GROUP, "L2Advertisement", &["v1beta1"], metallb::read_advertisement),
        addon(metallb::GROUP, "BGPAdvertisement", &["v1beta1"], metallb::read_advertisement),
        Kind {
            update: Some(calico::update_pool),
            ..addon(calico::API_GROUP, "IPPool", &["v3"], calico::read_pool)
        },
        Kind {
            update: Some(calico::update_pool),
            ..addon("crd.projectcalico.org", "IPPool", &["v1"], calico::read_pool)
        },
        addon(calico::OPERATOR_GROUP, "Installation", &["v1"], calico::read_installation),
        Kind {
            update: Some(service_cidr::update),
            ..addon("networking.k8s.io", "ServiceCIDR", &["v1", "v1beta1"], service_cidr::read)
        },
    ],
    rules: &[&pool_not_advertised::RULE],
    importer: None,
    planning: None,
};
