//! Flux's Kustomization: a folder, changes to its kustomization, and variables.

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::bundle::Bundle;
use super::nodes::{append, empty_map, entries, field, is_on, is_unknown, list, set, size};
use super::resource::Resource;
use super::variables::Scope;
use crate::finding::Gap;
use crate::manifest::expanded::least_certain;
use crate::manifest::limits::Limit;
use crate::manifest::paths;
use crate::object::{Node, Trust};

const SUBSTITUTE_SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

fn variable_sources(kustomization: &Resource) -> &[Node] {
    list(&kustomization.root, "spec.postBuild.substituteFrom")
}

pub fn substitutes(kustomization: &Resource) -> bool {
    !variable_sources(kustomization).is_empty()
        || !entries(&kustomization.root, "spec.postBuild.substitute").is_empty()
}

impl Builder<'_> {
    /// `sources` are the objects that `substituteFrom` names, as far as they are in the input.
    pub fn build_flux(
        &mut self,
        kustomization: &Resource,
        sources: &[Option<Resource>],
    ) -> Result<Bundle, Limit> {
        let mut bundle = Bundle::default();
        let Some(spec) = kustomization.root.child("spec") else { return Ok(bundle) };
        let address = self.repositories.address_of_flux(spec);
        let Some(folder) = self.folder_of(kustomization, spec, &address, &mut bundle) else {
            return Ok(bundle);
        };
        let mut root = match self.kustomization_in(&folder) {
            Some(own) => {
                let Some(root) = own.root.clone() else { return Ok(bundle) };
                root
            }
            None => {
                self.scan(&mut bundle, &folder)?;
                empty_map(spec)
            }
        };
        for (from, to) in
            [("targetNamespace", "namespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")]
        {
            if let Some(value) = field(spec, from) {
                set(&mut root, to, value.clone());
            }
        }
        for key in ["patches", "patchesStrategicMerge", "patchesJson6902"] {
            append(&mut root, key, list(spec, key));
        }
        self.add_components(&mut root, &folder, spec);
        let mut bundle = self.kustomize(bundle, &folder, &root)?;
        if substitutes(kustomization) {
            let scope = self.scope(kustomization, sources)?;
            bundle.variables.extend(scope.places());
            for resource in bundle.resources.iter_mut().filter(|resource| !opts_out(resource)) {
                self.substitute(&mut resource.root, &scope, &resource.id.kind)?;
                resource.refresh_id();
            }
        }
        for resource in &mut bundle.resources {
            for section in ["labels", "annotations"] {
                resource.add_metadata(section, entries(spec, &format!("commonMetadata.{section}")));
            }
        }
        Ok(bundle)
    }

    /// `options` are Flux's or Argo CD's, which agree here.
    pub fn add_components(&self, root: &mut Node, folder: &str, options: &Node) {
        let mut components = list(options, "components").to_vec();
        if is_on(options, "ignoreMissingComponents") {
            components.retain(|path| {
                self.library.has_folder(&paths::join(folder, path.as_str().unwrap_or_default()))
            });
        }
        append(root, "components", &components);
    }

    /// For a folder with no kustomization, Flux makes one: of every YAML file below, and of each folder there
    /// that has its own.
    fn scan(&mut self, bundle: &mut Bundle, folder: &str) -> Result<(), Limit> {
        let library = self.library;
        let mut entered = FxHashSet::default();
        for (key, file) in library.under(folder) {
            self.spend(key.len())?;
            let between = paths::ancestors(paths::folder(key)).filter(|above| above.len() >= folder.len());
            match between.filter_map(|above| self.kustomization_in(above)).last() {
                Some(base) if entered.insert(base.file) && !base.is_component => {
                    self.add_base(bundle, base)?
                }
                Some(_) => {}
                None if key.ends_with(".yaml") || key.ends_with(".yml") => self.add_file(bundle, file)?,
                None => {}
            }
        }
        Ok(())
    }

    /// A later source wins over an earlier one, and `substitute` over all. The user's variables stand for a
    /// source that is not in the input, and otherwise only fill gaps.
    fn scope(&mut self, kustomization: &Resource, sources: &[Option<Resource>]) -> Result<Scope, Limit> {
        self.spend(self.user_variables.iter().map(|(name, value)| name.len() + value.len()).sum())?;
        let user = Scope::of_user(self.user_variables);
        let mut scope = Scope::of_user(self.user_variables);
        scope.default_trust = Some(Trust::Variable);
        for source in sources {
            let is_open = |source: &Resource| {
                source.is_provisional
                    || source.is_tentative
                    || source.root.child("data").is_some_and(|data| data.trust != Trust::Written)
            };
            if source.as_ref().is_none_or(is_open) {
                match self.user_variables.is_empty() {
                    true => scope.doubt_all(),
                    false => scope.add_user(self.user_variables),
                }
            }
            let Some(source) = source else { continue };
            for (name, value) in
                entries(&source.root, "data").iter().chain(entries(&source.root, "stringData"))
            {
                let is_secret = source.id.kind == "Secret";
                let mut giver = value.clone();
                if is_secret {
                    giver.trust = least_certain(value.trust, Trust::Unknown(Gap::UnresolvedVariable));
                    let reason =
                        format!("the variable {name} comes from a Secret, whose data netfit does not read");
                    self.details.explain(&mut giver, reason);
                } else if is_open(source) {
                    giver.trust = least_certain(value.trust, Trust::InlineDefault);
                }
                self.add_variable(&mut scope, name, giver, if is_secret { None } else { Some(&user) })?;
            }
        }
        for (name, value) in entries(&kustomization.root, "spec.postBuild.substitute") {
            self.add_variable(&mut scope, name, value.clone(), Some(&user))?;
        }
        Ok(scope)
    }

    /// What the repository leaves unknown, the user may supply.
    fn add_variable(
        &mut self,
        scope: &mut Scope,
        name: &str,
        mut giver: Node,
        user: Option<&Scope>,
    ) -> Result<(), Limit> {
        self.spend(size(&giver))?;
        if let Some(user) = user {
            self.substitute(&mut giver, user, "ConfigMap")?;
        }
        match self.user_variables.get(name) {
            Some(value) if is_unknown(&giver) => scope.add_user(&[(name.to_owned(), value.clone())].into()),
            _ => scope.add(name, giver),
        }
        Ok(())
    }
}

fn opts_out(resource: &Resource) -> bool {
    ["labels", "annotations"]
        .iter()
        .any(|section| resource.metadata_entry(section, SUBSTITUTE_SWITCH) == Some("disabled"))
}
