//! Builds nodes from the parser's events, without recursion.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle, Tag};
use rustc_hash::FxHashMap;

use super::expanded::{Expanded, Hole};
use super::limits::{Budget, Limit, MAX_NESTING, MAX_VALUES, VALUE_BYTES};
use super::lines::{after, column, line_end, skip_trivia, slice};
use super::mapping::{self, Duplicate, Key};
use super::syntax::{Cause, Failure};
use super::{scalar, template};
use crate::memory::cost;
use crate::object::{Node, Span, Trust, Value};

/// A larger document counts twice: it is built on stacks that hold as much again, and a fix is tried on a copy.
const VALUES_OF_SMALL_DOCUMENT: usize = 100_000;
/// Threads share the sum of memory, so each adds to it only now and then.
const BYTES_PER_REPORT: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct Tree {
    /// One, unless a variable holds whole documents.
    pub roots: Vec<Node>,
    pub duplicates: Vec<Duplicate>,
    /// Aliases and what they refer to: an edit there would show in several places.
    pub shared: Vec<Span>,
}

fn parser(text: &str) -> Parser<'_, StrInput<'_>> {
    let options = granit_parser::options! {
        emit_comments: false,
        flow_nesting_limit: MAX_NESTING,
        block_nesting_limit: MAX_NESTING,
        block_scalar_eof_without_line_feed: true,
    };
    Parser::new_from_str_with_options(text, options)
}

/// Checks the syntax, and builds nothing.
pub fn skim(text: &str) -> Result<(), Failure> {
    let mut count = 0;
    for event in parser(text) {
        // The parser keeps the name of every anchor.
        if !matches!(event?.0, Event::MappingEnd { .. } | Event::SequenceEnd { .. }) {
            count += 1;
        }
        if count > MAX_VALUES {
            return Err(Limit::Values.into());
        }
    }
    Ok(())
}

pub fn build(source: &Expanded, budget: &mut Budget) -> Result<Tree, Failure> {
    let mut builder = Builder {
        source,
        budget,
        tree: Tree::default(),
        open: Vec::with_capacity(8),
        keys: Vec::with_capacity(16),
        values: Vec::with_capacity(16),
        anchors: FxHashMap::default(),
        count: 0,
        unreported_bytes: 0,
        last_end: 0,
        missing_lines_passed: 0,
    };
    for event in parser(&source.text) {
        let (event, span) = event?;
        builder.take(event, span.byte_range().unwrap_or_default())?;
    }
    builder.budget.hold(1, builder.unreported_bytes)?;
    builder.tree.roots = builder.values;
    Ok(builder.tree)
}

/// A map or list whose end is still to come. Its children are on the builder's stacks.
struct Collection {
    is_map: bool,
    is_flow: bool,
    start: usize,
    first_key: usize,
    first_value: usize,
    anchor: usize,
    trust: Trust,
}

struct Anchored {
    node: Node,
    bytes: usize,
    depth: usize,
}

struct Builder<'a, 'b> {
    source: &'a Expanded<'a>,
    budget: &'a mut Budget<'b>,
    tree: Tree,
    open: Vec<Collection>,
    keys: Vec<Key>,
    values: Vec<Node>,
    anchors: FxHashMap<usize, Anchored>,
    count: usize,
    unreported_bytes: usize,
    /// Where the last thing that was written ends.
    last_end: usize,
    missing_lines_passed: usize,
}

