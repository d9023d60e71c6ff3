//! What the input shows of a chart: its files, its default values and its dependencies.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value as Json;

use super::values::merge;
use crate::finding::Gap;
use crate::manifest::derive::builder::Builder;
use crate::manifest::derive::deployer::is_deployer;
use crate::manifest::derive::library::Library;
use crate::manifest::derive::nodes::{as_text, empty_map, field, is_map, list, set, size, text};
use crate::manifest::derive::origin::{computed_text, notice_at};
use crate::manifest::derive::signs;
use crate::manifest::limits::{Limit, MAX_BUILD_NESTING};
use crate::manifest::notice::Notice;
use crate::manifest::relevance::{Header, subject_in_template};
use crate::manifest::{paths, split};
use crate::object::{Node, Value, split_api_version};
use crate::source::ChartCopy;
use crate::wording::shell_word;

pub const CHART_FILE: &str = "Chart.yaml";
const VALUES_FILE: &str = "values.yaml";
/// A copy that the user gives counts, whichever version is asked for.
const ANY_VERSION: &str = ">=0.0.0-0";

#[derive(Debug, Default)]
pub struct Chart {
    /// Its `Chart.yaml`, or its archive.
    pub file: u32,
    pub manifest: Node,
    /// With those of its dependencies.
    pub files: Vec<u32>,
    /// Its values, on top of those of its dependencies.
    pub defaults: Node,
    pub defaults_of_subcharts: Node,
    /// Whether a template makes an object that bears on a network.
    pub holds_subject: bool,
    pub holds_carrier: bool,
    pub asks_for_apis: bool,
    /// It, or a dependency, is an archive, which only helm looks into.
    pub is_packaged: bool,
    /// The names of the dependencies that are nowhere in the input.
    pub missing: Vec<String>,
    recipe: Arc<ChartCopy>,
}

impl Chart {
    /// Whether it may make a cluster that its templates do not show. `is_named_so` is what its release suggests.
    pub fn may_hide_cluster(&self, is_named_so: bool) -> bool {
        let mut dependencies =
            list(&self.manifest, "dependencies").iter().map(|dependency| text(dependency, "name"));
        let is_likely = is_named_so
            || dependencies.any(signs::names_cluster)
            || signs::release_may_hold_cluster(text(&self.manifest, "name"), &self.defaults);
        is_likely && (self.is_packaged || self.holds_carrier || !self.missing.is_empty())
    }

