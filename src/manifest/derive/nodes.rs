//! Short forms for reading and changing trees.

use std::hash::{BuildHasher, Hash};

use super::origin::{computed, mark_computed};
use crate::manifest::limits::VALUE_BYTES;
use crate::memory::cost;
use crate::object::{Node, Text, Trust, Value};

/// The scalar at a dotted path, unless it is empty.
pub fn field<'a>(node: &'a Node, path: &str) -> Option<&'a Node> {
    node.at(path).filter(|found| found.as_str().is_some_and(|text| !text.is_empty()))
}

/// The text at a dotted path, which is empty if there is none.
pub fn text<'a>(node: &'a Node, path: &str) -> &'a str {
    node.at(path).and_then(Node::as_str).unwrap_or_default()
}

pub fn list<'a>(node: &'a Node, path: &str) -> &'a [Node] {
    node.at(path).map_or(&[], Node::items)
}

pub fn entries<'a>(node: &'a Node, path: &str) -> &'a [(Text, Node)] {
    node.at(path).map_or(&[], Node::entries)
}

pub fn is_on(node: &Node, path: &str) -> bool {
    text(node, path) == "true"
}

pub fn is_unknown(node: &Node) -> bool {
    matches!(node.trust, Trust::Unknown(_))
}

pub fn is_null(node: &Node) -> bool {
    matches!(node.value, Value::Null) && !is_unknown(node)
}

pub fn is_map(node: &Node) -> bool {
    matches!(node.value, Value::Map(_))
}

pub fn is_list(node: &Node) -> bool {
    matches!(node.value, Value::List(_))
}

pub fn children(node: &Node) -> impl Iterator<Item = &Node> {
    node.items().iter().chain(node.entries().iter().map(|(_, child)| child))
}

/// The same value as text, as Go gives it to a field of type string.
pub fn as_text(mut node: Node) -> Node {
    if !matches!(node.value, Value::Text(_)) {
        node.value = Value::Text(node.as_str().unwrap_or_default().into());
    }
    node
}

pub fn empty_map(cause: &Node) -> Node {
    computed(Value::Map(Vec::new()), cause)
}

/// Sets an entry of a map. A null becomes a map, and anything else stays as it is.
pub fn set(map: &mut Node, key: &str, value: Node) {
    if is_null(map) {
        map.value = Value::Map(Vec::new());
    }
    let Value::Map(entries) = &mut map.value else { return };
    match entries.iter_mut().find(|(name, _)| name == key) {
        Some((_, old)) => *old = value,
        None => {
            entries.push((key.into(), value));
            mark_computed(map);
        }
    }
}

pub fn remove(parent: &mut Node, step: &str) -> Option<Node> {
    let removed = parent.remove_child(step)?;
    mark_computed(parent);
    Some(removed)
}

/// The map under a key, which is added if it is missing.
pub fn section<'a>(map: &'a mut Node, key: &str, cause: &Node) -> Option<&'a mut Node> {
    if map.child(key).is_none_or(is_null) {
        set(map, key, empty_map(cause));
    }
    map.child_mut(key)
}

/// Adds items to the list under a key, which is added if it is missing.
pub fn append(map: &mut Node, key: &str, more: &[Node]) {
    let Some(first) = more.first() else { return };
    let items = list(map, key).iter().chain(more).cloned().collect();
    set(map, key, computed(Value::List(items), first));
}

/// What a copy of the tree costs.
pub fn size(node: &Node) -> usize {
    let own = VALUE_BYTES + node.as_str().map_or(0, str::len) + node.entries().len() * cost::KEY;
    own + children(node).map(size).sum::<usize>()
}

pub fn depth(node: &Node) -> usize {
    children(node).map(|child| depth(child) + 1).max().unwrap_or(0)
}

/// What merging a tree into another costs. Each key is searched for, so a wide map costs its width squared.
pub fn merge_cost(node: &Node) -> usize {
    VALUE_BYTES
        + node.as_str().map_or(0, str::len)
        + search_cost(children(node).count())
        + children(node).map(merge_cost).sum::<usize>()
}

/// For looking up each of so many entries among them all.
pub fn search_cost(entries: usize) -> usize {
    entries.saturating_mul(entries) / 2
}

/// Equal for trees with the same values, wherever and in whatever order of keys they are written.
pub fn content_hash(node: &Node) -> u64 {
    fn hash_of(value: impl Hash) -> u64 {
        fnv::FnvBuildHasher::default().hash_one(value)
    }
    match &node.value {
        Value::Map(entries) => {
            let hashes = entries.iter().map(|(key, child)| hash_of((content_hash(child), key)));
            hashes.fold(0, u64::wrapping_add)
        }
        Value::List(items) => items.iter().fold(1, |hash, item| hash_of((hash, content_hash(item)))),
        scalar => hash_of(scalar),
    }
}
