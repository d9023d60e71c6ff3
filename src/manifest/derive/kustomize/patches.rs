//! Loads a patch, finds its targets, and applies it.

use std::sync::Arc;

use super::select::{Selector, may_be_subject};
use super::{Bundle, merge, operations, unapplied};
use crate::manifest::derive::builder::Builder;
use crate::manifest::derive::nodes::{
    field, is_list, is_map, is_null, is_on, merge_cost, remove, search_cost, section, set, text,
};
use crate::manifest::derive::resource::{Id, Resource};
use crate::manifest::limits::Limit;
use crate::object::Node;

/// Whether kustomize lets later patches use the name from before a JSON patch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Remembered,
    Forgotten,
}

impl Builder<'_> {
    /// `entry` is an item of `patches` or `patchesJson6902`, or a transformer with the same fields.
    pub fn patch(
        &mut self,
        bundle: &mut Bundle,
        folder: &str,
        entry: &Node,
        naming: Naming,
    ) -> Result<(), Limit> {
        let inline = ["patch", "jsonOp"].into_iter().find_map(|key| entry.child(key));
        let (source, documents) = match (field(entry, "path"), inline) {
            (Some(path), _) => (path, self.load(folder, path)?),
            (None, Some(inline)) if inline.as_str().is_some() => {
                (inline, self.embedded(inline)?.map(Arc::from))
            }
            // Flux's older fields hold the patch itself.
            (None, Some(inline)) => (inline, Some(Arc::from([inline.clone()]))),
            (None, None) => return self.merge_patch(bundle, folder, entry),
        };
        let target = entry.child("target").filter(|target| is_map(target)).map(Selector::new);
        let Some(documents) = documents else {
            bundle.cannot_read(source, "patch", target.as_ref());
            return Ok(());
        };
        for patch in documents.iter().filter(|patch| !is_null(patch)) {
            match &target {
                Some(target) if !target.is_readable() => {
                    bundle.cannot_select(
                        target,
                        target.written,
                        &format!("a patch of {}", unapplied::fields(patch)),
                    );
                }
                Some(target) if is_list(patch) => self.operate(bundle, target, patch, naming)?,
                _ if is_map(patch) => self.merge(bundle, target.as_ref(), patch, entry)?,
                _ => bundle.cannot_read(source, "patch", target.as_ref()),
            }
        }
        Ok(())
    }

    /// `entry` is an item of `patchesStrategicMerge`.
    pub fn merge_patch(&mut self, bundle: &mut Bundle, folder: &str, entry: &Node) -> Result<(), Limit> {
        let Some(documents) = self.load_either(folder, entry)? else {
            bundle.cannot_read(entry, "patch", None);
            return Ok(());
        };
        for patch in documents.iter().filter(|patch| !is_null(patch)) {
            if patch.child("kind").is_some() {
                self.merge(bundle, None, patch, entry)?;
            } else {
                bundle.cannot_read(entry, "patch", None);
            }
        }
        Ok(())
    }

    fn operate(
        &mut self,
        bundle: &mut Bundle,
        target: &Selector,
        patch: &Node,
        naming: Naming,
    ) -> Result<(), Limit> {
        self.spend(bundle.selection_cost())?;
        let selected = bundle.positions(|resource| target.selects(resource));
        if selected.is_empty() {
            bundle.finds_no_target(&Id::selecting(target.written), patch);
        }
        for position in selected {
            self.spend(search_cost(patch.items().len()))?;
            if naming == Naming::Remembered
                && let Some(resource) = bundle.resources.get_mut(position)
            {
                make_room_for_annotations(resource, patch);
            }
            for operation in patch.items() {
                let Some(resource) = bundle.resources.get_mut(position) else { continue };
                if naming == Naming::Remembered && resource.earlier.is_empty() {
                    resource.remember_id();
                }
                let before = resource.id.clone();
                match operations::operate(&mut resource.root, operation) {
                    Some(added) => {
                        resource.refresh_id();
                        if naming == Naming::Remembered && resource.id != before {
                            resource.earlier.push(before);
                        }
                        self.spend(added)?;
                    }
                    None => {
                        let what = format!("`{}` of {}", text(operation, "op"), text(operation, "path"));
                        bundle.does_not_fit(position, operation.child("path").unwrap_or(operation), &what);
                    }
                }
            }
        }
        Ok(())
    }

    fn merge(
        &mut self,
        bundle: &mut Bundle,
        target: Option<&Selector>,
        patch: &Node,
        entry: &Node,
    ) -> Result<(), Limit> {
        self.spend(bundle.selection_cost())?;
        let own = Id::of(patch);
        let selected = match target {
            Some(target) => bundle.positions(|resource| target.selects(resource)),
            None => bundle.positions(|resource| resource.ids().any(|id| id.is_same(&own))),
        };
        match target {
            Some(target) if selected.is_empty() => {
                bundle.finds_no_target(&Id::selecting(target.written), patch)
            }
            None if selected.len() != 1 => {
                bundle.finds_no_single_target(&own, patch);
                return Ok(());
            }
            _ => {}
        }
        if merge::deletes(patch) {
            for position in selected.into_iter().rev() {
                bundle.resources.remove(position);
            }
            return Ok(());
        }
        let may_rename = is_on(entry, "options.allowNameChange");
        let may_change_kind = is_on(entry, "options.allowKindChange");
        for position in selected {
            self.spend(merge_cost(patch))?;
            let Some(resource) = bundle.resources.get_mut(position) else { continue };
            if let Err(merge::Mismatch(key)) = merge_into(resource, patch, may_rename, may_change_kind) {
                bundle.does_not_fit(position, patch.child("kind").unwrap_or(patch), &format!("`{key}`"));
            }
        }
        Ok(())
    }
}

