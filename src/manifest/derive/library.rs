//! The input as a file system: which file a path means, and which repository it lies in.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::helm::CHART_FILE;
use super::origin::{Origin, mark_computed};
use crate::manifest::document::{Context, Depth, Parsed};
use crate::manifest::limits::Limit;
use crate::manifest::{paths, split, template};
use crate::object::Node;
use crate::parallel;
use crate::source::{Checkout, File};

/// A *key* is a path in the one spelling that all its names share.
#[derive(Debug)]
pub struct Library<'a> {
    pub files: &'a [File],
    /// Leaves placeholders as they are written: variables are filled in after a build.
    pub context: Context,
    keys: Vec<String>,
    by_key: BTreeMap<String, u32>,
    /// The files that nobody asked to check.
    unasked: FxHashSet<u32>,
    /// Each `Chart.yaml`, by the name of its folder.
    charts: FxHashMap<String, u32>,
    tops: Vec<String>,
    working_folder: String,
    /// The folder that holds every file.
    common: String,
    /// Once it is watched, each file whose content has had a say.
    consulted: Option<Mutex<Vec<u32>>>,
}

impl<'a> Library<'a> {
    pub fn new(files: &'a [File], checkout: &Checkout, context: &Context) -> Self {
        let working_folder = paths::normal(&checkout.working_folder);
        let keys = parallel::map(files, |file| paths::seen_from(&working_folder, &file.path));
        let mut by_key = BTreeMap::new();
        let mut charts = FxHashMap::default();
        let mut unasked = FxHashSet::default();
        for (index, (key, file)) in (0..).zip(keys.iter().zip(files)) {
            by_key.entry(key.clone()).or_insert(index);
            if paths::file_name(key) == CHART_FILE {
                charts.entry(paths::file_name(paths::folder(key)).to_owned()).or_insert(index);
            }
            if checkout.context.contains(&file.path) {
                unasked.insert(index);
            }
        }
        let [first, last] = [keys.iter().min(), keys.iter().max()].map(|key| key.map_or("", String::as_str));
        let holds_last = |folder: &&str| paths::inside(folder, last).is_some();
        let common = paths::ancestors(paths::folder(first)).find(holds_last).unwrap_or("").to_owned();
        let (context, tops) =
            (deferring(context), checkout.tops.iter().map(|top| paths::normal(top)).collect());
        Self { files, context, keys, by_key, unasked, charts, tops, working_folder, common, consulted: None }
    }

