//! Derives again after some files were edited, and makes only the objects that may have changed.

use std::collections::BTreeSet;
use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::ReadForBuilds;
use super::carried;
use super::catalogue::may_refer_to_sources;
use super::graph::{Graph, is_kustomization};
use super::library::Library;
use super::provenance::Builds;
use super::recipes::Recipes;
use super::repositories::Repositories;
use super::stage::Stage;
use crate::manifest::document::Context;
use crate::manifest::notice::Notice;
use crate::manifest::read::Reading;
use crate::manifest::relevance::is_checked;
use crate::object::{Object, Source, Text};
use crate::order::Order;
use crate::source::{Checkout, Error, File};

/// Each run adds to the table of details. Past this many more than twice the first run's, it is made anew.
const SPARE_DETAILS: usize = 100_000;

/// What one run leaves for the next.
#[derive(Debug, Default)]
pub struct Memo {
    library: Option<Library<'static>>,
    graph: Graph,
    /// What the files hold before any build, in their order.
    written: Vec<Object>,
    notices: Vec<Notice>,
    /// The files that are not checked as they are written.
    taken: FxHashSet<u32>,
    /// The kind and name of each entry of each ClusterResourceSet.
    listed: Vec<(Source, (Text, Text))>,
    most_details: usize,
    builder: BuilderMemo,
}

/// The part that the builds use.
#[derive(Debug, Default)]
pub struct BuilderMemo {
    pub recipes: Recipes,
    pub read: ReadForBuilds,
    /// The files that may refer to sources of variables or values.
    pub referring: FxHashSet<u32>,
    /// By name, the number and the tree that each build has had since the first run.
    pub numbers: FxHashMap<String, (u32, u32)>,
    repositories: Repositories,
    namespaces: FxHashMap<u32, Option<Text>>,
}

/// The objects of the last run that a new one replaces.
#[derive(Debug)]
pub struct Stale {
    loose_files: FxHashSet<u32>,
    unchanged_builds: FxHashSet<u32>,
}

impl Stale {
    pub fn holds(&self, source: Source) -> bool {
        match source.build() {
            Some(build) => !self.unchanged_builds.contains(&build),
            None => self.loose_files.contains(&source.file),
        }
    }
}

impl Memo {
    /// `edited` are the files that have changed since the last run, or all for the first, and `reading` has what they
    /// hold. It is left with every notice, and the objects that replace the stale ones. `None` if those do not fit in
    /// with the others, so that a new memo has to start from the beginning.
    pub fn derive(
        &mut self,
        files: &[File],
        edited: FxHashSet<u32>,
        checkout: &Checkout,
        context: &Context,
        reading: &mut Reading,
    ) -> Result<Option<Stale>, Error> {
        let is_first = self.library.is_none();
        renew(&mut self.written, take(&mut reading.objects), &edited, |object| object.source.file);
        renew(&mut self.notices, take(&mut reading.notices), &edited, |notice| notice.file);
        reading.notices.clone_from(&self.notices);
        let library = self.library.take().unwrap_or_else(|| Library::new(files, checkout, context).emptied());
        let library = library.watching(files, context);

        let kustomizations: Vec<u32> = self.graph.files().collect();
        self.graph = take(&mut self.graph).after_edits(&library, &edited)?;
        let stage = Stage::new(&library, &self.graph, checkout, &context.variables, &self.written);
        self.builder.start_run(&stage, &edited, !self.graph.files().eq(kustomizations));
        let made = stage.build(&self.written, reading, Some(&mut self.builder))?;

        let mut loose_files: FxHashSet<u32> = made.taken.symmetric_difference(&self.taken).copied().collect();
        loose_files.extend(&edited);
        // Whether a kustomization parses decides whether the files beside it count as patches.
        for file in edited.iter().filter(|file| !is_first && is_kustomization(library.key(**file))) {
            let folder = library.folder(*file);
            let beside = library.under(folder).map(|(_, other)| other);
            loose_files.extend(beside.filter(|other| library.folder(*other) == folder));
        }
        let stale = Stale { loose_files, unchanged_builds: take(&mut self.builder.recipes.unchanged) };
        let is_wanted = |object: &&Object| {
            let file = object.source.file;
            stale.loose_files.contains(&file) && !made.taken.contains(&file) && is_checked(object)
        };
        let loose = self.written.iter().filter(is_wanted).cloned().collect();
        stage.put_together(loose, made.objects, reading);
        self.taken = made.taken;

        let listed_before = self.all_listed();
        self.listed.retain(|(source, _)| !stale.holds(*source));
        self.listed.extend(carried::listed_in(&reading.objects));
        let listed = self.all_listed();
        stage.unpack(&listed, reading)?;
        self.library = Some(library.emptied());

        if is_first {
            self.most_details = 2 * reading.builds.details.count() + SPARE_DETAILS;
            let numbers = (0..).zip(reading.builds.trees.iter().copied());
            self.builder.numbers = reading.builds.names.iter().cloned().zip(numbers).collect();
        }
        let fits = (is_first || listed == listed_before)
            && reading.builds.details.count() <= self.most_details
            && !self.builder.recipes.lacks_objects
            && self.builder.has_places_for(&reading.builds);
        Ok(fits.then_some(stale))
    }

    fn all_listed(&self) -> BTreeSet<(Text, Text)> {
        self.listed.iter().map(|(_, entry)| entry.clone()).collect()
    }
}

impl BuilderMemo {
    fn start_run(&mut self, stage: &Stage, edited: &FxHashSet<u32>, has_other_kustomizations: bool) {
        let has_all_changed = has_other_kustomizations || stage.repositories != self.repositories;
        let mut stale = edited.clone();
        let files = stage.namespaces.keys().chain(self.namespaces.keys());
        stale.extend(files.filter(|file| stage.namespaces.get(file) != self.namespaces.get(file)));
        if has_all_changed {
            self.recipes.forget_bundles();
        }
        self.recipes.start_run(&stale);
        (self.repositories, self.namespaces) = (stage.repositories.clone(), stage.namespaces.clone());

        for file in edited {
            self.read.forget(*file);
        }
        self.referring.retain(|file| !edited.contains(file));
        self.referring.extend(edited.iter().filter(|file| may_refer_to_sources(stage.library.text(**file))));
    }

    /// Whether the builds are among those of the first run, in the same order and grouped into the same trees.
    fn has_places_for(&self, builds: &Builds) -> bool {
        let mut last = None;
        for (name, tree) in builds.names.iter().zip(&builds.trees) {
            let Some((number, first_tree)) = self.numbers.get(name) else { return false };
            if let Some((last_number, last_first_tree, last_tree)) = last.replace((number, first_tree, tree))
                && (last_number >= number || (last_first_tree == first_tree) != (last_tree == tree))
            {
                return false;
            }
        }
        true
    }
}

/// Exchanges what the edited files held for what they hold now.
fn renew<T>(kept: &mut Vec<T>, fresh: Vec<T>, edited: &FxHashSet<u32>, file_of: impl Fn(&T) -> u32) {
    kept.retain(|item| !edited.contains(&file_of(item)));
    kept.extend(fresh);
    kept.order_by_key(file_of);
}
