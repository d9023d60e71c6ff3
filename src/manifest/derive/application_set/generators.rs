//! The list, git, matrix and merge generators. Each set of parameters is a map.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::parameters::{Style, look_up};
use crate::manifest::derive::builder::Builder;
use crate::manifest::derive::glob::Glob;
use crate::manifest::derive::kustomize::merge_maps;
use crate::manifest::derive::nodes::{
    empty_map, entries, field, is_list, is_map, is_on, is_unknown, list, section, set, size, text,
};
use crate::manifest::derive::origin::{computed, computed_text};
use crate::manifest::derive::repositories::{address_of, literal_start};
use crate::manifest::derive::resource::Resource;
use crate::manifest::limits::{Limit, MAX_BUILDS};
use crate::manifest::paths;
use crate::object::{Node, Text, Value};
use crate::wording::as_dns_name;

/// `None` where the parameters are not in the repository.
type Generated = Result<Option<Vec<Node>>, Limit>;

impl Builder<'_> {
    /// Splits the work of a generator that starts from paths of the repository, so that an edit to one file repeats
    /// only its share. Any other has one share, with no path.
    pub(super) fn shares(
        &mut self,
        owner: &Resource,
        generator: &Node,
    ) -> Result<Vec<Option<String>>, Limit> {
        let first = list(generator, "matrix.generators").first().unwrap_or(generator);
        if let Some(settings) = first.child("git")
            && let Some(top) = self.top_for(owner, settings)
        {
            return Ok(self.paths_for(&top, settings)?.into_iter().map(Some).collect());
        }
        Ok(vec![None])
    }

    /// `only` is the path of one of its shares.
    pub(super) fn parameters(
        &mut self,
        owner: &Resource,
        generator: &Node,
        style: Style,
        only: Option<&str>,
    ) -> Generated {
        let generated = if let Some(settings) = generator.child("list") {
            self.listed(settings)?
        } else if let Some(settings) = generator.child("git") {
            self.in_repository(owner, settings, style, only)?
        } else if let [outer, inner] = list(generator, "matrix.generators") {
            self.combined(owner, outer, inner, style, only)?
        } else if let Some(settings) = generator.child("merge") {
            self.merged(owner, settings, style)?
        } else {
            None
        };
        let Some(mut all) = generated else { return Ok(None) };
        if let Some(selector) = generator.child("selector") {
            all.retain(|parameters| is_selected(selector, parameters));
        }
        self.spend(all.iter().map(size).sum())?;
        Ok(Some(all))
    }

    fn listed(&self, settings: &Node) -> Generated {
        let mut all = list(settings, "elements").to_vec();
        if let Some(written) = field(settings, "elementsYaml") {
            match self.embedded(written)?.as_deref() {
                Some([more]) if is_list(more) => all.extend_from_slice(more.items()),
                _ => return Ok(None),
            }
        }
        if settings.child("elements").is_some_and(is_unknown) {
            return Ok(None);
        }
        Ok(Some(all))
    }

    /// The second generator may use the parameters of the first.
    fn combined(
        &mut self,
        owner: &Resource,
        outer: &Node,
        inner: &Node,
        style: Style,
        only: Option<&str>,
    ) -> Generated {
        let Some(firsts) = self.parameters(owner, outer, style, only)? else { return Ok(None) };
        let mut all = Vec::new();
        for first in firsts {
            let mut inner = inner.clone();
            self.render(&mut inner, &first, style)?;
            let Some(seconds) = self.parameters(owner, &inner, style, None)? else { return Ok(None) };
            self.spend(size(&first) * seconds.len())?;
            for mut both in seconds {
                merge_maps(&mut both, &first);
                all.push(both);
            }
            if all.len() > MAX_BUILDS {
                return Err(Limit::Builds);
            }
        }
        Ok(Some(all))
    }

    /// Later generators change those sets of the first that have the same values under the merge keys.
    fn merged(&mut self, owner: &Resource, settings: &Node, style: Style) -> Generated {
        let key_of = |parameters: &Node| -> Vec<Option<Text>> {
            let value = |key: &Node| Some(look_up(parameters, key.as_str()?)?.as_str()?.into());
            list(settings, "mergeKeys").iter().map(value).collect()
        };
        let Some((first, later)) = list(settings, "generators").split_first() else { return Ok(None) };
        let Some(mut all) = self.parameters(owner, first, style, None)? else { return Ok(None) };
        for generator in later {
            let Some(changes) = self.parameters(owner, generator, style, None)? else { return Ok(None) };
            let by_key: FxHashMap<_, &Node> = changes.iter().map(|change| (key_of(change), change)).collect();
            for parameters in &mut all {
                if let Some(change) = by_key.get(&key_of(parameters)) {
                    self.spend(size(change))?;
                    merge_maps(parameters, change);
                }
            }
        }
        Ok(Some(all))
    }

    fn in_repository(
        &mut self,
        owner: &Resource,
        settings: &Node,
        style: Style,
        only: Option<&str>,
    ) -> Generated {
        let Some(top) = self.top_for(owner, settings) else { return Ok(None) };
        let found = match only {
            Some(path) => BTreeSet::from([path.to_owned()]),
            None => self.paths_for(&top, settings)?,
        };
        let mut all = Vec::new();
        for path in found {
            let contents = match self.library.find(&paths::join(&top, &path)) {
                Some(file) => match self.documents(file)?.as_deref() {
                    Some([first, ..]) if is_list(first) => first.items().to_vec(),
                    Some([first, ..]) if is_map(first) => vec![first.clone()],
                    Some(_) => vec![empty_map(settings)],
                    None => return Ok(None),
                },
                None => vec![empty_map(settings)],
            };
            for mut parameters in contents {
                add_path(&mut parameters, &path, wants_files(settings), settings, style);
                for (name, value) in entries(settings, "values") {
                    let mut value = value.clone();
                    self.render(&mut value, &parameters, style)?;
                    if let Some(values) = section(&mut parameters, "values", settings) {
                        set(values, name, value);
                    }
                }
                all.push(parameters);
            }
        }
        Ok(Some(all))
    }

    /// The top of the repository, if the generator looks into this one.
    fn top_for(&self, owner: &Resource, settings: &Node) -> Option<String> {
        let first = patterns(settings).iter().find(|pattern| !is_on(pattern, "exclude"))?.child("path")?;
        let start = paths::normal(literal_start(first.as_str()?));
        if is_unknown(first) || !self.repositories.may_be_own(&address_of(text(settings, "repoURL")), &start)
        {
            return None;
        }
        let holds_start = |top: &&str| {
            let key = paths::join(top, &start);
            self.library.has_folder(&key) || self.library.find(&key).is_some()
        };
        self.library.possible_tops(owner.file()).into_iter().find(holds_start).map(str::to_owned)
    }

    fn paths_for(&mut self, top: &str, settings: &Node) -> Result<BTreeSet<String>, Limit> {
        let mut found = BTreeSet::new();
        for pattern in patterns(settings).iter().filter(|pattern| !is_on(pattern, "exclude")) {
            found.extend(self.matching(top, text(pattern, "path"), wants_files(settings))?);
        }
        for pattern in patterns(settings).iter().filter(|pattern| is_on(pattern, "exclude")) {
            for path in self.matching(top, text(pattern, "path"), wants_files(settings))? {
                found.remove(&path);
            }
        }
        Ok(found)
    }

    /// Paths from the top. In a pattern for files, Git lets `*` match slashes too.
    fn matching(&mut self, top: &str, pattern: &str, wants_files: bool) -> Result<Vec<String>, Limit> {
        let pattern = paths::normal(pattern);
        let glob = if wants_files { Glob::across_folders(&pattern) } else { Glob::within_folders(&pattern) };
        let start = paths::join(top, literal_start(&pattern));
        let mut found = Vec::new();
        let single = self.library.find(&start).map(|file| (self.library.key(file), file));
        for (key, _) in self.library.under(&start).chain(single) {
            self.spend(key.len())?;
            let Some(path) = paths::inside(top, key) else { continue };
            let candidates: Vec<&str> = match wants_files {
                true => vec![path],
                false => paths::ancestors(paths::folder(path)).filter(|folder| !folder.is_empty()).collect(),
            };
            found.extend(candidates.into_iter().filter(|path| glob.matches(path)).map(str::to_owned));
        }
        Ok(found)
    }
}

