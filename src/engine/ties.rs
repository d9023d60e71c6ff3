//! What each object is, and which others it names. This is most of the work of linking, and can be kept.

use crate::finding::Log;
use crate::inventory::Inventory;
use crate::object::{Object, Standing, Store};
use crate::providers::cluster_api::{self, references};
use crate::providers::{Role, addon_readers, kind_of};
use crate::reader::{Members, Reader};

#[derive(Debug)]
pub struct Ties {
    pub role: Role,
    /// The ids of the objects that it refers to.
    pub targets: Vec<u32>,
    /// For a group of machines, the id of its Cluster.
    pub cluster: Option<u32>,
}

impl Ties {
    /// `None` for an object that is not checked.
    pub fn of(object: &Object, store: &Store, inventory: &Inventory) -> Option<Self> {
        if object.standing == Standing::Previous {
            return None;
        }
        let role = role_of(object)?;
        let reader = Reader { object, members: Members::default(), store, inventory, log: &Log::default() };
        let named = references::outgoing(&reader, role);
        let targets = named.iter().filter_map(|reference| reference.resolve(store, object).one());
        let cluster = if matches!(role, Role::Group) { cluster_api::cluster_of(object, store) } else { None };
        Some(Self { role, targets: targets.map(Object::id).collect(), cluster: cluster.map(Object::id) })
    }
}

fn role_of(object: &Object) -> Option<Role> {
    if let Some(read) = addon_readers(object).next() {
        return Some(Role::Addon(read));
    }
    match kind_of(&object.group, &object.kind) {
        Some((_, kind)) if matches!(kind.role, Role::AddonIf(..)) => None,
        Some((_, kind)) => Some(kind.role),
        // Its reader is never called: an unknown kind is only counted, and reported as unchecked.
        None => cluster_api::is_infrastructure_cluster(object).then_some(Role::Infrastructure(|_, _| {})),
    }
}
