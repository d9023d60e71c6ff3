use super::{PROVIDERS, Provider};
use crate::model::{Cluster, Group};
use crate::object::Object;
use crate::reader::{Reader, Update};

/// A kind that a provider reads. It stands for its `*Template` kind too.
#[derive(Debug)]
pub struct Kind {
    pub group: &'static str,
    pub name: &'static str,
    /// Newest first. Any other version is reported as unchecked.
    pub versions: &'static [&'static str],
    pub role: Role,
    /// Says what each change to the object comes to.
    pub update: Option<fn(&Update)>,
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
    /// Joins the only Cluster in its file. Else the add-ons of a folder are checked together.
    Addon(fn(&Reader, &mut Cluster)),
    /// A general kind, such as Deployment, of which only the objects that pass the test are add-ons.
    AddonIf(fn(&Object) -> bool, fn(&Reader, &mut Cluster)),
    /// Read only when another object refers to it.
    Support,
}

impl Kind {
    pub fn serves(&self, version: &str) -> bool {
        self.versions.contains(&version)
    }
}

pub fn kind_of(group: &str, kind: &str) -> Option<(&'static Provider, &'static Kind)> {
    let plain = kind.strip_suffix("Template").unwrap_or(kind);
    let is_it = |known: &&Kind| (known.name == plain || known.name == kind) && known.group == group;
    PROVIDERS.iter().find_map(|provider| Some((*provider, provider.kinds.iter().find(is_it)?)))
}
