//! An object on its way through a build.

use super::nodes::{as_text, section, set, size, text};
use super::origin::Origin;
use crate::manifest::relevance::is_subject;
use crate::object::{Node, Text, split_api_version};

/// An empty part stands for any, where the id selects.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Id {
    pub group: Text,
    pub version: Text,
    pub kind: Text,
    pub name: Text,
    pub namespace: Text,
}

impl Id {
    pub fn of(root: &Node) -> Self {
        let (group, version) = split_api_version(text(root, "apiVersion"));
        Self {
            group: group.into(),
            version: version.into(),
            kind: text(root, "kind").into(),
            name: text(root, "metadata.name").into(),
            namespace: text(root, "metadata.namespace").into(),
        }
    }

    /// From a selector or a field specification.
    pub fn selecting(selector: &Node) -> Self {
        let [group, version, kind, name, namespace] =
            ["group", "version", "kind", "name", "namespace"].map(|key| Text::from(text(selector, key)));
        Self { group, version, kind, name, namespace }
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group == group
    }

    pub fn is_subject(&self) -> bool {
        is_subject(&self.group, &self.kind)
    }

    /// kustomize knows this of Kubernetes' own kinds alone.
    pub fn is_cluster_scoped(&self) -> bool {
        let kinds =
            ["Namespace", "CustomResourceDefinition", "ClusterRole", "ClusterRoleBinding", "StorageClass"];
        kinds.contains(&self.kind.as_str())
    }

    pub fn effective_namespace(&self) -> &str {
        if self.namespace.is_empty() { "default" } else { &self.namespace }
    }

    pub fn is_same(&self, other: &Id) -> bool {
        self.name == other.name
            && self.is(&other.group, &other.kind)
            && self.version == other.version
            && self.effective_namespace() == other.effective_namespace()
    }

    pub fn selects_type(&self, other: &Id) -> bool {
        let pairs = [(&self.kind, &other.kind), (&self.group, &other.group), (&self.version, &other.version)];
        pairs.iter().all(|(wanted, actual)| wanted.is_empty() || wanted == actual)
    }

    pub fn selects(&self, other: &Id) -> bool {
        self.selects_type(other)
            && (self.name.is_empty() || self.name == other.name)
            && (self.namespace.is_empty() || self.namespace == other.effective_namespace())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub root: Node,
    pub id: Id,
    /// The ids that it had, the first first. Patches and references may still use them.
    pub earlier: Vec<Id>,
    pub prefixes: Vec<Text>,
    pub suffixes: Vec<Text>,
    /// A generated object whose name is to end in a hash of its content.
    pub needs_hash: bool,
    /// Something that netfit does not apply may change it.
    pub is_provisional: bool,
    /// A chart made it from values that may not be all, or not the real ones.
    pub is_tentative: bool,
    /// Whether it comes from, or through, a file that is to be checked.
    pub is_asked: bool,
    pub delivery: Option<std::sync::Arc<crate::object::Delivery>>,
}

impl Resource {
    pub fn new(root: Node) -> Self {
        Self {
            id: Id::of(&root),
            root,
            earlier: Vec::new(),
            prefixes: Vec::new(),
            suffixes: Vec::new(),
            needs_hash: false,
            is_provisional: false,
            is_tentative: false,
            is_asked: false,
            delivery: None,
        }
    }

    /// What a copy costs, in bytes. A list may have room for twice what it holds.
    pub fn size(&self) -> usize {
        let names = self.earlier.len() * size_of::<Id>()
            + (self.prefixes.len() + self.suffixes.len()) * size_of::<Text>();
        size(&self.root) + 2 * (size_of::<Self>() + names)
    }

    /// The file that it was written in.
    pub fn file(&self) -> u32 {
        Origin::of(&self.root).file
    }

    /// What a notice about all of it points at.
    pub fn head(&self) -> &Node {
        self.root.child("kind").unwrap_or(&self.root)
    }

    pub fn original_id(&self) -> &Id {
        self.earlier.first().unwrap_or(&self.id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.earlier.iter().chain([&self.id])
    }

    pub fn remember_id(&mut self) {
        if self.earlier.last() != Some(&self.id) {
            self.earlier.push(self.id.clone());
        }
    }

    /// To be called after any change that may have touched its name.
    pub fn refresh_id(&mut self) {
        self.id = Id::of(&self.root);
    }

    pub fn set_metadata(&mut self, key: &str, value: Node) {
        if let Some(metadata) = section(&mut self.root, "metadata", &value) {
            set(metadata, key, as_text(value));
        }
        self.refresh_id();
    }

    /// `key` is `labels` or `annotations`.
    pub fn add_metadata(&mut self, key: &str, pairs: &[(Text, Node)]) {
        for (name, value) in pairs {
            let metadata = section(&mut self.root, "metadata", value);
            if let Some(map) = metadata.and_then(|metadata| section(metadata, key, value)) {
                set(map, name, as_text(value.clone()));
            }
        }
    }

    /// `section` is `labels` or `annotations`.
    pub fn metadata_entry(&self, section: &str, key: &str) -> Option<&str> {
        self.root.child("metadata")?.child(section)?.child(key)?.as_str()
    }
}
