//! Argo CD's ApplicationSet: an Application for each set of parameters that its generators give.

mod generators;
mod parameters;

use parameters::Style;

use super::builder::Builder;
use super::bundle::Bundle;
use super::deployer::Deployer;
use super::kustomize::merge_maps;
use super::nodes::{field, is_null, is_on, is_unknown, list, set, size, text};
use super::origin::{Origin, computed_text, notice_at};
use super::recipes::Recipe;
use super::repositories::{literal_start, sources};
use super::resource::Resource;
use super::signs;
use crate::finding::Gap;
use crate::manifest::limits::{Limit, MAX_BUILDS};
use crate::manifest::paths;
use crate::object::{Node, Value};

impl Builder<'_> {
    /// The bundle's deployers are the Applications, which are then built like any other.
    pub fn generate_applications(&mut self, owner: &Deployer) -> Result<Bundle, Limit> {
        let mut bundle = Bundle::default();
        for (position, generator) in list(&owner.root, "spec.generators").iter().enumerate() {
            let Some(mut template) = owner.root.at("spec.template").cloned() else { continue };
            let Some((name, settings)) = generator.entries().iter().find(|(key, _)| key != "selector") else {
                continue;
            };
            if let Some(own) = settings.child("template") {
                merge_maps(&mut template, &without_blanks(own));
            }
            let mut made = Bundle::default();
            for only in self.shares(owner, generator)? {
                let recipe =
                    || Recipe::Generated { owner: owner.clone(), generator: position, only: only.clone() };
                let generate = |builder: &mut Self| {
                    builder.applications_of(owner, generator, &template, only.as_deref())
                };
                made.absorb(self.outline_of(recipe, generate)?)?;
                if made.is_partial {
                    made = self.account_for_unknown(owner, name, generator, template).outline();
                    break;
                }
                if made.deployers.len() > MAX_BUILDS {
                    return Err(Limit::Builds);
                }
            }
            bundle.absorb(made)?;
        }
        Ok(bundle)
    }

    /// The bundle is partial if the parameters are not in the repository.
    fn applications_of(
        &mut self,
        owner: &Resource,
        generator: &Node,
        template: &Node,
        only: Option<&str>,
    ) -> Result<Bundle, Limit> {
        let style = if is_on(&owner.root, "spec.goTemplate") { Style::Go } else { Style::Plain };
        let all = self.parameters(owner, generator, style, only)?;
        let mut bundle = Bundle { is_partial: all.is_none(), ..Bundle::default() };
        for parameters in all.into_iter().flatten() {
            self.spend(size(template))?;
            let mut root = template.clone();
            self.render(&mut root, &parameters, style)?;
            let unapplied = match field(&owner.root, "spec.templatePatch") {
                Some(patch) if !self.patch_template(&mut root, patch, &parameters, style)? => Some(patch),
                _ => None,
            };
            let is_asked = parameters.find(&|node| self.library.is_asked(Origin::of(node).file)).is_some();
            let application =
                Resource { is_provisional: unapplied.is_some(), is_asked, ..application(owner, root) };
            if let Some(patch) = unapplied
                && self.may_deploy_cluster(owner, &application.root)
            {
                let reason = "netfit cannot render this `templatePatch`, which may change any field";
                bundle.notices.push(notice_at(patch, Gap::UnrenderedTemplate, reason).help(GENERATE));
            }
            bundle.add([application])?;
        }
        self.pass_on(owner, &mut bundle);
        Ok(bundle)
    }

    /// Says whether it could be applied.
    fn patch_template(
        &mut self,
        root: &mut Node,
        patch: &Node,
        parameters: &Node,
        style: Style,
    ) -> Result<bool, Limit> {
        let mut patch = patch.clone();
        self.render(&mut patch, parameters, style)?;
        if patch.as_str().is_some_and(|text| text.contains("{{")) {
            return Ok(false);
        }
        let documents = self.embedded(&patch)?;
        Ok(documents.is_some_and(|documents| documents.iter().all(|document| merge_maps(root, document))))
    }

    /// A folder that every Application deploys is still built once, with the parameters unknown. Otherwise it
    /// would be checked without the template's patches.
    fn account_for_unknown(&self, owner: &Resource, name: &str, generator: &Node, template: Node) -> Bundle {
        let mut bundle = Bundle::default();
        if self.may_deploy_cluster(owner, &template) {
            let reason = format!(
                "netfit cannot list what this {name} generator gives, and its Applications may hold clusters"
            );
            bundle.notices.push(notice_at(generator, Gap::UnrenderedTemplate, reason).help(GENERATE));
        }
        let has_literal_path = |source: &Node| field(source, "path").is_some_and(|path| !is_unknown(path));
        if template.child("spec").is_some_and(|spec| sources(spec).iter().all(has_literal_path)) {
            bundle.resources.push(application(owner, template));
        }
        self.pass_on(owner, &mut bundle);
        bundle
    }

    fn may_deploy_cluster(&self, owner: &Resource, template: &Node) -> bool {
        let may_hold = |source: &Node| {
            let start = literal_start(text(source, "path"));
            let folder = self.library.locate(owner.file(), start).filter(|_| !start.is_empty());
            signs::release_may_hold_cluster(text(source, "chart"), source)
                || signs::names_cluster(text(source, "path"))
                || folder.is_some_and(|folder| self.leads_to_cluster_api(&folder))
        };
        template.child("spec").is_some_and(|spec| sources(spec).iter().any(may_hold))
    }

    fn leads_to_cluster_api(&self, folder: &str) -> bool {
        let mut files: Vec<u32> = Vec::new();
        for (key, file) in self.library.under(folder) {
            files.push(file);
            let own = self.kustomization_in(paths::folder(key)).filter(|own| own.file == file);
            for part in own.map(|own| self.graph.reach(own)).unwrap_or_default() {
                part.consult(self.library);
                files.extend(&part.files);
            }
        }
        files.sort_unstable();
        files.dedup();
        files.into_iter().any(|file| signs::mentions_cluster_api(self.library.text(file)))
    }
}

const GENERATE: &str =
    "Check the Applications too: `argocd appset generate FILE -o yaml | netfit check . -`.";

fn application(owner: &Resource, mut root: Node) -> Resource {
    set(&mut root, "apiVersion", computed_text("argoproj.io/v1alpha1", owner.head()));
    set(&mut root, "kind", computed_text("Application", owner.head()));
    let mut application = Resource::new(root);
    if let Some(namespace) = field(&owner.root, "metadata.namespace") {
        application.set_metadata("namespace", namespace.clone());
    }
    application
}

/// A generator's template has to spell out required fields, and leaves those empty that it does not set.
fn without_blanks(template: &Node) -> Node {
    let mut copy = template.clone();
    copy.walk_mut(&mut |node| {
        if let Value::Map(entries) = &mut node.value {
            entries.retain(|(_, child)| child.as_str() != Some("") && !is_null(child));
        }
    });
    copy
}
