//! How a provider describes a kind that it reads.

use super::RangeFields;
use crate::config::{ALLOCATION_ANNOTATION, WAIVER_ANNOTATION_PREFIX};
use crate::model::{Cluster, Group};
use crate::object::{ApiVersion, Gap, Node, Object, SETTINGS_GROUP, Trust};
use crate::reader::{MANAGED_BY, Reader, Reference, Update};

/// A kind that a provider reads. It stands for its `*Template` kind too.
#[derive(Clone, Debug)]
pub struct Kind {
    pub group: &'static str,
    pub name: &'static str,
    /// The versions that can be read, newest first. Any other is reported as unchecked.
    pub versions: &'static [&'static str],
    pub role: Role,
    /// Says what each change to the object comes to.
    pub update: Option<fn(&Update)>,
    /// The dotted paths under `spec` that are read, and so all that the policy asks the cluster for. They pass
    /// through lists. `None` is the whole `spec`, which must then hold no secret.
    pub masks: Option<&'static [&'static str]>,
    /// The annotations that its reader goes by, so that a change to one counts as a change.
    pub annotations: &'static [&'static str],
    /// Whether it has machines of its own, `spec.replicas` and a `/scale` subresource.
    pub scales: bool,
    /// Whether a controller usually makes it, for an owner that counts its machines.
    pub is_made_for_owner: bool,
    /// Whether its machines are in a subnet of the cluster's network, whatever the object says.
    pub stays_in_network: bool,
    pub range_fields: Option<&'static RangeFields>,
    oldest_served: ApiVersion,
    pub(crate) defaulting: Defaulting,
    /// Reads the ports that its balancers send to and the traffic that it lets through, once all else is read.
    pub(crate) paths: Option<fn(&Reader, &mut Cluster)>,
    /// Sets the surge of a control plane's machines.
    pub(crate) surge: Option<fn(&Reader, &mut Group)>,
    pub(crate) cargo: &'static [Cargo],
    /// A control plane that runs as pods of another cluster.
    pub(crate) is_hosted: bool,
    /// Settings that change a control plane's ranges, and so are read before any CNI.
    pub(crate) amends_control_plane: bool,
    /// An add-on of the management cluster, which machines refer to.
    pub(super) is_referred_to: bool,
    has_network: bool,
    is_for_admission: bool,
}

/// A field under a control plane's `spec` that may hold add-ons or further settings.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cargo {
    /// Files for its machines, and the kind of settings that reads those which configure the distribution.
    Files(&'static str, Option<&'static str>),
    /// Charts, each with `chartname` and `values`.
    Charts(&'static str),
    /// A whole configuration and patches to it, and the kind of settings that reads them.
    MachineConfig(&'static str, &'static str),
}

/// What changes an object before its schema is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Defaulting {
    /// The kind has no mutating webhook.
    None,
    /// A mutating webhook may drop empty values and write omitted ones back as empty. It gives a real value
    /// to these required keys, each listed after the key of the map or list that it is in.
    Webhook(&'static [(&'static str, &'static str)]),
}

/// What an object is to a cluster, with the function that reads it into the model. They run in this order.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// The Cluster, whose ranges are read first.
    Cluster,
    /// A ClusterClass. It is read for each Cluster that names it, or alone if none does.
    Class,
    Infrastructure(fn(&Reader, &mut Cluster)),
    ControlPlane(fn(&Reader, &mut Cluster)),
    /// A MachineDeployment or the like.
    Group,
    /// What a group's machines are made from. It runs once for each group that uses it.
    Machine(fn(&Reader, &mut Cluster, &mut Group)),
    /// Joins the only Cluster in its file or, if that has none, in its folder. Else the add-ons of a folder are checked together.
    Addon(fn(&Reader, &mut Cluster)),
    /// A general kind, such as Deployment, of which only the objects that pass the test are add-ons.
    AddonIf(fn(&Object) -> bool, fn(&Reader, &mut Cluster)),
    /// Read only when another object refers to it.
    Support,
}

impl Role {
    /// [`Role::AddonIf`] for a Deployment or the like, whose reader the policy has no use for.
    pub(crate) const fn workload(is_addon: fn(&Object) -> bool, read: fn(&Reader, &mut Cluster)) -> Self {
        if cfg!(all(feature = "admission-only", target_family = "wasm")) {
            return Self::AddonIf(|_| false, |_, _| {});
        }
        Self::AddonIf(is_addon, read)
    }
}

