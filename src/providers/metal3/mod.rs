//! Metal3: bare-metal machines, which draw on pools through a data template.

mod pool;

use rustc_hash::FxHashSet;

use super::{INFRASTRUCTURE, Kind, Provider, Role, given_endpoint, ipam};
use crate::model::{Cluster, Demand, Draw, Group};
use crate::reader::{Field, Reader, Reference};

const IPAM_GROUP: &str = "ipam.metal3.io";
const DATA_TEMPLATE: &str = "Metal3DataTemplate";
const VERSIONS: &[&str] = &["v1beta2", "v1beta1"];

pub static PROVIDER: Provider = Provider::new(
    "metal3",
    &[
        given_endpoint::cluster_kind("Metal3Cluster", VERSIONS),
        Kind::new(INFRASTRUCTURE, "Metal3Machine", VERSIONS, Role::Machine(read_machine)).outside_admission(),
        Kind::new(INFRASTRUCTURE, DATA_TEMPLATE, VERSIONS, Role::Support),
        Kind::new(IPAM_GROUP, "IPPool", &["v1alpha1"], Role::Addon(pool::read))
            .on_update(pool::update)
            .referred_to(),
    ],
)
.controlled_from(&["capm3-system", "metal3-ipam-system"]);

fn by_name<'a>(group: &'a str, kind: &'a str, name: &Field<'a>) -> Option<Reference<'a>> {
    // A placeholder equals itself, so the reference may still lead somewhere.
    let text = name.name().map(|name| name.text).or_else(|| name.text().value())?;
    Some(Reference { group, kind, name: text, namespace: None, place: name.place() })
}

fn read_machine(reader: &Reader, cluster: &mut Cluster, group: &mut Group) {
    let reference = by_name(INFRASTRUCTURE, DATA_TEMPLATE, &reader.spec().get("dataTemplate.name"));
    let Some(template) = reference.and_then(|reference| reader.follow(&reference)) else {
        cluster.stack.has_other_lan = true;
        return;
    };
    let reader = reader.of(template);
    let (spec, networks) = (reader.root().get("spec"), reader.root().get("spec.networkData.networks"));
    cluster.stack.has_other_lan |=
        ["ipv4DHCP", "ipv6DHCP", "ipv6SLAAC"].iter().any(|key| networks.get(key).is_mentioned());
    let in_metadata = ["ipAddressesFromIPPool", "ipAddressesFromPool"]
        .into_iter()
        .flat_map(|key| spec.get("metaData").get(key).items());
    let links = ["ipv4", "ipv6"].into_iter().flat_map(|family| networks.get(family).items());
    let holders = in_metadata.map(|entry| (entry.get("name"), entry)).chain(links.map(|link| {
        let full = link.get("fromPoolRef");
        (if full.is_mentioned() { full.get("name") } else { link.get("ipAddressFromIPPool") }, full)
    }));
    // A machine makes one claim on a pool, however often the template names it.
    let mut claimed = FxHashSet::default();
    for (name, holder) in holders {
        let Some(reference) = by_name(IPAM_GROUP, "IPPool", &name).filter(|it| claimed.insert(it.name))
        else {
            continue;
        };
        if holder.get("apiGroup").name().is_some_and(|group| group.text != IPAM_GROUP) {
            ipam::draw_for_group(&reader, cluster, &holder, group);
        } else if let Some(object) = reader.follow(&reference) {
            if !cluster.pool_places.contains(&object.place()) {
                pool::read(&reader.of(object), cluster);
            }
            cluster.draws.push(Draw {
                pool: object.place(),
                demand: Demand::of(group, 1),
                source: group.size_place(),
            });
        }
    }
}