/// kustomize keeps notes of its own in the annotations, so a patch can add one where the object has none.
fn make_room_for_annotations(resource: &mut Resource, patch: &Node) {
    let adds_one = |operation: &&Node| text(operation, "path").starts_with("/metadata/annotations/");
    if let Some(operation) = patch.items().iter().find(adds_one)
        && let Some(metadata) = resource.root.child_mut("metadata")
    {
        section(metadata, "annotations", operation);
    }
}

/// The kind, name and namespace in a patch only say what it is for, unless its options say otherwise.
fn merge_into(
    resource: &mut Resource,
    patch: &Node,
    may_rename: bool,
    may_change_kind: bool,
) -> Result<(), merge::Mismatch> {
    if may_rename || may_change_kind {
        resource.remember_id();
    }
    let [api_version, kind, name, namespace] = ["apiVersion", "kind", "metadata.name", "metadata.namespace"]
        .map(|path| resource.root.at(path).cloned());
    let result = merge::merge_object(&resource.id, &mut resource.root, patch);
    for (key, old) in [("apiVersion", api_version), ("kind", kind.filter(|_| !may_change_kind))] {
        if let Some(old) = old {
            set(&mut resource.root, key, old);
        }
    }
    if let Some(name) = name
        && !may_rename
    {
        resource.set_metadata("name", name);
    }
    match (namespace, resource.root.child_mut("metadata")) {
        (Some(namespace), _) => resource.set_metadata("namespace", namespace),
        (None, Some(metadata)) => drop(remove(metadata, "namespace")),
        (None, None) => {}
    }
    resource.refresh_id();
    result
}

impl Bundle {
    /// What a look at each resource counts as, in bytes.
    pub(super) fn selection_cost(&self) -> usize {
        self.resources.len() * 4
    }

    pub(super) fn positions(&self, is_wanted: impl Fn(&Resource) -> bool) -> Vec<usize> {
        let numbered = self.resources.iter().enumerate();
        numbered.filter(|(_, resource)| is_wanted(resource)).map(|(position, _)| position).collect()
    }

    /// kustomize passes over a target that selects nothing, but here it may be in the part that is missing.
    pub(super) fn finds_no_target(&mut self, target: &Id, patch: &Node) {
        if self.is_partial && may_be_subject(target) {
            self.patches_missing_object(target, patch);
        }
    }

    fn finds_no_single_target(&mut self, own: &Id, patch: &Node) {
        let namesakes =
            self.positions(|resource| resource.ids().any(|id| id.kind == own.kind && id.name == own.name));
        if namesakes.is_empty() && may_be_subject(own) {
            self.patches_missing_object(own, patch);
        }
        for position in namesakes {
            let cause = patch.child("kind").unwrap_or(patch);
            self.does_not_fit(position, cause, "the API version, namespace and name");
        }
    }
}
