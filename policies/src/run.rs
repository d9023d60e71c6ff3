//! One analysis of some objects.

use netfit::config::Config;
use netfit::engine::{Analysis, Finding, analyse};
use netfit::finding::{Log, Severity};
use netfit::inventory::Inventory;
use netfit::model::{Cluster, Fact, Ranges};
use netfit::object::{Object, Place, Store, path_text};

#[derive(Clone, Copy)]
pub struct Analyser<'a> {
    pub config: &'a Config,
    pub inventory: &'a Inventory,
}

pub struct Run {
    pub store: Store,
    pub analysis: Analysis,
}

impl Analyser<'_> {
    /// Each object's id is its position in `objects`.
    pub fn run(self, objects: Vec<Object>) -> Run {
        let store = Store::new(objects);
        let analysis = analyse(&store, self.inventory, self.config, Log::default());
        Run { store, analysis }
    }
}

impl Run {
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        (0..).map_while(|id| self.store.get(id))
    }

    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.analysis.findings.iter().filter(|finding| finding.fault.severity == Severity::Error)
    }

    pub fn path(&self, place: &Place) -> String {
        self.store.trace(place).map(|(_, steps, _)| path_text(&steps, &place.missing)).unwrap_or_default()
    }
}

/// The ranges of a cluster's networks and subnets, both as admitted and as they really are.
pub fn node_ranges(cluster: &Cluster) -> impl Iterator<Item = &Fact<ipnet::IpNet>> {
    fn both(ranges: &Ranges) -> impl Iterator<Item = &Fact<ipnet::IpNet>> {
        ranges.admitted.iter().chain(ranges.actual.iter().flat_map(|actual| actual.iter()))
    }
    let networks = cluster.networks.iter().map(|network| &network.ranges);
    networks.chain(cluster.subnets.iter().map(|subnet| &subnet.ranges)).flat_map(both)
}

pub fn inner_ranges(cluster: &Cluster) -> impl Iterator<Item = &Fact<ipnet::IpNet>> {
    cluster.pods.iter().chain(cluster.services.iter())
}
