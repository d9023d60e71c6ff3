//! A Flux or Argo CD object that leads to a build.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::nodes::content_hash;
use super::resource::Resource;
use crate::manifest::relevance::{FLUX_SOURCE, is_carrier};

pub fn is_deployer(group: &str, kind: &str) -> bool {
    is_carrier(group, kind) && group != FLUX_SOURCE
}

/// Cheap to copy and to look up, since every edit passes over all the deployers of a fleet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deployer {
    /// Equal for those with the same values, wherever they are written.
    pub content_hash: u64,
    resource: Arc<Resource>,
}

impl Deployer {
    pub fn of(resource: &Resource) -> Option<Self> {
        is_deployer(&resource.id.group, &resource.id.kind).then(|| Self {
            content_hash: content_hash(&resource.root),
            resource: Arc::new(resource.clone()),
        })
    }
}

impl Deref for Deployer {
    type Target = Resource;

    fn deref(&self) -> &Resource {
        &self.resource
    }
}

impl Hash for Deployer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.content_hash, self.file()).hash(state);
    }
}
