//! What NetBox's API answers for prefixes, ranges and addresses.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Listing;
use crate::address::{Interval, parse_cidr};
use crate::inventory::{Json, JsonExt};
use crate::model::{Planned, PlannedSort};
use crate::object::Text;

/// One page of a list that may have more.
#[derive(Debug)]
pub struct Page {
    /// `prefixes`, `ip-ranges` or `ip-addresses`.
    list: Text,
    total: u64,
    ids: Vec<Text>,
}

pub fn read(json: &Json) -> Option<Result<Listing, String>> {
    let total = json.get("count").and_then(Json::as_u64).filter(|_| json.get("results").is_some());
    let items = if total.is_some() { json.items_at("/results") } else { json.one_or_many() };
    let list = match items.first() {
        Some(first) => list_of(first)?,
        None if total.is_some() => Text::default(),
        None => return None,
    };
    let mut entries = Vec::new();
    for item in items.iter().filter(|item| !is_heading(item)) {
        match entry(item) {
            Some(entry) => entries.push(entry),
            None => {
                return Some(Err(format!(
                    "NetBox's object {} has no valid prefix, range or address",
                    item.text_at("/id")
                )));
            }
        }
    }
    let ids = items.iter().map(|item| item.text_at("/id")).collect();
    Some(Ok(Listing { entries, page: total.map(|total| Page { list, total, ids }) }))
}

fn list_of(item: &Json) -> Option<Text> {
    let url = item.text_at("/url");
    if let Some((_, rest)) = url.split_once("/ipam/") {
        return rest.split('/').next().map(Text::from);
    }
    // `?fields=` may leave the URL out.
    let keys = [("prefix", "prefixes"), ("start_address", "ip-ranges"), ("address", "ip-addresses")];
    let (_, list) = keys.into_iter().find(|(key, _)| item.text_at(&format!("/{key}")).contains('/'))?;
    Some(list.into())
}

/// A container or an aggregate only groups what lies in it.
fn is_heading(item: &Json) -> bool {
    [item.text_at("/status/value"), item.text_at("/status")].contains(&"container".into())
        || list_of(item).is_some_and(|list| list == "aggregates")
        || item.get("rir").is_some()
}

fn entry(item: &Json) -> Option<Planned> {
    let block = |pointer| parse_cidr(&item.text_at(pointer)).ok();
    let (range, sort) = match (block("/prefix"), block("/start_address"), block("/address")) {
        (Some(prefix), ..) => (prefix.into(), PlannedSort::Prefix),
        (_, Some(start), _) => {
            (Interval::new(start.addr(), block("/end_address")?.addr())?, PlannedSort::Addresses)
        }
        (_, _, address) => (address?.addr().into(), PlannedSort::Addresses),
    };
    let said = [
        "/description",
        "/dns_name",
        "/role/name",
        "/vlan/name",
        "/tenant/name",
        "/scope/name",
        "/site/name",
    ];
    let mut texts: Vec<Text> = said.map(|pointer| item.text_at(pointer)).into();
    texts.extend(item.items_at("/tags").iter().map(|tag| tag.text_at("/name")));
    texts.retain(|text| !text.is_empty());
    Some(Planned {
        range,
        sort,
        label: texts.first().cloned().unwrap_or_default(),
        remarks: texts.join(" "),
        line: None,
    })
}

/// For each list of which some page is in none of these files: the first of its files, and what they lack.
pub fn missing_pages<'a>(pages: impl Iterator<Item = (&'a str, &'a Page)>) -> Vec<(&'a str, String)> {
    let mut lists: BTreeMap<(&str, u64), (&str, FxHashSet<&Text>)> = BTreeMap::new();
    for (file, page) in pages {
        lists.entry((&page.list, page.total)).or_insert((file, FxHashSet::default())).1.extend(&page.ids);
    }
    let mut missing = Vec::new();
    for ((list, total), (file, ids)) in lists {
        if (ids.len() as u64) < total {
            missing
                .push((file, format!("only {} of NetBox's {total} {list} are in the inventory", ids.len())));
        }
    }
    missing
}
