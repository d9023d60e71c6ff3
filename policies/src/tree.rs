//! Reads JSON straight into the core's nodes, without the bulky fields that no rule reads.

use std::fmt;

use netfit::object::{Node, Object, Source, Text, Value};
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

const UNREAD_KEYS: [&str; 2] = ["managedFields", "kubectl.kubernetes.io/last-applied-configuration"];

struct Tree(Node);

pub fn parse(json: &str) -> Result<Node, String> {
    serde_json::from_str(json).map(|Tree(node)| node).map_err(|error| error.to_string())
}

pub fn parse_bytes(json: &[u8]) -> Result<Node, String> {
    parse(str::from_utf8(json).map_err(|error| error.to_string())?)
}

pub fn parse_object(json: &str) -> Option<Object> {
    Object::new(parse(json).ok()?, Source::default())
}

pub fn child_mut<'a>(node: &'a mut Node, key: &str) -> Option<&'a mut Node> {
    let Value::Map(entries) = &mut node.value else { return None };
    entries.iter_mut().find(|(name, _)| name == key).map(|(_, child)| child)
}

/// Leaves a null in its place.
pub fn take(node: &mut Node, key: &str) -> Node {
    child_mut(node, key).map(std::mem::take).unwrap_or_default()
}

pub fn text_at<'a>(node: &'a Node, path: &str) -> Option<&'a str> {
    node.at(path)?.as_str().filter(|text| !text.is_empty())
}

pub fn items_at<'a>(node: &'a Node, path: &str) -> &'a [Node] {
    node.at(path).map_or(&[], Node::items)
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Builder).map(|value| Tree(value.into()))
    }
}

struct Builder;

fn number<E>(number: impl ToString) -> Result<Value, E> {
    Ok(Value::Number(number.to_string().into()))
}

impl<'de> Visitor<'de> for Builder {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        number(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        number(value)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        number(serde_json::Value::from(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(Text::from(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Tree(item)) = list.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(Tree(key)) = map.next_key()? {
            match key.value {
                Value::Text(key) if !UNREAD_KEYS.contains(&key.as_str()) => {
                    entries.push((key, map.next_value::<Tree>()?.0));
                }
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(Value::Map(entries))
    }
}
