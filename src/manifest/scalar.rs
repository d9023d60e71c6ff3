//! What an unquoted scalar means in YAML 1.1, as Kubernetes reads it.

use compact_str::ToCompactString;

use crate::object::{Text, Value};

pub fn resolve(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Value::Bool(false)
        }
        _ => number(text).map_or_else(|| Value::Text(text.into()), Value::Number),
    }
}

fn number(text: &str) -> Option<Text> {
    let starts_as_one =
        text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '+' | '-' | '.'));
    // Most of what starts with a digit is a range.
    if !starts_as_one || text.contains('/') {
        return None;
    }
    let plain: Text = text.chars().filter(|sign| *sign != '_').collect();
    integer(&plain).map(|whole| whole.to_compact_string()).or_else(|| fraction(&plain))
}

fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let size = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Some(if text.starts_with('-') { -size } else { size })
}

/// Keeps the digits as written, so that a version such as 1.30 is not shown as 1.3.
fn fraction(text: &str) -> Option<Text> {
    let value = text.parse::<f64>().ok().filter(|value| value.is_finite())?;
    let is_whole = value.fract() == 0.0 && value.abs() < 1e15;
    Some(if is_whole { (value as i64).to_compact_string() } else { text.trim_start_matches('+').into() })
}
