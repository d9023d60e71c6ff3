//! The Sprig functions that patches may use. Any other makes the patch's result unknown.

use std::sync::Arc;

use gotmpl::{Template, TemplateError, Value};
use serde_json::Value as Json;

use super::limits::{COPIED_BYTES_PER_STEP, Limit, MAX_VALUE_BYTES};
use super::meter::Meter;
use super::printf::printf;
use crate::wording::as_dns_name;

type Function = fn(&[Value]) -> Option<Value>;

pub type Table = &'static [(&'static str, Function)];

/// What an ApplicationSet may use beside [`FUNCTIONS`].
pub const OF_ARGO_CD: Table = &[
    ("dig", |arguments| {
        let [keys @ .., default, start] = arguments else { return None };
        let found = keys.iter().try_fold(start, |value, key| match value {
            Value::Map(entries) => entries.get(key.as_str()?),
            _ => None,
        });
        Some(found.unwrap_or(default).clone())
    }),
    ("normalize", |one| string(as_dns_name(one.first()?.as_str()?))),
    ("toYaml", |one| string(yaml(json(one.first()?)))),
];

const FUNCTIONS: Table = &[
    ("add", |numbers| numbers.iter().try_fold(0i64, |sum, more| sum.checked_add(int(more)?)).map(Value::Int)),
    ("coalesce", |values| Some(values.iter().find(|value| value.is_truthy()).cloned().unwrap_or(Value::Nil))),
    ("contains", |pair| two(pair).map(|(part, text)| Value::Bool(text.contains(part)))),
    ("default", |pair| pair.get(1).filter(|given| given.is_truthy()).or(pair.first()).cloned()),
    ("empty", |one| Some(Value::Bool(!one.first()?.is_truthy()))),
    ("first", |one| Some(list(one.first()?)?.first().cloned().unwrap_or(Value::Nil))),
    ("has", |pair| Some(Value::Bool(list(pair.get(1)?)?.contains(pair.first()?)))),
    ("hasKey", |pair| match pair {
        [Value::Map(map), key] => Some(Value::Bool(map.contains_key(key.as_str()?))),
        _ => None,
    }),
    ("hasPrefix", |pair| two(pair).map(|(start, text)| Value::Bool(text.starts_with(start)))),
    ("hasSuffix", |pair| two(pair).map(|(end, text)| Value::Bool(text.ends_with(end)))),
    ("indent", |pair| string(indent(pair)?)),
    ("int", |one| int(one.first()?).map(Value::Int)),
    ("join", |pair| {
        string(
            list(pair.get(1)?)?
                .iter()
                .map(Value::to_string)
                .collect::<Vec<_>>()
                .join(pair.first()?.as_str()?),
        )
    }),
    ("last", |one| Some(list(one.first()?)?.last().cloned().unwrap_or(Value::Nil))),
    ("list", |items| Some(Value::List(items.into()))),
    ("lower", |one| string(one.first()?.as_str()?.to_lowercase())),
    ("nindent", |pair| string(format!("\n{}", indent(pair)?))),
    ("quote", |one| quoted(one.first()?, |text| Json::from(text).to_string())),
    ("replace", |three| {
        let ((old, new), text) = (two(three.get(..2)?)?, three.get(2)?.as_str()?);
        string(text.replace(old, new))
    }),
    ("splitList", |pair| {
        two(pair)
            .map(|(at, text)| Value::List(text.split(at).map(|part| Value::String(part.into())).collect()))
    }),
    ("squote", |one| quoted(one.first()?, |text| format!("'{text}'"))),
    ("ternary", |three| three.get(usize::from(!three.get(2)?.is_truthy())).cloned()),
    ("toJson", |one| string(json(one.first()?).to_string())),
    ("toString", |one| string(one.first()?.to_string())),
    ("trim", |one| string(one.first()?.as_str()?.trim().into())),
    ("trimPrefix", |pair| {
        two(pair).and_then(|(start, text)| string(text.strip_prefix(start).unwrap_or(text).into()))
    }),
    ("trimSuffix", |pair| {
        two(pair).and_then(|(end, text)| string(text.strip_suffix(end).unwrap_or(text).into()))
    }),
    ("upper", |one| string(one.first()?.as_str()?.to_uppercase())),
];

pub fn register(mut engine: Template, meter: &Arc<Meter>, more: Table) -> Template {
    for &(name, function) in FUNCTIONS.iter().chain(more) {
        let meter = meter.clone();
        engine = engine.func(name, move |arguments| {
            if added_bytes(name, arguments).is_some_and(|bytes| bytes > MAX_VALUE_BYTES) {
                return Err(meter.stop(Limit::ValueSize));
            }
            function(arguments).ok_or_else(|| TemplateError::Exec(name.into()))
        });
    }
    let meter = meter.clone();
    engine.func("printf", move |arguments| printf(arguments, &meter))
}

/// For the functions whose result can be far larger than their arguments, and so must not be made first.
fn added_bytes(name: &str, arguments: &[Value]) -> Option<usize> {
    let (times, bytes) = match (name, arguments) {
        ("indent" | "nindent", [width, text, ..]) => {
            let width = u32::try_from(int(width)?.max(0)).unwrap_or(u32::MAX);
            (text.as_str()?.split('\n').count(), width as usize)
        }
        ("join", [separator, items, ..]) => (list(items)?.len(), separator.as_str()?.len()),
        ("replace", [old, new, text, ..]) => {
            (text.as_str()?.matches(old.as_str()?).count(), new.as_str()?.len())
        }
        ("splitList", [separator, text, ..]) => {
            (text.as_str()?.split(separator.as_str()?).count(), COPIED_BYTES_PER_STEP)
        }
        _ => return None,
    };
    Some(times.saturating_mul(bytes))
}

fn string(text: String) -> Option<Value> {
    Some(Value::String(text.into()))
}

fn two(pair: &[Value]) -> Option<(&str, &str)> {
    Some((pair.first()?.as_str()?, pair.get(1)?.as_str()?))
}

fn list(value: &Value) -> Option<&[Value]> {
    if let Value::List(items) = value { Some(items) } else { None }
}

fn int(value: &Value) -> Option<i64> {
    value.as_int().or_else(|| value.as_str()?.parse().ok())
}

/// Sprig quotes a missing value to nothing at all.
fn quoted(value: &Value, wrap: fn(&str) -> String) -> Option<Value> {
    string(if matches!(value, Value::Nil) { String::new() } else { wrap(&value.to_string()) })
}

fn indent(pair: &[Value]) -> Option<String> {
    let text = pair.get(1)?.as_str()?;
    let padding = " ".repeat(usize::try_from(int(pair.first()?)?).ok()?);
    Some(format!("{padding}{}", text.replace('\n', &format!("\n{padding}"))))
}

fn json(value: &Value) -> Json {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) if *number == (*number as i64) as f64 => (*number as i64).into(),
        Value::Float(number) => (*number).into(),
        Value::String(text) => (**text).into(),
        Value::List(items) => items.iter().map(json).collect(),
        Value::Map(entries) => entries.iter().map(|(key, item)| (key.to_string(), json(item))).collect(),
        _ => Json::Null,
    }
}

/// A line for each member, so that the text can stand among other lines.
fn yaml(value: Json) -> String {
    let lines: Vec<String> = match &value {
        Json::Object(entries) => {
            entries.iter().map(|(key, item)| format!("{}: {item}", Json::from(key.as_str()))).collect()
        }
        Json::Array(items) => items.iter().map(|item| format!("- {item}")).collect(),
        _ => Vec::new(),
    };
    if lines.is_empty() { value.to_string() } else { lines.join("\n") }
}
