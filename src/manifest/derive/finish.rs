//! Turns the resources of builds into objects, and their origins into a table.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::deployments::Build;
use super::fragments::mark_fragment;
use super::nodes::size;
use super::origin::Origin;
use super::provenance::{Built, Use, Uses, WrittenName};
use super::resource::Resource;
use super::variables::Scope;
use crate::manifest::limits::Limit;
use crate::manifest::notice::Notice;
use crate::manifest::objects::trust_class_templates;
use crate::manifest::relevance::is_checked;
use crate::memory::cost;
use crate::object::{Node, Object, Source, Standing};

/// What the builds come to.
#[derive(Default)]
pub struct Finished {
    /// Of the builds that hold an object, in the order of their numbers.
    pub names: Vec<String>,
    /// The tree of each of those.
    pub trees: Vec<u32>,
    pub objects: Vec<(Object, Built)>,
    pub notices: Vec<Notice>,
    pub failures: Vec<(u32, String)>,
    /// The files that nobody asked to check, but that are part of what is checked.
    pub asked_files: FxHashSet<u32>,
    pub uses: Uses,
}

/// What a build comes to beside its objects and notices.
#[derive(Debug, Default)]
pub struct Traces {
    /// `None` if none of its objects is to be checked.
    pub number: Option<u32>,
    uses: Vec<Use>,
    is_in_doubt: bool,
}

impl Builder<'_> {
    pub fn finish(&mut self, builds: Vec<Build>) -> Result<Finished, Limit> {
        let mut finished = Finished::default();
        let user = Scope::of_user(self.user_variables);
        for mut build in builds {
            let traces = match self.memo.as_mut().and_then(|memo| memo.recipes.traces_of(&build)) {
                Some(traces) => traces,
                None => Arc::new(self.take_objects(&mut build, &user, &mut finished)?),
            };
            if let Some(memo) = &mut self.memo {
                memo.recipes.keep_traces(&build, &traces);
            }
            let Build { name, mut bundle, tree, .. } = build;
            finished.uses.add_all(&traces.uses);
            // Why an object is in doubt must be told, wherever the cause lies.
            if traces.is_in_doubt {
                finished.asked_files.extend(bundle.notices.iter().map(|notice| notice.file));
            }
            if traces.number.is_some() {
                finished.names.push(name);
                finished.trees.push(tree);
            }
            finished.notices.append(&mut bundle.notices);
            finished.failures.append(&mut bundle.failures);
            finished.asked_files.extend(bundle.asked_files);
        }
        Ok(finished)
    }

    fn take_objects(
        &mut self,
        build: &mut Build,
        user: &Scope,
        finished: &mut Finished,
    ) -> Result<Traces, Limit> {
        let earlier = self.memo.as_ref().and_then(|memo| memo.numbers.get(&build.name));
        let number = earlier.map_or(finished.names.len() as u32, |(number, _)| *number);
        let (mut objects, mut traces) = (Vec::new(), Traces::default());
        for mut resource in std::mem::take(&mut build.bundle.resources) {
            self.current = resource.file();
            if !build.is_substituted {
                self.substitute(&mut resource.root, user, &resource.id.kind)?;
            }
            let is_asked = resource.is_asked || !self.library.has_context();
            let Some(mut object) = into_object(resource, number) else { continue };
            let mut built = Built::new(number, object.source.file, self.written_name(&object), is_asked);
            self.take_origins(&mut object, &mut built, &mut traces.uses);
            traces.is_in_doubt |= is_asked && object.standing == Standing::Provisional;
            objects.push((object, built));
        }
        traces
            .uses
            .extend(build.bundle.variables.iter().map(|(file, span)| Use::AsVariable(*file, span.start)));
        // The rest of a build stays, for the references that lead into it.
        if objects.iter().any(|(_, built)| built.is_asked) {
            for (object, _) in &objects {
                self.library.context.hold(1, cost::OBJECT + size(&object.root))?;
            }
            finished.objects.append(&mut objects);
            traces.number = Some(number);
        }
        Ok(traces)
    }

    fn written_name(&self, object: &Object) -> WrittenName {
        let file = object.source.file;
        let written =
            self.as_written(file, object.root.span.start).filter(|written| written.kind == object.kind);
        let written = written.unwrap_or(object);
        let namespace = written.namespace.clone().or_else(|| self.namespaces.get(&file).cloned().flatten());
        WrittenName { name: written.name.clone(), namespace }
    }

    fn take_origins(&self, object: &mut Object, built: &mut Built, uses: &mut Vec<Use>) {
        let whole = object.root.span;
        uses.push(Use::InObject(object.source.file, whole));
        let mut index = 0;
        object.root.walk_mut(&mut |node: &mut Node| {
            for splice in self.details.splices(node) {
                uses.push(Use::InObject(splice.file, splice.span));
            }
            let is_document = node.as_str().is_some_and(|text| text.contains('\n'));
            if !is_document && let Some(source) = self.details.sole_source(node) {
                source.claim(node);
            }
            let origin = Origin::of(node);
            if !built.is_own(whole, origin, node) && !origin.is_computed {
                uses.push(Use::InObject(origin.file, node.span));
            }
            built.record(index, origin);
            index += 1;
        });
    }
}

/// `None` if no check reads it.
fn into_object(resource: Resource, build: u32) -> Option<Object> {
    let source = Source::in_build(build, resource.file());
    let mut object = Object::new(resource.root, source).filter(is_checked)?;
    object.delivery = resource.delivery;
    if object.kind == "ClusterClass" {
        trust_class_templates(&mut object.root);
    }
    if resource.is_provisional {
        mark_fragment(&mut object);
    } else if resource.is_tentative {
        object.standing = Standing::Provisional;
    }
    Some(object)
}
