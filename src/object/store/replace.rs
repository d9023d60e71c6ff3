//! Exchanges some objects of a store, and tells which earlier answers that may change.

// Only an editor asks twice.
#![cfg_attr(not(feature = "authoring"), expect(dead_code))]

use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Store, count_key, folder_key, namesake_key, number_nodes, object_key, source_key};
use crate::object::{Node, Object, Source, Standing, Text};

/// Holds the id of an object that is gone, so that the later ones keep theirs. Nothing checks or finds it.
fn vacancy() -> Object {
    let (group, version, kind, name) = Default::default();
    let (source, standing, root) = (Source::default(), Standing::Previous, Node::default());
    Object { group, version, kind, name, namespace: None, source, standing, root, delivery: None }
}

fn key_of(object: &Object) -> u64 {
    namesake_key(&object.kind, &object.name, object.standing == Standing::Previous)
}

/// Whether whatever finds the one would find the other in its place.
fn is_found_alike(one: &Object, other: &Object) -> bool {
    key_of(one) == key_of(other)
        && (&one.group, &one.namespace, one.source) == (&other.group, &other.namespace, other.source)
        && one.has_carrier_of(other)
}

impl Store {
    /// Starts to note what it is asked.
    pub(crate) fn watch(&mut self) {
        self.questions = Some(Mutex::default());
    }

    pub(super) fn note_question(&self, key: u64) {
        if let Some(mut questions) = self.questions.as_ref().and_then(|all| all.lock().ok()) {
            questions.push(key);
        }
    }

    /// Those since the last call.
    pub(crate) fn take_questions(&self) -> Vec<u64> {
        let questions = self.questions.as_ref().and_then(|all| all.lock().ok());
        questions.map(|mut all| std::mem::take(&mut *all)).unwrap_or_default()
    }

    /// Gives each id its new object, or none. All that a build has made of one file has to be replaced together.
    /// Returns the questions that may now have another answer.
    pub(crate) fn replace(&mut self, changes: Vec<(u32, Option<Object>)>) -> FxHashSet<u64> {
        let (mut changed, mut names) = (FxHashSet::default(), FxHashSet::default());
        let mut growth: FxHashMap<Text, isize> = FxHashMap::default();
        let (mut built_before, mut built_now) = (FxHashSet::default(), FxHashSet::default());
        for (id, new) in changes {
            let Some(old) = self.objects.get_mut(id as usize) else { continue };
            let mut new = new.unwrap_or_else(vacancy);
            number_nodes(&mut new, id);
            changed.insert(object_key(id));
            built_before.extend(old.source.build().map(|_| old.source));
            built_now.extend(new.source.build().map(|_| new.source));
            if !is_found_alike(old, &new) {
                self.namesakes.entry(key_of(old)).or_default().by_source.retain(|other| *other != id);
                self.namesakes.entry(key_of(&new)).or_default().by_source.push(id);
                for (object, step) in [(&*old, -1), (&new, 1)] {
                    names.insert(key_of(object));
                    changed.insert(folder_key(key_of(object), object.source.folder));
                    if object.standing != Standing::Previous {
                        *growth.entry(object.kind.clone()).or_default() += step;
                    }
                }
            }
            *old = new;
        }
        for key in names {
            changed.insert(key);
            match self.namesakes.get_mut(&key) {
                Some(namesakes) if !namesakes.by_source.is_empty() => namesakes.sort(&self.objects),
                _ => drop(self.namesakes.remove(&key)),
            }
        }
        for source in built_before.symmetric_difference(&built_now) {
            changed.insert(source_key(*source));
            if !self.built_from.remove(source) {
                self.built_from.insert(*source);
            }
        }
        for (kind, step) in growth.into_iter().filter(|(_, step)| *step != 0) {
            changed.insert(count_key(&kind));
            let count = self.counts.entry(kind).or_default();
            *count = count.saturating_add_signed(step);
        }
        changed
    }

    /// Has `inform` tell the former names anew, and returns the ids of the objects that now have another.
    pub(crate) fn renew_former_names(&mut self, inform: impl FnOnce(&mut Self)) -> Vec<u32> {
        let before = std::mem::take(&mut self.former_names);
        inform(self);
        let ids = before.keys().chain(self.former_names.keys());
        ids.copied().filter(|id| before.get(id) != self.former_names.get(id)).collect()
    }
}
