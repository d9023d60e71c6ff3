//! The output of `gcloud compute networks`. Projects, regions and networks are given as URLs.

use ipnet::IpNet;

use crate::address::parse_cidr;
use crate::inventory::{Dump, Importer, Json, JsonExt, NETWORK, Record, SUBNET};
use crate::object::Text;

pub const IMPORTER: Importer = Importer {
    commands: "gcloud compute networks list|describe, gcloud compute networks subnets list|describe",
    read,
};

/// The segment of a URL that follows `key`.
pub fn segment<'a>(url: &'a str, key: &str) -> &'a str {
    url.split('/').skip_while(|segment| *segment != key).nth(1).unwrap_or_default()
}

pub fn network_id(project: &str, name: &str) -> Text {
    ["gcp", project, name].join("/").into()
}

pub fn network_id_of(url: &str) -> Text {
    network_id(segment(url, "projects"), segment(url, "networks"))
}

/// A subnet is identified without its network.
pub fn subnet_id(project: &str, region: &str, name: &str) -> Text {
    ["gcp", project, region, name].join("/").into()
}

/// A secondary range goes by `subnet/range`.
pub fn secondary_name(subnet: &str, range: &str) -> Text {
    [subnet, range].join("/").into()
}

pub fn is_secondary(name: &str) -> bool {
    name.contains('/')
}

pub fn is_made_by_gke(name: &str) -> bool {
    name.rsplit('/').next().is_some_and(|own| own.starts_with("gke-"))
}

fn kind_of(resource: &Json) -> Option<&'static str> {
    match resource.text_at("/kind").as_str() {
        "compute#network" => Some(NETWORK),
        "compute#subnetwork" => Some(SUBNET),
        _ => None,
    }
}

fn read(json: &Json) -> Option<Result<Dump, String>> {
    let resources = json.one_or_many();
    let kinds: Vec<_> =
        resources.iter().map(kind_of).collect::<Option<_>>().filter(|_| !resources.is_empty())?;
    let lists =
        [NETWORK, SUBNET].into_iter().filter(|kind| json.is_array() && kinds.contains(kind)).collect();
    let records = resources.iter().zip(kinds).map(|(resource, kind)| record(resource, kind));
    Some(records.collect::<Result<_, _>>().map(|records| Dump { records, lists }))
}

fn record(resource: &Json, kind: &'static str) -> Result<Record, String> {
    let name = resource.text_at("/name");
    let url = resource.text_at(if kind == NETWORK { "/selfLink" } else { "/network" });
    let account = Text::from(segment(&url, "projects"));
    let region = resource.text_at("/region");
    if name.is_empty() || account.is_empty() || (kind == SUBNET && region.is_empty()) {
        return Err(format!("a {kind} `{name}` lacks its name or its URLs; print it with --format=json"));
    }
    let mut record =
        Record { kind, id: network_id(&account, &name), details: resource.clone(), ..Record::default() };
    if kind == SUBNET {
        record.id = subnet_id(&account, region.rsplit('/').next().unwrap_or_default(), &name);
        record.parent = network_id_of(&url);
        // The primary range comes first.
        let holders = std::iter::once(resource).chain(resource.items_at("/secondaryIpRanges"));
        for text in holders.map(|holder| holder.text_at("/ipCidrRange")).filter(|text| !text.is_empty()) {
            let range =
                parse_cidr(&text).map_err(|cause| format!("`{text}` in `{name}` is malformed: {cause}"))?;
            record.ranges.push(range);
        }
    }
    Ok(Record { name, account, ..record })
}

/// An IPv6-only subnet has none.
pub fn primary_range(subnet: &Record) -> Option<IpNet> {
    parse_cidr(&subnet.details.text_at("/ipCidrRange")).ok()
}

pub fn secondary_ranges(subnet: &Record) -> impl Iterator<Item = (Text, IpNet)> + '_ {
    let ranges = subnet.details.items_at("/secondaryIpRanges").iter();
    ranges.filter_map(|range| {
        Some((range.text_at("/rangeName"), parse_cidr(&range.text_at("/ipCidrRange")).ok()?))
    })
}