impl Kind {
    pub(crate) const fn new(
        group: &'static str,
        name: &'static str,
        versions: &'static [&'static str],
        role: Role,
    ) -> Self {
        Self {
            group,
            name,
            versions,
            role,
            update: None,
            masks: None,
            annotations: &[],
            scales: false,
            is_made_for_owner: false,
            stays_in_network: false,
            range_fields: None,
            oldest_served: ApiVersion::EARLIEST,
            defaulting: Defaulting::Webhook(&[]),
            paths: None,
            surge: None,
            cargo: &[],
            is_hosted: false,
            amends_control_plane: false,
            is_referred_to: false,
            has_network: true,
            is_for_admission: true,
        }
    }

    /// Settings that are no Kubernetes object: the values of the chart of this name, or a file in a ConfigMap.
    pub(crate) const fn settings(name: &'static str, read: fn(&Reader, &mut Cluster)) -> Self {
        Self::new(SETTINGS_GROUP, name, &["v1"], Role::AddonIf(|_| true, read))
    }

    #[cfg(feature = "authoring")]
    pub(crate) const fn amending_control_plane(self) -> Self {
        Self { amends_control_plane: true, ..self }
    }

    pub(crate) const fn with_paths(self, read: fn(&Reader, &mut Cluster)) -> Self {
        Self { paths: Some(read), ..self }
    }

    pub(crate) const fn surging(self, read: fn(&Reader, &mut Group)) -> Self {
        Self { surge: Some(read), ..self.scaling() }
    }

    pub(crate) const fn carrying(self, cargo: &'static [Cargo]) -> Self {
        Self { cargo, ..self }
    }

    pub(crate) const fn hosted(self) -> Self {
        Self { is_hosted: true, ..self.without_network() }
    }

    pub(crate) const fn referred_to(self) -> Self {
        Self { is_referred_to: true, ..self }
    }

    /// Says that it has no range for the policy to allocate, or to compare across the fleet.
    pub(crate) const fn without_network(self) -> Self {
        Self { has_network: false, ..self }
    }

    /// Says that the policy would find nothing in it, and so neither gates nor reads it.
    pub(crate) const fn outside_admission(self) -> Self {
        Self { is_for_admission: false, ..self.without_network() }
    }

    /// The policy neither gates nor reads general kinds, such as Deployment and Secret. It reads a ClusterClass
    /// only for a Cluster that names it.
    pub fn is_judged(&self) -> bool {
        self.is_for_admission && !matches!(self.role, Role::AddonIf(..) | Role::Support | Role::Class)
    }

    pub(crate) const fn on_update(self, update: fn(&Update)) -> Self {
        Self { update: Some(update), ..self }
    }

    /// Says that current releases no longer serve the versions before this one, though they can be read.
    pub(crate) const fn served_since(self, oldest_served: ApiVersion) -> Self {
        Self { oldest_served, ..self }
    }

    pub(crate) const fn reading(self, paths: &'static [&'static str]) -> Self {
        Self { masks: Some(paths), ..self }
    }

    pub(crate) const fn with_annotations(self, annotations: &'static [&'static str]) -> Self {
        Self { annotations, ..self }
    }

    pub(crate) const fn scaling(self) -> Self {
        Self { scales: true, ..self }
    }

    pub(crate) const fn made_for_owner(self) -> Self {
        Self { is_made_for_owner: true, ..self }
    }

    pub(crate) const fn staying_in_network(self) -> Self {
        Self { stays_in_network: true, ..self }
    }

    pub(crate) const fn with_ranges(self, fields: &'static RangeFields) -> Self {
        Self { range_fields: Some(fields), ..self }
    }

    /// Whether its objects can hold a cluster's network. A managed control plane's do, which has no machines.
    pub fn holds_network(&self) -> bool {
        matches!(self.role, Role::Infrastructure(_) | Role::ControlPlane(_))
            && !self.scales
            && self.has_network
    }

    /// All that is read of a stored object beside `metadata`, as dotted paths from its root.
    pub fn field_masks(&self, is_template: bool) -> Vec<String> {
        let spec = if is_template { "spec.template.spec" } else { "spec" };
        let mut masks = match self.masks {
            Some(paths) => paths.iter().map(|path| format!("{spec}.{path}")).collect(),
            None => vec!["spec".to_owned()],
        };
        if self.holds_network() {
            masks.push("status".to_owned());
        }
        masks
    }

    /// Whether a finding can depend on this annotation of one of its objects.
    pub fn heeds_annotation(&self, key: &str) -> bool {
        key.starts_with(WAIVER_ANNOTATION_PREFIX)
            || (self.holds_network() && [ALLOCATION_ANNOTATION, MANAGED_BY].contains(&key))
            || self.annotations.contains(&key)
    }

    pub(crate) const fn defaulted_by(self, defaulting: Defaulting) -> Self {
        Self { defaulting, ..self }
    }

    /// Whether netfit can read this version.
    pub fn reads(&self, version: &str) -> bool {
        self.versions.contains(&version)
    }

    /// The versions that the provider's current releases serve, newest first.
    pub fn served_versions(&self) -> impl Iterator<Item = &'static str> {
        let is_served = |version: &&str| ApiVersion::parse(version) >= Some(self.oldest_served);
        self.versions.iter().copied().filter(is_served)
    }

    /// To derive `Copy` instead would change how callers' closures capture a released type.
    pub(super) const fn const_clone(&self) -> Self {
        Self { ..*self }
    }
}

impl Reference<'_> {
    /// An object of which nothing is known, for a reference that leads nowhere.
    pub fn stand_in(&self, kind: &Kind, from: &Object) -> Object {
        Object {
            group: self.group.into(),
            version: kind.versions.first().copied().unwrap_or_default().into(),
            kind: self.kind.into(),
            name: self.name.into(),
            namespace: from.namespace.clone(),
            source: from.source,
            standing: from.standing,
            delivery: None,
            root: Node { trust: Trust::Unknown(Gap::MissingObject), id: self.place.node, ..Node::default() },
        }
    }
}
