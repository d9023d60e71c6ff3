//! Turns keys and values into a map: merge keys, repeated keys and keys that are placeholders.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expanded::least_certain;
use super::syntax::{Cause, Failure};
use crate::object::{Node, Span, Text, Trust, Value};

/// Up to this many keys, comparing each pair is quicker than hashing.
const FEW_KEYS: usize = 12;

#[derive(Debug)]
pub struct Key {
    name: Text,
    trust: Trust,
    span: Span,
    /// In the text that was parsed.
    offset: usize,
}

#[derive(Debug)]
pub struct Duplicate {
    pub name: Text,
    pub first: Span,
    pub again: Span,
    pub offset: usize,
}

impl Key {
    pub fn new(node: Node, offset: usize) -> Result<Self, Failure> {
        let name = match node.value {
            Value::Text(text) | Value::Number(text) => text,
            Value::List(_) | Value::Map(_) => {
                return Err(Failure::Syntax { offset, cause: Cause::ComplexKey });
            }
            Value::Null | Value::Bool(_) => node.as_str().unwrap_or("null").into(),
        };
        if name.starts_with(['\u{a0}', '\u{2002}', '\u{2003}', '\u{200b}', '\u{202f}', '\u{3000}']) {
            return Err(Failure::Syntax { offset, cause: Cause::OddSpace });
        }
        Ok(Self { name, trust: node.trust, span: node.span, offset })
    }
}

/// Of two equal keys the last counts, and a written key beats a merged one.
pub fn fill(
    map: &mut Node,
    keys: &mut [Key],
    values: impl Iterator<Item = Node>,
    duplicates: &mut Vec<Duplicate>,
) -> Result<(), Failure> {
    let overridden = find_repeats(keys, duplicates);
    let mut entries = Vec::with_capacity(keys.len());
    let mut merged = Vec::new();
    for (position, (key, value)) in keys.iter_mut().zip(values).enumerate() {
        if let Trust::Unknown(gap) = key.trust {
            map.trust = Trust::Open(gap);
        }
        if key.name == "<<" {
            merge(map, value, key.offset, &mut merged)?;
        } else if !overridden.contains(&position) {
            entries.push((std::mem::take(&mut key.name), value));
        }
    }
    if !merged.is_empty() {
        let mut taken: FxHashSet<Text> = entries.iter().map(|(name, _)| name.clone()).collect();
        entries.extend(merged.into_iter().filter(|(name, _)| taken.insert(name.clone())));
    }
    map.value = Value::Map(entries);
    Ok(())
}

/// The positions of the keys that a later one overrides.
fn find_repeats(keys: &[Key], duplicates: &mut Vec<Duplicate>) -> FxHashSet<usize> {
    let mut overridden = FxHashSet::default();
    let is_new =
        |(position, key): (usize, &Key)| keys.iter().take(position).all(|other| other.name != key.name);
    if keys.len() <= FEW_KEYS && keys.iter().enumerate().all(is_new) {
        return overridden;
    }
    let mut seen = FxHashMap::default();
    for (position, key) in keys.iter().enumerate().filter(|(_, key)| key.name != "<<") {
        if let Some((earlier, first)) = seen.insert(&key.name, (position, key.span)) {
            overridden.insert(earlier);
            duplicates.push(Duplicate { name: key.name.clone(), first, again: key.span, offset: key.offset });
        }
    }
    overridden
}

fn merge(map: &mut Node, value: Node, offset: usize, merged: &mut Vec<(Text, Node)>) -> Result<(), Failure> {
    if let Trust::Unknown(gap) | Trust::Open(gap) = value.trust {
        map.trust = least_certain(map.trust, Trust::Open(gap));
    }
    match value.value {
        Value::Map(entries) => merged.extend(entries),
        Value::List(items) => items.into_iter().try_for_each(|item| merge(map, item, offset, merged))?,
        _ if matches!(value.trust, Trust::Unknown(_)) => {}
        _ => return Err(Failure::Syntax { offset, cause: Cause::BadMerge }),
    }
    Ok(())
}
