//! Which kustomization names which other, and which files. Nothing is built here.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::library::Library;
use super::nodes::{is_map, is_null, list, text};
use crate::manifest::limits::Limit;
use crate::manifest::paths;
use crate::manifest::read::refusal;
use crate::manifest::relevance::{FLUX_KUSTOMIZE, Header};
use crate::object::{Node, Text};
use crate::parallel;
use crate::source::{Error, File};

pub fn is_kustomization(path: &str) -> bool {
    matches!(paths::file_name(path), "kustomization.yaml" | "kustomization.yml" | "Kustomization")
}

/// The files that a kustomization's changes are written in.
pub fn patch_files(kustomization: &File) -> Vec<String> {
    let library = Library::of(std::slice::from_ref(kustomization));
    let lead = if kustomization.path.starts_with('/') { "/" } else { "" };
    let changes = Kustomization::read(0, &library).map(|read| read.changes).unwrap_or_default();
    changes.into_iter().map(|path| format!("{lead}{path}")).collect()
}

/// Where kustomize takes either a path or YAML, this tells them apart.
pub fn is_inline(entry: &str) -> bool {
    entry.contains(['\n', '{', '[']) && entry.contains(':') || entry.contains(": ")
}

pub fn is_remote(entry: &str) -> bool {
    entry.contains("://")
        || entry.contains("?ref=")
        || ["git@", "git::", "gh:", "github.com/", "github.com:"].iter().any(|start| entry.starts_with(start))
}

/// The key and the path in an entry of a generator's `files`.
pub fn file_source(entry: &str) -> (&str, &str) {
    entry.split_once('=').unwrap_or((paths::file_name(entry), entry))
}

/// Its paths are keys of the [`Library`].
#[derive(Debug, Default)]
pub struct Kustomization {
    pub file: u32,
    pub folder: String,
    /// `None` if it does not parse.
    pub root: Option<Node>,
    pub is_component: bool,
    pub resources: Vec<String>,
    pub components: Vec<String>,
    /// Patches, replacements and the configurations of transformers.
    pub changes: Vec<String>,
    /// What its ConfigMaps are made from, and the values of its charts.
    pub data: Vec<String>,
    /// These may name some of its `changes`.
    transformer_files: Vec<u32>,
    /// Those of its resources that are files of the input.
    pub files: Vec<u32>,
    pub children: Vec<usize>,
    /// How many kustomizations include it.
    pub includers: usize,
    /// Whether it names something that is not in the input.
    pub reaches_outside: bool,
}

impl Kustomization {
    fn unreadable(file: u32, library: &Library) -> Self {
        Self { file, folder: library.folder(file).to_owned(), ..Self::default() }
    }

    /// Whether it changes nothing in what it gathers.
    pub fn only_lists(&self) -> bool {
        let mut keys = self.root.iter().flat_map(Node::entries).map(|(key, _)| key.as_str());
        keys.all(|key| ["apiVersion", "kind", "metadata", "resources", "bases"].contains(&key))
    }

    /// Tells a watched library that this has had a say.
    pub fn consult(&self, library: &Library) {
        library.consult(&[self.file]);
        library.consult(&self.transformer_files);
    }

    pub fn read(file: u32, library: &Library) -> Result<Self, Limit> {
        let folder = library.folder(file).to_owned();
        let first = library.documents(file)?.map(|roots| roots.into_iter().next().unwrap_or_default());
        let Some(root) = first.filter(|root| is_map(root) || is_null(root)) else {
            return Ok(Self::unreadable(file, library));
        };
        let written = |keys: &[&str]| -> Vec<&str> {
            keys.iter().flat_map(|key| list(&root, key)).filter_map(Node::as_str).collect()
        };
        let local = |entries: Vec<&str>| -> Vec<String> {
            let is_path = |entry: &&str| !entry.is_empty() && !is_inline(entry) && !is_remote(entry);
            entries.into_iter().filter(is_path).map(|entry| paths::join(&folder, entry)).collect()
        };
        let included = written(&["resources", "bases", "components"]);
        let mut changes = written(&["patchesStrategicMerge", "transformers", "generators", "configurations"]);
        for key in ["patches", "patchesJson6902", "replacements"] {
            changes.extend(list(&root, key).iter().map(|entry| text(entry, "path")));
        }
        let mut transformers = Vec::new();
        let transformer_files: Vec<u32> =
            local(written(&["transformers"])).iter().filter_map(|key| library.find(key)).collect();
        for file in &transformer_files {
            transformers.extend(library.documents(*file)?.unwrap_or_default());
        }
        for transformer in transformers.iter().filter(|it| text(it, "apiVersion") == "builtin") {
            changes.push(text(transformer, "path"));
            changes.extend(list(transformer, "paths").iter().filter_map(Node::as_str));
            changes.extend(list(transformer, "replacements").iter().map(|entry| text(entry, "path")));
        }
        let mut data = Vec::new();
        for generator in list(&root, "configMapGenerator") {
            data.push(text(generator, "env"));
            data.extend(list(generator, "envs").iter().filter_map(Node::as_str));
            data.extend(list(generator, "files").iter().filter_map(Node::as_str).map(|it| file_source(it).1));
        }
        for chart in list(&root, "helmCharts") {
            data.push(text(chart, "valuesFile"));
            data.extend(list(chart, "additionalValuesFiles").iter().filter_map(Node::as_str));
        }
        Ok(Self {
            file,
            is_component: text(&root, "kind") == "Component",
            reaches_outside: included.into_iter().any(is_remote),
            resources: local(written(&["resources", "bases"])),
            components: local(written(&["components"])),
            changes: local(changes),
            data: local(data),
            transformer_files,
            folder,
            root: Some(root),
            ..Self::default()
        })
    }
}

