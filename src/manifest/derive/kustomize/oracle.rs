//! With `--render`, the user's own kustomize has the last word on a kustomization that is applied as it stands.

use rustc_hash::FxHashMap;

use crate::finding::Gap;
use crate::manifest::derive::builder::Builder;
use crate::manifest::derive::bundle::Bundle;
use crate::manifest::derive::deployer::is_deployer;
use crate::manifest::derive::graph::Kustomization;
use crate::manifest::derive::jobs::quotable;
use crate::manifest::derive::nodes::{children, is_list, is_map};
use crate::manifest::derive::origin::{Origin, computed, mark_computed};
use crate::manifest::derive::resource::{Id, Resource};
use crate::manifest::limits::Limit;
use crate::object::{Node, Trust, Value};
use crate::source::{File, Job};

impl Builder<'_> {
    /// `bundle` is what netfit has made of the kustomization.
    pub fn consult_kustomize(&mut self, bundle: &mut Bundle, own: &Kustomization) -> Result<(), Limit> {
        let Some(root) = &own.root else { return Ok(()) };
        let is_asked = self.library.is_asked(own.file)
            || !bundle.asked_files.is_empty() && bundle.resources.iter().all(|resource| resource.is_asked);
        let matters = !bundle.notices.is_empty() && bundle.lacking.is_none()
            || bundle.resources.iter().any(|it| it.id.is_subject());
        // Flux builds by rules of its own, so kustomize may refuse what works.
        let is_gitops = bundle.resources.iter().any(|it| is_deployer(&it.id.group, &it.id.kind));
        if self.checkout.tools.is_none()
            || own.is_component
            || bundle.defies_kustomize
            || is_gitops
            || !is_asked
            || !matters
        {
            return Ok(());
        }
        // kustomize would fail, or follow the path out of the repository.
        if let Some(path) = &bundle.lacking {
            let folder = self.library.shown_folder(own.file);
            bundle
                .failures
                .push((own.file, format!("cannot render {folder}: {path} is not in the repository")));
            return Ok(());
        }
        let job = Job::Kustomize(self.library.path(own.file).to_owned());
        match self.jobs.outcome(&job)? {
            None => {}
            Some(Ok(output)) => self.adopt(bundle, &output, root)?,
            Some(Err(complaint)) => bundle.failures.push((own.file, self.describe_failure(own, &complaint))),
        }
        Ok(())
    }

    fn describe_failure(&self, own: &Kustomization, complaint: &str) -> String {
        let mut files = Vec::new();
        for part in self.graph.reach(own) {
            files.extend(part.files.iter().chain([&part.file]));
            files.extend(part.changes.iter().chain(&part.data).filter_map(|key| self.library.find(key)));
        }
        let sources: Vec<&File> =
            files.iter().filter_map(|file| self.library.files.get(*file as usize)).collect();
        let folder = self.library.shown_folder(own.file);
        match quotable(complaint, &sources) {
            Some(complaint) => format!("cannot render {folder}: {complaint}"),
            None => format!(
                "cannot render {folder}: run `kustomize build {folder}` to see why: its message may quote a Secret"
            ),
        }
    }

    fn adopt(&mut self, bundle: &mut Bundle, output: &str, kustomization: &Node) -> Result<(), Limit> {
        let Some(roots) = self.read_output(output)? else { return Ok(()) };
        let head = kustomization.entries().iter().find(|(key, _)| key == "resources" || key == "bases");
        let head = head.map_or(kustomization, |(_, entries)| entries);
        let own: FxHashMap<&Id, &Node> = bundle.resources.iter().map(|it| (&it.id, &it.root)).collect();
        let mut adopted = Vec::new();
        for mut root in roots {
            let twin = own.get(&Id::of(&root)).copied();
            take_origins(&mut root, twin, head);
            adopted.push(Resource { is_asked: true, ..Resource::new(root) });
        }
        bundle.resources = adopted;
        bundle.notices.clear();
        bundle.is_partial = false;
        Ok(())
    }
}

/// A value keeps the line that netfit found for it if the two builds agree on it. Any other points at `head`.
fn take_origins(real: &mut Node, own: Option<&Node>, head: &Node) {
    // What a replacement took from a Secret stays out of sight.
    if let Some(own) = own.filter(|own| own.trust == Trust::Unknown(Gap::EncryptedValue)) {
        *real = own.clone();
        return;
    }
    let own = own.filter(|own| {
        own.as_str() == real.as_str() && is_map(own) == is_map(real) && is_list(own) == is_list(real)
    });
    let stand_in = computed(Value::Null, head);
    real.span = own.unwrap_or(&stand_in).span;
    Origin::of(own.unwrap_or(&stand_in)).give_to(real);
    if own.is_some_and(|own| children(own).count() != children(real).count()) {
        mark_computed(real);
    }
    match &mut real.value {
        Value::Map(entries) => {
            for (key, child) in entries {
                take_origins(child, own.and_then(|own| own.child(key)), head);
            }
        }
        Value::List(items) => {
            for (position, item) in items.iter_mut().enumerate() {
                take_origins(item, own.and_then(|own| own.items().get(position)), head);
            }
        }
        _ => {}
    }
}
