//! Subnets with their secondary ranges. One that exists is used as it is, whatever the manifest says of it.

use ipnet::IpNet;
use rustc_hash::FxHashSet;

use super::fields::{Named, Unique, choice, readiness};
use super::inventory::{primary_range, secondary_name, secondary_ranges};
use super::limits;
use super::rules::auto_mode_range;
use super::vpc::{Mode, Vpc, is_own_description, made_by_controller};
use crate::address::parse_cidr;
use crate::inventory::{JsonExt, Record, SUBNET};
use crate::model::{Action, Blocks, Cluster, Fact, Lifecycle, OnDelete, Ranges, Subnet, SubnetRole};
use crate::reader::{Field, Reader};
use crate::rules::{
    duplicate_entry, ignored_field, invalid_value, malformed_address, missing_field, resource_mismatch,
};

use crate::wording::did_you_mean;

const PURPOSES: [&str; 5] = [
    "PRIVATE_RFC_1918",
    "PRIVATE",
    "REGIONAL_MANAGED_PROXY",
    "INTERNAL_HTTPS_LOAD_BALANCER",
    "PRIVATE_SERVICE_CONNECT",
];

/// An entry of `network.subnets`.
pub struct Listed<'a> {
    pub field: Field<'a>,
    pub name: Named,
    pub region: Named,
}

impl Listed<'_> {
    pub fn position(&self, cluster: &Cluster) -> Option<usize> {
        cluster.subnets.iter().position(|subnet| subnet.place == self.field.place())
    }
}

pub fn listed<'a>(network: &Field<'a>, region: &Named) -> Vec<Listed<'a>> {
    let entry = |field: Field<'a>| Listed {
        name: Named::read(&field.get("name"), Named::default),
        region: Named::read(&field.get("region"), || region.clone()),
        field,
    };
    network.get("subnets").items().map(entry).collect()
}

/// Proxy-only and Private Service Connect subnets take space, but no machines.
fn role(purpose: &str) -> SubnetRole {
    if matches!(purpose, "" | "PRIVATE" | "PRIVATE_RFC_1918") {
        SubnetRole::Machines
    } else {
        SubnetRole::LoadBalancer
    }
}

pub fn read(reader: &Reader, cluster: &mut Cluster, vpc: &Vpc) {
    let mut seen = Unique::default();
    let mut claimed = FxHashSet::default();
    // Deletion goes down the list, and ends at the first subnet that is someone else's.
    let mut is_deletion_stopped = false;
    let entries = listed(&vpc.field, &vpc.region);
    for entry in &entries {
        let (name, field) = (&entry.name.text, entry.field.get("name"));
        if name.is_empty() && field.is_absent() {
            reader.report(
                missing_field::RULE.at(&field, "a subnet has no name").help("GCP needs one. Write it."),
            );
        } else if let Some(first) =
            seen.earlier(&format!("{}/{name}", entry.region.text), &field).filter(|_| !name.is_empty())
        {
            let fault =
                duplicate_entry::RULE.at(&field, format!("subnet `{name}` is listed twice for one region"));
            reader
                .report(fault.also(first, "first listed here").help("Only the first is created.").warning());
            continue;
        }
        let (record, exists) = vpc.find_subnet(&entry.region, &entry.name);
        let mut lifecycle = lifecycle(reader, vpc, entry, record, exists);
        let is_kept = lifecycle.on_delete == OnDelete::Keep;
        if is_deletion_stopped && !is_kept {
            lifecycle.on_delete = OnDelete::Keep;
            lifecycle.note =
                "Deletion ends at an earlier subnet that the cluster does not own, and leaves this one.";
        }
        is_deletion_stopped |= is_kept && exists == Some(true);
        claimed.extend(record.map(|record| &record.id));
        match record {
            Some(record) => {
                compare(reader, vpc, entry, record);
                add_existing(cluster, vpc, &entry.field, record, lifecycle);
            }
            None => add_written(reader, cluster, vpc, entry, exists, lifecycle),
        }
    }

    // A subnet whose name is unknown may be any of the others.
    let id = vpc.id().filter(|_| entries.iter().all(|entry| entry.name.is_known && entry.region.is_known));
    let Some(network) = cluster.networks.first_mut() else { return };
    for record in vpc.inventory.all(SUBNET).filter(|record| Some(&record.parent) == id.as_ref()) {
        if claimed.insert(&record.id) {
            let primary = primary_range(record).map(|range| (record.name.clone(), range));
            let secondary =
                secondary_ranges(record).map(|(name, range)| (secondary_name(&record.name, &name), range));
            let ranges = primary.into_iter().chain(secondary);
            network
                .foreign_subnets
                .extend(ranges.map(|(name, range)| (name, record.fact(range, &network.place))));
        }
    }
}

