//! The few lines of a file that a snippet shows, with their secrets masked.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::safe;
use crate::api::{File, Finding};
use crate::{manifest, parallel};

/// A longer line is a minified file: a snippet of it shows nothing, and costs its length for each finding.
const LONGEST_LINE: usize = 1000;

/// The files that findings point into.
pub struct Sources<'a>(FxHashMap<&'a str, Source>);

struct Source {
    masked: String,
    line_starts: Vec<usize>,
}

/// Whole lines that follow one another.
pub struct Excerpt {
    pub text: String,
    first_line: u32,
}

impl<'a> Sources<'a> {
    pub fn new(files: &[&'a File], findings: &[Finding]) -> Self {
        let located = findings.iter().flat_map(|finding| &finding.locations).map(|location| &location.file);
        let edited = findings.iter().flat_map(|finding| &finding.fixes).flat_map(|fix| &fix.edits);
        let mut wanted: FxHashSet<&String> = located.chain(edited.map(|edit| &edit.file)).collect();
        let files: Vec<&File> = files.iter().copied().filter(|file| wanted.remove(&file.path)).collect();
        let sources = parallel::map(&files, |file| Source::new(&file.text));
        Self(files.iter().map(|file| file.path.as_str()).zip(sources).collect())
    }

    /// `None` if there are no such lines, or if they are not fit to show.
    pub fn excerpt(&self, file: &str, first_line: u32, last_line: u32) -> Option<Excerpt> {
        let source = self.0.get(file)?;
        let lines: Option<Vec<String>> =
            (first_line..=last_line).map(|number| source.line(number).map(safe::block)).collect();
        Some(Excerpt { text: lines?.join("\n") + "\n", first_line })
    }
}

impl Source {
    fn new(text: &str) -> Self {
        let masked = manifest::mask(text).replace("\r\n", "\n").replace('\r', "\n");
        let line_starts =
            std::iter::once(0).chain(masked.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { masked, line_starts }
    }

    fn line(&self, number: u32) -> Option<&str> {
        let start = *self.line_starts.get((number as usize).checked_sub(1)?)?;
        let end = self.line_starts.get(number as usize).copied().unwrap_or(self.masked.len());
        let line = self.masked.get(start..end).filter(|line| line.len() <= LONGEST_LINE)?;
        Some(line.trim_end_matches('\n'))
    }
}

impl Excerpt {
    /// The bytes between two positions, each a line and a column. A column past its line means the line's end.
    pub fn span(&self, start: (u32, u32), end: (u32, u32)) -> Range<usize> {
        let start = self.offset(start);
        start..self.offset(end).max(start)
    }

    fn offset(&self, (line, column): (u32, u32)) -> usize {
        let mut lines = self.text.split('\n');
        let lines_before = line.saturating_sub(self.first_line) as usize;
        let before: usize = lines.by_ref().take(lines_before).map(|line| line.len() + 1).sum();
        let own = lines.next().unwrap_or_default().chars().take(column.saturating_sub(1) as usize);
        (before + own.map(char::len_utf8).sum::<usize>()).min(self.text.len())
    }
}
