//! Finds the stretches of a file that must not be shown. In doubt, it finds more.

use std::ops::Range;

use super::words::{embeds_secret, first_sign, is_secret_key};
use crate::manifest::document::{Context, Depth, Parsed};
use crate::manifest::lines::{
    BREAKS, Line, after, column, line_end, lines, skip_trivia, slice, structural_lines,
};
use crate::manifest::position::key_span;
use crate::manifest::split;
use crate::manifest::tree::Tree;
use crate::object::{Node, Span, Value};

/// A ConfigMap's value up to this length is a name or an address, not a file.
const LONGEST_SETTING: usize = 64;

#[derive(Debug)]
pub struct Secret {
    pub range: Range<usize>,
    pub shape: Shape,
    /// For the user.
    pub what: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Another value can take its place.
    Value,
    /// The same, from just past the key's colon.
    AfterColon,
    /// Comments, or text that does not parse.
    Text,
}

/// In order, and disjoint.
pub fn secrets(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    let mut is_spilling = false;
    for range in split::documents(text) {
        let document = slice(text, range.clone());
        // A `---` in cloud-init that has lost its indentation does not end the cloud-init.
        if is_spilling && !document.contains("apiVersion") {
            found.extend(unparsed(text, range, 0));
            continue;
        }
        is_spilling = false;
        let Some(sign) = first_sign(document).or(document.find("\\u")) else { continue };
        match Context::default().parse(text, range.clone(), Depth::Nodes) {
            Ok(Parsed::Tree(tree))
                if tree.duplicates.is_empty() && tree.roots.iter().all(|root| root.as_str().is_none()) =>
            {
                found.extend(in_tree(text, &tree));
            }
            _ => {
                is_spilling = true;
                found.extend(unparsed(text, range, sign));
            }
        }
    }
    found.extend(in_comments(text));
    found.sort_by_key(|secret| (secret.range.start, usize::MAX - secret.range.end));
    found.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        kept.range.end = if overlaps { kept.range.end.max(next.range.end) } else { kept.range.end };
        overlaps
    });
    found
}

/// Everything from the first sign of a secret to the end of the document, or from its start if it is a Secret.
fn unparsed(text: &str, range: Range<usize>, sign: usize) -> Option<Secret> {
    let document = slice(text, range.clone());
    let is_header = |line: &Line| {
        let value = line.content.strip_prefix("apiVersion: ").or(line.content.strip_prefix("kind: "));
        value.is_some_and(|value| !value.contains(' '))
    };
    let holds_data = lines(document).any(|line| first_sign(line.content) == Some(0));
    let start = match holds_data || sign == 0 {
        true => lines(document).find(|line| !is_header(line))?.start,
        false => sign + usize::from(after(document, sign).starts_with(':')),
    };
    let range = range.start + start..range.start + document.trim_ascii_end().len();
    let what = "the rest of a document that does not parse and may hold secrets".into();
    (range.start < range.end).then_some(Secret { range, shape: Shape::Text, what })
}

/// A Secret that was commented out is still one.
fn in_comments(text: &str) -> Vec<Secret> {
    let all: Vec<Line> = structural_lines(text).collect();
    let is_comment = |line: &Line| line.content.starts_with('#');
    let blocks = all.chunk_by(|one, other| is_comment(one) == is_comment(other));
    let secret = |block: &[Line]| {
        let range = block.first().filter(|line| is_comment(line))?.start..block.last()?.range().end;
        let opens_secret = |line: &Line| {
            let sign = first_sign(line.content);
            sign.is_some_and(|at| {
                at == 0 || after(line.content, at).starts_with([':', '=']) || line.content.contains("name: ")
            })
        };
        block.iter().any(opens_secret).then(|| Secret { range, shape: Shape::Text, what: "a comment".into() })
    };
    blocks.filter_map(secret).collect()
}

fn in_tree(text: &str, tree: &Tree) -> Vec<Secret> {
    let mut search = Search { text, owner: String::new(), found: Vec::new() };
    tree.roots.iter().for_each(|root| search.visit(root, false, false));
    let Search { mut found, .. } = search;
    found.sort_by_key(|secret| secret.range.start);
    // An alias in a secret shows its value elsewhere, and an anchor in one leaves its aliases dangling.
    let is_hidden = |span: &Span| {
        let earlier = found.partition_point(|secret| secret.range.start < span.end as usize);
        earlier
            .checked_sub(1)
            .and_then(|it| found.get(it))
            .is_some_and(|it| it.range.end > span.start as usize)
    };
    if tree.shared.iter().any(is_hidden) {
        let range = |span: &Span| span.start as usize..span.end as usize;
        let what = || "anchors and aliases that secrets use".to_owned();
        found.extend(tree.shared.iter().map(|span| Secret {
            range: range(span),
            shape: Shape::Value,
            what: what(),
        }));
    }
    found
}

