//! Sorts objects into units: the ones that are read and checked together.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::deliveries::Deliveries;
use super::ties::Ties;
use crate::inventory::Inventory;
use crate::object::{Object, Source, Store, Target, Text};
use crate::parallel;
use crate::providers::{Role, is_reached_by_reference};

/// A Cluster with what belongs to it, or objects that no Cluster in the input refers to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Unit<'a> {
    pub head: &'a Object,
    pub role: Role,
    pub groups: Vec<&'a Object>,
    pub addons: Vec<&'a Object>,
    /// Set for add-ons that lie beside several Clusters, and may be those of any.
    pub is_beside_clusters: bool,
    /// The objects that select its Cluster for add-ons.
    pub(super) carriers: Vec<&'a Object>,
    /// Set for the add-ons of a carrier that could be joined to no cluster.
    pub(super) is_undelivered: bool,
}

impl<'a> Unit<'a> {
    fn new(head: &'a Object, role: Role) -> Self {
        let (groups, addons, carriers) = Default::default();
        Self { head, role, groups, addons, carriers, is_beside_clusters: false, is_undelivered: false }
    }

    /// A template that nothing in the input uses, so that unseen patches may yet change it.
    pub fn is_lone_template(&self) -> bool {
        self.head.is_template() || matches!(self.role, Role::Class)
    }

    pub(super) fn addons_from_other_files(&self) -> Vec<&'a Object> {
        if !matches!(self.role, Role::Cluster) {
            return Vec::new();
        }
        let is_far = |addon: &&Object| match addon.delivery.as_ref().map(|delivery| &delivery.target) {
            Some(Target::Named { .. } | Target::Server(_)) if addon.is_carried() => false,
            // A selector in another folder may be for the Clusters of another management cluster.
            Some(Target::OfCarrier) => addon.source.folder != self.head.source.folder,
            _ => addon.source.file != self.head.source.file,
        };
        self.addons.iter().copied().filter(is_far).collect()
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Links<'a> {
    pub units: Vec<Unit<'a>>,
    pub known_objects: usize,
}

impl Links<'_> {
    /// Rules that compare two objects report on the later one. In this order, that does not depend on how the
    /// documents are arranged.
    pub(super) fn order_by_name(&mut self) {
        fn name<'a>(object: &&'a Object) -> (&'a Option<Text>, &'a str, &'a str) {
            (&object.namespace, &object.name, &object.kind)
        }
        for unit in &mut self.units {
            unit.groups.sort_by_key(name);
            unit.addons.sort_by_key(name);
            if let (Role::Addon(_), Some(first)) = (unit.role, unit.addons.first()) {
                unit.head = first;
            }
        }
        self.units.sort_by_key(|unit| name(&unit.head));
    }
}

pub fn link<'a>(store: &'a Store, inventory: &Inventory) -> Links<'a> {
    let ties = parallel::map(store.all().as_slice(), |object| Ties::of(object, store, inventory));
    link_tied(store, ties.iter().map(Option::as_ref))
}

/// `ties` are those of each object of the store, in its order.
pub(super) fn link_tied<'a, 'b>(store: &'a Store, ties: impl Iterator<Item = Option<&'b Ties>>) -> Links<'a> {
    let known: Vec<(&Object, &Ties)> =
        store.all().zip(ties).filter_map(|(object, ties)| Some((object, ties?))).collect();
    let referred: FxHashSet<&u32> = known.iter().flat_map(|(_, ties)| &ties.targets).collect();

    let mut units: BTreeMap<u32, Unit> = BTreeMap::new();
    let mut clusters_in_file: FxHashMap<Source, Vec<u32>> = FxHashMap::default();
    let mut clusters_in_folder: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for (object, Ties { role, .. }) in &known {
        let stands_alone = match role {
            Role::Cluster => {
                clusters_in_file.entry(object.source).or_default().push(object.id());
                clusters_in_folder.entry(object.source.folder).or_default().push(object.id());
                true
            }
            Role::Class | Role::Infrastructure(_) | Role::ControlPlane(_) | Role::Machine(_) => {
                !referred.contains(&object.id())
            }
            _ => false,
        };
        if stands_alone {
            units.insert(object.id(), Unit::new(object, *role));
        }
    }

    let is_delivered = |(object, Ties { role, .. }): &&(&Object, &Ties)| {
        matches!(role, Role::Addon(_)) && object.delivery.is_some() && !is_reached_by_reference(object)
    };
    // The policy is given no carrier, and so is built without this.
    let mut deliveries = cfg!(feature = "authoring")
        .then(|| Deliveries::new(store, known.iter().filter(is_delivered).map(|(object, _)| *object)));
    if let Some(deliveries) = &mut deliveries {
        for unit in units.values_mut() {
            let delivered = deliveries.to(unit.head);
            (unit.addons, unit.carriers) = (delivered.addons, delivered.carriers);
        }
    }

    let mut first_in_carrier = FxHashMap::default();
    let mut first_addon_in_folder: FxHashMap<u32, u32> = FxHashMap::default();
    for (object, Ties { role, cluster, .. }) in &known {
        match role {
            Role::Group => {
                let owner = cluster.unwrap_or(object.id());
                units.entry(owner).or_insert_with(|| Unit::new(object, *role)).groups.push(object);
            }
            Role::Addon(_) if deliveries.as_ref().is_some_and(|all| all.has_joined(object)) => {}
            Role::Addon(_)
                if object
                    .delivery
                    .as_ref()
                    .is_some_and(|it| it.wrapping.is_some() && it.target != Target::Beside) =>
            {
                let Object { kind, namespace, name, .. } = object.outermost();
                let first =
                    *first_in_carrier.entry((object.source, kind, namespace, name)).or_insert(object.id());
                let unit = units.entry(first).or_insert_with(|| Unit::new(object, *role));
                unit.is_undelivered = true;
                unit.addons.push(object);
            }
            Role::Addon(_) => {
                let in_file = clusters_in_file.get(&object.source);
                let nearest = in_file.or(clusters_in_folder.get(&object.source.folder));
                let owner = match nearest.map(Vec::as_slice) {
                    Some([only]) => *only,
                    // A file of several clusters may hold the add-ons of each, which must not be compared.
                    _ if in_file.is_some() => object.id(),
                    _ => *first_addon_in_folder.entry(object.source.folder).or_insert(object.id()),
                };
                let unit = units.entry(owner).or_insert_with(|| Unit::new(object, *role));
                unit.is_beside_clusters = nearest.is_some_and(|clusters| clusters.len() > 1);
                unit.addons.push(object);
            }
            _ => {}
        }
    }
    // Most Secrets and ConfigMaps are only looked into.
    let known_objects = known
        .iter()
        .filter(|(object, Ties { role, .. })| {
            (!object.group.is_empty() || matches!(role, Role::Addon(_))) && store.is_asked(object.id())
        })
        .count();
    Links { units: units.into_values().collect(), known_objects }
}
