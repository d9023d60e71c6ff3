//! Reads the JSON of the `openstack` client. `list` uses column titles and `show` the API's names, so the
//! details of each record are rewritten under the latter.

use std::net::IpAddr;

use crate::address::{AddressSet, Interval, parse_cidr, parse_ip};
use crate::inventory::{Dump, Importer, Json, JsonExt, NETWORK, Record, SUBNET};

pub const ROUTER: &str = "router";
const PORT: &str = "port";

pub const IMPORTER: Importer =
    Importer { commands: "openstack network|subnet|router|port list|show -f json", read };

const COLUMNS: [(&str, &str); 14] = [
    ("ID", "id"),
    ("Name", "name"),
    ("Project", "project_id"),
    ("Tags", "tags"),
    ("Status", "status"),
    ("Subnets", "subnets"),
    ("Router Type", "router:external"),
    ("Network", "network_id"),
    ("Subnet", "cidr"),
    ("Gateway", "gateway_ip"),
    ("IP Version", "ip_version"),
    ("DHCP", "enable_dhcp"),
    ("Allocation Pools", "allocation_pools"),
    ("Fixed IP Addresses", "fixed_ips"),
];

fn read(json: &Json) -> Option<Result<Dump, String>> {
    let items = json.one_or_many();
    let kind = kind_of(items.first()?)?;
    let records: Result<_, _> = items.iter().map(|item| record(kind, item)).collect();
    // Only `list` uses titles. An array of `show` outputs need not be complete.
    let is_list = json.is_array() && items.iter().all(|item| item.get("ID").is_some());
    Some(records.map(|records| Dump { records, lists: is_list.then_some(kind).into_iter().collect() }))
}

fn kind_of(item: &Json) -> Option<&'static str> {
    let has = |keys: &[&str]| keys.iter().all(|key| item.get(key).is_some());
    let lists_subnet_ids =
        item.get("subnets").is_some_and(|ids| ids.is_string() || ids.get(0).is_some_and(Json::is_string));
    if has(&["ID", "Network", "Subnet"]) || has(&["id", "network_id", "cidr"]) {
        Some(SUBNET)
    } else if has(&["ID", "Subnets"]) || has(&["id", "router:external"]) || (has(&["id"]) && lists_subnet_ids)
    {
        Some(NETWORK)
    } else if has(&["ID", "Fixed IP Addresses"]) || has(&["id", "fixed_ips"]) {
        Some(PORT)
    } else {
        (has(&["ID", "Name", "Status", "State", "Project"]) || has(&["id", "external_gateway_info"]))
            .then_some(ROUTER)
    }
}

fn record(kind: &'static str, item: &Json) -> Result<Record, String> {
    let mut details = serde_json::Map::new();
    for (key, value) in item.as_object().into_iter().flatten() {
        let name = COLUMNS.iter().find(|(title, _)| title == key).map_or(key.as_str(), |(_, name)| name);
        details.insert(name.to_owned(), structured(name, value));
    }
    let details = Json::Object(details);
    let (id, name) = (details.text_at("/id"), details.text_at("/name"));
    if id.is_empty() {
        return Err(format!("the {kind} `{name}` has no id"));
    }
    let mut record =
        Record { kind, id, name, parent: details.text_at("/network_id"), details, ..Record::default() };
    add_addresses(&mut record).map_err(|cause| format!("{kind} {}: {cause}", record.id))?;
    Ok(record)
}

/// Clients before 4.0 print lists and switches as they would in a table.
fn structured(name: &str, value: &Json) -> Json {
    let Json::String(text) = value else { return value.clone() };
    let parts = |separator| text.split(separator).map(str::trim).filter(|part| !part.is_empty());
    match name {
        "subnets" | "tags" => parts(',').collect(),
        "router:external" => (text == "External").into(),
        "allocation_pools" => {
            let pool = |part: &str| {
                let (start, end) = part.split_once('-').unwrap_or((part, part));
                serde_json::json!({"start": start, "end": end})
            };
            parts(',').map(pool).collect()
        }
        "fixed_ips" => {
            let entry = |line: &str| -> Json {
                let pairs = line.split(',').filter_map(|pair| pair.trim().split_once('='));
                pairs.map(|(key, value)| (key, value.trim_matches('\''))).collect()
            };
            parts('\n').map(entry).collect()
        }
        "interfaces_info" => serde_json::from_str(text).unwrap_or_default(),
        _ => value.clone(),
    }
}

fn address(item: &Json, pointer: &str) -> Result<IpAddr, String> {
    let text = item.text_at(pointer);
    parse_ip(&text).map_err(|error| format!("`{text}` is not an address: {error}"))
}

fn add_addresses(record: &mut Record) -> Result<(), String> {
    let details = &record.details;
    if record.kind == SUBNET {
        let text = details.text_at("/cidr");
        record.ranges.push(parse_cidr(&text).map_err(|error| format!("`{text}` is not a range: {error}"))?);
        pools(record)?;
        if !details.text_at("/gateway_ip").is_empty() {
            record.addresses.push((record.parent.clone(), address(details, "/gateway_ip")?));
        }
    }
    // A list of ports shows each address's subnet, but not its network.
    for held in details.items_at("/fixed_ips").iter().chain(details.items_at("/interfaces_info")) {
        record.addresses.push((held.text_at("/subnet_id"), address(held, "/ip_address")?));
    }
    Ok(())
}

/// `None` if the output leaves them out.
pub fn pools(subnet: &Record) -> Result<Option<AddressSet>, String> {
    let pool = |pool: &Json| {
        Interval::new(address(pool, "/start")?, address(pool, "/end")?)
            .ok_or("an allocation pool is reversed".to_owned())
    };
    let listed = subnet.details.get("allocation_pools").and_then(Json::as_array);
    listed.map(|pools| pools.iter().map(pool).collect()).transpose()
}

/// The ids of a network's subnets. `None` if the output leaves them out.
pub fn subnet_ids(network: &Record) -> Option<&[Json]> {
    network.details.get("subnets")?.as_array().map(Vec::as_slice)
}

/// `None` if the output leaves that out.
pub fn is_external(network: &Record) -> Option<bool> {
    network.details.get("router:external")?.as_bool()
}