    /// The missing dependencies that are worth asking for. Once the cluster is found, most are its add-ons.
    pub fn missing_names(&self, has_cluster: bool) -> Vec<&str> {
        let mut names: Vec<&str> = self.missing.iter().map(String::as_str).collect();
        if has_cluster || names.iter().any(|name| signs::names_cluster(name)) {
            names.retain(|name| signs::names_cluster(name));
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn copy(&self, omits_defaults: bool) -> Arc<ChartCopy> {
        if !omits_defaults {
            return self.recipe.clone();
        }
        let mut recipe = ChartCopy::clone(&self.recipe);
        recipe.overrides.push((VALUES_FILE.into(), String::new()));
        Arc::new(recipe)
    }

    /// An empty chart stands in for each missing one.
    pub fn missing_notices(&self, head: &Node, has_cluster: bool) -> Vec<Notice> {
        let notice = |name: &str| {
            let reason = format!("the chart's dependency {name} is not in the input, and may hold a cluster");
            let help = format!(
                "netfit downloads nothing. Run `helm dependency build`, or pass `--chart {}=PATH`.",
                shell_word(name)
            );
            notice_at(head, Gap::UnrenderedTemplate, reason).help(help)
        };
        self.missing_names(has_cluster).into_iter().map(notice).collect()
    }
}

/// The folder of a dependency that is given as `file://`.
pub fn local_dependency(folder: &str, dependency: &Node) -> Option<String> {
    Some(paths::join(folder, text(dependency, "repository").strip_prefix("file://")?))
}

/// Whether a file is one of a chart's templates.
pub fn is_in_chart(library: &Library, file: u32) -> bool {
    let is_templates = |folder: &str| {
        paths::file_name(folder) == "templates"
            && library.find(&paths::join(paths::folder(folder), CHART_FILE)).is_some()
    };
    paths::ancestors(library.folder(file)).any(is_templates)
}

impl Builder<'_> {
    /// The copy of a chart that `--chart` or the configuration gives.
    pub(super) fn given_chart(&self, name: &str) -> Option<u32> {
        self.library.find_path(self.checkout.charts.get(name)?)
    }

    /// The chart that a path from the top of the repository means.
    pub(super) fn chart_at(&self, from: u32, address: &str, path: &str) -> Option<u32> {
        if !self.repositories.may_be_own(address, path) {
            return None;
        }
        if path.ends_with(".tgz") {
            let folder = self.library.locate(from, paths::folder(path))?;
            return self.library.find(&paths::join(&folder, paths::file_name(path)));
        }
        self.library.find(&paths::join(&self.library.locate(from, path)?, CHART_FILE))
    }

    /// A chart in the input whose folder has this name. It may be another version than the one that is released.
    pub(super) fn namesake_chart(&mut self, name: &str) -> Result<Option<Rc<Chart>>, Limit> {
        match self.library.chart_named(name) {
            Some(file) => self.chart(file).map(Some),
            None => Ok(None),
        }
    }

    pub(super) fn chart(&mut self, file: u32) -> Result<Rc<Chart>, Limit> {
        self.chart_within(file, &mut Vec::new())
    }

    /// `open` are the charts that depend on this one.
    fn chart_within(&mut self, file: u32, open: &mut Vec<u32>) -> Result<Rc<Chart>, Limit> {
        if let Some((known, consulted)) = self.charts.get(&file) {
            self.library.consult(consulted);
            return Ok(known.clone());
        }
        let (chart, consulted) =
            self.with_consulted(|builder| builder.read_chart(file, open).map(Rc::new))?;
        self.charts.insert(file, (chart.clone(), consulted));
        Ok(chart)
    }

    fn read_chart(&mut self, file: u32, open: &mut Vec<u32>) -> Result<Chart, Limit> {
        if open.len() >= MAX_BUILD_NESTING {
            return Err(Limit::BuildNesting);
        }
        let mut recipe =
            ChartCopy { source: Some(self.library.path(file).to_owned()), ..ChartCopy::default() };
        let mut chart = Chart { file, files: vec![file], ..Chart::default() };
        if paths::file_name(self.library.key(file)) == CHART_FILE {
            chart.manifest = self.first_map(file)?.unwrap_or_default();
            self.read_templates(&mut chart);
            open.push(file);
            self.add_dependencies(&mut chart, &mut recipe, open)?;
            open.pop();
            chart.defaults = chart.defaults_of_subcharts.clone();
            let values = self.library.find(&paths::join(self.library.folder(file), VALUES_FILE));
            if let Some(values) = values
                && let Some(own) = self.first_map(values)?
            {
                merge(&mut chart.defaults, &own);
            }
        } else {
            chart.is_packaged = true;
        }
        chart.recipe = Arc::new(recipe);
        Ok(chart)
    }

    pub(super) fn first_map(&mut self, file: u32) -> Result<Option<Node>, Limit> {
        Ok(self.documents(file)?.and_then(|documents| documents.iter().find(|root| is_map(root)).cloned()))
    }

    fn read_templates(&self, chart: &mut Chart) {
        let folder = self.library.folder(chart.file);
        let beside = self.library.under(&paths::join(folder, "values")).map(|(_, file)| file);
        chart.files.extend(beside.chain(self.library.find(&paths::join(folder, VALUES_FILE))));
        for (_, file) in self.library.under(&paths::join(folder, "templates")) {
            let template = self.library.text(file);
            for document in split::documents(template).into_iter().filter_map(|range| template.get(range)) {
                let Header { api_version, kind } = Header::at_margin(document);
                let group = split_api_version(api_version.unwrap_or_default()).0;
                chart.holds_carrier |= is_deployer(group, kind.unwrap_or_default());
                // The text of a CRD is long, and names many kinds.
                chart.holds_subject |=
                    kind != Some("CustomResourceDefinition") && subject_in_template(document).is_some();
            }
            chart.asks_for_apis |= template.contains(".APIVersions.Has");
            chart.files.push(file);
        }
    }

    fn add_dependencies(
        &mut self,
        chart: &mut Chart,
        recipe: &mut ChartCopy,
        open: &mut Vec<u32>,
    ) -> Result<(), Limit> {
        let folder = self.library.folder(chart.file);
        let mut vendored = self.vendored(folder, open)?;
        let mut manifest = chart.manifest.clone();
        let mut dependencies = list(&chart.manifest, "dependencies").to_vec();
        let mut declared = Vec::new();
        for dependency in &mut dependencies {
            let name = text(dependency, "name").to_owned();
            let local = local_dependency(folder, dependency)
                .and_then(|key| self.library.find(&paths::join(&key, CHART_FILE)));
            let inner = match local.or_else(|| self.given_chart(&name)).filter(|file| !open.contains(file)) {
                Some(file) => Some(self.chart_within(file, open)?),
                None => None,
            };
            let at_hand = vendored.iter().find(|(known, _)| is_named(known, &name)).map(|(_, it)| it.clone());
            let Some(inner) = inner.or(at_hand) else {
                recipe.dependencies.push((name.clone(), Arc::default()));
                chart.missing.push(name);
                set(dependency, "version", computed_text(ANY_VERSION, dependency));
                continue;
            };
            let key = field(dependency, "alias").and_then(Node::as_str).unwrap_or(&name);
            self.add_subchart(chart, key, &inner)?;
            recipe.dependencies.push((name.clone(), inner.recipe.clone()));
            declared.push(name);
            set(dependency, "version", computed_text(ANY_VERSION, dependency));
        }
        vendored.retain(|(known, _)| !declared.iter().any(|name| is_named(known, name)));
        for (name, inner) in vendored {
            self.add_subchart(chart, &name, &inner)?;
            recipe.dependencies.push((name, inner.recipe.clone()));
        }
        recipe.dependencies.sort_by(|one, other| one.0.cmp(&other.0));
        recipe.dependencies.dedup_by(|one, other| one.0 == other.0);
        if !dependencies.is_empty() {
            set(&mut manifest, "dependencies", Node::from(Value::List(dependencies)));
            for key in ["version", "appVersion"] {
                if let Some(value) = manifest.child(key).cloned() {
                    set(&mut manifest, key, as_text(value));
                }
            }
            recipe.overrides.push((CHART_FILE.into(), Json::from(&manifest).to_string()));
        }
        Ok(())
    }

    /// The charts in a chart's `charts` folder, each with its name. An archive goes by its file's name.
    fn vendored(&mut self, folder: &str, open: &mut Vec<u32>) -> Result<Vec<(String, Rc<Chart>)>, Limit> {
        let home = paths::join(folder, "charts");
        let mut found = Vec::new();
        for (key, file) in self.library.under(&home) {
            let inner = paths::inside(&home, key).unwrap_or(key);
            match inner.split_once('/') {
                Some((_, CHART_FILE)) if !open.contains(&file) => {
                    let chart = self.chart_within(file, open)?;
                    found.push((text(&chart.manifest, "name").to_owned(), chart));
                }
                None if inner.ends_with(".tgz") => {
                    found.push((inner.to_owned(), self.chart_within(file, open)?))
                }
                _ => {}
            }
        }
        Ok(found)
    }

    fn add_subchart(&mut self, chart: &mut Chart, key: &str, inner: &Chart) -> Result<(), Limit> {
        // Each use of a dependency is a copy on disk, so a chain of diamonds must not go unpaid.
        const COPY_BYTES: usize = 64 << 10;
        self.spend(size(&inner.defaults) + inner.files.len() * COPY_BYTES)?;
        chart.files.extend(&inner.files);
        chart.holds_subject |= inner.holds_subject;
        chart.holds_carrier |= inner.holds_carrier;
        chart.asks_for_apis |= inner.asks_for_apis;
        chart.is_packaged |= inner.is_packaged;
        chart.missing.extend_from_slice(&inner.missing);
        if is_map(&inner.defaults) {
            let mut nested = empty_map(&inner.defaults);
            set(&mut nested, key, inner.defaults.clone());
            merge(&mut chart.defaults_of_subcharts, &nested);
        }
        Ok(())
    }
}

/// Whether a subchart, or an archive such as `name-1.2.0.tgz`, is the chart of this name.
fn is_named(known: &str, name: &str) -> bool {
    let version = known.strip_prefix(name).and_then(|rest| rest.strip_prefix('-')).unwrap_or_default();
    let is_archive = known.ends_with(".tgz")
        && version.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
    known == name || is_archive
}
