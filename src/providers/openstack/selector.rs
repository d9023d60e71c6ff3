//! A reference to a network, subnet or router: an id, or a filter.

use super::spec::Version;
use crate::finding::Edit;
use crate::inventory::{Json, JsonExt, Record};
use crate::object::{Node, Place, Text, Trust, Value};
use crate::reader::{Field, Name, Read, Reader};
use crate::rules::{conflicting_fields, invalid_value, missing_field};
use crate::wording::all_of;

/// A filter's keys, with the key that each compares in a record.
const FILTER_KEYS: [(&str, &str); 15] = [
    ("name", "name"),
    ("description", "description"),
    ("projectID", "project_id"),
    ("projectId", "project_id"),
    ("cidr", "cidr"),
    ("ipVersion", "ip_version"),
    ("gatewayIP", "gateway_ip"),
    ("gateway_ip", "gateway_ip"),
    ("ipv6AddressMode", "ipv6_address_mode"),
    ("ipv6RAMode", "ipv6_ra_mode"),
    ("ipv6RaMode", "ipv6_ra_mode"),
    ("tags", "tags"),
    ("tagsAny", "tags"),
    ("notTags", "tags"),
    ("notTagsAny", "tags"),
];

#[derive(Clone)]
pub struct Selector<'a> {
    pub field: Field<'a>,
    /// Holds the filter's keys.
    pub filter: Field<'a>,
    id: Field<'a>,
    terms: Vec<Term<'a>>,
}

#[derive(Clone)]
struct Term<'a> {
    key: &'static str,
    detail: &'static str,
    node: &'a Node,
}

fn terms<'a>(filter: &Field<'a>) -> Vec<Term<'a>> {
    let written = |(key, detail)| Some(Term { key, detail, node: filter.node()?.child(key)? });
    FILTER_KEYS
        .into_iter()
        .filter_map(written)
        .filter(|term| !matches!(term.node.value, Value::Null))
        .collect()
}

fn is_uuid(text: &str) -> bool {
    text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit()) && text.replace('-', "").len() == 32
}

impl<'a> Selector<'a> {
    /// One that the schema refuses is reported, and unknown.
    pub fn read(reader: &Reader, field: &Field<'a>) -> Read<Self> {
        let version = Version::of(reader);
        let written = match field.written() {
            Read::Known(written) if written.value.as_str() == Some("") => return Read::Absent(written.place),
            other => other,
        };
        let is_flat = !version.is_served() && !field.get("filter").is_mentioned();
        let filter = if is_flat { field.clone() } else { field.get("filter") };
        let is_bare_id = is_flat && field.name().is_some();
        let id = if is_bare_id { field.clone() } else { field.get("id") };
        let mut selector = Self { field: field.clone(), terms: terms(&filter), filter, id };
        let is_sound = !version.is_served() || !matches!(written, Read::Known(_)) || selector.check(reader);
        selector.terms.retain(|term| term.node.as_str() != Some(""));
        match written {
            Read::Known(empty) if is_flat && !selector.is_by_id() && selector.terms.is_empty() => {
                Read::Absent(empty.place)
            }
            other => other.and_then(|_| is_sound.then_some(selector)),
        }
    }

