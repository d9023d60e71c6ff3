//! Reads the named files, and the rest of their repository as far as builds need it. Without that a patch would
//! pass for an object, and a base for a finished cluster.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use netfit::api::File;
use netfit::manifest::names::{self, SIGNPOSTS};
use netfit::manifest::{self, Need};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::console::Console;
use crate::files::{self, HERE};
use crate::paths::{absolute, beside, top_of, way};
use crate::walk::{self, Root};

/// A link to its own folder gives a file any number of names.
const MOST_ALIASES: usize = 5_000;

#[derive(Default)]
pub struct Loaded {
    /// The named ones first.
    pub files: Vec<(Root, File)>,
    /// The repositories, as absolute paths in the spelling of the files' names.
    pub tops: Vec<String>,
    /// Those of the context that lie in a named folder, and were passed over because of an ignore file.
    pub ignored: Vec<String>,
}

impl Loaded {
    /// A previous state may lie in the same repository. Its context must not make a named file count as context.
    pub fn name_apart_from(&mut self, current: &[File]) {
        let taken: HashSet<&String> = current.iter().map(|file| &file.path).collect();
        for (_, file) in
            self.files.iter_mut().filter(|(place, file)| place.is_context && taken.contains(&file.path))
        {
            file.path = format!("git::{}", file.path);
        }
    }
}

/// `given` are the charts and values files that the user has supplied, which may lie anywhere.
pub fn load(roots: &[Root], given: &[Root], console: &Console) -> Loaded {
    let found = walk::find(roots, console);
    let read: Vec<Result<File>> = found.par_iter().map(read).collect();
    let mut loader = Loader {
        seen: found.iter().map(|place| place.real.clone()).collect(),
        names: found.par_iter().map(|place| absolute(&place.shown)).collect(),
        ..Loader::default()
    };
    loader.files = found
        .into_iter()
        .zip(read)
        .filter_map(|(place, file)| Some((place, console.tolerate(file)?)))
        .collect();
    let named: Vec<&Root> =
        roots.iter().filter(|root| !files::is_stdin(&root.real) && root.real.exists()).collect();

    let mut tops = Vec::new();
    let mut searched = HashSet::new();
    for root in &named {
        match top_of(root) {
            Some(top) if searched.insert(top.real.clone()) => {
                loader.bounds.push(top.real.clone());
                if !named.iter().any(|root| root.real == top.real) {
                    loader.add_repository(&top);
                }
                tops.push(top);
            }
            Some(_) => {}
            None => loader.add_signposts(root, &mut searched),
        }
    }
    let walked = loader.files.len();
    for place in given {
        let folder = place.real.parent().unwrap_or(&place.real);
        // A chart's local dependencies lie beside it.
        loader
            .bounds
            .push(top_of(place).map_or_else(|| folder.parent().unwrap_or(folder).to_owned(), |top| top.real));
        loader.add(place.shown.clone(), &place.real);
    }
    loader.is_in_git = !named.is_empty() && named.iter().all(|root| top_of(root).is_some());
    loader.follow_needs(&named);

    let is_ignored = |place: &Root| {
        let inner = named.iter().find_map(|root| place.real.strip_prefix(&root.real).ok());
        inner.is_some_and(|inner| names::is_met_by_walk(&inner.to_string_lossy()))
            && !given.iter().any(|it| it.real == place.real)
    };
    let ignored = loader
        .files
        .iter()
        .skip(walked)
        .filter(|(place, file)| is_ignored(place) && !loader.aliases.contains(&file.path));
    Loaded {
        ignored: ignored.map(|(_, file)| file.path.clone()).collect(),
        tops: tops.iter().map(|top| files::name(&HERE.join(&top.shown))).collect(),
        files: loader.files,
    }
}

fn read(place: &Root) -> Result<File> {
    // A file that was found by way of the repository's top is named by the shortest path.
    let is_roundabout = place.is_context && place.shown.starts_with("..");
    let name = if is_roundabout {
        files::name(&way(Path::new(""), &place.shown))
    } else {
        files::name(&place.shown)
    };
    if place.is_context && names::is_archive(&place.real.to_string_lossy()) {
        return Ok(File { path: name, text: String::new() });
    }
    files::read_as(&place.real, name)
}

#[derive(Default)]
struct Loader {
    files: Vec<(Root, File)>,
    /// Where those files are.
    seen: FxHashSet<PathBuf>,
    /// What they are called, in one spelling. A link is another name for its target, and a build asks for it by that.
    names: FxHashSet<PathBuf>,
    /// The files that are read under a second name.
    aliases: HashSet<String>,
    /// No path in a file leads out of these folders.
    bounds: Vec<PathBuf>,
    /// Outside Git nothing says where a repository ends. There a path may go as far as kustomize lets it: to a
    /// kustomization's folder, or to a file below one.
    is_in_git: bool,
}

