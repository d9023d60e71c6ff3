//! Finds where builds start: at the kustomizations and the Flux and Argo CD objects that nothing else uses.
//!
//! What is used shows only once the user is built, since its own parent may patch its path. So each candidate
//! is followed in turn, and taken back if a later one turns out to use it.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::bundle::Bundle;
use super::catalogue::{Catalogue, may_refer_to_sources};
use super::deployer::is_deployer;
use super::deployments::{Build, Tree};
use super::graph::Kustomization;
use super::helm::CHART_FILE;
use super::recipes::Recipe;
use crate::manifest::limits::Limit;
use crate::manifest::paths;
use crate::manifest::relevance::is_carrier;
use crate::object::Object;
use crate::parallel;

/// Candidates that use each other could take one another back for ever.
const MOST_ATTEMPTS: usize = 3;

enum Start<'a> {
    Kustomization(&'a Kustomization),
    /// The files of one folder that no kustomization names.
    Loose(Vec<u32>),
    /// A `Chart.yaml`.
    Chart(u32),
}

impl Start<'_> {
    fn files(&self) -> &[u32] {
        match self {
            Start::Kustomization(kustomization) => std::slice::from_ref(&kustomization.file),
            Start::Loose(files) => files,
            Start::Chart(file) => std::slice::from_ref(file),
        }
    }
}

impl<'a> Builder<'a> {
    /// `loose` are the objects in files that no kustomization names.
    pub fn build_all(&mut self, loose: &[&Object]) -> Result<Tree, Limit> {
        let mut starts = self.starts(loose);
        let catalogue = self.catalogue(&starts, loose)?;
        starts.retain(|start| {
            !matches!(start, Start::Loose(_)) || start.files().iter().any(|file| self.has_deployer(*file))
        });
        let start_of: FxHashMap<u32, usize> = starts
            .iter()
            .enumerate()
            .flat_map(|(position, start)| start.files().iter().map(move |file| (*file, position)))
            .collect();

        let mut trees: BTreeMap<usize, (Tree, Vec<u32>)> = BTreeMap::new();
        let mut users: FxHashMap<u32, usize> = FxHashMap::default();
        let mut deployed: FxHashSet<u32> = FxHashSet::default();
        let mut attempts: FxHashMap<usize, usize> = FxHashMap::default();
        let mut queue: VecDeque<usize> = (0..starts.len()).collect();
        while let Some(position) = queue.pop_front() {
            let Some(start) = starts.get(position).filter(|_| !trees.contains_key(&position)) else {
                continue;
            };
            let unused: Vec<u32> = start
                .files()
                .iter()
                .copied()
                .filter(|file| users.get(file).is_none_or(|count| *count == 0))
                .collect();
            if unused.is_empty() {
                continue;
            }
            *attempts.entry(position).or_default() += 1;
            let tree = self.follow(start, &unused, &catalogue, &deployed)?;
            deployed.extend(
                tree.builds.iter().filter(|build| build.is_deployed).flat_map(|build| &build.bundle.files),
            );
            for file in &tree.files {
                *users.entry(*file).or_default() += 1;
                let Some(other) = start_of.get(file) else { continue };
                let started_there =
                    trees.get(other).is_some_and(|(_, started_at)| started_at.binary_search(file).is_ok());
                let matters =
                    self.has_deployer(*file) || !matches!(starts.get(*other), Some(Start::Loose(_)));
                if !started_there || !matters || attempts.get(other) >= Some(&MOST_ATTEMPTS) {
                    continue;
                }
                let Some((taken_back, _)) = trees.remove(other) else { continue };
                queue.push_back(*other);
                for file in taken_back.files {
                    users.entry(file).and_modify(|count| *count -= 1);
                    queue.extend(start_of.get(&file));
                }
            }
            trees.insert(position, (tree, unused));
        }
        let folder_of = |position: usize| {
            let file =
                starts.get(position).and_then(|start| start.files().first().copied()).unwrap_or_default();
            let folder = self.library.folder(file);
            self.library.name(folder.strip_suffix("/flux-system").unwrap_or(folder))
        };
        Ok(join(trees.into_iter().map(|(position, (tree, _))| (folder_of(position), tree)).collect()))
    }

    fn has_deployer(&self, file: u32) -> bool {
        self.written_in(file).iter().any(|object| is_deployer(&object.group, &object.kind))
    }

