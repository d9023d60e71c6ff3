//! The steps of one run: carry out the builds, put their objects among the others, and take out what those carry.

use std::collections::BTreeSet;
use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, ReadForBuilds};
use super::finish::Finished;
use super::graph::Graph;
use super::jobs::Jobs;
use super::library::Library;
use super::memo::BuilderMemo;
use super::provenance::{Builds, Built};
use super::repositories::Repositories;
use super::{carried, fragments, helm};
use crate::finding::Gap;
use crate::manifest::limits::{Limit, MAX_RENDER_ROUNDS};
use crate::manifest::notice::{Notice, Topic};
use crate::manifest::read::{Reading, refusal};
use crate::manifest::substitute::Variables;
use crate::object::{Object, Text};
use crate::source::{Checkout, Error};

pub struct Stage<'a> {
    pub library: &'a Library<'a>,
    pub graph: &'a Graph,
    pub checkout: &'a Checkout,
    /// From `--var` and the configuration.
    pub user_variables: &'a Variables,
    pub repositories: Repositories,
    /// For each file, the namespace that all the kustomizations above it give it.
    pub namespaces: FxHashMap<u32, Option<Text>>,
}

pub struct Made {
    pub objects: Vec<(Object, Built)>,
    /// The files that are not checked as they are written.
    pub taken: FxHashSet<u32>,
}

struct Outcome {
    /// The files that the builds are made of.
    used: FxHashSet<u32>,
    finished: Finished,
    read: ReadForBuilds,
    builds: Builds,
}

impl<'a> Stage<'a> {
    pub fn new(
        library: &'a Library<'a>,
        graph: &'a Graph,
        checkout: &'a Checkout,
        user_variables: &'a Variables,
        written: &[Object],
    ) -> Self {
        let (repositories, namespaces) = (Repositories::new(written, library), graph.agreed_namespaces());
        Self { library, graph, checkout, user_variables, repositories, namespaces }
    }

    /// Brings the notices and the builds of `reading` up to date.
    pub fn build(
        &self,
        written: &[Object],
        reading: &mut Reading,
        mut memo: Option<&mut BuilderMemo>,
    ) -> Result<Made, Error> {
        let (library, kustomizations) = (self.library, &self.graph.kustomizations);
        let mut taken: FxHashSet<u32> = kustomizations.iter().flat_map(|it| &it.files).copied().collect();
        let changes = kustomizations.iter().flat_map(|it| &it.changes).filter_map(|key| library.find(key));
        let changes: FxHashSet<u32> = changes.filter(|file| !taken.contains(file)).collect();
        taken.extend(&changes);

        let loose: Vec<&Object> = written.iter().filter(|it| !taken.contains(&it.source.file)).collect();
        let Outcome { used, finished, mut read, builds } =
            self.run_rounds(written, &loose, &mut reading.builds, memo.as_deref_mut())?;

        // What a file says with its placeholders left in replaces what it said with the user's variables.
        let deferred = &mut read.deferred;
        deferred.retain(|file, _| used.contains(file));
        reading.notices.retain(|notice| {
            let is_about_patch =
                notice.topic == Topic::Unchecked(Gap::UnsupportedKind) && changes.contains(&notice.file);
            let is_in_used_chart = used.contains(&notice.file) && helm::is_in_chart(library, notice.file);
            !is_about_patch && !is_in_used_chart && !deferred.contains_key(&notice.file)
        });
        let mut later: Vec<Notice> =
            deferred.values().flat_map(|harvest| &harvest.notices).cloned().collect();
        later.sort_by_key(|notice| notice.file);
        reading.notices.extend(later.into_iter().chain(finished.notices));
        let is_told = |file: u32| library.is_asked(file) || finished.asked_files.contains(&file);
        reading.notices.retain(|notice| is_told(notice.file));
        Notice::drop_repeats(&mut reading.notices);
        if let Some(tools) = &self.checkout.tools {
            let failures = finished.failures.iter().filter(|(file, _)| is_told(*file));
            for failure in failures.map(|(_, failure)| failure).collect::<BTreeSet<_>>() {
                tools.report(failure);
            }
        }

        if let Some(memo) = memo {
            memo.read = read;
        }
        reading.builds =
            Builds { names: finished.names, trees: finished.trees, uses: finished.uses, ..builds };
        taken.extend(used.into_iter().chain(library.unasked()));
        Ok(Made { objects: finished.objects, taken })
    }

    /// A round ends early if a build waits for helm or kustomize.
    fn run_rounds(
        &self,
        written: &[Object],
        loose: &[&Object],
        earlier: &mut Builds,
        mut memo: Option<&mut BuilderMemo>,
    ) -> Result<Outcome, Error> {
        let mut jobs = Jobs::default();
        for _ in 0..=MAX_RENDER_ROUNDS {
            if let Some(tools) = &self.checkout.tools {
                jobs.run_wanted(tools.as_ref());
            }
            let mut builder = Builder::new(self, &mut jobs, written, memo.as_deref_mut());
            builder.details = take(&mut earlier.details);
            if let Some(outcome) = builder.run(loose).map_err(|limit| self.refused(builder.current, limit))? {
                return Ok(outcome);
            }
        }
        Err(Error::limit(Limit::RenderRounds.describe()))
    }

    /// `loose` are the objects that are checked as they are written.
    pub fn put_together(&self, mut loose: Vec<Object>, built: Vec<(Object, Built)>, reading: &mut Reading) {
        fragments::mark_stray_patches(&mut loose, self.library, self.graph);
        for object in &mut loose {
            object.source =
                reading.sources.get(object.source.file as usize).copied().unwrap_or(object.source);
        }
        reading.objects = in_order_of_files(loose, built, &mut reading.builds);
    }

    pub fn unpack(&self, listed: &BTreeSet<(Text, Text)>, reading: &mut Reading) -> Result<(), Error> {
        carried::unpack(&mut reading.objects, listed, self.library, &mut reading.builds)
            .map_err(|(file, limit)| self.refused(file, limit))
    }

    fn refused(&self, file: u32, limit: Limit) -> Error {
        match self.library.files.get(file as usize) {
            Some(file) => refusal(file, 0, limit),
            None => Error::limit(limit.describe()),
        }
    }
}

/// What several builds make of one file comes in the order of their names.
fn in_order_of_files(loose: Vec<Object>, built: Vec<(Object, Built)>, builds: &mut Builds) -> Vec<Object> {
    if built.is_empty() {
        return loose;
    }
    let mut all: Vec<(Object, Option<Built>)> = loose.into_iter().map(|object| (object, None)).collect();
    all.extend(built.into_iter().map(|(object, built)| (object, Some(built))));
    let name = |object: &Object| builds.names.get(object.source.build()? as usize);
    all.sort_by_key(|(object, _)| (object.source.file, name(object)));
    let mut objects = Vec::with_capacity(all.len());
    for (id, (object, built)) in (0..).zip(all) {
        objects.push(object);
        if let Some(built) = built {
            builds.objects.insert(id, built);
        }
    }
    objects
}

impl Builder<'_> {
    /// `None` if a build waits for helm or kustomize.
    fn run(&mut self, loose: &[&Object]) -> Result<Option<Outcome>, Limit> {
        let tree = self.build_all(loose)?;
        if !self.jobs.are_done() {
            return Ok(None);
        }
        let finished = self.finish(tree.builds)?;
        let (details, renderings) = (take(&mut self.details), take(&mut self.renderings));
        Ok(Some(Outcome {
            used: tree.files,
            finished,
            read: take(&mut self.read),
            builds: Builds { details, renderings, ..Builds::default() },
        }))
    }
}
