//! Renders the Go templates of patches, and traces what comes out back to the variables that went in.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::functions;
use super::patch::unknown;
use super::variables::Variables;
use crate::manifest::parse_value;
use crate::object::{Node, Trust, Value};

const MOST_ITERATIONS: u64 = 10_000;
const MOST_OUTPUT_BYTES: usize = 1 << 20;

/// `Err` holds a stand-in: the template is outside the supported subset, or reads something unknown.
/// A condition leaves no value to trace, so for one an inline default counts as unknown too.
pub fn render(template: &Node, variables: &Variables, is_condition: bool) -> Result<Node, Node> {
    let source = template
        .as_str()
        .filter(|_| !matches!(template.trust, Trust::Unknown(_)))
        .ok_or_else(|| unknown(template))?;
    let is_doubtful = |node: &Node| match node.trust {
        Trust::Unknown(_) | Trust::Open(_) => true,
        Trust::InlineDefault => is_condition,
        Trust::Written | Trust::Variable => false,
    };
    let mut inputs = Vec::new();
    for path in paths(source) {
        let doubtful = match variables.find(path) {
            Ok(input) => {
                inputs.push(input);
                input.find(&is_doubtful)
            }
            Err(deepest) => Some(deepest).filter(|node| is_doubtful(node)),
        };
        if let Some(node) = doubtful {
            return Err(unknown(if matches!(node.trust, Trust::Unknown(_)) { node } else { template }));
        }
    }

    let mut output = Bounded(String::new());
    let engine = functions::register(gotmpl::Template::new("patch").max_range_iters(MOST_ITERATIONS));
    let rendered =
        engine.parse(source).and_then(|engine| engine.execute_fmt(&mut output, &data(&variables.root)));
    let mut value = rendered.ok().and_then(|()| parse_value(&output.0)).ok_or_else(|| unknown(template))?;

    let mut sources = FxHashMap::default();
    inputs.into_iter().for_each(|input| index_scalars(input, &mut sources));
    value.walk_mut(&mut |node| {
        let origin = node.as_str().and_then(|text| sources.get(text)).copied().unwrap_or(template);
        (node.id, node.trust) = (origin.id, origin.trust);
        if node.as_str().is_some_and(|text| text.contains("<no value>")) {
            *node = unknown(template);
        }
    });
    Ok(value)
}

/// Every dotted name in the template's actions. Some are no variables, which does no harm.
fn paths(source: &str) -> impl Iterator<Item = &str> {
    let actions = source.split("{{").skip(1).filter_map(|rest| rest.split("}}").next());
    let words = actions
        .flat_map(|action| action.split(|letter: char| !(letter.is_alphanumeric() || "._".contains(letter))));
    words.filter(|word| word.contains(char::is_alphabetic))
}

fn index_scalars<'a>(node: &'a Node, sources: &mut FxHashMap<&'a str, &'a Node>) {
    if let Some(text) = node.as_str() {
        sources.entry(text).or_insert(node);
    }
    let children = node.items().iter().chain(node.entries().iter().map(|(_, child)| child));
    children.for_each(|child| index_scalars(child, sources));
}

fn data(node: &Node) -> gotmpl::Value {
    use gotmpl::Value as Go;
    match &node.value {
        Value::Null => Go::Nil,
        Value::Bool(flag) => Go::Bool(*flag),
        Value::Number(text) => text.parse().map(Go::Int).or(text.parse().map(Go::Float)).unwrap_or(Go::Nil),
        Value::Text(text) => Go::String(text.as_str().into()),
        Value::List(items) => Go::List(items.iter().map(data).collect()),
        Value::Map(entries) => {
            let entries = entries.iter().map(|(key, child)| (key.as_str().into(), data(child)));
            Go::Map(std::sync::Arc::new(entries.collect()))
        }
    }
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        if self.0.len() + text.len() > MOST_OUTPUT_BYTES {
            return Err(std::fmt::Error);
        }
        self.0.write_str(text)
    }
}
