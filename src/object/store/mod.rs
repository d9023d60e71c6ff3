//! All the objects of one run, and how a name finds one of them.

mod replace;

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::Mutex;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Node, NodeId, Object, Place, Source, Standing, Step, Text};
use crate::order::Order;

#[derive(Debug, Default)]
pub struct Store {
    objects: Vec<Object>,
    /// By a hash of kind, name and era.
    namesakes: FxHashMap<u64, Namesakes>,
    /// Each file that a build has an object from.
    built_from: FxHashSet<Source>,
    /// Of the current objects, by kind.
    counts: FxHashMap<Text, usize>,
    /// The objects that nobody asked to check. They count only as part of a cluster with one that is asked for.
    unasked: FxHashSet<u32>,
    /// For each build, a number that it shares with those for the same management cluster. They rise.
    trees: Vec<u32>,
    /// By id, the namespace and name that a build has taken from an object.
    former_names: FxHashMap<u32, (Option<Text>, Text)>,
    /// Once it is watched, a key for each name that has been looked up, and each object that was found.
    questions: Option<Mutex<Vec<u64>>>,
}

/// The same ids in two orders.
#[derive(Debug, Default)]
struct Namesakes {
    by_namespace_and_source: Vec<u32>,
    by_source: Vec<u32>,
}

impl Namesakes {
    fn sort(&mut self, objects: &[Object]) {
        let object = |id: &u32| objects.get(*id as usize);
        self.by_source.order_by_key(|id| (object(id).map(|object| object.source), *id));
        self.by_namespace_and_source.clone_from(&self.by_source);
        self.by_namespace_and_source
            .order_by_key(|id| object(id).map(|object| (&object.namespace, object.source)));
    }
}

fn number_nodes(object: &mut Object, id: u32) {
    let mut index = 0;
    object.root.walk_mut(&mut |node| {
        node.id = NodeId { object: id, index };
        index += 1;
    });
}

#[derive(Clone, Copy, Debug)]
pub enum Resolved<'a> {
    One(&'a Object),
    Missing,
    Ambiguous,
}

impl<'a> Resolved<'a> {
    pub fn one(self) -> Option<&'a Object> {
        if let Self::One(object) = self { Some(object) } else { None }
    }
}

fn namesake_key(kind: &str, name: &str, previous: bool) -> u64 {
    FxBuildHasher.hash_one((kind, name, previous))
}

fn count_key(kind: &str) -> u64 {
    FxBuildHasher.hash_one(kind)
}

/// For the namesakes in one folder or build.
fn folder_key(namesake_key: u64, folder: u32) -> u64 {
    FxBuildHasher.hash_one((namesake_key, folder))
}

fn object_key(id: u32) -> u64 {
    FxBuildHasher.hash_one(id)
}

fn source_key(source: Source) -> u64 {
    FxBuildHasher.hash_one((source, "built"))
}

/// Each copy is compared in full, for each reference.
const MOST_COPIES: usize = 16;

/// Whether two builds have made the same of one document, as they do of a shared ClusterClass.
fn is_copy(one: &Object, other: &Object) -> bool {
    one.source.folder != other.source.folder
        && (one.source.file, one.root.span) == (other.source.file, other.root.span)
        && serde_json::Value::from(&one.root) == serde_json::Value::from(&other.root)
}

impl Store {
    /// Gives every node its id.
    pub fn new(mut objects: Vec<Object>) -> Self {
        let mut namesakes: FxHashMap<u64, Namesakes> = FxHashMap::default();
        let mut built_from = FxHashSet::default();
        crate::parallel::for_each_mut(&mut objects, |(id, object)| number_nodes(object, id as u32));
        let mut counts: FxHashMap<Text, usize> = FxHashMap::default();
        for (id, object) in (0..).zip(&objects) {
            if object.standing != Standing::Previous {
                *counts.entry(object.kind.clone()).or_default() += 1;
            }
            let key = namesake_key(&object.kind, &object.name, object.standing == Standing::Previous);
            namesakes.entry(key).or_default().by_source.push(id);
            if object.source.build().is_some() && object.standing != Standing::Previous {
                built_from.insert(object.source);
            }
        }
        for namesakes in namesakes.values_mut() {
            namesakes.sort(&objects);
        }
        Self {
            objects,
            namesakes,
            built_from,
            counts,
            unasked: FxHashSet::default(),
            trees: Vec::new(),
            former_names: FxHashMap::default(),
            questions: None,
        }
    }

