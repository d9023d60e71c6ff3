//! Takes linked units through the stages that follow, and gathers what each finds.

use rustc_hash::FxHashSet;

use super::check::{check_cluster, check_fleet, check_update};
use super::link::{Links, Unit};
use super::validation::Validation;
use super::{Analysis, judge, read, resolve};
use crate::config::Waivers;
use crate::finding::{Fault, Log, Unknown};
use crate::inventory::Inventory;
use crate::memory::{Memory, cost};
use crate::model::Cluster;
use crate::object::{Object, Standing};
use crate::order::Order;
use crate::parallel;

pub struct Run<'a> {
    pub inventory: &'a Inventory,
    /// They know the store and the configuration.
    pub waivers: &'a Waivers<'a>,
    pub validation: Validation<'a>,
}

/// What checking one unit has found.
#[derive(Clone, Debug, Default)]
pub struct Found {
    faults: Vec<Fault>,
    unknowns: Vec<Unknown>,
}

impl Run<'_> {
    pub fn analyse(&self, links: Links, log: Log) -> Analysis {
        let memory = &log.memory;
        let units = if memory.take(links.units.len(), cost::MODEL) { links.units.as_slice() } else { &[] };
        let checked = parallel::map(units, |unit| self.check_unit(unit, memory));
        self.gather(checked, links.known_objects, log)
    }

    /// Adds what takes all the units to tell, and judges the whole.
    pub fn gather(&self, mut checked: Vec<(Cluster, Found)>, known_objects: usize, mut log: Log) -> Analysis {
        let Waivers { store, config, .. } = *self.waivers;
        // A cluster is checked as a whole if any object of it was asked for.
        checked.retain(|(cluster, _)| cluster.objects.iter().any(|id| store.is_asked(*id)));
        let mut found: Vec<Found> = checked.iter_mut().map(|(_, found)| std::mem::take(found)).collect();
        // Unlike `unzip`, this leaves the clusters in the memory that they have.
        let mut clusters: Vec<Cluster> = checked.into_iter().map(|(cluster, _)| cluster).collect();

        self.validation.inform(&mut log);
        self.check_updates(&clusters, &log);
        check_fleet(&clusters, config, &log);

        for object in self.validation.left_over(&clusters) {
            let (cluster, own) = self.stand_alone(object);
            clusters.push(cluster);
            found.push(own);
        }
        // Each list is sorted where it is, since clusters are large.
        let mut found: Vec<_> = clusters.iter().map(|cluster| cluster.place.node).zip(found).collect();
        found.order_by_key(|(node, _)| *node);
        clusters.order_by_key(|cluster| cluster.place.node);
        let mut all = Found::default();
        for (position, (_, found)) in found.into_iter().enumerate() {
            for mut fault in found.faults {
                fault.cluster = Some(position);
                all.faults.push(fault);
            }
            all.unknowns.extend(found.unknowns);
        }
        let (faults, unknowns) = log.into_parts();
        all.faults.extend(faults);
        all.unknowns.extend(unknowns);
        Analysis {
            clusters,
            used_waivers: judge::used_waivers(&all.faults, &all.unknowns, self.waivers),
            findings: judge::findings(all.faults, self.waivers),
            unchecked: judge::unchecked(all.unknowns, self.waivers),
            known_objects,
        }
    }

    fn check_updates(&self, clusters: &[Cluster], log: &Log) {
        let store = self.waivers.store;
        if store.all().all(|object| object.standing != Standing::Previous) {
            return;
        }
        let members = clusters.iter().flat_map(|cluster| cluster.objects.iter().copied());
        let drawn_in: FxHashSet<u32> = members.filter(|id| !store.is_asked(*id)).collect();
        for new in
            store.current().filter(|object| store.is_asked(object.id()) || drawn_in.contains(&object.id()))
        {
            // A carrier may apply its manifests only once, so an edit to one need be no update.
            if let Some(old) = store.previous(new).one().filter(|_| !new.is_carried()) {
                check_update(old, new, log);
            }
        }
    }

    pub fn check_unit(&self, unit: &Unit, memory: &Memory) -> (Cluster, Found) {
        let mut log = Log::within(memory);
        self.validation.inform(&mut log);
        let validate = |produced: &Object| self.validation.add_produced(produced, &log);
        let mut cluster = read::read_observing(unit, self.waivers.store, self.inventory, &log, &validate);
        resolve(&mut cluster);
        cluster.shrink_to_fit();
        check_cluster(&cluster, &log);
        let has_unread_keys = log.report_objections(&cluster.objects);

        let (mut faults, unknowns) = log.into_parts();
        if unit.is_lone_template() {
            judge::allow_for_patches(&mut faults);
        }
        judge::allow_for_other_clusters(&mut faults, &unit.addons_from_other_files());
        if !unit.addons.is_empty() {
            judge::tell_clusters_apart(&mut faults, &cluster.qualified_name(), self.waivers.store);
        }
        if unit.head.root.at("spec.topology").is_some() {
            for fault in &mut faults {
                fault.lead_with(unit.head);
            }
        }
        let is_reported = |unknown| !judge::is_waived(unknown, self.waivers);
        cluster.partial = has_unread_keys || unknowns.iter().any(is_reported);
        (cluster, Found { faults, unknowns })
    }

    /// An object that no cluster was read from stands as one of its own, on which a fix can be tried.
    fn stand_alone(&self, object: &Object) -> (Cluster, Found) {
        let cluster = Cluster { place: object.place(), objects: vec![object.id()], ..Cluster::default() };
        (cluster, Found { faults: self.validation.faults_of(object), unknowns: Vec::new() })
    }
}