#[derive(Debug, Default)]
pub struct Graph {
    pub kustomizations: Vec<Kustomization>,
    by_folder: FxHashMap<String, usize>,
}

impl Graph {
    pub fn new(library: &Library) -> Result<Self, Error> {
        Self::reading(library, 0..library.files.len() as u32, Vec::new())
    }

    /// Reads only the kustomizations that these files may have changed.
    pub fn after_edits(self, library: &Library, edited: &FxHashSet<u32>) -> Result<Self, Error> {
        let (stale, kept): (Vec<_>, Vec<_>) = self.kustomizations.into_iter().partition(|it| {
            edited.contains(&it.file) || it.transformer_files.iter().any(|file| edited.contains(file))
        });
        let unread: BTreeSet<u32> = stale.iter().map(|it| it.file).chain(edited.iter().copied()).collect();
        Self::reading(library, unread.into_iter(), kept)
    }

    pub fn files(&self) -> impl Iterator<Item = u32> {
        self.kustomizations.iter().map(|it| it.file)
    }

    /// Adds those of `files` that are kustomizations to `all`, and links them anew.
    fn reading(
        library: &Library,
        files: impl Iterator<Item = u32>,
        mut all: Vec<Kustomization>,
    ) -> Result<Self, Error> {
        // People also give that name to a file that holds Flux's object of the same kind.
        let is_of_flux = |file: &File| {
            let api_version = Header::at_margin(&file.text).api_version;
            api_version.is_some_and(|version| version.starts_with(FLUX_KUSTOMIZE))
        };
        let found: Vec<_> = files
            .filter_map(|index| Some((index, library.files.get(index as usize)?)))
            .filter(|(_, file)| is_kustomization(&file.path) && !is_of_flux(file))
            .collect();
        let read = |(index, file): &(u32, &File)| match Kustomization::read(*index, library) {
            Ok(read) => Ok(read),
            Err(limit) if library.is_asked(*index) => Err(refusal(file, 0, limit)),
            Err(_) => Ok(Kustomization::unreadable(*index, library)),
        };
        for read in parallel::map(&found, read) {
            let read = read?;
            all.insert(all.partition_point(|other| other.file < read.file), read);
        }
        let by_folder: FxHashMap<String, usize> =
            all.iter().map(|read| read.folder.clone()).zip(0..).collect();
        let mut included = Vec::new();
        for read in &mut all {
            (read.children, read.files, read.includers) = Default::default();
            for key in read.resources.iter().chain(&read.components) {
                match (by_folder.get(key), library.find(key)) {
                    (Some(child), _) => read.children.push(*child),
                    (None, Some(file)) => read.files.push(file),
                    (None, None) => read.reaches_outside = true,
                }
            }
            included.extend_from_slice(&read.children);
        }
        for child in included {
            if let Some(child) = all.get_mut(child) {
                child.includers += 1;
            }
        }
        Ok(Self { kustomizations: all, by_folder })
    }

    pub fn in_folder(&self, folder: &str) -> Option<&Kustomization> {
        self.kustomizations.get(*self.by_folder.get(folder)?)
    }

    fn children<'a>(&'a self, parent: &'a Kustomization) -> impl Iterator<Item = &'a Kustomization> {
        parent.children.iter().filter_map(|child| self.kustomizations.get(*child))
    }

    /// A kustomization and all that it leads to, each once.
    pub fn reach<'a>(&'a self, start: &'a Kustomization) -> Vec<&'a Kustomization> {
        let mut pending = vec![start];
        let mut seen = FxHashSet::from_iter([start.file]);
        let mut reached = Vec::new();
        while let Some(next) = pending.pop() {
            reached.push(next);
            pending.extend(self.children(next).filter(|child| seen.insert(child.file)));
        }
        reached
    }

    /// For each file, the namespace that all the kustomizations above it give it, if they agree.
    pub fn agreed_namespaces(&self) -> FxHashMap<u32, Option<Text>> {
        let roots = self.kustomizations.iter().filter(|it| it.includers == 0);
        let mut pending: Vec<(&Kustomization, &str)> = roots.map(|root| (root, "")).collect();
        let mut visits: FxHashMap<u32, Vec<&str>> = FxHashMap::default();
        let mut agreed: FxHashMap<u32, Option<Text>> = FxHashMap::default();
        while let Some((next, outer)) = pending.pop() {
            let own = next.root.as_ref().map_or("", |root| text(root, "namespace"));
            let namespace = if outer.is_empty() { own } else { outer };
            // Two different namespaces already show that the builds disagree.
            let earlier = visits.entry(next.file).or_default();
            if earlier.len() >= 2 || earlier.contains(&namespace) {
                continue;
            }
            earlier.push(namespace);
            pending.extend(self.children(next).map(|child| (child, namespace)));
            let given = (!namespace.is_empty()).then(|| Text::from(namespace));
            for file in &next.files {
                let known = agreed.entry(*file).or_insert(given.clone());
                if *known != given {
                    *known = None;
                }
            }
        }
        agreed
    }
}
