//! The PowerVS network that the machines are on, and the DHCP server that may come with it.

use ipnet::IpNet;

use super::is_legacy;
use super::spec::{Spec, Topology};
use crate::address::{AddressSet, Cidr, Interval, v4};
use crate::inventory::{JsonExt, Record};
use crate::model::{Blocks, Cluster, Fact, Lifecycle, Network, OnDelete, Ranges, Resource, Subnet};
use crate::object::{Node, Text};
use crate::providers::ibmcloud::POWERVS_LIMITS;
use crate::providers::ibmcloud::inventory::{DHCP_SERVER, POWERVS_NETWORK, is_ready};
use crate::providers::ibmcloud::resolve::{Cloud, Resolved, Wanted, text_of};
use crate::providers::ibmcloud::source::{Mode, Source};
use crate::rules::{malformed_address, range_disagreement, resource_mismatch};

const DEFAULT_RANGE: IpNet = v4([192, 168, 0, 0], 24);
const SERVER_AFFIXES: (&str, &str) = ("DHCPSERVER", "_Private");

pub fn add(cloud: &Cloud, cluster: &mut Cluster, spec: &Spec) {
    let source = &spec.network;
    if source.mode == Mode::Absent {
        return;
    }
    let workspace = spec.workspace.written().filter(|key| key.is_known);
    let cloud = cloud.within(workspace.filter(|_| spec.workspace.has_id()).map(|id| id.text));
    let names_server = source.mode == Mode::Provision
        || (is_legacy(&cloud.reader)
            && source.field.place() == cloud.reader.spec().get("dhcpServer").place());
    let (mut resolved, server) = if names_server {
        through_server(&cloud, source)
    } else {
        let network = resolve_network(&cloud, source, cloud.status("network"));
        let server = cloud.view.all(DHCP_SERVER).find(|server| Some(&server.parent) == network.id.as_ref());
        (network, server)
    };
    if let Some(server) = server {
        resolved.lifecycle.ready = is_ready(server);
        check_state(&cloud, &resolved, server, source.mode == Mode::Provision);
    }
    let loses_workspace = spec.topology == Topology::LoadBalancer && spec.workspace.mode == Mode::Provision;
    if loses_workspace && resolved.record.is_some() && source.mode == Mode::Reference {
        resolved.lifecycle.on_delete = OnDelete::Delete;
        resolved.lifecycle.note = "It goes with the provisioned workspace. Make the workspace a reference.";
    }

    let mut admitted = Blocks::unknown();
    if source.mode == Mode::Provision {
        let written = source.settings.get("cidr");
        let why = "IBM Cloud's default for a DHCP network";
        match written.text().known().filter(|text| text.value.parse::<std::net::Ipv4Addr>().is_ok()) {
            Some(bare) => {
                let fault = malformed_address::RULE.at(&bare, format!("`{bare}` has no prefix length"));
                let help = "The schema admits it, but IBM Cloud may not. Write the length, such as /24.";
                cloud.reader.report(fault.help(help).warning());
            }
            None => admitted = Blocks::from(written.cidr()).or_default(DEFAULT_RANGE, why, &written),
        }
        check_adopted_range(&cloud, &resolved, &admitted);
    }
    let position = add_network(&cloud, cluster, &resolved, admitted);
    if let Some(network) = cluster.networks.get_mut(position).filter(|network| network.identity.is_none()) {
        let is_named = source.written().is_some_and(|key| key.is_known);
        let shared = workspace.filter(|_| is_named && spec.workspace.mode == Mode::Reference);
        network.identity = shared.map(|workspace| format!("ibmcloud/{workspace}/{}", resolved.name).into());
    }
    if names_server {
        let (before, after) = SERVER_AFFIXES;
        let own =
            resolved.name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).map(Text::from);
        let name = own.unwrap_or(resolved.name);
        // It stands and falls with the network, so only the network is warned about.
        let lifecycle = Lifecycle { made_by_controller: true, ..resolved.lifecycle };
        cluster.resources.push(Resource { kind: DHCP_SERVER, name, place: resolved.place, lifecycle });
    }
}

pub fn resolve_network<'a>(cloud: &Cloud<'a>, source: &Source, status: Option<&Node>) -> Resolved<'a> {
    let mut resolved = cloud
        .resolve(source, &Wanted { kind: POWERVS_NETWORK, noun: "network", status, ..Wanted::default() });
    if let (None, Some(name)) = (resolved.record, status.and_then(|status| text_of(status, "name"))) {
        resolved.name = name.into();
    }
    resolved
}