impl Builder<'_, '_> {
    fn take(&mut self, event: Event, range: Range<usize>) -> Result<(), Failure> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_omitted =
                    matches!(style, ScalarStyle::Plain { implicit, .. } if implicit || value.is_empty());
                let (node, range) = if is_omitted {
                    self.omitted()
                } else {
                    self.scalar(&value, style, tag.as_deref(), range)
                };
                self.add(node, range, anchor_id)
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, range),
            Event::MappingStart { style, anchor_id, .. } => self.start(true, style, anchor_id, range),
            Event::SequenceStart { style, anchor_id, .. } => self.start(false, style, anchor_id, range),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => self.end(range),
            _ => Ok(()),
        }
    }

    fn scalar(
        &self,
        text: &str,
        style: ScalarStyle,
        tag: Option<&Tag>,
        mut range: Range<usize>,
    ) -> (Node, Range<usize>) {
        let source = &*self.source.text;
        if matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }) {
            let header = after(source, self.last_end).find(['|', '>']);
            range.start = header.map_or(range.start, |at| self.last_end + at);
            range.end = range.start + slice(source, range.clone()).trim_ascii_end().len();
        }
        let is_typed = match tag.and_then(Tag::core_suffix) {
            Some(suffix) => matches!(suffix, "int" | "float" | "bool" | "null"),
            None => matches!(style, ScalarStyle::Plain { .. }),
        };
        let (value, trust) = match (self.source.restore(text), template::gap_in(text)) {
            (Some(Hole { written, gap }), _) => (Value::Text(written.into()), Trust::Unknown(gap)),
            (None, Some(gap)) => (Value::Text(text.into()), Trust::Unknown(gap)),
            (None, None) if is_typed => (scalar::resolve(text), self.source.trust(range.clone())),
            (None, None) => (Value::Text(text.into()), self.source.trust(range.clone())),
        };
        (Node { value, trust, span: self.source.span(range.clone()), ..Node::default() }, range)
    }

    /// A key or dash with nothing after it. The span is empty, and lies just past the `:` or `-`.
    fn omitted(&self) -> (Node, Range<usize>) {
        let source = &*self.source.text;
        let next = skip_trivia(source, self.last_end);
        let is_value = self.open.last().is_some_and(|parent| parent.is_map);
        let has_sign = after(source, next).starts_with(if is_value { ':' } else { '-' });
        let at = if has_sign { next + 1 } else { self.last_end };
        let blanks = after(source, at).bytes().take_while(|byte| *byte == b' ').count();
        let mut node = Node { trust: self.source.trust(at..at + blanks), ..Node::default() };
        node.span = self.source.span(at..at);
        let missing = self.source.missing_lines.partition_point(|lines| lines.offset < at);
        let following = skip_trivia(source, at);
        if let Some(lines) = self.source.missing_lines.get(missing).filter(|lines| lines.offset < following) {
            node.value = Value::Text(lines.hole.written.as_str().into());
            node.trust = Trust::Unknown(lines.hole.gap);
            node.span = self.source.span(lines.offset..lines.offset + 1);
        }
        (node, at..at)
    }

    fn alias(&mut self, anchor: usize, range: Range<usize>) -> Result<(), Failure> {
        let Some(anchored) = self.anchors.get(&anchor) else {
            return Err(Failure::Syntax { offset: range.start, cause: Cause::CircularAlias });
        };
        if self.open.len() + anchored.depth > MAX_NESTING {
            return Err(Limit::Nesting.into());
        }
        self.budget.spend(anchored.bytes)?;
        let span = self.source.span(range.clone());
        self.tree.shared.extend([anchored.node.span, span]);
        self.add(Node { span, ..anchored.node.clone() }, range, 0)
    }

    fn start(
        &mut self,
        is_map: bool,
        style: StructureStyle,
        anchor: usize,
        range: Range<usize>,
    ) -> Result<(), Failure> {
        if self.open.len() >= MAX_NESTING {
            return Err(Limit::Nesting.into());
        }
        if self.expects_key() {
            return Err(Failure::Syntax { offset: range.start, cause: Cause::ComplexKey });
        }
        let is_flow = style == StructureStyle::Flow;
        let source = &*self.source.text;
        let mut start = range.start;
        if !is_map && !is_flow && self.open.last().is_some_and(|parent| parent.is_map) {
            // For a list that is not indented, the parser points past the first dash.
            let dash = skip_trivia(source, line_end(source, self.last_end));
            start = if after(source, dash).starts_with('-') { dash.min(start) } else { start };
        }
        let mut trust = match self.source.trust(start..start) {
            Trust::Unknown(_) => Trust::Written,
            other => other,
        };
        let earlier = self.source.missing_lines.get(self.missing_lines_passed);
        if let Some(lines) = earlier.filter(|lines| lines.offset < start) {
            trust = Trust::Open(lines.hole.gap);
        }
        self.pass_missing_lines(start);
        self.last_end = if is_flow { range.end } else { start };
        let (first_key, first_value) = (self.keys.len(), self.values.len());
        self.open.push(Collection { is_map, is_flow, start, first_key, first_value, anchor, trust });
        Ok(())
    }

    fn end(&mut self, range: Range<usize>) -> Result<(), Failure> {
        if !self.source.missing_lines.is_empty() {
            self.open_to_missing_lines(skip_trivia(&self.source.text, self.last_end));
        }
        let Some(collection) = self.open.pop() else { return Ok(()) };
        let is_closed = collection.is_flow && slice(&self.source.text, range.clone()).starts_with([']', '}']);
        let range = collection.start..if is_closed { range.start + 1 } else { self.last_end };
        let values = self.values.drain(collection.first_value..);
        let mut node =
            Node { trust: collection.trust, span: self.source.span(range.clone()), ..Node::default() };
        if collection.is_map {
            let keys = self.keys.get_mut(collection.first_key..).unwrap_or_default();
            mapping::fill(&mut node, keys, values, &mut self.tree.duplicates)?;
            self.keys.truncate(collection.first_key);
        } else {
            node.value = Value::List(values.collect());
        }
        self.add(node, range, collection.anchor)
    }

    /// Lines that were taken out before `offset` may continue any collection indented as far as they are.
    fn open_to_missing_lines(&mut self, offset: usize) {
        let ahead = self.source.missing_lines.get(self.missing_lines_passed..).unwrap_or_default();
        for lines in ahead.iter().take_while(|lines| lines.offset < offset) {
            for collection in self.open.iter_mut().rev() {
                let indent = column(&self.source.text, collection.start);
                if indent >= lines.indent || collection.is_flow {
                    collection.trust = Trust::Open(lines.hole.gap);
                }
            }
        }
    }

    fn pass_missing_lines(&mut self, offset: usize) {
        if self.source.missing_lines.is_empty() {
            return;
        }
        self.open_to_missing_lines(offset);
        self.missing_lines_passed = self.source.missing_lines.partition_point(|lines| lines.offset < offset);
    }

    fn expects_key(&self) -> bool {
        self.open.last().is_some_and(|parent| {
            parent.is_map && self.keys.len() - parent.first_key == self.values.len() - parent.first_value
        })
    }

    fn count_value(&mut self) -> Result<(), Limit> {
        self.count += 1;
        if self.count > MAX_VALUES {
            return Err(Limit::Values);
        }
        self.unreported_bytes += match self.expects_key() {
            _ if self.count > VALUES_OF_SMALL_DOCUMENT => 2 * cost::VALUE,
            true => cost::KEY,
            false => cost::VALUE,
        };
        if self.unreported_bytes > BYTES_PER_REPORT {
            self.budget.hold(1, std::mem::take(&mut self.unreported_bytes))?;
        }
        Ok(())
    }

    fn add(&mut self, node: Node, range: Range<usize>, anchor: usize) -> Result<(), Failure> {
        self.count_value()?;
        self.pass_missing_lines(range.end);
        self.last_end = range.end;
        if anchor != 0 {
            let (bytes, depth) = measure(&node);
            self.budget.spend(bytes)?;
            self.anchors.insert(anchor, Anchored { node: node.clone(), bytes, depth });
        }
        if self.expects_key() {
            self.keys.push(Key::new(node, range.start)?);
        } else {
            self.values.push(node);
        }
        Ok(())
    }
}

/// What a copy of the node costs, and how deep it is.
fn measure(node: &Node) -> (usize, usize) {
    let items = node.items().iter().map(|item| (0, item));
    let children = items.chain(node.entries().iter().map(|(key, child)| (key.len(), child)));
    let own = VALUE_BYTES + node.as_str().map_or(0, str::len);
    children.fold((own, 0), |(bytes, depth), (key_bytes, child)| {
        let (child_bytes, child_depth) = measure(child);
        (bytes + key_bytes + child_bytes, depth.max(child_depth + 1))
    })
}