    pub(crate) fn set_builds(&mut self, trees: Vec<u32>, unasked: impl Iterator<Item = u32>) {
        (self.trees, self.unasked) = (trees, unasked.collect());
    }

    /// Notes what an object is called in its own file. A name that an object really has means that one alone.
    pub(crate) fn add_former_name(&mut self, id: u32, namespace: Option<Text>, name: Text) {
        let Some(object) = self.get(id) else { return };
        let namesakes = self.namesakes.get(&namesake_key(&object.kind, &name, false));
        let bearers = namesakes
            .map(|all| self.narrow(&all.by_namespace_and_source, &|other| other.namespace.cmp(&namespace)));
        if bearers.is_none_or(<[u32]>::is_empty) {
            self.former_names.insert(id, (namespace, name));
        }
    }

    pub(crate) fn former_name(&self, object: &Object) -> Option<(Option<&str>, &str)> {
        let (namespace, name) = self.former_names.get(&object.id())?;
        Some((namespace.as_deref(), name))
    }

    fn tree_of(&self, source: Source) -> Option<u32> {
        self.trees.get(source.build()? as usize).copied()
    }

    pub(crate) fn is_asked(&self, id: u32) -> bool {
        !self.unasked.contains(&id)
    }

    /// How many current objects have this kind, in any API group.
    pub fn count(&self, kind: &str) -> usize {
        self.note_question(count_key(kind));
        self.counts.get(kind).copied().unwrap_or_default()
    }

    /// A store of other objects, which is analysed in the same way.
    pub(crate) fn alike(&self, objects: Vec<Object>) -> Self {
        Self::new(objects)
    }

