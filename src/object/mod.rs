//! Kubernetes objects as trees that remember where each value was written and how far to trust it.

mod api_version;
mod delivery;
mod gap;
mod json;
mod mutate;
mod node;
mod path;
mod place;
mod store;
mod trail;

pub(crate) use api_version::ApiVersion;
pub use delivery::Delivery;
pub(crate) use delivery::{SETTINGS_GROUP, Target, Wrapping};
pub use gap::Gap;
pub use node::{Node, NodeId, Span, Trust, Value, keys};
pub use path::{Path, Segment};
pub use place::{Place, Step, path_text};
pub use store::{Resolved, Store};
pub(crate) use trail::{Trail, Trails};

pub type Text = compact_str::CompactString;

/// Where an object was read from. References resolve in the same file first, then in the same folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source {
    /// Shared by the files of one folder or build.
    pub folder: u32,
    /// An index into the files that the surface read.
    pub file: u32,
}

impl Source {
    /// Builds take the numbers of folders from here on.
    const FIRST_BUILD: u32 = 1 << 31;

    /// For an object that kustomize, Flux or Argo CD makes from what is written in `file`.
    pub(crate) fn in_build(build: u32, file: u32) -> Self {
        Self { folder: Self::FIRST_BUILD + build, file }
    }

    pub(crate) fn build(self) -> Option<u32> {
        // The last number is for a previous folder that is gone.
        if self.folder == u32::MAX { None } else { self.folder.checked_sub(Self::FIRST_BUILD) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Standing {
    #[default]
    Final,
    /// A patch may replace what is written, so no finding on it is certain.
    Provisional,
    /// The state before an update: compared with, never checked.
    Previous,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub group: Text,
    pub version: Text,
    pub kind: Text,
    /// As written, placeholders included.
    pub name: Text,
    pub namespace: Option<Text>,
    pub source: Source,
    pub standing: Standing,
    pub root: Node,
    pub delivery: Option<std::sync::Arc<Delivery>>,
}

impl Object {
    /// `None` unless the tree has an `apiVersion` and a `kind`.
    pub fn new(root: Node, source: Source) -> Option<Self> {
        let text = |path| root.at(path).and_then(Node::as_str).filter(|text| !text.is_empty());
        let (group, version) = split_api_version(text("apiVersion")?);
        Some(Self {
            group: group.into(),
            version: version.into(),
            kind: text("kind")?.into(),
            name: text("metadata.name").or(text("metadata.generateName")).unwrap_or_default().into(),
            namespace: text("metadata.namespace").map(Text::from),
            source,
            standing: Standing::Final,
            root,
            delivery: None,
        })
    }

    /// Takes its kind and version from its tree again, after an edit.
    pub(crate) fn reread_header(&mut self) {
        let text = |key| self.root.child(key).and_then(Node::as_str);
        if let (Some(api_version), Some(kind)) = (text("apiVersion"), text("kind")) {
            let (group, version) = split_api_version(api_version);
            (self.group, self.version, self.kind) = (group.into(), version.into(), kind.into());
        }
    }

    pub fn from_json(json: &serde_json::Value, source: Source) -> Option<Self> {
        Self::new(Node::from(json), source)
    }

    /// The same object with another tree, for which the old one need not be copied first.
    pub(crate) fn with_root(&self, root: Node) -> Self {
        Self {
            group: self.group.clone(),
            version: self.version.clone(),
            kind: self.kind.clone(),
            name: self.name.clone(),
            namespace: self.namespace.clone(),
            root,
            delivery: self.delivery.clone(),
            ..*self
        }
    }

    /// Its position in the [`Store`]. A copy keeps the id of its original.
    pub fn id(&self) -> u32 {
        self.root.id.object
    }

    pub fn place(&self) -> Place {
        Place::from(self.root.child("kind").unwrap_or(&self.root))
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group == group
    }

    pub fn is_template(&self) -> bool {
        self.kind.ends_with("Template")
    }

    pub fn owner_kinds(&self) -> impl Iterator<Item = &str> {
        let owners = self.root.at("metadata.ownerReferences").map_or(&[][..], Node::items);
        owners.iter().filter_map(|owner| owner.child("kind")?.as_str())
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.root.at("metadata.labels")?.child(key)?.as_str()
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.root.at("metadata.annotations")?.child(key)?.as_str()
    }
}

/// The group, which is empty for Kubernetes' own kinds, and the version.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.rsplit_once('/').unwrap_or(("", api_version))
}
