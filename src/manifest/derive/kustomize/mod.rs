//! `kustomize build`, on nodes that remember where they were written.

mod fields;
mod generate;
mod merge;
mod operations;
mod oracle;
mod patches;
mod references;
mod replace;
mod select;
mod transform;
mod unapplied;

use std::rc::Rc;
use std::sync::Arc;

pub use fields::FieldSpecs;
pub use merge::merge_maps;

use super::builder::Builder;
use super::bundle::Bundle;
use super::graph::{Kustomization, is_inline, is_remote};
use super::nodes::list;
use crate::manifest::limits::{Limit, MAX_BUILD_NESTING};
use crate::manifest::paths;
use crate::object::Node;

/// What applying one kustomization counts as, however little it holds.
const KUSTOMIZATION_BYTES: usize = 4096;

impl Builder<'_> {
    /// Builds a folder. `root` is its kustomization, with any changes that Flux or Argo CD make to that, and
    /// `bundle` holds the resources that it does not list.
    pub fn kustomize(&mut self, mut bundle: Bundle, folder: &str, root: &Node) -> Result<Bundle, Limit> {
        let own = self.kustomization_in(folder).map(|found| found.file);
        bundle.files.extend(own);
        self.open = own.into_iter().collect();
        self.apply(&mut bundle, folder, root)?;
        self.open.clear();
        generate::add_hashes(&mut bundle);
        references::follow_renames(&mut bundle);
        self.account_for_unapplied(&mut bundle);
        bundle.resources.retain(|resource| {
            let mark = resource.metadata_entry("annotations", "config.kubernetes.io/local-config");
            mark.is_none_or(|value| value == "false")
        });
        Ok(bundle)
    }

    fn apply(&mut self, bundle: &mut Bundle, folder: &str, root: &Node) -> Result<(), Limit> {
        self.spend(KUSTOMIZATION_BYTES)?;
        for entry in list(root, "resources").iter().chain(list(root, "bases")) {
            self.add_resource(bundle, folder, entry)?;
        }
        for entry in list(root, "configurations") {
            match self.load(folder, entry)? {
                Some(documents) => documents.iter().for_each(|document| bundle.specs.add(document)),
                None => bundle.cannot_read(entry, "configuration", None),
            }
        }
        self.generate(bundle, folder, root)?;
        self.inflate_charts(bundle, folder, root)?;
        for entry in list(root, "components") {
            self.add_component(bundle, folder, entry)?;
        }
        self.transform(bundle, folder, root)?;
        bundle.account_for_odd_fields(root);
        bundle.vars.extend_from_slice(list(root, "vars"));
        if let Some(schema) = root.at("openapi.path") {
            bundle.schema = Some(schema.clone());
        }
        bundle.drop_repeats();
        if let Some(own) = self.kustomization_in(folder) {
            let parts = own.changes.iter().chain(&own.data).filter_map(|key| self.library.find(key));
            let is_asked = parts.chain([own.file]).any(|file| self.library.is_asked(file));
            if is_asked {
                self.ask_for(bundle);
            }
        }
        Ok(())
    }

    fn add_resource(&mut self, bundle: &mut Bundle, folder: &str, entry: &Node) -> Result<(), Limit> {
        let Some(path) = entry.as_str().filter(|path| !path.is_empty()) else { return Ok(()) };
        let key = paths::join(folder, path);
        if let Some(child) = self.kustomization_in(&key) {
            if self.may_enter(bundle, child, entry)? {
                self.add_base(bundle, child)?;
            }
        } else if let Some(file) = self.library.find(&key) {
            self.add_file(bundle, file)?;
        } else if is_remote(path) {
            bundle.lacks_remote(entry);
        } else {
            bundle.lacks(entry, self.library.has_folder(&key));
        }
        Ok(())
    }

    pub fn add_file(&mut self, bundle: &mut Bundle, file: u32) -> Result<(), Limit> {
        bundle.files.push(file);
        bundle.add(self.resources(file)?)
    }

    pub fn add_base(&mut self, bundle: &mut Bundle, base: &Kustomization) -> Result<(), Limit> {
        if let Some(kept) = self.bases.get(&base.file).cloned() {
            let (built, consulted) = &*kept;
            self.library.consult(consulted);
            self.spend(built.size())?;
            return bundle.absorb(built.clone());
        }
        let mut built = Bundle::default();
        let ((), consulted) = self.with_consulted(|builder| builder.enter(&mut built, base))?;
        // Keeping a copy pays only for a base that is asked for again.
        if base.includers > 1 || !self.built_before.insert(base.file) {
            self.spend(built.size())?;
            self.bases.insert(base.file, Rc::new((built.clone(), consulted)));
        }
        bundle.absorb(built)
    }

    /// A component works on all that the kustomization which names it has gathered.
    fn add_component(&mut self, bundle: &mut Bundle, folder: &str, entry: &Node) -> Result<(), Limit> {
        let key = paths::join(folder, entry.as_str().unwrap_or_default());
        match self.kustomization_in(&key) {
            Some(component) if component.root.is_some() => {
                if self.may_enter(bundle, component, entry)? {
                    self.enter(bundle, component)?;
                }
            }
            _ => {
                bundle.is_partial = true;
                if let Some(path) = entry.as_str().filter(|path| !is_remote(path)) {
                    bundle.lacking = Some(path.to_owned());
                }
                bundle.cannot_read(entry, "component", None);
            }
        }
        Ok(())
    }

    fn may_enter(&self, bundle: &mut Bundle, child: &Kustomization, entry: &Node) -> Result<bool, Limit> {
        if self.open.contains(&child.file) {
            bundle.has_cycle(entry);
            return Ok(false);
        }
        if self.open.len() >= MAX_BUILD_NESTING { Err(Limit::BuildNesting) } else { Ok(true) }
    }

    fn enter(&mut self, bundle: &mut Bundle, kustomization: &Kustomization) -> Result<(), Limit> {
        bundle.files.push(kustomization.file);
        let Some(root) = &kustomization.root else {
            bundle.is_partial = true;
            return Ok(());
        };
        self.open.push(kustomization.file);
        self.apply(bundle, &kustomization.folder, root)?;
        self.open.pop();
        Ok(())
    }

    /// The documents of the file that `path` names. `None` if it is missing or does not parse.
    fn load(&mut self, folder: &str, path: &Node) -> Result<Option<Arc<[Node]>>, Limit> {
        match self.library.find(&paths::join(folder, path.as_str().unwrap_or_default())) {
            Some(file) => self.documents(file),
            None => Ok(None),
        }
    }

    /// The same for an entry that may be a path or YAML.
    fn load_either(&mut self, folder: &str, entry: &Node) -> Result<Option<Arc<[Node]>>, Limit> {
        match entry.as_str() {
            Some(text) if is_inline(text) => Ok(self.embedded(entry)?.map(Arc::from)),
            Some(_) => self.load(folder, entry),
            None => Ok(Some(Arc::from([entry.clone()]))),
        }
    }
}
