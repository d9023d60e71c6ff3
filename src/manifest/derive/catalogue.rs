//! The objects that Flux's Kustomizations and HelmReleases refer to: sources of variables, values and charts.

use std::ops::Deref;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundle;
use super::nodes::{list, text};
use super::resource::{Id, Resource};
use crate::manifest::relevance::{FLUX_HELM, FLUX_KUSTOMIZE, FLUX_SOURCE};
use crate::object::{Node, Text};

/// What a deployer refers to, each with a `kind` and a `name`. A chart comes last.
pub fn references(deployer: &Resource) -> impl Iterator<Item = &Node> {
    let root = &deployer.root;
    let sources = list(root, "spec.postBuild.substituteFrom").iter().chain(list(root, "spec.valuesFrom"));
    sources.chain(root.at("spec.chartRef"))
}

/// Whether a file may hold one of those references.
pub fn may_refer_to_sources(text: &str) -> bool {
    ["substituteFrom", "valuesFrom", "chartRef"].iter().any(|key| text.contains(key))
}

pub fn is_source(id: &Id) -> bool {
    id.is("", "ConfigMap") || id.is("", "Secret") || id.group == FLUX_SOURCE
}

#[derive(Debug, Default)]
pub struct Catalogue {
    /// By name, each with the number of its build.
    sources: FxHashMap<Text, Vec<(Option<usize>, Resource)>>,
    /// The names of the Kustomizations and HelmReleases in each build.
    deployers: FxHashSet<(Option<usize>, Text)>,
}

impl Catalogue {
    pub fn add(&mut self, bundle: &Bundle, build: Option<usize>) {
        for resource in bundle.resources.iter().chain(bundle.deployers.iter().map(Deref::deref)) {
            if is_source(&resource.id) {
                self.sources.entry(resource.id.name.clone()).or_default().push((build, resource.clone()));
            } else if resource.id.group == FLUX_KUSTOMIZE || resource.id.group == FLUX_HELM {
                self.deployers.insert((build, resource.id.name.clone()));
            }
        }
    }

    /// Where either side omits its namespace, any will do.
    fn named(&self, reference: &Node, from: &Resource) -> Vec<&(Option<usize>, Resource)> {
        let (kind, name) = (text(reference, "kind"), text(reference, "name"));
        let wanted = reference.child("namespace").and_then(Node::as_str).unwrap_or(&from.id.namespace);
        let fits = |(_, source): &&(_, Resource)| {
            let own = &source.id.namespace;
            source.id.kind == kind && (own == wanted || own.is_empty() || wanted.is_empty())
        };
        self.sources.get(name).into_iter().flatten().filter(fits).collect()
    }

    /// The one in the deployer's own build, else the only one. `delivered` are the files that builds are
    /// made of: what the starting point has of those counts only as it is delivered.
    pub fn nearest(
        &self,
        reference: &Node,
        from: &Resource,
        build: Option<usize>,
        delivered: &FxHashSet<u32>,
    ) -> Option<&Resource> {
        let mut candidates = self.named(reference, from);
        candidates.retain(|(own, source)| own.is_some() || !delivered.contains(&source.file()));
        if candidates.iter().any(|(own, _)| *own == build) {
            candidates.retain(|(own, _)| *own == build);
        }
        sole(&candidates)
    }

    /// The only one, leaving out builds with a deployer of the same name: those are other environments.
    pub fn only(&self, reference: &Node, from: &Resource) -> Option<&Resource> {
        let mut candidates = self.named(reference, from);
        candidates.retain(|(build, _)| !self.deployers.contains(&(*build, from.id.name.clone())));
        sole(&candidates)
    }
}

/// Copies with the same data count as one.
fn sole<'a>(candidates: &[&'a (Option<usize>, Resource)]) -> Option<&'a Resource> {
    let ((_, first), others) = candidates.split_first().map(|(first, others)| (*first, others))?;
    let data = |source: &Resource| {
        ["data", "stringData", "spec"].map(|key| source.root.child(key).map(serde_json::Value::from))
    };
    others.iter().all(|(_, other)| data(other) == data(first)).then_some(first)
}
