//! How an add-on gets to the clusters that run it.

use super::{Node, NodeId, Object, Text, Value};

/// The group of the objects that netfit makes of settings which are no Kubernetes object, such as a chart's
/// values. The kind says whose they are, and `spec` holds them.
pub(crate) const SETTINGS_GROUP: &str = "settings.netfit.invalid";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Delivery {
    pub(crate) target: Target,
    /// Set if it is written inside another object.
    pub(crate) wrapping: Option<Wrapping>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    /// The cluster that Flux or Argo CD runs in, which no manifest names.
    Untold,
    Named {
        namespace: Option<Text>,
        name: Text,
    },
    /// The cluster whose API has this host.
    Server(Text),
    /// Those that its carrier selects, is listed for or is the control plane of.
    OfCarrier,
    /// The one that it lies beside, like a bare add-on.
    Beside,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Wrapping {
    /// With nothing but its metadata.
    pub carrier: Object,
    pub field: String,
    /// Whether the field holds the settings as a tree, so that a path leads on into them.
    pub is_tree: bool,
    /// A Go template that gives the settings for each cluster. The object itself is then only their outline.
    pub template: Option<Text>,
}

impl Wrapping {
    pub fn new(carrier: &Object, field: impl Into<String>) -> Self {
        let metadata = carrier.root.child("metadata").map(|node| ("metadata".into(), node.clone()));
        let id = NodeId { object: u32::MAX, index: 0 };
        let root = Node { id, ..Value::Map(metadata.into_iter().collect()).into() };
        Self { carrier: carrier.with_root(root), field: field.into(), is_tree: false, template: None }
    }

    /// What the carrier calls a path of the object inside it.
    pub fn outer_path(&self, inner: &str) -> String {
        let rest = inner.strip_prefix("spec").filter(|_| self.is_tree);
        format!("{}{}", self.field, rest.unwrap_or_default())
    }
}

impl Object {
    pub(crate) fn wrapping(&self) -> Option<&Wrapping> {
        self.delivery.as_ref()?.wrapping.as_ref()
    }

    /// Whether it was taken out of a field of another object.
    pub fn is_carried(&self) -> bool {
        self.wrapping().is_some()
    }

    /// The object that a person would say it is in: its carrier, or else itself.
    pub(crate) fn outermost(&self) -> &Object {
        self.wrapping().map_or(self, |wrapping| &wrapping.carrier)
    }

    pub(super) fn has_carrier_of(&self, other: &Object) -> bool {
        let [own, theirs] = [self, other].map(|object| {
            let carrier = &object.wrapping()?.carrier;
            Some((&carrier.kind, &carrier.namespace, &carrier.name))
        });
        own == theirs
    }
}