    /// By id, with the previous state.
    pub(crate) fn all(&self) -> std::slice::Iter<'_, Object> {
        self.objects.iter()
    }

    /// The objects to check: all but the previous state.
    pub fn current(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| object.standing != Standing::Previous)
    }

    pub fn get(&self, id: u32) -> Option<&Object> {
        self.objects.get(id as usize)
    }

    /// The object that holds a place, the way down to it, and the node there or its nearest written parent.
    pub fn trace(&self, place: &Place) -> Option<(&Object, Vec<Step<'_>>, &Node)> {
        let object = self.get(place.node.object)?;
        let steps = object.root.steps_to(place.node);
        let node = steps.last().map_or(&object.root, |step| step.node());
        Some((object, steps, node))
    }

    /// What a reference in `from` means: an object in the same file, else in the same folder or build, else in the builds for the same
    /// management cluster, else the only
    /// one in the input. Where either side omits its namespace, any namespace will do.
    pub fn resolve(&self, from: &Object, group: &str, kind: &str, name: &str) -> Resolved<'_> {
        self.resolve_from(from, from.namespace.as_deref(), group, kind, name)
    }

    /// The same for a reference that may state its namespace.
    pub(crate) fn resolve_from(
        &self,
        from: &Object,
        namespace: Option<&str>,
        group: &str,
        kind: &str,
        name: &str,
    ) -> Resolved<'_> {
        self.nearest(namesake_key(kind, name, false), namespace, from.source, &|object| {
            let is_in_sight = !object.is_carried() || object.has_carrier_of(from);
            object.is(group, kind)
                && object.name == name
                && is_in_sight
                && !self.are_alternatives(from, object)
        })
    }

    /// Whether two objects are in builds that deploy the same thing in different ways, as the overlays of one
    /// base do. A reference may lead into another build, to a ClusterClass say, but never into such a one.
    fn are_alternatives(&self, from: &Object, to: &Object) -> bool {
        let (here, there) = (from.source, to.source);
        if here.folder == there.folder || here.build().is_none() || there.build().is_none() {
            return false;
        }
        let key = namesake_key(&from.kind, &from.name, false);
        let crossed = [Source { file: here.file, ..there }, Source { file: there.file, ..here }];
        for question in crossed.map(source_key).into_iter().chain([folder_key(key, there.folder)]) {
            self.note_question(question);
        }
        let namesakes = self.namesakes.get(&key);
        let in_folder = |object: &Object| object.source.folder.cmp(&there.folder);
        crossed.iter().any(|source| self.built_from.contains(source))
            || namesakes.is_some_and(|namesakes| !self.narrow(&namesakes.by_source, &in_folder).is_empty())
    }

    pub fn resolve_in(
        &self,
        namespace: Option<&str>,
        from: Source,
        group: &str,
        kind: &str,
        name: &str,
    ) -> Resolved<'_> {
        self.nearest(namesake_key(kind, name, false), namespace, from, &|object| {
            object.is(group, kind) && object.name == name && !object.is_carried()
        })
    }

    /// The current objects of this kind and name that are written in a file, whichever build they are in.
    pub(crate) fn namesakes_in_file(
        &self,
        file: u32,
        kind: &str,
        name: &str,
    ) -> impl Iterator<Item = &Object> + use<'_> {
        let ids =
            self.namesakes.get(&namesake_key(kind, name, false)).into_iter().flat_map(|all| &all.by_source);
        ids.filter_map(|id| self.get(*id)).filter(move |object| object.source.file == file)
    }

    /// The same object before the update.
    pub fn previous(&self, of: &Object) -> Resolved<'_> {
        let found = self.nearest(
            namesake_key(&of.kind, &of.name, true),
            of.namespace.as_deref(),
            of.source,
            &|object| object.is(&of.group, &of.kind) && object.name == of.name && object.has_carrier_of(of),
        );
        // A namesake nearer to the old object is its real successor, and this one is new.
        let is_heir = |old: &Object| {
            if old.is_carried() {
                return old.source.folder == of.source.folder;
            }
            if old.source.build().is_some() && of.source.build().is_some() {
                return old.source.folder == of.source.folder;
            }
            let heir = self.resolve_in(old.namespace.as_deref(), old.source, &of.group, &of.kind, &of.name);
            heir.one().is_some_and(|heir| heir.id() == of.id())
        };
        if found.one().is_none_or(is_heir) { found } else { Resolved::Missing }
    }

    fn nearest(
        &self,
        key: u64,
        namespace: Option<&str>,
        from: Source,
        matches: &dyn Fn(&Object) -> bool,
    ) -> Resolved<'_> {
        let Some(all) = self.namesakes.get(&key) else {
            self.note_question(key);
            return Resolved::Missing;
        };
        let in_namespace = |wanted| {
            self.narrow(&all.by_namespace_and_source, &|object| object.namespace.as_deref().cmp(&wanted))
        };
        let (same, unstated) = (in_namespace(namespace), in_namespace(None));
        let own_tree = self.tree_of(from);
        let in_tree = |object: &Object| match own_tree {
            Some(_) if object.source.folder == u32::MAX => Ordering::Greater,
            Some(_) => self.tree_of(object.source).cmp(&own_tree),
            None => Ordering::Equal,
        };
        let scopes: [&dyn Fn(&Object) -> Ordering; 4] = [
            &|object| object.source.cmp(&from),
            &|object| object.source.folder.cmp(&from.folder),
            &in_tree,
            &|_| Ordering::Equal,
        ];
        // Each overlay has the names of its base, and an answer from one does not depend on the others.
        let nearby = folder_key(key, from.folder);
        for (scope, question) in scopes.into_iter().zip([nearby, nearby, key, key]) {
            self.note_question(question);
            let anywhere = if namespace.is_none() { self.narrow(&all.by_source, scope) } else { &[] };
            for candidates in [self.narrow(same, scope), self.narrow(unstated, scope), anywhere] {
                let objects = candidates.iter().filter_map(|id| self.get(*id));
                let found = objects.filter(|object| matches(object));
                let mut found = found.inspect(|object| self.note_question(object_key(object.id())));
                let Some(first) = found.next() else { continue };
                let is_one =
                    found.enumerate().all(|(count, other)| count < MOST_COPIES && is_copy(first, other));
                return if is_one { Resolved::One(first) } else { Resolved::Ambiguous };
            }
        }
        Resolved::Missing
    }

    /// The run of a sorted list for which `compare` answers "equal".
    fn narrow<'a>(&self, ids: &'a [u32], compare: &dyn Fn(&Object) -> Ordering) -> &'a [u32] {
        let start = ids.partition_point(|id| self.get(*id).is_some_and(|object| compare(object).is_lt()));
        let end = ids.partition_point(|id| self.get(*id).is_some_and(|object| compare(object).is_le()));
        ids.get(start..end).unwrap_or_default()
    }
}
