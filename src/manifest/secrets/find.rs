//! Goes through a file: by its nodes where a document parses, and by its words where it does not.

use std::ops::Range;

use super::assignment::assignments;
use super::scan::{Reading, has_kind, scan};
use super::{Secret, Shape, comments, disjoint, nodes, shapes, shifted};
use crate::manifest::document::{Context, Depth, Parsed};
use crate::manifest::lines::{Line, column, lines, slice};
use crate::manifest::split;
use crate::manifest::tree::Tree;
use crate::object::Node;
use crate::parallel;
use crate::secret::is_secret_name;

/// What must not be shown, in order and disjoint.
pub fn secrets(text: &str) -> Vec<Secret> {
    let mut found = secrets_and_placeholders(text);
    found.retain(|secret| secret.shape != Shape::Placeholder);
    disjoint(found)
}

/// In no order.
pub fn secrets_and_placeholders(text: &str) -> Vec<Secret> {
    let context = Context::default();
    let ranges = split::documents(text);
    let by_document = parallel::map(&ranges, |range| in_document(text, range.clone(), &context));
    let mut found = Vec::new();
    let mut secret_documents = Vec::new();
    let mut is_spilling = false;
    for (range, own) in ranges.into_iter().zip(by_document) {
        let document = slice(text, range.clone());
        // A `---` in cloud-init that has lost its indentation does not end the cloud-init.
        if is_spilling && !document.contains("apiVersion") {
            found.extend(shifted(rest_of(document, 0), range.start));
            continue;
        }
        if lines(document).any(|line| line.indent == 0 && has_kind(line.content, "Secret")) {
            secret_documents.push(range.clone());
        }
        is_spilling = own.iter().any(|secret| secret.what == REST);
        found.extend(own);
    }
    found.extend(comments::on_own_lines(text, &secret_documents));
    found.extend(shapes::secrets(text));
    found
}

fn in_document(text: &str, range: Range<usize>, context: &Context) -> Vec<Secret> {
    let error = match context.parse(text, range.clone(), Depth::Nodes) {
        Ok(Parsed::Tree(tree)) if shows_everything(&tree) => {
            let mut found = nodes::secrets(text, &tree);
            found.extend(comments::after_code(text, range, &tree));
            return found;
        }
        Ok(Parsed::Malformed { offset, cause }) => {
            Some(cause.true_offset(text, offset).saturating_sub(range.start))
        }
        _ => None,
    };
    shifted(in_unparsed(slice(text, range.clone()), error), range.start).collect()
}

/// Not so if a repeated key hides a value, or if YAML took a file of `NAME=value` lines for text or keys.
fn shows_everything(tree: &Tree) -> bool {
    let is_assignment = |key: &str| {
        key.contains(['=', ':']) && assignments(key).any(|assignment| is_secret_name(assignment.name))
    };
    let has_odd_key = |node: &Node| node.entries().iter().any(|(key, _)| is_assignment(key));
    tree.duplicates.is_empty()
        && tree.roots.iter().all(|root| root.as_str().is_none() && root.find(&has_odd_key).is_none())
}

fn in_unparsed(document: &str, error: Option<usize>) -> Vec<Secret> {
    let mut found = scan(document, Reading::Unparsed { error });
    if let Some(start) = start_of_secret_object(document) {
        found.extend(rest_of(document, start));
    }
    found
}

/// Where a Secret starts, if the document holds one and does not merely refer to one.
fn start_of_secret_object(document: &str) -> Option<usize> {
    let mut kind = None;
    let mut data = None;
    let mut is_at_margin = false;
    for assignment in assignments(document) {
        match (assignment.name, assignment.first_word()) {
            ("kind", "Secret" | "SecretList") => {
                kind = kind.or(Some(assignment.start));
                is_at_margin |= assignment.opens_line && column(document, assignment.start) == 0;
            }
            ("data" | "stringData", _) => data = data.or(Some(assignment.start)),
            _ => {}
        }
    }
    let kind = kind?;
    if data.is_none() && !is_at_margin {
        return None;
    }
    // Where a `---` was forgotten, the objects above are no part of it.
    let first_sign = kind.min(data.unwrap_or(kind));
    let is_start = |line: &Line| line.indent == 0 && line.content.starts_with("apiVersion:");
    let later_starts = lines(document).filter(is_start).skip(1);
    Some(later_starts.take_while(|line| line.start < first_sign).last().map_or(0, |line| line.start))
}

pub const REST: &str = "the rest of a document that does not parse and may hold secrets";

/// Everything from `start` on, but for the `apiVersion` and `kind` that it begins with.
pub fn rest_of(document: &str, start: usize) -> Vec<Secret> {
    let is_header = |line: &Line| {
        let value = line.content.strip_prefix("apiVersion: ").or(line.content.strip_prefix("kind: "));
        value.is_some_and(|value| !value.contains(' '))
    };
    let Some(first) = lines(document).find(|line| line.start >= start && !is_header(line)) else {
        return Vec::new();
    };
    let range: Range<usize> = first.start..document.trim_ascii_end().len();
    vec![Secret { range, shape: Shape::Lines, what: REST.into() }]
}
