//! Text to objects, and places back to lines and columns.

mod document;
mod expanded;
mod limits;
mod lines;
mod mapping;
mod notice;
mod objects;
mod paths;
mod placeholder;
mod previous;
mod read;
mod relevance;
mod scalar;
mod split;
mod substitute;
mod syntax;
mod template;
mod tree;

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

pub use limits::{
    MAX_DOCUMENT_EXPANSION, MAX_FILE_BYTES, MAX_NESTING, MAX_PLACEHOLDER_NESTING, MAX_TOTAL_EXPANSION,
    MAX_VALUES,
};
use lines::{BLANKS, LineIndex, after, before, line_end, slice};
pub use notice::{Notice, Topic};
pub use read::read;

use crate::api::{File, Location};
use crate::object::{Node, Object, Span, Standing, Step, Value};

/// The files of one run: the current ones, which [`crate::object::Source::file`] indexes, then the previous.
#[derive(Debug)]
pub struct Manifests<'a> {
    files: Vec<ReadFile<'a>>,
    /// A previous object borrows the source of its successor, so its real file is kept here, by its id.
    previous_files: rustc_hash::FxHashMap<u32, u32>,
    current_files: u32,
    pub notices: Vec<Notice>,
}

#[derive(Debug)]
struct ReadFile<'a> {
    file: &'a File,
    lines: OnceLock<LineIndex<'a>>,
    /// Aliases and what they refer to, in order and disjoint.
    shared: Vec<Span>,
}

impl ReadFile<'_> {
    fn lines(&self) -> &LineIndex<'_> {
        self.lines.get_or_init(|| LineIndex::new(&self.file.text))
    }
}

impl Manifests<'_> {
    pub fn is_previous(&self, file: u32) -> bool {
        file >= self.current_files
    }

    pub fn locate(&self, file: u32, span: Span) -> Location {
        let Some(read) = self.files.get(file as usize) else { return Location::default() };
        let (line, column) = read.lines().position(span.start as usize);
        let (end_line, end_column) = read.lines().position(span.end as usize);
        Location { file: read.file.path.clone(), line, column, end_line, end_column, ..Location::default() }
    }

    /// Where a field is written or, if it is omitted, the key of its nearest written parent.
    pub fn locate_field(&self, object: &Object, steps: &[Step], is_written: bool) -> Location {
        let file = match object.standing {
            Standing::Previous => {
                self.previous_files.get(&object.id()).copied().unwrap_or(object.source.file)
            }
            _ => object.source.file,
        };
        let text = self.files.get(file as usize).map_or("", |read| &read.file.text);
        self.locate(file, field_span(text, &object.root, steps, is_written))
    }
}

fn field_span(text: &str, root: &Node, steps: &[Step], is_written: bool) -> Span {
    let node = steps.last().map_or(root, |step| step.node());
    if is_written && node.span.start < node.span.end {
        return node.span;
    }
    let key = match steps.last() {
        Some(Step::Key(key, _)) => key_span(text, key, node.span.start as usize),
        _ => None,
    };
    key.unwrap_or_else(|| match &node.value {
        Value::Map(entries) if !after(text, node.span.start as usize).starts_with('*') => {
            let length = entries.first().and_then(|(key, _)| {
                after(text, node.span.start as usize).starts_with(key.as_str()).then_some(key.len())
            });
            Span { start: node.span.start, end: node.span.start + length.unwrap_or(1) as u32 }
        }
        _ => node.span,
    })
}

/// Comments may stand between a key and its value, but not more of them than this.
const FARTHEST_KEY: usize = 8192;

/// Finds the key of the value at `offset`. Nodes do not keep that place, since few are ever reported.
fn key_span(text: &str, key: &str, offset: usize) -> Option<Span> {
    let from = text.ceil_char_boundary(offset.saturating_sub(FARTHEST_KEY));
    let nearby = slice(text, from..offset);
    nearby.rmatch_indices(key).find_map(|(at, _)| {
        let (head, tail) = (before(nearby, at), after(nearby, at + key.len()));
        let quoted = usize::from(head.ends_with(['"', '\'']));
        let rest = after(tail, quoted).trim_start_matches(BLANKS).strip_prefix(':')?;
        let line = after(head, lines::line_start(head, at));
        let is_commented = line_end(rest, 0) < rest.len() && (line.starts_with('#') || line.contains(" #"));
        let (start, end) = (from + at - quoted, from + at + key.len() + quoted);
        (!is_commented).then_some(Span { start: start as u32, end: end as u32 })
    })
}

/// One YAML or JSON value, such as the output of a ClusterClass's template. Placeholders stay unknown.
pub fn parse_value(text: &str) -> Option<Node> {
    let total = AtomicUsize::new(0);
    let mut tree =
        tree::build(&expanded::Expanded::unchanged(text, 0), &mut limits::Budget::new(&total)).ok()?;
    tree.roots.truncate(1);
    Some(tree.roots.pop().unwrap_or_default())
}
