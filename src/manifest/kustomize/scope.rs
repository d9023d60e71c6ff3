//! What a kustomization says about where its objects belong: with which others, and in which namespace.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Vertex};
use super::objects_of;
use crate::object::{Object, Source, Text};

/// Gives the files of one build one folder. A file that several builds share keeps its own.
pub fn assign_folders(graph: &Graph, objects: &[Object], sources: &mut [Source]) {
    let mut listings: FxHashMap<u32, usize> = FxHashMap::default();
    graph
        .vertices
        .iter()
        .flat_map(|vertex| &vertex.files)
        .for_each(|file| *listings.entry(*file).or_default() += 1);
    let is_own = |file: &&u32| listings.get(file) == Some(&1);
    let mut pending: Vec<(usize, &Vertex)> =
        graph.vertices.iter().enumerate().filter(|(_, vertex)| vertex.includers != 1).collect();
    while let Some((index, vertex)) = pending.pop() {
        let build = graph.reach([index], |_, child| child.includers == 1);
        let mut files: Vec<&u32> = build.iter().flat_map(|(_, part)| &part.files).filter(is_own).collect();
        // Namesakes in one build are told apart by a prefix or a namespace, so they stay in their own parts.
        let mut names = FxHashSet::default();
        let mut members = files.iter().filter_map(|file| objects.get(objects_of(objects, **file))).flatten();
        if !members.all(|object| names.insert((&object.kind, &object.name))) {
            files = vertex.files.iter().filter(is_own).collect();
            let children =
                vertex.children.iter().filter_map(|child| Some((*child, graph.vertices.get(*child)?)));
            pending.extend(children.filter(|(_, child)| child.includers == 1));
        }
        let Some(folder) = sources.get(vertex.read.file as usize).map(|source| source.folder) else {
            continue;
        };
        for file in files {
            sources.get_mut(*file as usize).into_iter().for_each(|source| source.folder = folder);
        }
    }
}

/// Fills in an omitted namespace where every build of the file gives it the same one.
pub fn assign_namespaces(graph: &Graph, objects: &mut [Object]) {
    let roots = graph.vertices.iter().enumerate().filter(|(_, vertex)| vertex.includers == 0);
    let mut pending: Vec<(usize, Option<&Text>)> = roots.map(|(index, _)| (index, None)).collect();
    let mut visits: FxHashMap<usize, Vec<Option<&Text>>> = FxHashMap::default();
    let mut agreed: FxHashMap<u32, Option<&Text>> = FxHashMap::default();
    while let Some((index, outer)) = pending.pop() {
        let Some(vertex) = graph.vertices.get(index) else { continue };
        let namespace = outer.or(vertex.read.namespace.as_ref());
        // Two different namespaces already show that the builds disagree.
        let earlier = visits.entry(index).or_default();
        if earlier.len() >= 2 || earlier.contains(&namespace) {
            continue;
        }
        earlier.push(namespace);
        pending.extend(vertex.children.iter().map(|child| (*child, namespace)));
        for file in &vertex.files {
            let known = agreed.entry(*file).or_insert(namespace);
            *known = known.filter(|_| *known == namespace);
        }
    }
    for object in objects.iter_mut().filter(|object| object.namespace.is_none()) {
        object.namespace = agreed.get(&object.source.file).copied().flatten().cloned();
    }
}
