//! Byte offsets to lines and columns, and back.

use std::ops::Range;

pub const BOM: char = '\u{feff}';
pub const BREAKS: [char; 2] = ['\n', '\r'];
pub const BLANKS: [char; 2] = [' ', '\t'];

/// Characters are counted ahead in blocks of this many bytes, so a column on a huge line costs little.
const BLOCK: usize = 256;

/// Lines and columns count from 1, columns in characters. A byte order mark takes no column.
#[derive(Debug)]
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
    characters_before_block: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|at| bytes.get(*at..at + 2) != Some(b"\r\n"))
            .map(|at| at + 1);
        let first = if text.starts_with(BOM) { BOM.len_utf8() } else { 0 };
        let running_counts = bytes.chunks(BLOCK).scan(0, |count, block| {
            *count += characters(block);
            Some(*count)
        });
        Self {
            text,
            starts: std::iter::once(first).chain(breaks).collect(),
            characters_before_block: std::iter::once(0).chain(running_counts).collect(),
        }
    }

    pub fn position(&self, offset: usize) -> (u32, u32) {
        let line = self.starts.partition_point(|start| *start <= offset).max(1);
        let start = self.starts.get(line - 1).copied().unwrap_or_default();
        let column = self.characters_before(offset).saturating_sub(self.characters_before(start)) + 1;
        (line as u32, column as u32)
    }

    /// `None` if the text has no such place.
    pub fn offset(&self, line: u32, column: u32) -> Option<usize> {
        let start = *self.starts.get((line as usize).checked_sub(1)?)?;
        let wanted = self.characters_before(start).checked_add((column as usize).checked_sub(1)?)?;
        let block = self.characters_before_block.partition_point(|count| *count <= wanted).checked_sub(1)?;
        let from = (block * BLOCK).min(self.text.len());
        let mut boundaries = (from..=self.text.len()).filter(|at| self.text.is_char_boundary(*at));
        let offset = boundaries.nth(wanted - self.characters_before_block.get(block)?)?;
        (self.position(offset) == (line, column)).then_some(offset)
    }

    /// The line break that ends the line above, or the first line.
    pub fn break_near(&self, line: u32) -> &'static str {
        let next_start = self.starts.get((line as usize).saturating_sub(1).max(1));
        let above = before(self.text, next_start.copied().unwrap_or_default());
        ["\r\n", "\r"].into_iter().find(|ending| above.ends_with(ending)).unwrap_or("\n")
    }

    fn characters_before(&self, offset: usize) -> usize {
        let block = offset / BLOCK;
        let rest = self.text.as_bytes().get(block * BLOCK..offset).unwrap_or_default();
        self.characters_before_block.get(block).copied().unwrap_or_default() + characters(rest)
    }
}

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte & 0xc0 != 0x80).count()
}

pub fn slice(text: &str, range: Range<usize>) -> &str {
    text.get(range).unwrap_or_default()
}

pub fn before(text: &str, offset: usize) -> &str {
    text.get(..offset).unwrap_or_default()
}

pub fn after(text: &str, offset: usize) -> &str {
    text.get(offset..).unwrap_or_default()
}

pub fn line_start(text: &str, offset: usize) -> usize {
    let first = if text.starts_with(BOM) { BOM.len_utf8().min(offset) } else { 0 };
    memchr::memrchr2(b'\n', b'\r', before(text, offset).as_bytes()).map_or(first, |at| at + 1)
}

/// In bytes, from 0.
pub fn column(text: &str, offset: usize) -> usize {
    offset.saturating_sub(line_start(text, offset))
}

/// The offset of the next line break, or the end of the text.
pub fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', after(text, offset).as_bytes()).map_or(text.len(), |at| offset + at)
}

/// The first offset from here on that is neither white space nor in a comment.
pub fn skip_trivia(text: &str, mut offset: usize) -> usize {
    loop {
        let rest = after(text, offset).trim_ascii_start();
        offset = text.len() - rest.len();
        if !rest.starts_with('#') {
            return offset;
        }
        offset = line_end(text, offset);
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The offset of `content`.
    pub start: usize,
    pub indent: usize,
    /// Without white space at either end.
    pub content: &'a str,
}

impl Line<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.content.len()
    }
}

/// The lines that are not blank.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut next = 0;
    text.split_inclusive(BREAKS).filter_map(move |line| {
        next += line.len();
        let line = line.trim_start_matches(BOM);
        let content = line.trim_ascii_start();
        let (start, indent) = (next - content.len(), line.len() - content.len());
        (!content.is_empty()).then(|| Line { start, indent, content: content.trim_ascii_end() })
    })
}

/// The lines outside block scalars, as far as that can be told in text that may not parse.
pub fn structural_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut header_indent = None;
    lines(text).filter(move |line| {
        if header_indent.is_some_and(|indent| line.indent > indent) {
            return false;
        }
        let code = line.content.split(" #").next().unwrap_or_default().trim_ascii_end();
        let opener = code.trim_end_matches(|sign: char| matches!(sign, '+' | '-' | '1'..='9'));
        let opens = !code.starts_with('#') && (opener.ends_with(" |") || opener.ends_with(" >"));
        let entry = code.trim_start_matches(['-', ' ']);
        let dashes = if entry.starts_with(['|', '>']) { 0 } else { code.len() - entry.len() };
        header_indent = opens.then_some(line.indent + dashes);
        true
    })
}
