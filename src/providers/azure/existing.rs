//! Where the manifest and a resource in the inventory disagree.

use super::inventory::property;
use super::subnets::Request;
use crate::finding::{Edit, Fault};
use crate::inventory::{Json, JsonExt, Record};
use crate::model::Blocks;
use crate::reader::Reader;
use crate::rules::{resource_mismatch, zone_mismatch};
use crate::wording::all_of;

/// Returns the real ranges.
pub fn compare(reader: &Reader, request: &Request, record: &Record) -> Blocks {
    let (field, name) = (request.ranges_field(), &record.name);
    let is_list = !request.is_aks;
    let actual = record.blocks(&if is_list { field.item(0) } else { field.clone() });
    let (written, real) = (request.ranges.to_set(), actual.to_set());
    // AKS has room for only one of the ranges.
    let differs = !written.without(&real).is_empty()
        || if is_list {
            written != real
        } else {
            request.ranges.iter().any(|one| !record.ranges.contains(&one.value))
        };
    if differs && request.ranges.complete && !request.is_stand_in {
        let message = format!(
            "`{name}` is written as {}, but has {}",
            all_of(request.ranges.iter()),
            all_of(actual.iter())
        );
        let fault = resource_mismatch::RULE.at(&field, message).label("not its real range").warning();
        let help = "It exists already, so the written range has no effect. Write the real one.";
        reader.report(fault.help(help).fix(|| ("write the real ranges", [real_ranges(request, record)])));
    }
    if let Some(fault) = delegation(request, record) {
        reader.report(fault);
    }
    actual
}

/// The edit that writes what the inventory says.
pub fn real_ranges(request: &Request, record: &Record) -> Edit {
    let mut ranges = record.ranges.iter().map(|range| Json::from(range.to_string()));
    let value = if !request.is_aks { ranges.collect() } else { ranges.next().unwrap_or_default() };
    Edit::set(&request.ranges_field(), value)
}

fn delegation(request: &Request, record: &Record) -> Option<Fault> {
    let first = property(&record.details, "delegations").get(0).filter(|_| request.role.holds_nodes())?;
    let service = property(first, "serviceName").as_str().unwrap_or("a service");
    let message = format!("subnet `{}` is delegated to {service}, according to {}", record.name, record.file);
    let fault = resource_mismatch::RULE.at(&request.field.get("name"), message).warning();
    Some(fault.help("Most services allow no machines in a subnet that is delegated to them. Choose another."))
}

pub fn check_location(reader: &Reader, vnet: &Record) {
    let real = vnet.details.text_at("/location");
    let Some(written) = reader.spec().get("location").text().known() else { return };
    let plain = |location: &str| location.replace(' ', "").to_ascii_lowercase();
    if !real.is_empty() && plain(&real) != plain(written.value) {
        let message =
            format!("the cluster is in {written}, but {} has vnet `{}` in {real}", vnet.file, vnet.name);
        let fault = zone_mismatch::RULE.at(&written, message).fix_to(real);
        reader.report(fault.help("Azure attaches a machine only to a vnet of its own region."));
    }
}

/// How many of a subnet's addresses are in use by what does not bear the cluster's name.
pub fn addresses_of_others(reader: &Reader, subnet: &Record) -> u64 {
    let cluster = reader.cluster_name().to_ascii_lowercase();
    let marks = [format!("/{cluster}-"), format!("_{cluster}_")];
    let is_foreign = |used: &&Json| {
        let id = used.text_at("/id").to_ascii_lowercase();
        !marks.iter().any(|mark| id.contains(mark))
    };
    property(&subnet.details, "ipConfigurations").items_at("").iter().filter(is_foreign).count() as u64
}