struct Search<'a> {
    text: &'a str,
    /// The kind and name of the object that is being searched.
    owner: String,
    found: Vec<Secret>,
}

impl Search<'_> {
    fn visit(&mut self, node: &Node, in_flow: bool, in_secret_list: bool) {
        let in_flow = in_flow || after(self.text, node.span.start as usize).starts_with(['{', '[']);
        for item in node.items() {
            match item.as_str() {
                Some(text) if embeds_secret(text) => self.hide(None, item, in_flow),
                _ => self.visit(item, in_flow, in_secret_list),
            }
        }
        let text = |path| node.at(path).and_then(Node::as_str).unwrap_or_default();
        if node.child("metadata").is_some() && !text("kind").is_empty() {
            self.owner = format!("{} {}", text("kind"), text("metadata.name"));
        }
        let is_reference = node.child("name").is_some() && node.child("data").is_none();
        let is_secret =
            text("kind") == "Secret" && !is_reference || in_secret_list && node.child("metadata").is_some();
        let names_secret = is_secret_key(text("name"))
            || text("path").split('/').any(|step| step == "data" || is_secret_key(step));
        for (key, child) in node.entries() {
            let is_hidden = match key.as_str() {
                "apiVersion" | "kind" | "type" | "immutable" | "metadata" => false,
                _ if is_secret => true,
                "value" | "default" | "schema" if names_secret => true,
                "valueFrom" if names_secret => child.child("template").is_some(),
                "data" | "binaryData" if text("kind") == "ConfigMap" && !child.entries().is_empty() => {
                    let files = child
                        .entries()
                        .iter()
                        .filter(|(key, value)| is_secret_key(key) || !is_setting(value));
                    files
                        .for_each(|(key, value)| self.hide(Some(key), value, self.is_flow(child) || in_flow));
                    continue;
                }
                "data" | "binaryData" | "kubectl.kubernetes.io/last-applied-configuration" => true,
                "clientSecret" => child.as_str().is_some(),
                _ => is_secret_key(key) || child.as_str().is_some_and(embeds_secret),
            };
            if is_hidden && !matches!(child.value, Value::Bool(_) | Value::Null) {
                self.hide(Some(key), child, in_flow);
            } else if is_secret && key == "metadata" {
                let others = child
                    .entries()
                    .iter()
                    .filter(|(key, _)| !["name", "namespace", "labels"].contains(&key.as_str()));
                others.for_each(|(key, value)| self.hide(Some(key), value, self.is_flow(child) || in_flow));
            } else {
                self.visit(child, in_flow, key == "items" && text("kind") == "SecretList");
            }
        }
    }

    fn is_flow(&self, node: &Node) -> bool {
        after(self.text, node.span.start as usize).starts_with('{')
    }

    fn hide(&mut self, key: Option<&str>, node: &Node, in_flow: bool) {
        let (text, mut range) = (self.text, node.span.start as usize..node.span.end as usize);
        let mut shape = Shape::Value;
        if !in_flow {
            let key = key.and_then(|key| key_span(text, key, range.start));
            range.end = end_of_comments(
                text,
                range.end,
                column(text, key.map_or(range.start, |key| key.start as usize)),
            );
            let colon = key.map(|key| skip_trivia(text, key.end as usize) + 1);
            if let Some(colon) = colon.filter(|colon| slice(text, *colon..range.start).contains(BREAKS)) {
                (range.start, shape) = (colon, Shape::AfterColon);
            }
        }
        let field = key.filter(|key| is_secret_key(key) || key.ends_with("ata")).unwrap_or("a value");
        let what = if self.owner.is_empty() {
            field.to_owned()
        } else {
            format!("{field} in {}", self.owner.trim_end())
        };
        self.found.push(Secret { range, shape, what });
    }
}

fn is_setting(value: &Node) -> bool {
    // Base64 of JSON starts with one of these.
    let is_json = |text: &str| ["{", "ey", "ew"].iter().any(|start| text.starts_with(start));
    value.as_str().is_some_and(|text| text.len() <= LONGEST_SETTING && !text.contains('\n') && !is_json(text))
}

/// Past the comment on a value's line and the indented ones below it, where old passwords linger.
fn end_of_comments(text: &str, mut end: usize, key_column: usize) -> usize {
    loop {
        let next = text.len() - after(text, end).trim_ascii_start().len();
        if !after(text, next).starts_with('#') || column(text, next) <= key_column {
            return end;
        }
        end = line_end(text, next);
    }
}
