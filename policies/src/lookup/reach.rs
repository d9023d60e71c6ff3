//! What another cluster has to share with the subject's before they can conflict: addresses, and a connection.

use netfit::address::AddressSet;
use netfit::config::{ALLOCATION_ANNOTATION, Pool, RoutingDomain, selects};
use netfit::model::Cluster;
use netfit::object::{Object, Place};
use netfit::providers::{Kind, kind_of};

use super::listing::Word;
use crate::run::{Analyser, inner_ranges, node_ranges};

pub struct Reach<'a> {
    pub ranges: AddressSet,
    provider: Option<&'static str>,
    domains: Vec<&'a RoutingDomain>,
    /// Whether one of those routes pods or services.
    pub routes_inner: bool,
    is_pooled: bool,
    /// The JSON of a connected network has one of these, in lower case. `None` if that cannot be told.
    signs: Option<Vec<Word>>,
}

impl<'a> Reach<'a> {
    /// `None` unless the subject has a say in the cluster's ranges.
    pub fn of(cluster: &Cluster, subject: u32, Analyser { config, inventory }: Analyser<'a>) -> Option<Self> {
        let is_member =
            |domain: &&RoutingDomain| selects(&domain.clusters, cluster.namespace.as_deref(), &cluster.name);
        let domains: Vec<_> = config.routing_domains.iter().filter(is_member).collect();
        let routes_inner = domains.iter().any(|domain| domain.pods || domain.services);
        let facts = || node_ranges(cluster).chain(inner_ranges(cluster).filter(move |_| routes_inner));
        let is_own = |place: &Place| place.node.object == subject;
        // A Cluster gives its name to ranges that came before it, and routing domains go by that name.
        if !facts().any(|fact| is_own(&fact.place) || is_own(&cluster.place)) {
            return None;
        }
        let is_in_pool = |pool: &Pool| cluster.routed_ranges().any(|(_, range)| pool.holds(range.value));
        let is_pooled = config.pools.iter().any(is_in_pool);

        // An inventory shows peerings that no object mentions.
        let reaches_any = !domains.is_empty()
            || (is_pooled && cluster.allocated)
            || inventory.records(None).next().is_some();
        let mut signs = network_signs(cluster).filter(|_| !reaches_any);
        if let Some(signs) = signs.as_mut().filter(|_| is_pooled) {
            signs.push(ALLOCATION_ANNOTATION.to_owned());
        }
        Some(Self {
            ranges: facts().map(|fact| fact.value).collect(),
            provider: cluster.provider,
            domains,
            routes_inner,
            is_pooled,
            signs: signs.map(|signs| signs.iter().map(|sign| Word::new(sign)).collect()),
        })
    }

    /// Without a domain or a pool, only a shared network or a peering connects, and those stay in one cloud.
    pub fn extends_to(&self, kind: &Kind) -> bool {
        let provider = kind_of(kind.group, kind.name).map(|(provider, _)| provider.id);
        self.is_pooled || !self.domains.is_empty() || self.provider.is_none() || provider == self.provider
    }

    /// For the JSON of an object that holds a network.
    pub fn may_connect(&self, text: &str) -> bool {
        self.signs.as_ref().is_none_or(|signs| {
            let text = text.to_ascii_lowercase();
            signs.iter().any(|sign| sign.is_in(&text))
        })
    }

    pub fn routes_inside_of(&self, cluster: &Object) -> bool {
        self.domains.iter().any(|domain| {
            (domain.pods || domain.services)
                && selects(&domain.clusters, cluster.namespace.as_deref(), &cluster.name)
        })
    }
}

/// An object that uses one of the cluster's networks or their peers, or is peered with one, writes its name or id.
/// Or the name is that object's default, which is its own name with a suffix, or GCP's `default`.
fn network_signs(cluster: &Cluster) -> Option<Vec<String>> {
    let mut signs = Vec::new();
    for network in &cluster.networks {
        let peers = network.peers.iter().map(|peer| (&peer.name, &peer.identity));
        for (name, identity) in peers.chain([(&network.name, &network.identity)]) {
            let Some(identity) = identity else { continue };
            for word in [name, identity.rsplit('/').next()?].map(str::to_ascii_lowercase) {
                if word == "default" {
                    return None;
                }
                signs.extend(word.rsplit_once('-').map(|(owner, _)| format!("\"{owner}\"")));
                signs.push(word);
            }
        }
    }
    Some(signs)
}
