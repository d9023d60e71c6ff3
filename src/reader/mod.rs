//! What providers read manifests with.

mod field;
mod frozen;
mod refusals;
mod schema;
#[cfg(feature = "trace-fields")]
pub mod trace;
mod update;
mod value;

pub use field::Field;
pub(crate) use frozen::{Frozen, Omitted};
pub(crate) use refusals::Unique;
pub use update::Update;
pub use value::{Name, Read};

use crate::finding::{Fault, Gap, Log, Unknown};
use crate::inventory::{Inventory, View};
use crate::object::{ApiVersion, Object, Place, Resolved, Store, Text, split_api_version};

/// On an infrastructure cluster that something other than its provider reconciles.
pub(crate) const MANAGED_BY: &str = "cluster.x-k8s.io/managed-by";

/// The objects that make up one cluster, as far as they were found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Members<'a> {
    pub cluster: Option<&'a Object>,
    pub infrastructure: Option<&'a Object>,
    pub control_plane: Option<&'a Object>,
}

/// One object, and all that a provider may consult while reading it.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    pub object: &'a Object,
    pub members: Members<'a>,
    pub store: &'a Store,
    pub inventory: &'a Inventory,
    pub log: &'a Log,
}

/// A reference to another object, in the form of either Cluster API version.
#[derive(Debug)]
pub struct Reference<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
    pub namespace: Option<&'a str>,
    pub place: Place,
}

impl<'a> Reference<'a> {
    pub fn read(field: &Field<'a>) -> Option<Self> {
        if field.report_if_unknown() {
            return None;
        }
        let node = field.node()?;
        // A placeholder in the name equals itself, and one in the version changes nothing.
        for (key, child) in node.entries() {
            let hides_kind = match key.as_str() {
                "kind" | "apiGroup" => true,
                "apiVersion" => child.as_str().is_some_and(has_placeholder_for_group),
                _ => false,
            };
            if hides_kind && Field::new(child, field.log()).report_if_unknown() {
                return None;
            }
        }
        let text = |key| node.child(key).and_then(|child| child.as_str()).filter(|text| !text.is_empty());
        Some(Self {
            group: text("apiGroup").or(text("apiVersion").map(|both| split_api_version(both).0))?,
            kind: text("kind")?,
            name: text("name")?,
            namespace: text("namespace"),
            place: Place::from(node.child("name")?),
        })
    }

    pub fn resolve<'s>(&self, store: &'s Store, from: &Object) -> Resolved<'s> {
        let namespace = self.namespace.or(from.namespace.as_deref());
        store.resolve_from(from, namespace, self.group, self.kind, self.name)
    }
}

/// Whether it was read from an API server, and so has what admission and controllers have written.
pub(crate) fn is_stored(object: &Object) -> bool {
    object.root.child("status").is_some_and(|status| !status.entries().is_empty())
        || object.root.at("metadata.resourceVersion").is_some()
}

pub(crate) fn has_placeholder_for_group(api_version: &str) -> bool {
    api_version.bytes().take_while(|byte| *byte != b'/').any(|byte| matches!(byte, b'$' | b'{'))
}

impl<'a> Reader<'a> {
    /// The same surroundings, for another object.
    pub fn of(&self, object: &'a Object) -> Reader<'a> {
        self.log.consult(object);
        Reader { object, ..*self }
    }

    pub fn root(&self) -> Field<'a> {
        Field::new(&self.object.root, self.log)
    }

    /// `spec`, or `spec.template.spec` in a `*Template` kind.
    pub fn spec(&self) -> Field<'a> {
        Field::spec_of(self.object, self.log)
    }

    pub fn version(&self) -> &'a str {
        &self.object.version
    }

    pub(crate) fn api_version(&self) -> ApiVersion {
        self.object.api_version()
    }

    pub fn report(&self, fault: Fault) {
        self.log.report(fault);
    }

    /// The Cluster's name, which providers put in tags. Without a Cluster: the label that names it, else the
    /// object's own name.
    pub fn cluster_name(&self) -> &'a str {
        let labelled = || self.object.label("cluster.x-k8s.io/cluster-name");
        self.members
            .cluster
            .map(|cluster| cluster.name.as_str())
            .or_else(labelled)
            .unwrap_or(&self.object.name)
    }

    /// The object's name, if that is what the cloud will see: not a placeholder, nor a template's name.
    pub fn own_name(&self) -> Option<Text> {
        let written = self.root().get("metadata.name").name().filter(|name| name.is_known);
        written.filter(|_| !self.object.is_template()).map(|name| name.text.into())
    }

    /// Whether the object exists already, so that checks made only on create no longer apply.
    pub fn is_live(&self) -> bool {
        is_stored(self.object) || self.store.previous(self.object).one().is_some()
    }

    /// Whether something other than the provider's controller reconciles the infrastructure.
    pub fn is_externally_managed(&self) -> bool {
        self.members.infrastructure.is_some_and(|object| object.annotation(MANAGED_BY).is_some())
    }

    pub fn inventory(&self, provider: &str) -> View<'a> {
        self.inventory.view(provider, self.object.namespace.as_deref(), self.cluster_name())
    }

    /// Says that only the cloud knows something. `commands` print what would tell, each in backticks.
    pub(crate) fn ask_for_inventory(
        &self,
        place: impl Into<Place>,
        reason: impl Into<String>,
        commands: &str,
    ) {
        let help = format!("Run {commands}. {}", Gap::MissingInventory.help());
        let (place, reason) = (place.into(), reason.into());
        self.log.unknown(Unknown { gap: Gap::MissingInventory, place, reason, help: Some(help) });
    }

    /// What `status` says of each resource. An object that is not ready does not say which one lags.
    pub(crate) fn readiness(&self) -> Option<bool> {
        let is_true = |path| self.object.root.at(path).and_then(|flag| flag.as_str()) == Some("true");
        (is_true("status.ready") || is_true("status.initialization.provisioned")).then_some(true)
    }

    /// The object that a reference means. Records it as unchecked if it is not in the input, or not unique.
    pub fn follow(&self, reference: &Reference) -> Option<&'a Object> {
        let Reference { kind, name, place, .. } = reference;
        let (gap, state) = match reference.resolve(self.store, self.object) {
            Resolved::One(object) => return Some(self.of(object).object),
            Resolved::Missing => (Gap::MissingObject, "is not in the input"),
            Resolved::Ambiguous => (Gap::AmbiguousReference, "matches several objects"),
        };
        self.log.unchecked(gap, place, format!("{kind} `{name}` {state}"));
        None
    }
}
