//! Runs one Go template within the limits.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use gotmpl::{Template, TemplateError};

use super::limits::{
    Allowance, COPIED_BYTES_PER_STEP, Limit, MAX_OUTPUT_BYTES, MAX_SOURCE_BYTES, MAX_SOURCE_NESTING,
    PARSED_BYTES_PER_STEP,
};
use super::meter::Meter;
use super::{functions, instrument, nesting};
use crate::object::{Node, Value};

const MAIN: &str = "patch";
/// What it costs to make an engine and give it its functions.
const STEPS_TO_START: usize = 64;

/// `None` if the template is outside the supported subset, or `read_output` makes nothing of what it prints.
pub fn run(
    source: &str,
    data: &gotmpl::Value,
    allowance: &Allowance,
    read_output: fn(&str) -> Result<Option<Node>, Limit>,
) -> Result<Option<Node>, Limit> {
    let meter = Arc::new(Meter::new(allowance.steps_per_template()));
    let outcome = match execute(source, data, &meter, &[]) {
        Ok(output) => read_output(&output),
        Err(TemplateError::RecursionLimit) => Err(Limit::CallNesting),
        Err(_) => match meter.passed() {
            Some(limit) => Err(limit),
            None => Ok(None),
        },
    };
    // The work that led up to a limit is not all counted, so it costs every step that the template had.
    allowance.spend(if outcome.is_ok() { meter.spent() } else { allowance.steps_per_template() })?;
    outcome
}

/// A string in the template of an ApplicationSet. Gives its text, if it has one, and the work done in bytes.
pub fn render_for_argo(source: &str, parameters: &Node) -> (Option<String>, usize) {
    if source.len() > MAX_SOURCE_BYTES {
        return (None, 0);
    }
    let steps = Allowance::for_one_of(1).steps_per_template();
    let meter = Arc::new(Meter::new(steps));
    let number =
        |text: &str| text.parse().map(gotmpl::Value::Int).or(text.parse().map(gotmpl::Value::Float)).ok();
    let output = execute(source, &convert(parameters, number), &meter, functions::OF_ARGO_CD).ok();
    let spent = if meter.passed().is_some() { steps } else { meter.spent() };
    (output, spent * COPIED_BYTES_PER_STEP)
}

/// Variables as a patch's template sees them. They pass through JSON, which makes every number a float64.
pub fn data(node: &Node) -> gotmpl::Value {
    convert(node, |text| text.parse().map(gotmpl::Value::Float).ok())
}

fn convert(node: &Node, number: fn(&str) -> Option<gotmpl::Value>) -> gotmpl::Value {
    use gotmpl::Value as Go;
    match &node.value {
        Value::Null => Go::Nil,
        Value::Bool(flag) => Go::Bool(*flag),
        Value::Number(text) => number(text).unwrap_or(Go::Nil),
        Value::Text(text) => Go::String(text.as_str().into()),
        Value::List(items) => Go::List(items.iter().map(|item| convert(item, number)).collect()),
        Value::Map(entries) => {
            let mut map = BTreeMap::new();
            for (key, child) in entries {
                map.insert(key.as_str().into(), convert(child, number));
            }
            Go::Map(map.into())
        }
    }
}

fn execute(
    source: &str,
    data: &gotmpl::Value,
    meter: &Arc<Meter>,
    more: functions::Table,
) -> Result<String, TemplateError> {
    meter.spend(STEPS_TO_START + source.len() / PARSED_BYTES_PER_STEP)?;
    if nesting::depth(source) > MAX_SOURCE_NESTING {
        return Err(meter.stop(Limit::SourceNesting));
    }
    let parsed = functions::register(Template::new(MAIN), meter, more).parse(source)?;
    let engine = instrument::metered(parsed, meter);
    let mut output = Output { text: String::new(), meter };
    // A template with nothing but blanks and definitions has no main part.
    if engine.lookup(MAIN).is_some() {
        engine.execute_template_fmt(&mut output, MAIN, data)?;
    }
    Ok(output.text)
}

struct Output<'a> {
    text: String,
    meter: &'a Meter,
}

impl Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        let (before, after) = (self.text.len(), self.text.len() + text.len());
        if after > MAX_OUTPUT_BYTES {
            self.meter.stop(Limit::OutputSize);
            return Err(std::fmt::Error);
        }
        let steps = after / PARSED_BYTES_PER_STEP - before / PARSED_BYTES_PER_STEP;
        self.meter.spend(steps).map_err(|_| std::fmt::Error)?;
        self.text.write_str(text)
    }
}