fn wants_files(settings: &Node) -> bool {
    list(settings, "directories").is_empty()
}

fn patterns(settings: &Node) -> &[Node] {
    list(settings, if wants_files(settings) { "files" } else { "directories" })
}

fn add_path(parameters: &mut Node, path: &str, is_file: bool, settings: &Node, style: Style) {
    let folder = if is_file { paths::folder(path) } else { path };
    let folder = if folder.is_empty() { "." } else { folder };
    let mut parts = vec![("basename", paths::file_name(folder))];
    if is_file {
        parts.push(("filename", paths::file_name(path)));
    }
    let mut about = empty_map(settings);
    for (key, name) in parts {
        set(&mut about, key, computed_text(name, settings));
        set(&mut about, &format!("{key}Normalized"), computed_text(&as_dns_name(name), settings));
    }
    let segments: Vec<Node> = folder.split('/').map(|segment| computed_text(segment, settings)).collect();
    let holder = match text(settings, "pathParamPrefix") {
        "" => Some(parameters),
        prefix => section(parameters, prefix, settings),
    };
    let Some(holder) = holder else { return };
    match style {
        Style::Go => {
            set(&mut about, "path", computed_text(folder, settings));
            set(&mut about, "segments", computed(Value::List(segments), settings));
            set(holder, "path", about);
        }
        Style::Plain => {
            set(holder, "path", computed_text(folder, settings));
            for (key, value) in about.entries() {
                set(holder, &format!("path.{key}"), value.clone());
            }
            for (position, segment) in segments.into_iter().enumerate() {
                set(holder, &format!("path[{position}]"), segment);
            }
        }
    }
}

fn is_selected(selector: &Node, parameters: &Node) -> bool {
    let value_of = |key: &str| look_up(parameters, key).and_then(Node::as_str);
    let meets = |expression: &Node| {
        let actual = value_of(text(expression, "key"));
        let is_listed =
            actual.is_some() && list(expression, "values").iter().any(|value| value.as_str() == actual);
        match text(expression, "operator") {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => actual.is_some(),
            _ => actual.is_none(),
        }
    };
    entries(selector, "matchLabels").iter().all(|(key, wanted)| value_of(key) == wanted.as_str())
        && list(selector, "matchExpressions").iter().all(meets)
}
