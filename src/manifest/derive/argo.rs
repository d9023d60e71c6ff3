//! Argo CD's Application: a kustomization with options, or a plain folder.

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::bundle::Bundle;
use super::glob::Glob;
use super::graph::is_kustomization;
use super::helm::CHART_FILE;
use super::kustomize::merge_maps;
use super::nodes::{append, empty_map, entries, field, is_on, list, section, set, text};
use super::origin::{moved, notice_at};
use super::repositories::{Located, address_of, sources};
use super::resource::Resource;
use super::signs;
use crate::finding::Gap;
use crate::manifest::limits::Limit;
use crate::manifest::paths;
use crate::object::Node;

impl Builder<'_> {
    pub fn build_application(&mut self, application: &Resource) -> Result<Bundle, Limit> {
        let mut all = Bundle::default();
        let Some(spec) = application.root.child("spec") else { return Ok(all) };
        for source in sources(spec) {
            let source = &self.with_overrides(application, source)?;
            let built = if self.is_chart(application, source) {
                self.build_argo_chart(application, source)?
            } else if source.child("path").is_some() {
                self.build_source(application, source)?
            } else {
                continue;
            };
            // A later source's object takes the place of an earlier one's.
            let replaced: FxHashSet<_> = built.resources.iter().map(|resource| &resource.id).collect();
            all.resources.retain(|resource| !replaced.contains(&resource.id));
            all.absorb(built)?;
        }
        if let Some(namespace) = field(spec, "destination.namespace") {
            for resource in all.resources.iter_mut().filter(|resource| resource.id.namespace.is_empty()) {
                resource.set_metadata("namespace", moved(namespace));
            }
        }
        Ok(all)
    }

    /// Files in the deployed folder may change the source's settings.
    fn with_overrides(&mut self, application: &Resource, source: &Node) -> Result<Node, Limit> {
        let mut source = source.clone();
        let address = address_of(text(&source, "repoURL"));
        let path = source.child("path");
        let Located::Folder(folder) =
            self.repositories.locate(self.library, application.file(), &address, path)
        else {
            return Ok(source);
        };
        for name in [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", application.id.name)]
        {
            let Some(file) = self.library.find(&paths::join(&folder, &name)) else { continue };
            for overrides in self.documents(file)?.as_deref().unwrap_or_default() {
                merge_maps(&mut source, overrides);
            }
        }
        Ok(source)
    }

    fn is_chart(&self, application: &Resource, source: &Node) -> bool {
        if source.child("chart").is_some() || source.child("helm").is_some() {
            return true;
        }
        let folder =
            field(source, "path").and_then(|path| self.library.locate(application.file(), path.as_str()?));
        ["kustomize", "directory", "plugin"].iter().all(|tool| source.child(tool).is_none())
            && folder.is_some_and(|folder| self.library.find(&paths::join(&folder, CHART_FILE)).is_some())
    }

    fn build_source(&mut self, application: &Resource, source: &Node) -> Result<Bundle, Limit> {
        let mut bundle = Bundle::default();
        let address = address_of(text(source, "repoURL"));
        let Some(folder) = self.folder_of(application, source, &address, &mut bundle) else {
            return Ok(bundle);
        };
        let own = self.kustomization_in(&folder).filter(|_| source.child("directory").is_none());
        let mut bundle = match own.map(|own| own.root.clone()) {
            Some(Some(mut root)) => {
                if let Some(options) = source.child("kustomize") {
                    self.apply_options(&mut root, &folder, options);
                }
                self.kustomize(bundle, &folder, &root)?
            }
            Some(None) => bundle,
            None => self.read_directory(&folder, source)?,
        };
        if let Some(plugin) = source.child("plugin")
            && (bundle.doubt(None) || signs::describes_cluster(plugin))
        {
            let reason = "an Argo CD plugin makes this Application's objects, and may change any field";
            let help = "Run the plugin, and pipe its output to `netfit check -`.";
            let cause = source.child("path").unwrap_or(plugin);
            bundle.notices.push(notice_at(cause, Gap::UnappliedPatch, reason).help(help));
        }
        Ok(bundle)
    }

    /// Argo CD edits the kustomization before it builds.
    fn apply_options(&self, root: &mut Node, folder: &str, options: &Node) {
        for key in ["namespace", "namePrefix", "nameSuffix"] {
            if let Some(value) = field(options, key) {
                set(root, key, value.clone());
            }
        }
        let mut maps = vec!["commonAnnotations"];
        match options.child("commonLabels") {
            Some(labels) if is_on(options, "labelWithoutSelector") => {
                let mut entry = empty_map(labels);
                set(&mut entry, "pairs", labels.clone());
                if let Some(switch) = options.child("labelIncludeTemplates") {
                    set(&mut entry, "includeTemplates", switch.clone());
                }
                append(root, "labels", &[entry]);
            }
            _ => maps.push("commonLabels"),
        }
        for key in maps {
            for (name, value) in entries(options, key) {
                if let Some(map) = section(root, key, value) {
                    set(map, name, value.clone());
                }
            }
        }
        for key in ["replicas", "patches"] {
            append(root, key, list(options, key));
        }
        self.add_components(root, folder, options);
    }

    fn read_directory(&mut self, folder: &str, source: &Node) -> Result<Bundle, Limit> {
        let [include, exclude] = ["directory.include", "directory.exclude"]
            .map(|path| field(source, path).and_then(Node::as_str).map(Glob::across_folders));
        let mut bundle = Bundle::default();
        for (key, file) in self.library.under(folder) {
            self.spend(key.len())?;
            let inner = paths::inside(folder, key).unwrap_or(key);
            let is_wanted = [".yaml", ".yml", ".json"].iter().any(|ending| inner.ends_with(ending))
                && !is_kustomization(inner)
                && !inner.starts_with('.')
                && (is_on(source, "directory.recurse") || !inner.contains('/'))
                && include.as_ref().is_none_or(|glob| glob.matches(inner))
                && !exclude.as_ref().is_some_and(|glob| glob.matches(inner));
            if is_wanted {
                self.add_file(&mut bundle, file)?;
            }
        }
        Ok(bundle)
    }
}