    fn check(&self, reader: &Reader) -> bool {
        let Self { field, id, filter, .. } = self;
        let fault = if id.is_mentioned() && filter.is_mentioned() {
            conflicting_fields::RULE
                .at(filter, "a reference has both an id and a filter")
                .also(id, "the id")
                .help("The schema allows only one of them.")
                .fix(|| ("keep only the id", [Edit::remove(filter)]))
        } else if let Some(id_text) = id.name() {
            if !id_text.is_known || is_uuid(id_text.text) {
                return true;
            }
            invalid_value::RULE
                .at(id, format!("the id `{id_text}` is not a UUID"))
                .help("The schema refuses it. To refer to something by name, write `filter: {name: …}`.")
        } else if !self.terms.is_empty() {
            return true;
        } else if !id.is_absent() || !filter.get("name").is_absent() {
            return false;
        } else if let bare @ [first, ..] = terms(field).as_slice() {
            let moved = || bare.iter().map(|term| (term.key, Json::from(term.node))).collect::<Json>();
            missing_field::RULE
                .at(first.node, format!("`{}` stands directly in a reference", first.key))
                .help("The schema takes only `id` or `filter` here. Put it under `filter`.")
                .fix(|| ("move it under filter", [Edit::set(field, Json::from_iter([("filter", moved())]))]))
        } else {
            missing_field::RULE
                .at(field, "a reference has neither an id nor a filter with a key")
                .help("The schema refuses it. Write one of them, or remove the reference.")
        };
        reader.report(fault.refused());
        false
    }

    pub fn is_by_id(&self) -> bool {
        self.id.is_mentioned()
    }

    pub fn id(&self) -> Option<Text> {
        self.id.name().filter(|id| id.is_known).map(|id| id.text.to_ascii_lowercase().into())
    }

    pub fn name(&self) -> Option<Name<'a>> {
        self.filter.get("name").name()
    }

    /// Its most telling field.
    pub fn place(&self) -> Place {
        match self.terms.as_slice() {
            _ if self.is_by_id() => self.id.place(),
            [only] => only.node.into(),
            _ => self.field.place(),
        }
    }

    /// What to call its target while nothing more is known.
    pub fn title(&self) -> Text {
        match (self.id.name(), self.terms.as_slice()) {
            (Some(id), _) => id.text.into(),
            (_, [Term { key: "name", node, .. }]) => node.as_str().unwrap_or_default().into(),
            (_, []) => "any".into(),
            (_, terms) => {
                all_of(terms.iter().map(|term| format!("{}={}", term.key, term.values().join(",")))).into()
            }
        }
    }

    /// Whether a placeholder stands in the way of matching it, which is then recorded.
    pub fn has_placeholder(&self, reader: &Reader) -> bool {
        let is_unknown = |node: &Node| matches!(node.trust, Trust::Unknown(_) | Trust::Open(_));
        let unknown = self.field.node().and_then(|node| node.find(&is_unknown));
        unknown.map(|node| Field::new(node, reader.log).get("name").written()).is_some()
    }

    /// `None` if the record lacks a key that it would take to tell.
    pub fn matches(&self, record: &Record) -> Option<bool> {
        if self.id().is_some_and(|id| !id.eq_ignore_ascii_case(&record.id)) {
            return Some(false);
        }
        let verdicts = || self.terms.iter().map(|term| term.matches(record));
        if verdicts().any(|verdict| verdict == Some(false)) {
            Some(false)
        } else {
            verdicts().try_fold(true, |_, one| one)
        }
    }
}

impl Term<'_> {
    /// Older versions join tags with commas.
    fn values(&self) -> Vec<&str> {
        match self.node.as_str() {
            Some(text) if self.detail == "tags" => text.split(',').collect(),
            Some(text) => vec![text],
            None => self.node.items().iter().filter_map(Node::as_str).collect(),
        }
    }

    fn matches(&self, record: &Record) -> Option<bool> {
        let (actual, wanted) = (record.details.get(self.detail)?, self.values());
        let is_tagged = |tag: &&str| actual.items_at("").iter().any(|own| own == tag);
        Some(match self.key {
            _ if wanted.is_empty() => true,
            "tags" => wanted.iter().all(is_tagged),
            "tagsAny" => wanted.iter().any(is_tagged),
            "notTags" => !wanted.iter().all(is_tagged),
            "notTagsAny" => !wanted.iter().any(is_tagged),
            "cidr" => wanted
                .iter()
                .any(|text| text.parse().is_ok_and(|range: ipnet::IpNet| record.ranges == [range.trunc()])),
            _ => wanted == [actual.text_at("").as_str()],
        })
    }
}