impl Loader {
    /// What cannot be read is left out, and the build that needs it says so.
    fn add(&mut self, shown: PathBuf, path: &Path) {
        let Ok(real) = path.canonicalize() else { return };
        let is_inside = self.bounds.iter().any(|bound| real.starts_with(bound));
        if !is_inside
            || !real.is_file()
            || self.aliases.len() >= MOST_ALIASES
            || !self.names.insert(absolute(&shown))
        {
            return;
        }
        let place = Root { shown, real, is_context: true };
        let Ok(file) = read(&place) else { return };
        if !self.seen.insert(place.real.clone()) {
            self.aliases.insert(file.path.clone());
        }
        self.files.push((place, file));
    }

    /// Nothing, if the repository has nothing that builds.
    fn add_repository(&mut self, top: &Root) {
        let others: Vec<Root> =
            walk::descend(top).flatten().filter(|place| !self.seen.contains(&place.real)).collect();
        let others: Vec<(Root, File)> =
            others.into_par_iter().filter_map(|place| Some((place.clone(), read(&place).ok()?))).collect();
        if others.iter().chain(&self.files).any(|(_, file)| manifest::starts_builds(file)) {
            self.seen.extend(others.iter().map(|(place, _)| place.real.clone()));
            self.names.extend(others.iter().map(|(place, _)| absolute(&place.shown)));
            self.files.extend(others);
        }
    }

    /// Outside Git: the kustomizations and charts beside and above a path.
    fn add_signposts(&mut self, root: &Root, searched: &mut HashSet<PathBuf>) {
        self.bounds.push(root.real.clone());
        for (shown, real) in root.shown.ancestors().zip(root.real.ancestors()).skip(1) {
            if shown.ends_with("..") || !searched.insert(real.to_owned()) {
                break;
            }
            for name in SIGNPOSTS.iter().filter(|name| real.join(name).is_file()) {
                self.bounds.push(real.to_owned());
                self.add(shown.join(name), &real.join(name));
            }
        }
    }

    fn follow_needs(&mut self, named: &[&Root]) {
        let mut met = HashSet::new();
        let mut next = 0;
        while next < self.files.len() {
            let fresh = self.files.get(next..).unwrap_or_default();
            let needs = fresh.par_iter().flat_map_iter(|(place, file)| {
                manifest::needs(file).into_iter().map(|need| (need, place.clone()))
            });
            let needs: Vec<(Need, Root)> = needs.collect();
            next = self.files.len();
            for (need, place) in needs.into_iter().filter(|(need, _)| met.insert(need.clone())) {
                match &need {
                    Need::Entry(path) => self.add_entry(&beside(&place, path)),
                    Need::Chart(path) => self.add_chart(&beside(&place, path)),
                    Need::Repository => self.add_for_gitops(named),
                    _ => {}
                }
            }
        }
    }

    fn add_entry(&mut self, entry: &Root) {
        if !entry.real.is_dir() {
            return self.add(entry.shown.clone(), &entry.real);
        }
        for name in SIGNPOSTS
            .iter()
            .filter(|name| manifest::is_kustomization(name) && entry.real.join(name).is_file())
        {
            self.widen(&entry.real);
            self.add(entry.shown.join(name), &entry.real.join(name));
        }
    }

    fn widen(&mut self, folder: &Path) {
        if !self.is_in_git && !self.bounds.iter().any(|bound| folder.starts_with(bound)) {
            self.bounds.extend(folder.canonicalize());
        }
    }

    fn add_chart(&mut self, chart: &Root) {
        if !chart.real.join("Chart.yaml").is_file() {
            return;
        }
        self.widen(&chart.real);
        for (folder, depth) in names::CHART_FOLDERS {
            let mut walker = ignore::WalkBuilder::new(chart.real.join(folder));
            for entry in
                walker.standard_filters(false).max_depth(depth).sort_by_file_name(Ord::cmp).build().flatten()
            {
                if let Ok(inner) = entry.path().strip_prefix(&chart.real)
                    && names::has_chart_part_name(&inner.to_string_lossy())
                {
                    self.add(chart.shown.join(inner), entry.path());
                }
            }
        }
    }

    /// What Flux and Argo CD read, and a walk for manifests passes over.
    fn add_for_gitops(&mut self, named: &[&Root]) {
        let folders = named.iter().map(|root| top_of(root).unwrap_or_else(|| Root::clone(root)));
        let mut searched = HashSet::new();
        for folder in folders.filter(|folder| folder.real.is_dir() && searched.insert(folder.real.clone())) {
            let mut walker = ignore::WalkBuilder::new(&folder.real);
            walker
                .hidden(false)
                .filter_entry(|entry| entry.file_name() != ".git")
                .sort_by_file_name(Ord::cmp);
            for entry in walker.build().flatten() {
                let name = entry.file_name().to_string_lossy();
                let is_link = entry.path_is_symlink() && walk::has_manifest_name(entry.path());
                if let Ok(inner) = entry.path().strip_prefix(&folder.real)
                    && (names::is_read_by_gitops(&name) || is_link)
                {
                    self.add(folder.shown.join(inner), entry.path());
                }
            }
        }
    }
}
