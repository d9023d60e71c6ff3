//! Analyses a store again after some of its objects were replaced, and reads only the units that this may change.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::link::link_tied;
use super::run::{Found, Run};
use super::ties::Ties;
use super::validation::Validation;
use super::{Analysis, Links, Unit};
use crate::config::Waivers;
use crate::finding::{Log, ObjectionsByObject};
use crate::inventory::Inventory;
use crate::memory::cost;
use crate::model::Cluster;
use crate::object::{Object, Store};

/// What an analysis leaves for the next, beside its clusters.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    /// By id, with what each has asked of the store.
    ties: Vec<(Option<Ties>, Vec<u64>)>,
    /// By the id of their head.
    units: FxHashMap<u32, Remembered>,
    objections: Arc<ObjectionsByObject>,
}

#[derive(Debug)]
struct Remembered {
    shape: Shape,
    /// What reading it has asked of the store.
    questions: Vec<u64>,
    found: Found,
    is_news: bool,
}

/// A unit, by the ids of its objects.
#[derive(Debug, PartialEq)]
struct Shape {
    members: [Vec<u32>; 3],
    is_beside_clusters: bool,
    is_undelivered: bool,
}

impl From<&Unit<'_>> for Shape {
    fn from(unit: &Unit) -> Self {
        let members = [&unit.groups, &unit.addons, &unit.carriers];
        Self {
            members: members.map(|objects| objects.iter().map(|object| object.id()).collect()),
            is_beside_clusters: unit.is_beside_clusters,
            is_undelivered: unit.is_undelivered,
        }
    }
}

/// How the store differs from the one that was last analysed.
#[derive(Debug, Default)]
pub(crate) struct Difference {
    pub replaced: FxHashSet<u32>,
    /// Those that may now have another answer.
    pub questions: FxHashSet<u64>,
}

impl Difference {
    fn replaces(&self, id: &u32) -> bool {
        self.replaced.contains(id)
    }

    fn outdates(&self, questions: &[u64]) -> bool {
        questions.iter().any(|question| self.questions.contains(question))
    }

    fn touches(&self, remembered: &Remembered, cluster: &Cluster) -> bool {
        let mut ids = remembered.shape.members.iter().flatten().chain(&cluster.objects);
        ids.any(|id| self.replaces(id)) || self.outdates(&remembered.questions)
    }
}

impl Memo {
    /// Gives what [`super::validate_and_analyse`] would. `earlier` has the clusters of this memo's last analysis, and
    /// is `None` for its first. The store has to be watched.
    pub fn analyse(
        &mut self,
        waivers: &Waivers,
        inventory: &Inventory,
        earlier: Option<(Vec<Cluster>, Difference)>,
        log: Log,
    ) -> Analysis {
        let store = waivers.store;
        let (clusters, difference) = earlier.unwrap_or_else(|| {
            (
                Vec::new(),
                Difference { replaced: store.all().map(Object::id).collect(), ..Difference::default() },
            )
        });
        let mut links = self.link(store, inventory, &difference);
        if !log.memory.take(links.units.len(), cost::MODEL) {
            links.units.clear();
        }

        let replaced: Vec<&Object> = store.all().filter(|object| difference.replaces(&object.id())).collect();
        let objections = std::mem::take(&mut self.objections);
        let mut validation = Validation::continuing(Some(crate::crd::validate), waivers, objections);
        validation.renew(&replaced, &log.memory);
        self.objections = Arc::clone(&validation.written);

        let mut clusters: FxHashMap<u32, Cluster> =
            clusters.into_iter().map(|cluster| (cluster.place.node.object, cluster)).collect();
        let mut before = std::mem::take(&mut self.units);
        self.units.reserve(before.len());
        let run = Run { inventory, waivers, validation };
        let mut checked = Vec::with_capacity(links.units.len());
        for unit in &links.units {
            let (head, shape) = (unit.head.id(), Shape::from(unit));
            let (remembered, cluster) = match before.remove(&head).zip(clusters.remove(&head)) {
                Some((same, cluster)) if same.shape == shape && !difference.touches(&same, &cluster) => {
                    (same, cluster)
                }
                _ => {
                    store.take_questions();
                    let (cluster, found) = run.check_unit(unit, &log.memory);
                    (Remembered { shape, questions: store.take_questions(), found, is_news: true }, cluster)
                }
            };
            checked.push((cluster, remembered.found.clone()));
            self.units.insert(head, remembered);
        }
        run.gather(checked, links.known_objects, log)
    }

    /// Whether a cluster has been read since this was last asked about it.
    pub fn take_news(&mut self, cluster: &Cluster) -> bool {
        self.units.get_mut(&cluster.place.node.object).is_none_or(|unit| std::mem::take(&mut unit.is_news))
    }

    fn link<'a>(&mut self, store: &'a Store, inventory: &Inventory, difference: &Difference) -> Links<'a> {
        self.ties.resize_with(store.all().len(), Default::default);
        for (object, (ties, questions)) in store.all().zip(&mut self.ties) {
            if difference.replaces(&object.id()) || difference.outdates(questions) {
                store.take_questions();
                *ties = Ties::of(object, store, inventory);
                *questions = store.take_questions();
            }
        }
        let mut links = link_tied(store, self.ties.iter().map(|(ties, _)| ties.as_ref()));
        links.order_by_name();
        links
    }
}
