//! Finds the other clusters that could conflict with the incoming object. The core decides whether they do.

use ipnet::IpNet;
use netfit::address::AddressSet;
use netfit::object::Object;
use netfit::providers::Kind;
use rustc_hash::FxHashSet;

use super::family::{each_reference, is_same};
use super::listing::Word;
use super::reach::Reach;
use super::{Cause, Lookup, Lookups};
use crate::kinds;
use crate::run::{Analyser, Run};

/// More would risk Kubewarden's timeout, which denies the request.
const MOST_NEIGHBOURS: usize = 2000;

/// Every range that is written anywhere in a text, except the default routes of security rules.
fn mentioned_ranges(text: &str) -> impl Iterator<Item = IpNet> {
    let ranges = memchr::memchr_iter(b'/', text.as_bytes()).filter_map(|slash| {
        let (before, after) = text.as_bytes().split_at_checked(slash)?;
        let prefix = after.iter().skip(1).take_while(|letter| letter.is_ascii_digit()).count();
        let in_address = |letter: &&u8| letter.is_ascii_hexdigit() || matches!(letter, b'.' | b':');
        let address = before.iter().rev().take_while(in_address).count();
        text.get(slash - address..=slash + prefix).filter(|_| prefix > 0)?.parse::<IpNet>().ok()
    });
    ranges.filter(|range| range.prefix_len() > 0)
}

/// A stored object that holds a network, before the core has read it.
pub struct Candidate {
    pub text: String,
    mentioned: Vec<IpNet>,
}

impl Candidate {
    pub fn may_overlap(&self, ranges: &AddressSet) -> bool {
        may_overlap(self.mentioned.iter().copied(), ranges)
    }
}

/// An object that mentions no range has the defaults, which only the core knows.
fn may_overlap(mentioned: impl Iterator<Item = IpNet>, ranges: &AddressSet) -> bool {
    let mut mentioned = mentioned.peekable();
    mentioned.peek().is_none() || mentioned.any(|range| ranges.overlaps(range))
}

/// The kinds that hold a network and that the subject is or refers to, or some Cluster mentions.
fn kinds_in_use(subject: &Object, lookups: &Lookups) -> Lookup<Vec<&'static Kind>> {
    let clusters = lookups.cluster_references()?;
    let mut mentioned: FxHashSet<&str> = clusters.iter().flat_map(|all| all.values_of("kind")).collect();
    mentioned.insert(&subject.kind);
    let mut referred = Vec::new();
    each_reference(subject, &mut |to| referred.push(to.kind.to_owned()));
    mentioned.extend(referred.iter().map(String::as_str));
    Ok(kinds::all().filter(|kind| kind.holds_network() && mentioned.contains(kind.name)).collect())
}

/// The stored networks that may hold some of `ranges`. An error means that some may have been missed.
pub fn candidates(subject: &Object, ranges: &AddressSet, lookups: &Lookups) -> Lookup<Vec<Candidate>> {
    let used = kinds_in_use(subject, lookups)?;
    let mut found = Vec::new();
    for kind in kinds::all().filter(|kind| kind.holds_network()) {
        let listed = lookups.list(kind, &|_| true, &mut |text| {
            let mentioned: Vec<IpNet> = mentioned_ranges(text).collect();
            if may_overlap(mentioned.iter().copied(), ranges) {
                found.push(Candidate { text: text.to_owned(), mentioned });
            }
            false
        });
        let is_used = used.iter().any(|other| std::ptr::eq(*other, kind));
        match listed {
            Err(failure) if failure.cause == Cause::NotServed => {}
            Err(failure) if failure.cause == Cause::NotGranted && !is_used => {}
            other => drop(other?),
        }
    }
    Ok(found)
}

/// `own` is the analysis of the subject's family, in which the subject has the id `subject`.
pub fn neighbours(
    own: &Run,
    subject: u32,
    analyser: Analyser,
    lookups: &Lookups,
) -> Result<Vec<Object>, String> {
    let mut listed = own.analysis.clusters.iter().filter(|cluster| cluster.listed);
    let reach = listed.find_map(|cluster| Reach::of(cluster, subject, analyser));
    let (Some(reach), Some(subject)) = (reach, own.store.get(subject)) else { return Ok(Vec::new()) };
    let is_stranger = |object: &Object| own.objects().all(|member| !is_same(member, object));

    let mut networks = Vec::new();
    let mut candidates = 0;
    // Some providers name the network after the cluster, so namesakes clash whatever their ranges.
    let namesake = Word::quoted(&subject.name);
    let used = kinds_in_use(subject, lookups).map_err(|failure| failure.to_string())?;
    for kind in used.into_iter().filter(|kind| reach.extends_to(kind)) {
        let listed =
            lookups.list(kind, &|text| namesake.is_in(text) || reach.may_connect(text), &mut |text| {
                let is_candidate = may_overlap(mentioned_ranges(text), &reach.ranges) || namesake.is_in(text);
                candidates += usize::from(is_candidate);
                is_candidate && candidates <= MOST_NEIGHBOURS
            });
        match listed {
            Err(failure) if failure.cause == Cause::NotServed => {}
            other => {
                networks.extend(other.map_err(|failure| failure.to_string())?.into_iter().filter(is_stranger))
            }
        }
    }

    let mut objects = owners(&networks, &reach, lookups).map_err(|failure| failure.to_string())?;
    objects.retain(is_stranger);
    if candidates.max(objects.len()) > MOST_NEIGHBOURS {
        return Err(format!("over {MOST_NEIGHBOURS} of them use the same addresses"));
    }
    objects.append(&mut networks);
    Ok(objects)
}

/// The Clusters of these networks, and those whose pods or services are routed to the subject's.
fn owners(networks: &[Object], reach: &Reach, lookups: &Lookups) -> Lookup<Vec<Object>> {
    if networks.is_empty() && !reach.routes_inner {
        return Ok(Vec::new());
    }
    let names: FxHashSet<&str> = networks.iter().map(|one| one.name.as_str()).collect();
    let mut clusters = lookups
        .clusters(&mut |text| reach.routes_inner || text.split('"').any(|word| names.contains(word)))?;
    let found: FxHashSet<_> =
        networks.iter().map(|one| (one.namespace.as_deref(), &*one.name, &*one.kind)).collect();
    clusters.retain(|cluster| {
        let mut is_needed = reach.routes_inside_of(cluster);
        let namespace = cluster.namespace.as_deref();
        each_reference(cluster, &mut |to| is_needed |= found.contains(&(namespace, to.name, to.kind)));
        is_needed
    });
    Ok(clusters)
}
