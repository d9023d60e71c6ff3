//! A document with its placeholders replaced, and the way back to what the user wrote.

use std::borrow::Cow;
use std::ops::Range;

use crate::finding::Gap;
use crate::object::{Span, Trust};

/// Private-use characters around a hole's number. YAML takes them as text in every context.
pub const HOLE_OPEN: char = '\u{e000}';
pub const HOLE_CLOSE: char = '\u{e001}';

#[derive(Debug, Default)]
pub struct Expanded<'a> {
    pub text: Cow<'a, str>,
    /// Where the document starts in its file.
    pub base: usize,
    pub replacements: Vec<Replacement>,
    pub holes: Vec<Hole>,
    /// Placeholders that stand for whole lines, and were taken out.
    pub missing_lines: Vec<MissingLines>,
}

#[derive(Debug)]
pub struct Replacement {
    pub written: Range<usize>,
    pub expanded: Range<usize>,
    pub trust: Trust,
}

/// A placeholder whose value is not known.
#[derive(Clone, Debug)]
pub struct Hole {
    pub written: String,
    pub gap: Gap,
}

#[derive(Debug)]
pub struct MissingLines {
    /// In the expanded text.
    pub offset: usize,
    pub indent: usize,
    pub hole: Hole,
}

impl<'a> Expanded<'a> {
    pub fn unchanged(text: &'a str, base: usize) -> Self {
        Self { text: text.into(), base, ..Self::default() }
    }

    /// The stretch of the file that a stretch of the expanded text comes from.
    pub fn span(&self, range: Range<usize>) -> Span {
        let start = match self.last_replacement(|expanded| expanded.start <= range.start) {
            Some(last) if range.start < last.expanded.end => last.written.start,
            Some(last) => last.written.end + (range.start - last.expanded.end),
            None => range.start,
        };
        let end = match self.last_replacement(|expanded| expanded.start < range.end) {
            Some(last) => last.written.end + range.end.saturating_sub(last.expanded.end),
            None => range.end,
        };
        Span { start: (self.base + start) as u32, end: (self.base + end.max(start)) as u32 }
    }

    fn last_replacement(&self, is_early: impl Fn(&Range<usize>) -> bool) -> Option<&Replacement> {
        let count = self.replacements.partition_point(|replacement| is_early(&replacement.expanded));
        self.replacements.get(count.checked_sub(1)?)
    }

    /// The least certain source of anything that touches the range.
    pub fn trust(&self, range: Range<usize>) -> Trust {
        let first = self.replacements.partition_point(|replacement| replacement.expanded.end < range.start);
        let later = self.replacements.get(first..).unwrap_or_default().iter();
        let touching = later.take_while(|replacement| replacement.expanded.start <= range.end);
        touching.map(|replacement| replacement.trust).fold(Trust::Written, least_certain)
    }

    /// Puts the placeholders back into a scalar. `None` if it has no hole.
    pub fn restore(&self, scalar: &str) -> Option<Hole> {
        if self.holes.is_empty() {
            return None;
        }
        let mut parts = scalar.split(HOLE_OPEN);
        let (mut written, mut gap) = (parts.next()?.to_owned(), None);
        for part in parts {
            let (number, rest) = part.split_once(HOLE_CLOSE).unwrap_or(("", part));
            if let Some(hole) = number.parse().ok().and_then(|number: usize| self.holes.get(number)) {
                written.push_str(&hole.written);
                gap = gap.or(Some(hole.gap));
            }
            written.push_str(rest);
        }
        Some(Hole { written, gap: gap? })
    }
}

pub fn least_certain(one: Trust, other: Trust) -> Trust {
    let doubt = |trust: &Trust| match trust {
        Trust::Written => 0,
        Trust::Variable => 1,
        Trust::InlineDefault => 2,
        Trust::Open(_) => 3,
        Trust::Unknown(_) => 4,
    };
    if doubt(&other) > doubt(&one) { other } else { one }
}
