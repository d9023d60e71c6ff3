use crate::finding::{Fault, declare_rule};
use crate::object::{Node, Value};

declare_rule! {
    /// A field holds the wrong type of value.
    RULE = "wrong-type", Error, OnRead
}

pub fn fault(node: &Node, expected: &str) -> Fault {
    let found = match node.value {
        Value::Null => "null",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::Text(_) => "text",
        Value::List(_) => "a list",
        Value::Map(_) => "a map",
    };
    RULE.at(node, format!("this field takes {expected}, but holds {found}"))
        .label(format!("expected {expected}"))
        .help("The API server refuses the object. Check the indentation, the dashes and the brackets.")
        .refused()
}