/// The network of a DHCP server, and the server if the inventory has it.
fn through_server<'a>(cloud: &Cloud<'a>, source: &Source) -> (Resolved<'a>, Option<&'a Record>) {
    let is_legacy = is_legacy(&cloud.reader);
    let mut wanted = Wanted {
        kind: DHCP_SERVER,
        noun: "DHCP server",
        default_name: cloud.default_name("dhcp"),
        affixes: SERVER_AFFIXES,
        status: cloud.status(if is_legacy { "dhcpServer" } else { "network.dhcpServer" }),
    };
    // Older releases named the server after the cluster.
    let older = format!("{}{}{}", SERVER_AFFIXES.0, cloud.reader.object.name, SERVER_AFFIXES.1);
    if is_legacy && cloud.view.all(POWERVS_NETWORK).any(|network| network.name == older) {
        wanted.default_name = cloud.reader.object.name.clone();
    }
    // A list of networks shows the server's network, though not whether the server is up.
    let has_servers =
        source.has_id() || wanted.status.is_some() || cloud.view.all(DHCP_SERVER).next().is_some();
    if !has_servers {
        let mut network = cloud.resolve(source, &Wanted { kind: POWERVS_NETWORK, ..wanted });
        network.lifecycle.ready = network.lifecycle.ready.filter(|ready| !ready);
        return (network, None);
    }
    let mut resolved = cloud.resolve(source, &wanted);
    let server = resolved.record;
    let recorded = cloud.status("network").and_then(|status| text_of(status, "id"));
    resolved.id = server.map(|server| server.parent.clone()).or(recorded.map(Text::from));
    resolved.record =
        cloud.view.find(POWERVS_NETWORK, &|one| Some(Some(&one.id) == resolved.id.as_ref())).one();
    (resolved, server)
}

fn check_state(cloud: &Cloud, network: &Resolved, server: &Record, is_awaited: bool) {
    let state = server.details.text_at("/status");
    if !matches!(state.as_str(), "ACTIVE" | "BUILD" | "") {
        let message =
            format!("the DHCP server of `{}` is in the state {state} in {}", network.name, server.file);
        let fault = resource_mismatch::RULE.at(&network.place, message).help(
            "Machines get no address from it, and it does not recover. Delete it, or use another network.",
        );
        cloud.reader.report(fault.error_if(is_awaited && cloud.misses_are_fatal));
    }
}

fn check_adopted_range(cloud: &Cloud, network: &Resolved, admitted: &Blocks) {
    let real = network.record.and_then(|record| Some(record.fact(*record.ranges.first()?, &network.place)));
    if let (Some(written), Some(real)) = (admitted.iter().find(|written| !written.is_default()), real)
        && written.value.trunc() != real.value
    {
        let fault = range_disagreement::RULE
            .at(written, format!("the DHCP range is {written}, but `{}` has {real}", network.name))
            .context(&real, "exists already")
            .help("The provider takes the existing server as it is. Write its range, or choose a new name.");
        cloud.reader.report(fault.warning().fix_to(real.value));
    }
}

/// A PowerVS network has no subnets, so it is modelled as its own only subnet. Returns the network's position.
pub fn add_network(cloud: &Cloud, cluster: &mut Cluster, resolved: &Resolved, admitted: Blocks) -> usize {
    let Resolved { name, id, place, record, lifecycle, .. } = resolved;
    let actual = match record.filter(|record| !record.ranges.is_empty()) {
        Some(record) => Some(record.blocks(place)),
        None if resolved.is_foreign => {
            cloud.lacks_range(
                resolved,
                "network",
                &format!("pi subnet get {} --json", id.as_ref().unwrap_or(name)),
            );
            Some(Blocks::unknown())
        }
        None => None,
    };
    let ranges = Ranges { admitted, actual };
    let first_host = |range: &Fact<IpNet>| range.value.nth(1);
    let gateway = record.and_then(|record| record.addresses.first()).map(|(_, gateway)| *gateway);
    let network = cluster.add_network(Network {
        name: name.clone(),
        place: place.clone(),
        identity: id.as_ref().map(|id| format!("ibmcloud/powervs/{id}").into()),
        ranges: ranges.clone(),
        lifecycle: lifecycle.clone(),
        ..Network::default()
    });
    cluster.add_subnet(Subnet {
        name: name.clone(),
        place: place.clone(),
        identity: id.clone(),
        network: Some(network),
        reserved: gateway.or_else(|| ranges.effective().iter().find_map(first_host)).into_iter().collect(),
        pools: record.and_then(pools),
        ranges,
        limits: &POWERVS_LIMITS,
        lifecycle: lifecycle.clone(),
        // The DHCP server's own address.
        likely_overhead: name.starts_with(SERVER_AFFIXES.0).into(),
        ..Subnet::default()
    });
    network
}

fn pools(record: &Record) -> Option<AddressSet> {
    let ranges = record.details.items_at("/ipAddressRanges").iter().filter_map(|range| {
        let end = |key| range.text_at(key).parse().ok();
        Interval::new(end("/startingIPAddress")?, end("/endingIPAddress")?)
    });
    Some(ranges.collect::<AddressSet>()).filter(|pools| !pools.is_empty())
}