    /// In the order that takes back the least: what bootstraps Flux, then from the outside in.
    fn starts(&self, loose: &[&Object]) -> Vec<Start<'a>> {
        let mut by_folder: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
        for object in loose {
            let files = by_folder.entry(self.library.folder(object.source.file)).or_default();
            if files.last() != Some(&object.source.file) {
                files.push(object.source.file);
            }
        }
        let mut starts: Vec<Start> = by_folder.into_values().map(Start::Loose).collect();
        starts.extend(self.graph.kustomizations.iter().map(Start::Kustomization));
        let charts = self.library.under("").filter(|(key, _)| paths::file_name(key) == CHART_FILE);
        starts.extend(charts.map(|(_, file)| Start::Chart(file)));
        starts.sort_by_cached_key(|start| {
            let key = start.files().first().map_or("", |file| self.library.key(*file));
            let rank = match start {
                Start::Kustomization(it) if it.includers > 0 || it.is_component => 5,
                Start::Chart(_) => 4,
                _ if paths::file_name(paths::folder(key)) == "flux-system" => 0,
                Start::Loose(_) => 1,
                Start::Kustomization(it) if it.files.iter().any(|file| self.has_deployer(*file)) => 2,
                Start::Kustomization(it) if it.only_lists() => 3,
                Start::Kustomization(_) => 2,
            };
            (rank, key.matches('/').count(), key)
        });
        starts
    }

    /// The sources of variables and values in the whole input, as they are without Flux.
    fn catalogue(&mut self, starts: &[Start], loose: &[&Object]) -> Result<Catalogue, Limit> {
        let mut catalogue = Catalogue::default();
        let is_needed = match &self.memo {
            Some(memo) => !memo.referring.is_empty(),
            None => {
                parallel::map(self.library.files, |file| may_refer_to_sources(&file.text)).contains(&true)
            }
        };
        if !is_needed {
            return Ok(catalogue);
        }
        let is_source = |object: &&Object| object.group.is_empty() || is_carrier(&object.group, &object.kind);
        let with_sources: FxHashSet<u32> =
            loose.iter().copied().filter(is_source).map(|it| it.source.file).collect();
        for (position, start) in starts.iter().enumerate() {
            let bundle = match start {
                Start::Kustomization(it) if it.includers > 0 => continue,
                Start::Chart(_) => continue,
                Start::Kustomization(_) => self.read_start(start, &[])?,
                Start::Loose(files) => {
                    let files: Vec<u32> =
                        files.iter().copied().filter(|file| with_sources.contains(file)).collect();
                    if files.is_empty() {
                        continue;
                    }
                    self.read_start(start, &files)?
                }
            };
            catalogue.add(&bundle, Some(position));
        }
        Ok(catalogue)
    }

    fn read_start(&mut self, start: &Start, files: &[u32]) -> Result<Bundle, Limit> {
        match *start {
            Start::Kustomization(own) => {
                self.unless_remembered(|| Recipe::Start(own.file), |builder| builder.build_start(own))
            }
            Start::Chart(file) => {
                self.current = file;
                self.unless_remembered(|| Recipe::Start(file), |builder| builder.build_chart_alone(file))
            }
            Start::Loose(_) => self.outline_of_files(files),
        }
    }

    fn outline_of_files(&mut self, files: &[u32]) -> Result<Bundle, Limit> {
        let mut all = Bundle::default();
        for &file in files {
            self.current = file;
            let read = |builder: &mut Self| {
                let mut bundle = Bundle::default();
                builder.add_file(&mut bundle, file)?;
                Ok(bundle)
            };
            all.absorb(self.outline_of(|| Recipe::File(file), read)?)?;
        }
        Ok(all)
    }

    fn build_start(&mut self, kustomization: &Kustomization) -> Result<Bundle, Limit> {
        self.current = kustomization.file;
        kustomization.consult(self.library);
        // A component that nothing uses patches objects that are not in sight.
        let bundle = Bundle { is_partial: kustomization.is_component, ..Bundle::default() };
        match &kustomization.root {
            Some(root) => self.kustomize(bundle, &kustomization.folder, root),
            None => Ok(bundle),
        }
    }

    /// `deployed` are the files that Flux and Argo CD are known to deploy.
    fn follow(
        &mut self,
        start: &Start,
        files: &[u32],
        catalogue: &Catalogue,
        deployed: &FxHashSet<u32>,
    ) -> Result<Tree, Limit> {
        let mut bundle = self.read_start(start, files)?;
        if let Start::Kustomization(own) = start {
            // A kustomization that only lists what lies below it is an index, and no second deployment of that.
            if own.only_lists() {
                let below = self.library.under(&own.folder).map(|(_, file)| file);
                let mut left_out: Vec<u32> = below.filter(|file| deployed.contains(file)).collect();
                left_out.sort_unstable();
                let count = bundle.resources.len();
                bundle.resources.retain(|resource| left_out.binary_search(&resource.file()).is_err());
                bundle.deployers.retain(|deployer| left_out.binary_search(&deployer.file()).is_err());
                bundle.mark.left_out = left_out;
                bundle.defies_kustomize |= bundle.resources.len() < count;
            }
            self.consult_kustomize(&mut bundle, own)?;
        }
        let mut tree = self.deploy(&bundle, catalogue)?;
        let name = match start {
            Start::Kustomization(own) if !tree.files.contains(&own.file) => self.library.name(&own.folder),
            Start::Chart(file) => self.library.name(self.library.folder(*file)),
            // Loose objects are checked as they are written, and the others as they are delivered.
            _ => return Ok(tree),
        };
        tree.files.extend(&bundle.files);
        tree.builds.insert(0, Build { name, bundle, is_substituted: false, is_deployed: false, tree: 0 });
        Ok(tree)
    }
}

/// Puts the trees together. Builds of one name are told apart by the folder where their tree starts.
fn join(trees: Vec<(String, Tree)>) -> Tree {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for build in trees.iter().flat_map(|(_, tree)| &tree.builds) {
        *counts.entry(build.name.clone()).or_default() += 1;
    }
    let mut all = Tree::default();
    let mut taken: FxHashMap<String, usize> = FxHashMap::default();
    for (number, (folder, tree)) in (0..).zip(trees) {
        all.files.extend(tree.files);
        for mut build in tree.builds {
            if counts.get(&build.name) > Some(&1) {
                build.name = format!("{} in {folder}", build.name);
                let number = taken.entry(build.name.clone()).and_modify(|number| *number += 1).or_insert(1);
                if *number > 1 {
                    build.name = format!("{} ({number})", build.name);
                }
            }
            all.builds.push(Build { tree: number, ..build });
        }
    }
    all
}
