//! Finds the network that `HCLOUD_NETWORK` names, in the inventory or among the HetznerClusters of the input.

use ipnet::IpNet;

use crate::inventory::{Found, NETWORK, Record};
use crate::model::{Action, Blocks, Cluster, Fact, Lifecycle, Network, OnDelete, Ranges};
use crate::object::{Object, Place, Text};
use crate::providers::INFRASTRUCTURE;
use crate::providers::hetzner::existing::{
    Existing, ask_for_inventory, identity, new_network, new_subnet, observed,
};
use crate::providers::hetzner::inventory::owners;
use crate::providers::hetzner::{CLUSTER, ID, network};
use crate::reader::Reader;
use crate::rules::unresolved_reference;
use crate::wording::all_of;

pub const VARIABLE: &str = "HCLOUD_NETWORK";

/// A network that is in the model.
pub struct Joined<'a> {
    pub position: usize,
    /// The entry that names it.
    pub place: Place,
    pub zone: Option<Fact<Text>>,
    /// All its cloud subnets, by position. Empty if they are unknown.
    pub subnets: Vec<(usize, IpNet)>,
    pub existing: Option<Existing<'a>>,
    /// The HetznerCluster that has it by label, and so tolerates no second subnet.
    pub owner: Option<Text>,
    /// Whether a HetznerCluster of the input reports on it too.
    pub has_own_findings: bool,
}

/// `wanted` is `None` if the variable has a value that is unknown. It may be a Secret's, so it is not quoted.
pub fn join<'a>(
    reader: &Reader<'a>,
    wanted: Option<&str>,
    place: Place,
    cluster: &mut Cluster,
) -> Joined<'a> {
    let view = reader.inventory(ID);
    let found =
        wanted.map(|wanted| view.find(NETWORK, &|record| Some(record.id == wanted || record.name == wanted)));
    let record = found.as_ref().and_then(Found::one);
    let existing = record.map(|record| Existing::new(record, &place));
    let mut owner: Option<Text> = record.and_then(|record| owners(record).next()).map(Text::from);
    let mut zone = existing.as_ref().and_then(|existing| existing.zone.clone());

    let described = hetzner_cluster(reader, wanted, record);
    let position = if let Some((object, planned, planned_zone)) = described.as_ref() {
        zone = planned_zone.clone();
        if !reader.of(object).spec().get("hcloudNetwork.id").is_mentioned() {
            owner = Some(object.name.clone());
        }
        let is_member = reader.members.infrastructure.is_some_and(|member| member.id() == object.id());
        if is_member { 0 } else { add_copy(planned, &place, cluster) }
    } else {
        let mut network = borrowed(place.clone(), Blocks::unknown());
        match (&existing, &found) {
            (Some(existing), _) => existing.describe(&mut network),
            (_, Some(Found::Absent(file))) => {
                network.lifecycle = Lifecycle::missing();
                let known =
                    all_of(view.all(NETWORK).map(|record| format!("`{}` ({})", record.name, record.id)));
                let fault = unresolved_reference::RULE
                    .at(&place, format!("{VARIABLE} names no network in {file}"))
                    .help(format!("Nodes get no private network. The project has {known}."));
                reader.report(fault);
            }
            (_, Some(_)) => {
                network.identity = wanted.filter(|wanted| wanted.parse::<u64>().is_ok()).map(identity);
                ask_for_inventory(
                    reader,
                    place.clone(),
                    NETWORK,
                    "the subnets of HCLOUD_NETWORK are unknown",
                );
            }
            _ => {}
        }
        add(network, existing.as_ref().map_or(&[], |existing| &existing.cloud_subnets), cluster)
    };
    let on_it = cluster.subnets.iter().enumerate().filter(|(_, subnet)| subnet.network == Some(position));
    let subnets =
        on_it.filter_map(|(at, subnet)| Some((at, subnet.ranges.effective().iter().next()?.value.trunc())));
    Joined {
        position,
        place,
        zone,
        subnets: subnets.collect(),
        existing,
        owner,
        has_own_findings: described.is_some(),
    }
}

/// The HetznerCluster of the input that has this network, with what it makes of it.
fn hetzner_cluster<'a>(
    reader: &Reader<'a>,
    wanted: Option<&str>,
    record: Option<&Record>,
) -> Option<(&'a Object, Cluster, Option<Fact<Text>>)> {
    let name = record.and_then(|record| owners(record).next()).or(wanted);
    let namesake = name.and_then(|name| {
        reader.store.resolve_in(None, reader.object.source, INFRASTRUCTURE, CLUSTER, name).one()
    });
    let member = reader.members.infrastructure.filter(|object| object.kind.starts_with(CLUSTER));
    let wanted_identity = record.map(|record| record.id.as_str()).or(wanted).map(identity);
    member.into_iter().chain(namesake).find_map(|object| {
        let (planned, zone) = network::peek(&reader.of(object));
        let network = planned.networks.first()?;
        // A cluster's nodes share one network, so an unknown value can only mean the cluster's own.
        let is_it = wanted.is_none_or(|wanted| {
            network.identity == wanted_identity || (record.is_none() && network.name == wanted)
        });
        is_it.then_some((object, planned, zone))
    })
}

fn borrowed(place: Place, blocks: Blocks) -> Network {
    new_network(VARIABLE.into(), place, observed(blocks), Lifecycle::new(Action::Adopt, OnDelete::Keep))
}

/// The network of a HetznerCluster that is checked apart. As observed ranges, its own faults are not repeated.
fn add_copy(planned: &Cluster, place: &Place, cluster: &mut Cluster) -> usize {
    let blocks = |ranges: &Ranges| ranges.effective().clone();
    let original = planned.networks.first();
    let mut network =
        borrowed(place.clone(), original.map(|network| blocks(&network.ranges)).unwrap_or_default());
    network.identity = original.and_then(|network| network.identity.clone());
    let subnets: Vec<_> = planned.subnet_ranges().map(|(_, range)| range.clone()).collect();
    add(network, &subnets, cluster)
}

fn add(network: Network, subnets: &[Fact<IpNet>], cluster: &mut Cluster) -> usize {
    let same = |known: &Network| known.identity.is_some() && known.identity == network.identity;
    if let Some(position) = cluster.networks.iter().position(same) {
        return position;
    }
    for range in subnets {
        let ranges = observed(range.clone().into());
        cluster.add_subnet(new_subnet(&network, cluster.networks.len(), network.place.clone(), ranges));
    }
    cluster.add_network(network)
}
