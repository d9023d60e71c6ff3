//! Where each node of a built object was written.
//!
//! A node gets its real id from the store, after this stage. Until then the id holds its origin, so that
//! the origin travels with every copy. `finish` moves the origins into a table.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::finding::Gap;
use crate::manifest::notice::Notice;
use crate::object::{Node, NodeId, Span, Trust, Value};

const MOVED: u32 = 1;
const COMPUTED: u32 = 2;
const REPLACED_LIST: u32 = 4;
const MARK_BITS: u32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The file that the node's span is in.
    pub file: u32,
    /// It is written under another key than it has now, as the `value` of a JSON patch is.
    pub is_moved: bool,
    /// The text at its span is not its value as it stands, so that text cannot be edited like a value.
    pub is_computed: bool,
    /// A list that a merge patch put in the place of another.
    pub is_replaced_list: bool,
    /// A position in [`Details`], counted from 1.
    detail: u32,
}

impl Origin {
    pub fn in_file(file: u32) -> Self {
        Self { file, ..Self::default() }
    }

    pub fn with_file(self, file: u32) -> Self {
        Self { file, ..self }
    }

    pub fn as_computed(self) -> Self {
        Self { is_computed: true, ..self }
    }

    pub fn of(node: &Node) -> Self {
        let marks = node.id.index;
        Self {
            file: node.id.object,
            is_moved: marks & MOVED != 0,
            is_computed: marks & COMPUTED != 0,
            is_replaced_list: marks & REPLACED_LIST != 0,
            detail: marks >> MARK_BITS,
        }
    }

    pub fn give_to(self, node: &mut Node) {
        let marks = (u32::from(self.is_moved) * MOVED)
            | (u32::from(self.is_computed) * COMPUTED)
            | (u32::from(self.is_replaced_list) * REPLACED_LIST);
        node.id = NodeId { object: self.file, index: self.detail << MARK_BITS | marks };
    }

    pub fn give_to_all(self, root: &mut Node) {
        root.walk_mut(&mut |node| self.give_to(node));
    }
}

pub fn mark_computed(node: &mut Node) {
    Origin::of(node).as_computed().give_to(node);
}

pub fn mark_replaced_list(node: &mut Node) {
    Origin { is_replaced_list: true, ..Origin::of(node) }.give_to(node);
}

/// A copy that is to stand under another key.
pub fn moved(node: &Node) -> Node {
    let mut copy = node.clone();
    Origin { is_moved: true, ..Origin::of(node) }.give_to(&mut copy);
    copy
}

/// A value that is written nowhere, and points at what caused it.
pub fn computed(value: Value, cause: &Node) -> Node {
    let mut node = Node { value, span: cause.span, ..Node::default() };
    Origin { is_moved: true, is_computed: true, ..Origin::in_file(Origin::of(cause).file) }
        .give_to(&mut node);
    node
}

/// Text that is written nowhere. A placeholder in it makes it unknown, as in a file.
pub fn computed_text(text: &str, cause: &Node) -> Node {
    let trust = crate::manifest::template::gap_in(text).map_or(Trust::Written, Trust::Unknown);
    Node { trust, ..computed(Value::Text(text.into()), cause) }
}

pub fn notice_at(node: &Node, gap: Gap, reason: impl Into<String>) -> Notice {
    Notice::unchecked(gap, Origin::of(node).file, node.span, reason)
}

/// A stretch of a text that a variable or a parameter gave.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Splice {
    pub range: Range<usize>,
    pub file: u32,
    pub span: Span,
    pub trust: Trust,
}

impl Splice {
    /// Points a node at the line that gave this stretch.
    pub fn claim(&self, node: &mut Node) {
        node.span = self.span;
        Origin { is_moved: true, is_computed: true, ..Origin::in_file(self.file) }.give_to(node);
    }
}

/// A node in the output of a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RenderedNode {
    pub rendering: u32,
    /// Its position in a walk of that output.
    pub position: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Detail {
    Splices(Vec<Splice>),
    /// Why a value is unknown.
    Reason(String),
    Rendered(RenderedNode),
}

/// What few nodes need beyond their file and span.
#[derive(Debug, Default)]
pub struct Details {
    all: Vec<Detail>,
    /// Equal details share a number, so that what is built again from the same lines equals what was built before.
    numbers: FxHashMap<Detail, u32>,
}

impl Details {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    fn attach(&mut self, node: &mut Node, detail: Detail) {
        let number = self.numbers.get(&detail).copied().unwrap_or_else(|| {
            let number = self.all.len() as u32 + 1;
            // No two rendered nodes are equal.
            if !matches!(detail, Detail::Rendered(_)) {
                self.numbers.insert(detail.clone(), number);
            }
            self.all.push(detail);
            number
        });
        Origin { detail: number, ..Origin::of(node) }.give_to(node);
    }

    fn get(&self, origin: Origin) -> Option<&Detail> {
        self.all.get(origin.detail.checked_sub(1)? as usize)
    }

    pub fn set_splices(&mut self, node: &mut Node, splices: Vec<Splice>) {
        self.attach(node, Detail::Splices(splices));
    }

    pub fn splices(&self, node: &Node) -> &[Splice] {
        match self.get(Origin::of(node)) {
            Some(Detail::Splices(splices)) => splices,
            _ => &[],
        }
    }

    pub fn explain(&mut self, node: &mut Node, reason: String) {
        self.attach(node, Detail::Reason(reason));
    }

    pub fn reason(&self, origin: Origin) -> Option<&str> {
        match self.get(origin)? {
            Detail::Reason(reason) => Some(reason),
            _ => None,
        }
    }

    pub fn set_rendered(&mut self, node: &mut Node, rendered: RenderedNode) {
        self.attach(node, Detail::Rendered(rendered));
    }

    pub fn rendered(&self, origin: Origin) -> Option<RenderedNode> {
        match self.get(origin)? {
            Detail::Rendered(rendered) => Some(*rendered),
            _ => None,
        }
    }

    /// A stand-in for what `cause` would have written.
    pub fn unknown(&mut self, cause: &Node, reason: String) -> Node {
        let mut node = Node { trust: Trust::Unknown(Gap::UnappliedPatch), ..computed(Value::Null, cause) };
        self.explain(&mut node, reason);
        node
    }

    /// The line that answers for a text, if one line gave all that was put into it. With several, none is
    /// proven to be at fault, and the text answers for itself.
    pub fn sole_source(&self, node: &Node) -> Option<&Splice> {
        let (first, others) = self.splices(node).split_first()?;
        others.iter().all(|other| (other.file, other.span) == (first.file, first.span)).then_some(first)
    }

    /// Records that `source` gave a stretch of some text.
    pub fn splice(&self, range: Range<usize>, source: &Node, trust: Trust) -> Splice {
        match self.sole_source(source) {
            Some(inner) => Splice { range, trust, ..inner.clone() },
            None => Splice { range, file: Origin::of(source).file, span: source.span, trust },
        }
    }
}