fn lifecycle(
    reader: &Reader,
    vpc: &Vpc,
    entry: &Listed,
    record: Option<&Record>,
    exists: Option<bool>,
) -> Lifecycle {
    let written = entry.field.get("description").name().map(|name| name.text);
    let lifecycle = match (exists, record.map(|record| record.details.text_at("/description"))) {
        (Some(false), _) if vpc.is_foreign => {
            if vpc.exists != Some(false) {
                vpc.report_missing(reader, &entry.field.get("name"), SUBNET, &entry.name.text);
            }
            Lifecycle::missing()
        }
        _ if vpc.is_foreign => Lifecycle::borrowed(),
        (Some(false), _) => Lifecycle::created(),
        (_, Some(real)) if is_own_description(reader, &real) => made_by_controller(reader),
        (_, Some(real)) if written == Some(&real) => Lifecycle::new(Action::Adopt, OnDelete::Delete).because(
            "Its description equals the manifest's. Remove the description from the manifest to keep it.",
        ),
        (_, Some(_)) => Lifecycle::borrowed(),
        (None, _) if entry.field.get("cidrBlock").is_mentioned() => {
            Lifecycle::default().because("It is adopted if it exists, and else created.")
        }
        _ => Lifecycle::new(Action::Adopt, OnDelete::Unknown),
    };
    lifecycle.ready(exists.or_else(|| readiness(reader)))
}

fn add_written(
    reader: &Reader,
    cluster: &mut Cluster,
    vpc: &Vpc,
    entry: &Listed,
    exists: Option<bool>,
    lifecycle: Lifecycle,
) {
    let (field, name) = (entry.field.get("cidrBlock"), &entry.name.text);
    // An auto-mode network's own subnets bear its name.
    let is_automatic = exists.is_none() && entry.name.is(&vpc.name) == Some(true) && vpc.mode != Mode::Custom;
    let is_sent = exists != Some(true) && !vpc.is_foreign;
    let ranges = |field: &Field| -> Ranges {
        if !is_sent {
            let stated = stated_range(reader, field).map(Blocks::from).unwrap_or_default();
            return Ranges { admitted: stated.clone(), actual: Some(stated) };
        }
        let blocks = Blocks::from(field.cidr());
        blocks.iter().filter(|_| !is_automatic).for_each(|range| auto_mode_range::check(reader, vpc, range));
        if blocks.is_none() {
            Ranges { admitted: Blocks::unknown(), actual: Some(Blocks::unknown()) }
        } else {
            blocks.into()
        }
    };
    let stack = choice(
        reader,
        &entry.field.get("stackType"),
        "a stack type",
        &["IPV4_ONLY", "IPV4_IPV6", "IPV6_ONLY"],
    );
    let stack = stack.known().filter(|stack| stack.value != "IPV4_ONLY");
    if let Some(stack) = stack.as_ref().filter(|_| is_sent && (field.is_mentioned() || exists.is_some())) {
        let fault = invalid_value::RULE.at(stack, format!("a new subnet is to be {stack}")).warning();
        reader.report(fault.help(
            "The provider sends no IPv6 access type, so GCP is likely to refuse. Create it beforehand.",
        ));
    }
    if field.is_absent() && !name.is_empty() {
        if exists != Some(false) {
            vpc.ask_for_inventory(
                reader,
                &field,
                format!("subnet `{name}` has no cidrBlock, so only GCP knows its range"),
            );
        } else if is_sent
            && stack.is_none_or(|stack| stack.value != "IPV6_ONLY")
            && entry.name.is(&vpc.name) == Some(false)
        {
            let hint = did_you_mean(
                name,
                vpc.inventory.all(SUBNET).map(|record| record.name.as_str()).filter(|other| other != name),
            );
            let fault = missing_field::RULE
                .at(&field, format!("subnet `{name}` has no cidrBlock, and the inventory lacks it"));
            reader.report(
                fault
                    .also(&entry.field.get("name"), "not found")
                    .help(format!("{hint}GCP creates no subnet without a range.")),
            );
        }
    }
    let purpose = choice(reader, &entry.field.get("purpose"), "a subnet's purpose", &PURPOSES).value();
    let primary = Subnet {
        name: name.clone(),
        place: entry.field.place(),
        identity: vpc.subnet_id(&entry.region, &entry.name),
        role: role(purpose.unwrap_or_default()),
        network: Some(0),
        ranges: ranges(&field),
        limits: &limits::PRIMARY,
        lifecycle,
        ..Subnet::default()
    };
    let declared = entry.field.get("secondaryCidrBlocks").entries();
    let secondaries: Vec<_> =
        declared.map(|(name, field)| secondary(&primary, name, &field, ranges(&field))).collect();
    cluster.subnets.extend([primary].into_iter().chain(secondaries));
}

