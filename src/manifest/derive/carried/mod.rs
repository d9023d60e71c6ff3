//! Takes add-ons out of the objects that carry them, as objects of their own whose nodes point at the inner lines.
//! The engine then joins them to their clusters.

mod control_plane;
mod opener;
mod outline;

use std::collections::BTreeSet;

use opener::Opener;
pub use opener::settings_root;

use super::embedded;
use super::library::Library;
use super::nodes::{list, text};
use super::origin::{Details, Origin, computed};
use super::provenance::{Builds, Built, WrittenName};
use crate::manifest::limits::Limit;
use crate::manifest::lines::line_end;
use crate::memory::cost;
use crate::object::{Node, Object, Source, Target, Text, Value};
use crate::parallel;
use crate::providers::cluster_api::carriers::{CHART_PROXY, GROUP, RESOURCE_SET};
use crate::providers::kind_of;

/// A node to point at in the place of one that may span many lines.
pub fn first_line(node: &Node, library: &Library) -> Node {
    let mut short = computed(Value::Null, node);
    let end = line_end(library.text(Origin::of(node).file), node.span.start as usize);
    short.span.end = short.span.end.min(end as u32);
    short
}

/// The kind and name of each object that a ClusterResourceSet lists, with the source of that set.
pub fn listed_in(objects: &[Object]) -> impl Iterator<Item = (Source, (Text, Text))> {
    objects.iter().filter(|object| object.is(GROUP, RESOURCE_SET)).flat_map(|set| {
        let entries = list(&set.root, "spec.resources").iter();
        entries.map(|entry| (set.source, (text(entry, "kind").into(), text(entry, "name").into())))
    })
}

/// Appends what `objects` carry to them. The error has the file at fault.
pub fn unpack(
    objects: &mut Vec<Object>,
    listed: &BTreeSet<(Text, Text)>,
    library: &Library,
    builds: &mut Builds,
) -> Result<(), (u32, Limit)> {
    let numbered: Vec<(u32, &Object)> = (0..).zip(objects.iter()).collect();
    let opened = parallel::map(&numbered, |(id, carrier)| {
        let is_built = builds.objects.contains_key(id);
        open(carrier, is_built, listed, library, &builds.details)
            .map_err(|limit| (carrier.source.file, limit))
    });
    let mut all = Vec::new();
    for (id, found) in (0..).zip(opened) {
        let is_asked = builds.objects.get(&id).is_none_or(|built| built.is_asked);
        all.extend(found?.into_iter().map(|object| (object, is_asked)));
    }
    for (mut object, is_asked) in all {
        let written = WrittenName { name: object.name.clone(), namespace: object.namespace.clone() };
        let build = object.source.build().unwrap_or(u32::MAX);
        let mut built = Built::new(build, object.source.file, written, is_asked);
        let mut index = 0;
        object.root.walk_mut(&mut |node| {
            built.record(index, Origin::of(node));
            index += 1;
        });
        builds.objects.insert(objects.len() as u32, built);
        objects.push(object);
    }
    Ok(())
}

fn open(
    carrier: &Object,
    is_built: bool,
    listed: &BTreeSet<(Text, Text)>,
    library: &Library,
    details: &Details,
) -> Result<Vec<Object>, Limit> {
    let is_listed =
        carrier.group.is_empty() && listed.contains(&(carrier.kind.clone(), carrier.name.clone()));
    let cargo = kind_of(&carrier.group, &carrier.kind).map_or(&[][..], |(_, kind)| kind.cargo);
    let has_cargo = !carrier.is_template() && control_plane::is_loaded(carrier, cargo);
    if !(is_listed || has_cargo || carrier.is(GROUP, CHART_PROXY) || opener::holds_settings(carrier)) {
        return Ok(Vec::new());
    }
    let mut carrier = carrier.clone();
    if !is_built {
        Origin::in_file(carrier.source.file).give_to_all(&mut carrier.root);
    }
    let parse = |node: &Node, text: &str| embedded::documents_as(node, text, library, details);
    let anchor = |node: &Node| first_line(node, library);
    let mut opener = Opener::new(&carrier, &parse, &anchor);
    if is_listed {
        opener.resource_set_entries()?;
    } else if has_cargo {
        opener.control_plane(cargo)?;
    } else if carrier.group == GROUP {
        opener.chart_proxy()?;
    } else {
        opener.target = carrier.delivery.as_ref().map_or(Target::Beside, |it| it.target.clone());
        opener.settings_files(&carrier.root, None)?;
    }
    for object in &opener.found {
        library.context.hold(1, cost::OBJECT + super::nodes::size(&object.root))?;
    }
    Ok(opener.found)
}

/// What a control plane carries that a ClusterClass has made. Its patches may have put a text together, so each
/// node points at the whole of that text.
pub fn carried_by_produced(control_plane: &Object) -> Vec<Object> {
    let parse = |carrier: &Node, text: &str| {
        let Ok(Some(mut roots)) = Library::of(&[]).parse(text) else { return Ok(None) };
        for root in &mut roots {
            root.walk_mut(&mut |node| node.id = carrier.id);
        }
        Ok(Some(roots))
    };
    let anchor = |node: &Node| Node { id: node.id, ..Node::default() };
    let mut opener = Opener::new(control_plane, &parse, &anchor);
    let cargo = kind_of(&control_plane.group, &control_plane.kind).map_or(&[][..], |(_, kind)| kind.cargo);
    opener.control_plane(cargo).map(|()| opener.found).unwrap_or_default()
}
