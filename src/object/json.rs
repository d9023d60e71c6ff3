//! Conversions between nodes and JSON.

use compact_str::ToCompactString;
use serde_json::Value as Json;

use super::{Node, Value};

/// As `collect`, which would compile a sort of its own for each caller.
pub fn json_map(entries: impl Iterator<Item = (String, Json)>) -> Json {
    let mut map = serde_json::Map::new();
    map.extend(entries);
    Json::Object(map)
}

impl From<&Json> for Node {
    fn from(json: &Json) -> Self {
        Node::from(match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(*flag),
            Json::Number(number) => Value::Number(number.to_compact_string()),
            Json::String(text) => Value::Text(text.into()),
            Json::Array(items) => Value::List(items.iter().map(Node::from).collect()),
            Json::Object(map) => {
                Value::Map(map.iter().map(|(key, value)| (key.into(), value.into())).collect())
            }
        })
    }
}

impl From<&Node> for Json {
    fn from(node: &Node) -> Self {
        match &node.value {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::Bool(*flag),
            Value::Number(text) => text.parse().map_or_else(|_| text.as_str().into(), Json::Number),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => Json::Array(items.iter().map(Json::from).collect()),
            Value::Map(entries) => json_map(entries.iter().map(|(key, node)| (key.to_string(), node.into()))),
        }
    }
}
