//! Cloud servers, which join the cluster's network, and bare metal ones, which cannot.

use super::rules::bare_metal_outside_network;
use super::{CLUSTER, network, zones};
use crate::finding::Edit;
use crate::model::{Cluster, Group};
use crate::reader::Reader;
use crate::rules::ignored_field;

fn hetzner_cluster<'a>(reader: &Reader<'a>) -> Option<Reader<'a>> {
    reader
        .members
        .infrastructure
        .filter(|object| object.kind.starts_with(CLUSTER))
        .map(|object| reader.of(object))
}

pub fn read_cloud(reader: &Reader, cluster: &mut Cluster, group: &mut Group) {
    let Some(owner) = hetzner_cluster(reader) else { return };
    group.place_in(0..cluster.subnets.len());
    for domain in &group.failure_domains {
        let regions = owner.spec().get("controlPlaneRegions").items();
        let mut zones = regions.filter_map(|region| zones::zone_of(region.name()?.text));
        // If the control plane is in that zone too, the finding about the control plane covers both.
        if !zones.any(|zone| Some(zone) == zones::zone_of(&domain.value)) {
            let zone = network::peek(&owner).1;
            zones::check_server_location(reader, &domain.with(domain.value.as_str()), zone.as_ref());
        }
    }

    let public = reader.spec().get("publicNetwork.enableIPv4");
    if public.is_mentioned()
        && network::is_enabled(&owner) == Some(false)
        && public.flag().value() == Some(false)
    {
        let fault = ignored_field::RULE
            .at(&public, "enableIPv4 is false, but the cluster has no private network")
            .context(&owner.spec().get("hcloudNetwork.enabled"), "no private network")
            .help("The provider gives these servers a public IPv4 address anyway.")
            .fix(|| ("remove enableIPv4", [Edit::remove(&public)]));
        reader.report(fault.warning());
    }
}

pub fn read_bare_metal(reader: &Reader, _: &mut Cluster, group: &mut Group) {
    let Some(owner) = hetzner_cluster(reader) else { return };
    let may_have_machines = group.replicas.is_none() || group.peak() > 0;
    if may_have_machines && network::is_enabled(&owner) == Some(true) {
        reader.report(bare_metal_outside_network::fault(reader, &owner.spec().get("hcloudNetwork.enabled")));
    }
}