    /// Only the paths, which borrow nothing and can be kept.
    pub fn emptied(self) -> Library<'static> {
        let Self { keys, by_key, unasked, charts, tops, working_folder, common, .. } = self;
        let (files, context, consulted) = Default::default();
        Library { files, context, keys, by_key, unasked, charts, tops, working_folder, common, consulted }
    }

    /// For files with the same paths. It notes which of them are consulted.
    pub fn watching(self, files: &'a [File], context: &Context) -> Self {
        Self { files, context: deferring(context), consulted: Some(Mutex::default()), ..self }
    }

    /// To be called for whatever is learnt of a file's content, unless that is through [`Self::text`].
    pub fn consult(&self, files: &[u32]) {
        self.with_log(|log| log.extend_from_slice(files));
    }

    pub fn consultations(&self) -> usize {
        self.with_log(|log| log.len())
    }

    pub fn consulted_since(&self, consultations: usize) -> Vec<u32> {
        let mut files = self.with_log(|log| log.get(consultations..).unwrap_or_default().to_vec());
        files.sort_unstable();
        files.dedup();
        files
    }

    fn with_log<T: Default>(&self, work: impl FnOnce(&mut Vec<u32>) -> T) -> T {
        let log = self.consulted.as_ref().and_then(|log| log.lock().ok());
        log.map(|mut log| work(&mut log)).unwrap_or_default()
    }

    /// For a look at the files alone.
    pub fn of(files: &'a [File]) -> Self {
        Self::new(files, &Checkout::default(), &Context::default())
    }

    pub fn is_asked(&self, file: u32) -> bool {
        !self.unasked.contains(&file)
    }

    pub fn unasked(&self) -> impl Iterator<Item = u32> {
        self.unasked.iter().copied()
    }

    pub fn is_all_that_is_asked(&self, folder: &str) -> bool {
        let asked = self.under(folder).filter(|(_, file)| self.is_asked(*file)).count();
        asked + self.unasked.len() == self.files.len()
    }

    pub fn has_context(&self) -> bool {
        !self.unasked.is_empty()
    }

    /// As the surface spells it.
    pub fn path(&self, file: u32) -> &'a str {
        self.files.get(file as usize).map_or("", |file| &file.path)
    }

    /// A file's folder, as the user would type it.
    pub fn shown_folder(&self, file: u32) -> &'a str {
        match paths::folder(self.path(file)) {
            "" => ".",
            folder => folder,
        }
    }

    pub fn chart_named(&self, name: &str) -> Option<u32> {
        self.charts.get(name).copied()
    }

    pub fn find_path(&self, path: &str) -> Option<u32> {
        self.find(&paths::seen_from(&self.working_folder, path))
    }

    pub fn key(&self, file: u32) -> &str {
        self.keys.get(file as usize).map_or("", String::as_str)
    }

    pub fn folder(&self, file: u32) -> &str {
        paths::folder(self.key(file))
    }

    pub fn text(&self, file: u32) -> &'a str {
        self.consult(&[file]);
        self.files.get(file as usize).map_or("", |file| &file.text)
    }

    pub fn find(&self, key: &str) -> Option<u32> {
        self.by_key.get(key).copied()
    }

    /// The files in and below a folder, by key.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = (&str, u32)> + use<'_, 'a> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let later = self.by_key.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        later.take_while(move |(key, _)| key.starts_with(&prefix)).map(|(key, file)| (key.as_str(), *file))
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.under(folder).next().is_some()
    }

    /// The top of the innermost repository that is known to hold a key.
    pub fn top_of(&self, key: &str) -> Option<&str> {
        let holding = self.tops.iter().filter(|top| paths::inside(top, key).is_some());
        holding.max_by_key(|top| top.len()).map(String::as_str)
    }

    /// The folders that may be the top of a file's repository, the likeliest first. One Git repository may hold
    /// several trees, as a collection of examples does.
    pub fn possible_tops(&self, file: u32) -> Vec<&str> {
        let known = self.top_of(self.key(file));
        let (mut tops, above): (Vec<&str>, Vec<&str>) = paths::ancestors(self.folder(file))
            .partition(|folder| paths::inside(known.unwrap_or(&self.common), folder).is_some());
        tops.reverse();
        if known.is_none() {
            tops.extend(above);
        }
        tops
    }

    /// The folder that a path from the top of `file`'s repository means, if the input has it.
    pub fn locate(&self, file: u32, path: &str) -> Option<String> {
        let path = paths::normal(path);
        if path.split('/').next() == Some("..") {
            return None;
        }
        let mut candidates: Vec<String> =
            self.possible_tops(file).into_iter().map(|top| paths::join(top, &path)).collect();
        if self.top_of(self.key(file)).is_none() {
            // The input's paths may start below the top.
            candidates.extend(paths::suffixes(&path).map(str::to_owned));
        }
        candidates.into_iter().find(|folder| self.has_folder(folder))
    }

    /// What to call a folder: the same wherever netfit runs, if its repository is known.
    pub fn name(&self, folder: &str) -> String {
        let starts = self.top_of(folder).into_iter().chain([self.working_folder.as_str(), &self.common]);
        let name = starts.filter_map(|start| paths::inside(start, folder)).next().unwrap_or(folder);
        if name.is_empty() { ".".into() } else { name.into() }
    }

    /// Every document of a file, whatever it holds. `None` if one does not parse.
    pub fn documents(&self, file: u32) -> Result<Option<Vec<Node>>, Limit> {
        let Some(mut roots) = self.parse(self.text(file))? else { return Ok(None) };
        for root in &mut roots {
            root.walk_mut(&mut |node| {
                Origin::of(node).with_file(file).give_to(node);
            });
        }
        Ok(Some(roots))
    }

    /// The documents of a text, with spans that count from its start. What an alias may share is marked.
    pub fn parse(&self, text: &str) -> Result<Option<Vec<Node>>, Limit> {
        if template::is_ytt(text) {
            return Ok(None);
        }
        let mut roots = Vec::new();
        for range in split::documents(text) {
            let Parsed::Tree(mut tree) = self.context.parse(text, range, Depth::Nodes)? else {
                return Ok(None);
            };
            if !tree.shared.is_empty() {
                for root in &mut tree.roots {
                    root.walk_mut(&mut mark_computed);
                }
            }
            roots.extend(tree.roots);
        }
        Ok(Some(roots))
    }
}

fn deferring(context: &Context) -> Context {
    Context {
        defers_variables: true,
        source_kinds: context.source_kinds.clone(),
        memory: context.memory.clone(),
        ..Context::default()
    }
}
