//! Remembers what each build was made from, so that it is carried out again only if an edit may change it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::bundle::Bundle;
use super::deployer::Deployer;
use super::deployments::Build;
use super::finish::Traces;
use super::resource::Resource;
use crate::manifest::limits::Limit;

/// All that decides a bundle, beside the files that are consulted for it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Recipe {
    /// A kustomization or a chart.
    Start(u32),
    /// One that no kustomization names.
    File(u32),
    Deployer {
        deployer: Deployer,
        sources: Vec<Option<Resource>>,
        is_filled_in: bool,
    },
    /// What one generator of an ApplicationSet gives, for one path of the repository or for all.
    Generated {
        owner: Deployer,
        generator: usize,
        only: Option<String>,
    },
}

/// Two bundles with the same mark hold the same objects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    stamp: u32,
    /// The files whose objects were taken out afterwards.
    pub left_out: Vec<u32>,
}

#[derive(Debug)]
struct Entry {
    hollow: Bundle,
    consulted: Vec<u32>,
    is_from_earlier_run: bool,
    is_in_use: bool,
}

#[derive(Debug, Default)]
pub struct Recipes {
    entries: FxHashMap<Recipe, Entry>,
    last_stamp: u32,
    /// By name, the builds of the last run and of this one.
    earlier: FxHashMap<String, (Mark, Arc<Traces>)>,
    finished: FxHashMap<String, (Mark, Arc<Traces>)>,
    /// The numbers of the builds whose objects are those of the last run.
    pub unchanged: FxHashSet<u32>,
    /// Set if a build is hollow, although the last run has not made its objects.
    pub lacks_objects: bool,
}

impl Recipes {
    pub fn forget_bundles(&mut self) {
        self.entries.clear();
    }

    pub fn start_run(&mut self, stale: &FxHashSet<u32>) {
        self.entries.retain(|_, entry| {
            entry.is_from_earlier_run = true;
            std::mem::take(&mut entry.is_in_use) && !entry.consulted.iter().any(|file| stale.contains(file))
        });
        self.earlier = std::mem::take(&mut self.finished);
        self.unchanged.clear();
    }

    fn recall(&mut self, recipe: &Recipe) -> Option<&Entry> {
        let entry = self.entries.get_mut(recipe).filter(|entry| entry.is_from_earlier_run)?;
        entry.is_in_use = true;
        Some(entry)
    }

    fn keep(&mut self, recipe: Recipe, bundle: &Bundle, consulted: Vec<u32>) -> Mark {
        let entry = self.entries.entry(recipe).or_insert_with(|| {
            self.last_stamp += 1;
            let mark = Mark { stamp: self.last_stamp, left_out: Vec::new() };
            let hollow = Bundle { mark, is_hollow: true, ..bundle.outline() };
            Entry { hollow, consulted, is_from_earlier_run: false, is_in_use: true }
        });
        entry.hollow.mark.clone()
    }

    /// `None` unless the build is hollow.
    pub fn traces_of(&mut self, build: &Build) -> Option<Arc<Traces>> {
        if !build.bundle.is_hollow {
            return None;
        }
        let same = self.earlier.get(&build.name).filter(|(mark, _)| *mark == build.bundle.mark);
        self.lacks_objects |= same.is_none();
        let traces = same.map(|(_, traces)| Arc::clone(traces)).unwrap_or_default();
        self.unchanged.extend(traces.number);
        Some(traces)
    }

    pub fn keep_traces(&mut self, build: &Build, traces: &Arc<Traces>) {
        self.finished.insert(build.name.clone(), (build.bundle.mark.clone(), Arc::clone(traces)));
    }
}

impl Builder<'_> {
    /// What `build` gives, or a hollow bundle if an earlier run has built the same.
    pub fn unless_remembered(
        &mut self,
        recipe: impl FnOnce() -> Recipe,
        build: impl FnOnce(&mut Self) -> Result<Bundle, Limit>,
    ) -> Result<Bundle, Limit> {
        let Some(memo) = &mut self.memo else { return build(self) };
        let recipe = recipe();
        if let Some(entry) = memo.recipes.recall(&recipe) {
            self.library.consult(&entry.consulted);
            return Ok(entry.hollow.clone());
        }
        let (mut bundle, consulted) = self.with_consulted(build)?;
        if let Some(memo) = &mut self.memo {
            bundle.mark = memo.recipes.keep(recipe, &bundle, consulted);
        }
        Ok(bundle)
    }

    /// For a part of a bundle whose objects are not checked, so that an edit repeats that part alone.
    pub fn outline_of(
        &mut self,
        recipe: impl FnOnce() -> Recipe,
        build: impl FnOnce(&mut Self) -> Result<Bundle, Limit>,
    ) -> Result<Bundle, Limit> {
        self.unless_remembered(recipe, |builder| Ok(build(builder)?.outline()))
    }

    /// Also gives the files that `work` has consulted, if the library is watched.
    pub fn with_consulted<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Limit>,
    ) -> Result<(T, Vec<u32>), Limit> {
        let start = self.library.consultations();
        Ok((work(self)?, self.library.consulted_since(start)))
    }
}
