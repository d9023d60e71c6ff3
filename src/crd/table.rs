//! Reads `table.json`, which `make schema-table` writes. A shape is parsed when an object first needs it.
//!
//! `kinds` gives the name of the root shape of each version of `KIND.GROUP`, or null if it is not served.
//! `shapes` holds each map's [`Shape`] once, and `{"ref": NAME}` stands for it elsewhere.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex_lite::Regex;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

type Name = &'static str;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Type {
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
    IntOrString,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Format {
    Uuid,
    Ipv4,
}

/// What a field may hold. The keywords are OpenAPI's, but for those that are explained here.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub struct Shape {
    #[serde(rename = "ref")]
    reference: Option<Name>,
    #[serde(rename = "type")]
    pub value_type: Option<Type>,
    #[serde(rename = "enum")]
    pub choices: Vec<Name>,
    pub pattern: Option<String>,
    pub format: Option<Format>,
    pub minimum: Option<i64>,
    pub maximum: Option<i64>,
    pub min_length: usize,
    pub max_length: Option<usize>,

    items: Option<Box<Shape>>,
    pub min_items: usize,
    pub max_items: Option<usize>,
    /// Whether the items must differ.
    pub set: bool,
    /// The keys that tell the items apart.
    pub list_keys: Vec<Name>,

    /// The keys that netfit reads.
    fields: BTreeMap<Name, Shape>,
    /// The other keys, of which only the names are known.
    pub others: Vec<Name>,
    /// Without the keys that have a default.
    pub required: Vec<Name>,
    /// For a map with keys of the user's choice.
    values: Option<Box<Shape>>,
    pub min_properties: usize,
    pub max_properties: Option<usize>,

    #[serde(skip)]
    regex: OnceLock<Option<Regex>>,
    /// Every key, with its shape if it is read. Each key of each object is looked up here.
    #[serde(skip)]
    by_key: OnceLock<FxHashMap<Name, Option<&'static Shape>>>,
}

impl Shape {
    fn resolve(&'static self) -> Option<&'static Shape> {
        match self.reference {
            Some(name) => named(name),
            None => Some(self),
        }
    }

    pub fn items(&'static self) -> Option<&'static Shape> {
        self.items.as_deref()?.resolve()
    }

    pub fn values(&'static self) -> Option<&'static Shape> {
        self.values.as_deref()?.resolve()
    }

    pub fn field(&'static self, key: &str) -> Option<&'static Shape> {
        *self.by_key().get(key)?
    }

    fn by_key(&'static self) -> &'static FxHashMap<Name, Option<&'static Shape>> {
        self.by_key.get_or_init(|| {
            let read = self.fields.iter().map(|(key, shape)| (*key, shape.resolve()));
            self.others.iter().map(|key| (*key, None)).chain(read).collect()
        })
    }

    /// Follows keys that are read, through any lists on the way.
    pub fn below<'k>(&'static self, path: impl IntoIterator<Item = &'k str>) -> Option<&'static Shape> {
        let mut shape = self;
        for key in path {
            shape = shape.field(key)?;
            shape = shape.items().unwrap_or(shape);
        }
        Some(shape)
    }

    pub fn read_keys(&self) -> impl Iterator<Item = Name> + Clone {
        self.fields.keys().copied()
    }

    pub fn keys(&self) -> impl Iterator<Item = Name> + Clone {
        self.read_keys().chain(self.others.iter().copied())
    }

    pub fn has_key(&'static self, key: &str) -> bool {
        self.by_key().contains_key(key)
    }

    pub fn takes_any_key(&self) -> bool {
        self.fields.is_empty() && self.others.is_empty()
    }

    pub fn matches_pattern(&self, text: &str) -> bool {
        let Some(pattern) = &self.pattern else { return true };
        self.regex.get_or_init(|| Regex::new(pattern).ok()).as_ref().is_none_or(|regex| regex.is_match(text))
    }
}

#[derive(Deserialize)]
#[serde(from = "&'static RawValue", bound(deserialize = "'de: 'static"))]
struct Unparsed {
    json: Name,
    shape: OnceLock<Option<Box<Shape>>>,
}

impl From<&'static RawValue> for Unparsed {
    fn from(json: &'static RawValue) -> Self {
        Self { json: json.get(), shape: OnceLock::new() }
    }
}

#[derive(Default, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
struct Table {
    kinds: FxHashMap<Name, BTreeMap<Name, Option<Name>>>,
    shapes: FxHashMap<Name, Unparsed>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| serde_json::from_str(include_str!("table.json")).unwrap_or_default());

fn named(name: &str) -> Option<&'static Shape> {
    let entry = TABLE.shapes.get(name)?;
    entry.shape.get_or_init(|| serde_json::from_str(entry.json).ok()).as_deref()
}

/// The names of the root shapes of a kind.
#[derive(Clone, Copy, Debug)]
pub struct Versions(&'static BTreeMap<Name, Option<Name>>);

impl Versions {
    pub fn of(group: &str, kind: &str) -> Option<Self> {
        TABLE.kinds.get([kind, ".", group].concat().as_str()).map(Self)
    }

    pub fn root(self, version: &str) -> Option<&'static Shape> {
        named((*self.0.get(version)?)?)
    }

    pub fn served(self) -> impl Iterator<Item = (Name, &'static Shape)> {
        self.0.keys().filter_map(move |version| Some((*version, self.root(version)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(shape: &'static Shape) {
        assert!(shape.resolve().is_some(), "{shape:?} refers to nothing");
        if let Some(pattern) = &shape.pattern {
            Regex::new(pattern).unwrap();
        }
        for inner in shape.fields.values().chain(shape.items.as_deref()).chain(shape.values.as_deref()) {
            check(inner);
        }
    }

    /// At run time a part that does not parse would be passed over in silence.
    #[test]
    fn every_shape_parses_and_every_pattern_compiles() {
        serde_json::from_str::<Table>(include_str!("table.json")).unwrap();
        for (name, entry) in &TABLE.shapes {
            serde_json::from_str::<Shape>(entry.json).unwrap_or_else(|error| panic!("{name}: {error}"));
            check(named(name).unwrap());
        }
        for root in TABLE.kinds.values().flat_map(BTreeMap::values).flatten() {
            assert!(named(root).is_some_and(|root| root.field("spec").is_some()), "{root}");
        }
    }
}
