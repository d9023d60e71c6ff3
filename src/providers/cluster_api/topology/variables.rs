//! The values that patches read: the Cluster's variables, the class's defaults, and the built-in ones.

use crate::finding::Gap;
use crate::object::{Node, NodeId, Text, Trust, Value};
use crate::reader::{Field, Reader};

/// A map by name. Where it is open, what it lacks is unknown rather than unset.
#[derive(Clone, Debug)]
pub struct Variables<'a> {
    pub root: Node,
    definitions: &'a [Node],
}

const OPEN: Trust = Trust::Open(Gap::UnappliedPatch);

fn open_map(id: NodeId, entries: impl IntoIterator<Item = (&'static str, Option<Node>)>) -> Node {
    let entries = entries.into_iter().filter_map(|(key, node)| Some((Text::from(key), node?)));
    Node { value: Value::Map(entries.collect()), trust: OPEN, id, ..Node::default() }
}

fn schema(definition: &Node) -> Option<&Node> {
    definition.at("schema.openAPIV3Schema")
}

impl<'a> Variables<'a> {
    pub fn of(class: &Reader<'a>, cluster: Option<(&Reader, &Field)>) -> Self {
        let definitions = class.spec().get("variables").node().map_or(&[][..], Node::items);
        let mut variables = Self { root: open_map(class.object.place().node, []), definitions };
        let Some((cluster, topology)) = cluster else { return variables };
        variables.root.trust = Trust::Written;
        variables.assign(&topology.get("variables"));
        for definition in
            definitions.iter().filter(|_| variables.root.trust == Trust::Written).collect::<Vec<_>>()
        {
            let default = schema(definition).and_then(|schema| schema.child("default"));
            if let Some((name, default)) = definition.child("name").and_then(Node::as_str).zip(default)
                && variables.root.child(name).is_none()
            {
                variables.set(name, default);
            }
        }

        let copy = |path| cluster.object.root.at(path).cloned();
        let id = variables.root.id;
        let network = [
            ("pods", copy("spec.clusterNetwork.pods.cidrBlocks")),
            ("services", copy("spec.clusterNetwork.services.cidrBlocks")),
            ("serviceDomain", copy("spec.clusterNetwork.serviceDomain")),
        ];
        let own = [
            ("name", copy("metadata.name")),
            ("namespace", copy("metadata.namespace")),
            ("network", Some(open_map(id, network))),
            ("topology", Some(open_map(id, [("version", copy("spec.topology.version"))]))),
        ];
        variables.set("builtin", &open_map(id, [("cluster", Some(open_map(id, own)))]));
        variables
    }

    /// With the overrides and built-in values of the control plane or of one group of workers.
    pub fn scoped(&self, builtin: &str, entry: Option<&Field>) -> Self {
        let mut scoped = self.clone();
        let Some(entry) = entry else { return scoped };
        scoped.assign(&entry.get("variables.overrides"));
        let copy = |key| entry.node()?.child(key).cloned();
        let version = self.root.at("builtin.cluster.topology.version").cloned();
        let own = [
            ("replicas", copy("replicas")),
            ("class", copy("class")),
            ("topologyName", copy("name")),
            ("version", version),
        ];
        if let Some(slot) =
            scoped.root.child_mut("builtin").and_then(|all| all.child_or_insert(builtin, false))
        {
            *slot = open_map(self.root.id, own);
        }
        scoped
    }

    fn assign(&mut self, list: &Field) {
        if !list.is_complete() {
            self.root.trust = OPEN;
        }
        for item in list.node().map_or(&[][..], Node::items) {
            match (
                item.child("name").filter(|name| !matches!(name.trust, Trust::Unknown(_))),
                item.child("value"),
            ) {
                (Some(name), Some(value)) => self.set(name.as_str().unwrap_or_default(), value),
                _ => self.root.trust = OPEN,
            }
        }
    }

    fn set(&mut self, name: &str, value: &Node) {
        let is_it = |definition: &&Node| definition.child("name").and_then(Node::as_str) == Some(name);
        let schema = self.definitions.iter().find(is_it).and_then(schema);
        if let Some(slot) = self.root.child_or_insert(name, false) {
            *slot = value.clone();
            schema.into_iter().for_each(|schema| apply_defaults(slot, schema));
        }
    }

    /// Follows `a.b[0].c`. `Err` holds the deepest node on the way if the value is not there.
    pub fn find(&self, path: &str) -> Result<&Node, &Node> {
        let mut steps = path.split(['.', '[']).filter(|step| !step.is_empty());
        steps.try_fold(&self.root, |node, step| match step.strip_suffix(']') {
            Some(position) => {
                position.parse().ok().and_then(|position: usize| node.items().get(position)).ok_or(node)
            }
            None => node.child(step).ok_or(node),
        })
    }
}

/// As the API server defaults a custom resource: only inside what is there.
fn apply_defaults(value: &mut Node, schema: &Node) {
    let properties = schema.child("properties").map_or(&[][..], Node::entries);
    let is_closed = !matches!(value.trust, Trust::Open(_) | Trust::Unknown(_));
    match &mut value.value {
        Value::Map(entries) => {
            for (key, property) in properties.iter().filter(|_| is_closed) {
                if let Some(default) =
                    property.child("default").filter(|_| entries.iter().all(|(name, _)| name != key))
                {
                    entries.push((key.clone(), default.clone()));
                }
            }
            for (key, child) in entries {
                let declared = properties.iter().find(|(name, _)| name == key).map(|(_, property)| property);
                declared
                    .or(schema.child("additionalProperties"))
                    .into_iter()
                    .for_each(|inner| apply_defaults(child, inner));
            }
        }
        Value::List(items) => {
            schema
                .child("items")
                .into_iter()
                .for_each(|inner| items.iter_mut().for_each(|item| apply_defaults(item, inner)));
        }
        _ => {}
    }
}
