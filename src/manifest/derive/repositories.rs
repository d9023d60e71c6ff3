//! Whether a path in a Flux or Argo CD object means this repository or another.
//!
//! The input does not say what its own address is. An address counts as its own if a folder that is
//! deployed from there is in the input.

use rustc_hash::{FxHashMap, FxHashSet};

use super::library::Library;
use super::nodes::{is_unknown, list, text};
use crate::manifest::paths;
use crate::manifest::relevance::{ARGO_CD, FLUX_HELM, FLUX_KUSTOMIZE, FLUX_SOURCE};
use crate::object::{Node, Object};

/// The source that `flux bootstrap` makes for the repository that it is run on.
const BOOTSTRAP_SOURCE: &str = "flux-system";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repositories {
    /// By the name of a GitRepository. `None` where namesakes differ.
    addresses: FxHashMap<String, Option<String>>,
    own: FxHashSet<String>,
    bootstrapped: FxHashSet<String>,
}

pub enum Located {
    Folder(String),
    /// It should be in this repository.
    Missing,
    /// In another repository, or the path is a placeholder.
    Elsewhere,
}

/// The `source` of an Application, or its several `sources`.
pub fn sources(spec: &Node) -> &[Node] {
    match (list(spec, "sources"), spec.child("source")) {
        ([], Some(source)) => std::slice::from_ref(source),
        (several, _) => several,
    }
}

/// `owner/name`, which the HTTPS and SSH forms of an address share.
pub fn address_of(url: &str) -> String {
    let url = url.trim_end_matches('/').trim_end_matches(".git").to_lowercase();
    let mut parts: Vec<&str> = url.rsplit(['/', ':']).take(2).collect();
    parts.reverse();
    parts.join("/")
}

/// The folders that a path with placeholders or wildcards starts with.
pub fn literal_start(path: &str) -> &str {
    match path.find(['$', '{', '*', '?', '[']) {
        Some(at) => path.get(..at).and_then(|start| start.rsplit_once('/')).map_or("", |(folder, _)| folder),
        None => path,
    }
}

impl Repositories {
    pub fn new(objects: &[Object], library: &Library) -> Self {
        let mut found = Self::default();
        for source in objects.iter().filter(|object| object.is(FLUX_SOURCE, "GitRepository")) {
            let address = address_of(text(&source.root, "spec.url"));
            if source.name == BOOTSTRAP_SOURCE {
                found.bootstrapped.insert(address.clone());
            } else if !address.contains('$') {
                let known = found.addresses.entry(source.name.to_string()).or_insert(Some(address.clone()));
                known.take_if(|known| *known != address);
            }
        }
        for object in objects {
            for (address, path) in found.deployed_by(object) {
                if found.own.contains(&address) {
                    continue;
                }
                let path = paths::normal(literal_start(path));
                if !path.is_empty()
                    && library.locate(object.source.file, &path).is_some()
                    && !found.is_foreign(&address)
                {
                    found.own.insert(address);
                }
            }
        }
        found
    }

    /// Each address and path that an object deploys, or generates Applications from.
    pub fn deployed_by<'a>(&self, object: &'a Object) -> Vec<(String, &'a str)> {
        let Some(spec) = object.root.child("spec") else { return Vec::new() };
        if object.is(FLUX_KUSTOMIZE, "Kustomization") {
            return vec![(self.address_of_flux(spec), text(spec, "path"))];
        }
        if object.is(FLUX_HELM, "HelmRelease") || object.is(FLUX_SOURCE, "HelmChart") {
            let chart = spec.at("chart.spec").unwrap_or(spec);
            if text(chart, "sourceRef.kind") == "GitRepository" {
                return vec![(self.address_of_flux(chart), text(chart, "chart"))];
            }
        }
        let mut deployed = Vec::new();
        if object.group == ARGO_CD {
            for source in sources(spec.at("template.spec").unwrap_or(spec)) {
                if source.child("path").is_some() {
                    deployed.push((address_of(text(source, "repoURL")), text(source, "path")));
                }
            }
            add_generated(list(spec, "generators"), &mut deployed);
        }
        deployed
    }

    /// The source's name stands in where its address is not in sight.
    pub fn address_of_flux(&self, spec: &Node) -> String {
        let name = text(spec, "sourceRef.name");
        match self.addresses.get(name) {
            Some(Some(address)) if text(spec, "sourceRef.kind") == "GitRepository" => address.clone(),
            _ => name.to_owned(),
        }
    }

    fn is_bootstrapped(&self, address: &str) -> bool {
        address == BOOTSTRAP_SOURCE || self.bootstrapped.contains(address)
    }

    fn is_foreign(&self, address: &str) -> bool {
        let is_flux_address = self.addresses.values().flatten().any(|known| known == address);
        is_flux_address && !self.bootstrapped.is_empty() && !self.is_bootstrapped(address)
    }

    pub fn is_own(&self, address: &str) -> bool {
        self.own.contains(address) || self.is_bootstrapped(address)
    }

    /// Every repository has a top, so that one is in the input proves nothing.
    pub fn may_be_own(&self, address: &str, path: &str) -> bool {
        self.is_own(address)
            || !self.is_foreign(address) && (self.own.is_empty() || !paths::normal(path).is_empty())
    }

    /// `file` is where the object is written.
    pub fn locate(&self, library: &Library, file: u32, address: &str, path: Option<&Node>) -> Located {
        let written = path.and_then(Node::as_str).unwrap_or_default();
        if path.is_some_and(is_unknown) || !self.may_be_own(address, written) {
            return Located::Elsewhere;
        }
        match library.locate(file, written) {
            Some(folder) => Located::Folder(folder),
            // A file that is given alone, such as the output of a build, comes without its repository.
            None if self.is_own(address) && library.files.len() > 1 => Located::Missing,
            None => Located::Elsewhere,
        }
    }
}

fn add_generated<'a>(generators: &'a [Node], deployed: &mut Vec<(String, &'a str)>) {
    for generator in generators {
        for entry in list(generator, "git.files").iter().chain(list(generator, "git.directories")) {
            deployed.push((address_of(text(generator, "git.repoURL")), text(entry, "path")));
        }
        add_generated(list(generator, "matrix.generators"), deployed);
        add_generated(list(generator, "merge.generators"), deployed);
    }
}
