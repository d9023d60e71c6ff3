//! From objects to judged findings. [`analyse`] runs every stage, and each can be called alone: [`link`] sorts
//! objects into units, [`read`] makes a model of one, [`resolve`] settles its pod and service ranges, and
//! [`check_cluster`] and [`check_fleet`] run the rules.

mod addons;
mod check;
mod deliveries;
mod history;
mod identity;
mod judge;
mod link;
#[cfg(feature = "authoring")]
mod memo;
mod read;
mod resolve;
mod run;
mod settings;
mod ties;
mod topology;
mod validation;
#[cfg(feature = "authoring")]
mod values_template;

use std::collections::BTreeSet;

pub use check::{check_cluster, check_fleet};
pub use history::History;
pub(crate) use identity::{FormerFingerprints, Naming, fingerprint_as, former_fingerprints};
pub use judge::{Finding, Unchecked};
pub use link::{Links, Unit, link};
#[cfg(feature = "authoring")]
pub(crate) use memo::{Difference, Memo};
pub use read::read;
pub use resolve::resolve;
use run::Run;
use validation::Validation;

use crate::config::{Config, Waivers};
use crate::finding::Log;
use crate::inventory::Inventory;
use crate::model::Cluster;
use crate::object::Store;

#[derive(Debug)]
pub struct Analysis {
    /// In the order of the input. Those that are not [`Cluster::listed`] are included.
    pub clusters: Vec<Cluster>,
    pub findings: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    /// How many objects are of a kind that netfit checks.
    pub known_objects: usize,
    /// The positions of the configured waivers that silenced something.
    pub used_waivers: BTreeSet<usize>,
}

/// For objects that an API server has validated. Of two that conflict, the later one is reported. `log` holds
/// what reading them has found so far.
pub fn analyse(store: &Store, inventory: &Inventory, config: &Config, log: Log) -> Analysis {
    let waivers = &Waivers::new(config, store);
    let validation = Validation::new(None, waivers, &log.memory);
    Run { inventory, waivers, validation }.analyse(link(store, inventory), log)
}

/// For objects that people wrote. They are checked against their schemas first, and their order means nothing.
pub(crate) fn validate_and_analyse(
    store: &Store,
    inventory: &Inventory,
    config: &Config,
    log: Log,
) -> Analysis {
    let waivers = &Waivers::new(config, store);
    let validation = Validation::new(Some(crate::crd::validate), waivers, &log.memory);
    let mut links = link(store, inventory);
    links.order_by_name();
    Run { inventory, waivers, validation }.analyse(links, log)
}

/// What connecting these clusters would bring, and what is not known of that. No waiver applies.
pub(crate) fn connect(clusters: &[Cluster], mesh: bool, store: &Store) -> (Vec<Finding>, Vec<Unchecked>) {
    let log = Log::default();
    crate::rules::proposed_connection::check(clusters, mesh, &log);
    let (faults, unknowns) = log.into_parts();
    let config = Config { allow_waiver_annotations: Some(false), ..Config::default() };
    let waivers = &Waivers::new(&config, store);
    (judge::findings(faults, waivers), judge::unchecked(unknowns, waivers))
}
