//! Conversions between nodes and JSON.

use compact_str::ToCompactString;
use serde_json::Value as Json;

use super::{Node, Value};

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
            Value::Map(entries) => entries.iter().map(|(key, node)| (key.as_str(), node)).collect(),
        }
    }
}
