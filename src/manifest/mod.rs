//! Text to objects, and places back to lines and columns.

mod derive;
mod document;
mod edit;
mod expanded;
mod lenience;
mod limits;
mod lines;
mod mapping;
pub mod names;
mod notice;
mod objects;
#[cfg(feature = "authoring")]
pub(crate) mod outline;
pub(crate) mod paths;
mod placeholder;
mod position;
mod previous;
mod read;
mod relevance;
mod render;
#[cfg(feature = "authoring")]
mod reread;
mod scalar;
mod secrets;
mod split;
mod substitute;
mod syntax;
mod template;
mod trace;
mod tree;
mod var_file;
mod variables;

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use derive::Builds;
pub(crate) use derive::carried_by_produced;
pub use derive::{Need, is_kustomization, needs, patch_files, starts_builds};
pub(crate) use derive::{RENDER_IT_YOURSELF, Spot, WrittenName};
pub(crate) use edit::Permissions;
pub use edit::apply_edits;
pub(crate) use limits::Limit;
pub use limits::{
    MAX_DOCUMENT_EXPANSION, MAX_FILE_BYTES, MAX_NESTING, MAX_PLACEHOLDER_NESTING, MAX_PLACEHOLDERS,
    MAX_TOTAL_EXPANSION, MAX_VALUES,
};
use lines::LineIndex;
pub use notice::{Notice, Topic};
pub use read::read;
pub(crate) use read::read_within;
pub(crate) use relevance::looks_like_manifests;
pub use render::{RenderRoot, Renderer, render_roots};
#[cfg(feature = "authoring")]
pub(crate) use reread::Rereader;
pub(crate) use secrets::secret_ranges;
pub use secrets::{
    Redacted, mask, mask_message, may_quote_secret, redact, secret_files, secret_variables,
    shareable_variables,
};
pub use trace::SourceTracer;
pub use var_file::parse_variables;
pub use variables::{Variable, variables};

use crate::object::{Node, Object, Span, Standing, Step, Store};
use crate::source::{File, Location};

/// The files of one run: the current ones, which [`crate::object::Source::file`] indexes, then the previous.
#[derive(Debug)]
pub struct Manifests<'a> {
    files: Vec<ReadFile<'a>>,
    /// A previous object borrows the source of its successor, so its real file is kept here, by its id.
    previous_files: rustc_hash::FxHashMap<u32, u32>,
    current_files: u32,
    builds: Builds,
    previous_builds: Builds,
    /// The files that were read only because a build may need them.
    unasked: rustc_hash::FxHashSet<u32>,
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

    pub(crate) fn path(&self, file: u32) -> &str {
        self.files.get(file as usize).map_or("", |read| &read.file.path)
    }

    pub fn locate(&self, file: u32, span: Span) -> Location {
        let read = self.files.get(file as usize);
        read.map(|read| position::location(read.file, read.lines(), span)).unwrap_or_default()
    }

    /// Where a field is written or, if it is omitted, the key of its nearest written parent.
    pub fn locate_field(&self, object: &Object, steps: &[Step], is_written: bool) -> Location {
        let spot = self.spot(object, steps.last().map_or(&object.root, |step| step.node()));
        let span = if spot.has_key {
            position::field_span(self.text(spot.file), &object.root, steps, is_written)
        } else {
            spot.span
        };
        Location { build: self.build_of(object).map(str::to_owned), ..self.locate(spot.file, span) }
    }

    /// Where a node of an object is written. With a build, that may be in another file than the object.
    pub(crate) fn spot(&self, object: &Object, node: &Node) -> Spot {
        self.builds_for(object).spot(object, node).unwrap_or_else(|| Spot {
            file: self.file_index(object),
            span: node.span,
            is_own: true,
            has_key: true,
            is_literal: true,
            is_unproven: false,
        })
    }

    pub(crate) fn text(&self, file: u32) -> &str {
        self.files.get(file as usize).map_or("", |read| &read.file.text)
    }

    pub(crate) fn build_of(&self, object: &Object) -> Option<&str> {
        self.builds_for(object).name_of(object)
    }

    /// `None` unless the object is built.
    pub(crate) fn written_name(&self, object: &Object) -> Option<&WrittenName> {
        Some(&self.builds_for(object).of(object)?.written)
    }

    /// Why a build has left a node unknown.
    pub(crate) fn why_unknown(&self, object: &Object, node: &Node) -> Option<&str> {
        self.builds_for(object).reason(object, node)
    }

    pub(crate) fn store_of(&self, objects: Vec<Object>) -> Store {
        let mut store = Store::new(objects);
        self.inform(&mut store);
        store
    }

    /// Tells a store of these files' objects how their builds belong together, which were asked for, and what
    /// they were called before.
    pub(crate) fn inform(&self, store: &mut Store) {
        store.set_builds(self.builds.trees.clone(), self.builds.unasked());
        for (id, written) in self.builds.written_names() {
            store.add_former_name(id, written.namespace.clone(), written.name.clone());
        }
    }

    fn builds_for(&self, object: &Object) -> &Builds {
        if object.standing == Standing::Previous { &self.previous_builds } else { &self.builds }
    }

    fn file_index(&self, object: &Object) -> u32 {
        match object.standing {
            Standing::Previous => {
                self.previous_files.get(&object.id()).copied().unwrap_or(object.source.file)
            }
            _ => object.source.file,
        }
    }
}

/// One YAML or JSON value, such as the output of a ClusterClass's template. Placeholders stay unknown.
pub fn parse_value(text: &str) -> Option<Node> {
    parse_value_within(text, MAX_DOCUMENT_EXPANSION).ok().flatten()
}

/// The same, where aliases may add only `room` bytes. `None` if the text does not parse.
pub(crate) fn parse_value_within(text: &str, room: usize) -> Result<Option<Node>, Limit> {
    let total = AtomicUsize::new(0);
    let mut budget = limits::Budget::new(&total).with_room(room);
    match tree::build(&expanded::Expanded::unchanged(text, 0), &mut budget) {
        Ok(tree) => Ok(Some(tree.roots.into_iter().next().unwrap_or_default())),
        Err(syntax::Failure::Limit(limit)) => Err(limit),
        Err(syntax::Failure::Syntax { .. }) => Ok(None),
    }
}
