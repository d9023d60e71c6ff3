//! Reads an input again after some files were edited, and gives each new object the id of the one that it replaces.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::derive::{Memo, source_kinds};
use super::document::Context;
use super::read::{by_folder, context_of, parse_files, read_keeping};
use super::{Manifests, ReadFile};
use crate::memory::Memory;
use crate::object::{Object, Source};
use crate::source::{Checkout, Error, File, Input};

/// The objects that one build makes of one file, or those that these carry. Their ids follow each other.
type Row = (Source, bool);

fn row_of(object: &Object) -> Row {
    (object.source, object.is_carried())
}

/// Some ids, each with its new object. It has none if that object is gone.
pub(crate) type Changes = Vec<(u32, Option<Object>)>;

#[derive(Debug)]
pub(crate) struct Rereader {
    memo: Memo,
    /// Ids decide the order of findings, so a new object has to take one of its own row.
    seats: FxHashMap<Row, Vec<u32>>,
    /// By file.
    sources: Vec<Source>,
    /// Those that each file names. They decide what is read of every other file.
    source_kinds: Vec<Vec<String>>,
}

impl Rereader {
    /// Reads all of an input. There is no rereader for one with a previous state, or where programs are run.
    pub fn read<'a>(
        input: &'a Input,
        checkout: &Checkout,
        memory: &Memory,
    ) -> Result<(Manifests<'a>, Vec<Object>, Option<Self>), Error> {
        let mut memo = (input.previous.is_empty() && checkout.tools.is_none()).then(Memo::default);
        let (manifests, objects) = read_keeping(input, checkout, memory, memo.as_mut())?;
        let rereader = memo.map(|memo| {
            let mut seats: FxHashMap<Row, Vec<u32>> = FxHashMap::default();
            for (id, object) in (0..).zip(&objects) {
                seats.entry(row_of(object)).or_default().push(id);
            }
            let source_kinds = input.files.iter().map(|file| source_kinds([file].into_iter())).collect();
            Self { memo, seats, sources: by_folder(&input.files), source_kinds }
        });
        Ok((manifests, objects, rereader))
    }

    /// Brings `manifests` up to date. After `None`, neither they nor this are of any use, and all has to be read anew.
    pub fn reread(
        &mut self,
        manifests: &mut Manifests,
        edited: &BTreeSet<usize>,
        (input, checkout): (&Input, &Checkout),
        memory: &Memory,
    ) -> Option<Changes> {
        let by_file = &self.source_kinds;
        if edited.iter().any(|at| by_file.get(*at) != Some(&source_kinds(input.files.get(*at).into_iter()))) {
            return None;
        }
        let all: BTreeSet<&String> = by_file.iter().flatten().collect();
        let context =
            Context { source_kinds: all.into_iter().cloned().collect(), ..context_of(input, memory) };
        let mut reading = parse_files(&input.files, edited.iter().copied(), checkout, &context).ok()?;
        for at in edited {
            manifests.files.get_mut(*at)?.shared = std::mem::take(&mut reading.files.get_mut(*at)?.shared);
        }
        reading.sources.clone_from(&self.sources);
        reading.builds = manifests.builds.lend_details();
        let edited = edited.iter().map(|at| *at as u32).collect();
        let stale = self.memo.derive(&input.files, edited, checkout, &context, &mut reading).ok()??;

        let mut rows: FxHashMap<Row, Vec<(u32, Object)>> = FxHashMap::default();
        for (position, object) in (0..).zip(reading.objects) {
            rows.entry(row_of(&object)).or_default().push((position, object));
        }
        let (mut changes, mut moves) = (Vec::new(), Vec::new());
        for (row, ids) in self.seats.iter().filter(|((source, _), _)| stale.holds(*source)) {
            let mut objects = rows.remove(row).unwrap_or_default().into_iter();
            if objects.len() > ids.len() {
                return None;
            }
            for id in ids {
                let (position, object) = objects.next().unzip();
                changes.push((*id, object));
                moves.push((*id, position));
            }
        }
        manifests.builds.take_over(reading.builds, &moves);
        manifests.notices = reading.notices;
        rows.is_empty().then_some(changes)
    }
}

impl Manifests<'_> {
    /// The same for other copies of the files. Without any, it borrows nothing and can be kept beside them.
    pub(crate) fn with_files<'b>(self, files: impl Iterator<Item = &'b File>) -> Manifests<'b> {
        static NO_FILE: File = File { path: String::new(), text: String::new() };
        let Self { files: old, previous_files, current_files, builds, previous_builds, unasked, notices } =
            self;
        let files = old.into_iter().zip(files.chain(std::iter::repeat(&NO_FILE)));
        let files =
            files.map(|(old, file)| ReadFile { file, lines: OnceLock::new(), shared: old.shared }).collect();
        Manifests { files, previous_files, current_files, builds, previous_builds, unasked, notices }
    }
}