/// A range that is never sent to the cloud, so that a malformed one does no harm.
fn stated_range(reader: &Reader, field: &Field) -> Option<Fact<IpNet>> {
    let warn =
        |text: &Fact<&str>, error| reader.report(malformed_address::fault(text, "a range", error).warning());
    field.text().and_then(|text| parse_cidr(text.value).map_err(|error| warn(text, error)).ok()).known()
}

pub fn secondary(primary: &Subnet, name: &str, field: &Field, ranges: Ranges) -> Subnet {
    Subnet {
        name: secondary_name(&primary.name, name),
        place: field.place(),
        identity: primary.identity.as_ref().map(|id| secondary_name(id, name)),
        role: SubnetRole::Pods,
        network: primary.network,
        ranges,
        limits: &limits::SECONDARY,
        // Being deleted is said once, of the subnet.
        lifecycle: Lifecycle { made_by_controller: true, note: "", ..primary.lifecycle },
        ..Subnet::default()
    }
}

/// Returns the position of the primary range. `field` is the entry, or whatever else names the subnet.
pub fn add_existing(
    cluster: &mut Cluster,
    vpc: &Vpc,
    field: &Field,
    record: &Record,
    lifecycle: Lifecycle,
) -> usize {
    let ranges = |range: Option<IpNet>| Ranges {
        actual: Some(range.map(|range| record.fact(range, field).into()).unwrap_or_default()),
        ..Ranges::default()
    };
    let primary = Subnet {
        name: record.name.clone(),
        place: field.place(),
        identity: Some(record.id.clone()),
        role: role(&record.details.text_at("/purpose")),
        network: Some(0).filter(|_| vpc.id().is_none_or(|id| id == record.parent)),
        ranges: ranges(primary_range(record)),
        limits: &limits::PRIMARY,
        lifecycle,
        ..Subnet::default()
    };
    let secondaries =
        secondary_ranges(record).map(|(name, range)| secondary(&primary, &name, field, ranges(Some(range))));
    let secondaries: Vec<_> = secondaries.collect();
    if let Some(network) = cluster.networks.first_mut() {
        network.foreign_subnets.retain(|(_, range)| !record.ranges.contains(&range.value));
    }
    let position = cluster.add_subnet(primary);
    cluster.subnets.extend(secondaries);
    position
}

fn compare(reader: &Reader, vpc: &Vpc, entry: &Listed, record: &Record) {
    let (name, file) = (&record.name, &record.file);
    let help = "The provider uses an existing subnet as it is.";
    if vpc.id().is_some_and(|id| id != record.parent) {
        let network = record.parent.rsplit('/').next().unwrap_or_default();
        let message = format!("{file} has subnet `{name}` in network `{network}`, not `{}`", vpc.name.text);
        return reader
            .report(resource_mismatch::RULE.at(&entry.field.get("name"), message).help(help).warning());
    }
    let real = |wanted| secondary_ranges(record).find(|(name, _)| name == wanted).map(|(_, range)| range);
    let secondaries =
        entry.field.get("secondaryCidrBlocks").entries().map(|(name, field)| (field, real(name)));
    for (field, real) in
        [(entry.field.get("cidrBlock"), primary_range(record))].into_iter().chain(secondaries)
    {
        let Some(written) = stated_range(reader, &field).filter(|written| Some(written.value) != real) else {
            continue;
        };
        let fault = match real {
            Some(real) => resource_mismatch::RULE
                .at(&field, format!("{written} is written, but {file} has {real}"))
                .fix_to(real),
            None => ignored_field::RULE
                .at(&field, format!("{written} is not added to the existing subnet `{name}`")),
        };
        reader.report(fault.help(help).warning());
    }
}
