//! Keeps Secret data, cloud-init and bootstrap files out of snippets, diffs and links.

mod find;
mod words;

use find::{Secret, Shape, secrets};
use rustc_hash::FxHashSet;

use super::lines::{after, slice};

/// A placeholder, so that whatever depended on the secret is reported as unchecked.
const STAND_IN: &str = "\"${REMOVED_SECRET}\"";

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Redacted {
    pub text: String,
    /// What was taken out, in words for the user.
    pub removed: Vec<String>,
}

/// Takes the secrets out. What parsed before still does.
pub fn redact(text: &str) -> Redacted {
    let found = secrets(text);
    let redacted = rewrite(text, &found, |secret, _, output| match secret.shape {
        Shape::Value => output.push_str(STAND_IN),
        Shape::AfterColon => output.extend([" ", STAND_IN]),
        Shape::Text => output.push_str(if output.ends_with(|last: char| !last.is_whitespace()) {
            " # removed"
        } else {
            "# removed"
        }),
    });
    let mut seen = FxHashSet::default();
    let changed = found.into_iter().filter(|secret| slice(text, secret.range.clone()) != STAND_IN);
    Redacted {
        text: redacted,
        removed: changed.map(|it| it.what).filter(|it| seen.insert(it.clone())).collect(),
    }
}

/// Writes `*` over the secrets, so that every line and column stays where it is.
pub fn mask(text: &str) -> String {
    rewrite(text, &secrets(text), |_, hidden, output| {
        output.extend(hidden.chars().map(|sign| if sign.is_ascii_whitespace() { sign } else { '*' }));
    })
}

fn rewrite(text: &str, found: &[Secret], replace: impl Fn(&Secret, &str, &mut String)) -> String {
    let mut output = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in found {
        output.push_str(slice(text, copied..secret.range.start));
        replace(secret, slice(text, secret.range.clone()), &mut output);
        copied = secret.range.end;
    }
    output + after(text, copied)
}
