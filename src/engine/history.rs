//! Whether a finding is new or worse. Admission, baselines and the proof of a fix all ask it here.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Finding;
use crate::finding::Severity;

/// How bad a finding is: its severity, then how many addresses it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Gravity(Severity, Option<u128>);

impl From<Severity> for Gravity {
    fn from(severity: Severity) -> Self {
        Self(severity, None)
    }
}

impl From<&Finding> for Gravity {
    fn from(finding: &Finding) -> Self {
        Self(finding.fault.severity, finding.fault.shortfall)
    }
}

/// The findings that there were before a change.
#[derive(Debug, Default)]
pub struct History {
    /// By fingerprint, the mildest first. Copies of an object in several folders share a fingerprint.
    before: FxHashMap<String, Vec<Gravity>>,
}

impl History {
    pub fn new(findings: &[Finding]) -> Self {
        let mut history = Self::default();
        for finding in findings {
            history.record(&finding.fingerprint, finding.into());
        }
        history
    }

    pub(crate) fn record(&mut self, fingerprint: &str, gravity: Gravity) {
        let known = self.before.entry(fingerprint.to_owned()).or_default();
        known.insert(known.partition_point(|other| *other <= gravity), gravity);
    }

    /// Whether it is new, has become an error, or lacks more than it did.
    pub fn is_introduced(&self, finding: &Finding) -> bool {
        !self.covers(&finding.fingerprint, finding.into())
    }

    /// Whether there was such a finding, and it was at least as bad.
    pub(crate) fn covers(&self, fingerprint: &str, gravity: Gravity) -> bool {
        self.before.get(fingerprint).and_then(|known| known.last()).is_some_and(|worst| gravity <= *worst)
    }

    /// As [`Self::covers`] for each finding, but an old finding covers only one of today's. A finding comes with
    /// every fingerprint that it may have had. Where there are too few old ones, the earlier findings win.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn covers_once(&self, findings: &[(Vec<&str>, Gravity)]) -> Vec<bool> {
        let free = self.before.iter().map(|(fingerprint, known)| (fingerprint.as_str(), known.clone()));
        let mut matching = Matching {
            findings,
            free: free.collect(),
            held: FxHashMap::default(),
            tried: FxHashSet::default(),
        };
        let mut covered = Vec::new();
        for finding in 0..findings.len() {
            let is_covered = matching.assign(finding, 0);
            // A search that failed changed nothing, so what it tried need not be tried again.
            if is_covered {
                matching.tried = FxHashSet::default();
            }
            covered.push(is_covered);
        }
        covered
    }
}

/// To make room for one finding, no more than this many others move to another of their fingerprints.
const MOST_MOVES: usize = 64;

/// Pairs today's findings with old ones, by augmenting paths.
struct Matching<'a> {
    findings: &'a [(Vec<&'a str>, Gravity)],
    free: FxHashMap<&'a str, Vec<Gravity>>,
    /// The old findings that are spoken for, each with the position of today's.
    held: FxHashMap<&'a str, Vec<(Gravity, usize)>>,
    tried: FxHashSet<(&'a str, Gravity)>,
}

impl<'a> Matching<'a> {
    fn assign(&mut self, finding: usize, moves: usize) -> bool {
        let Some((fingerprints, gravity)) = self.findings.get(finding) else { return false };
        fingerprints.iter().any(|fingerprint| self.take_free(fingerprint, *gravity, finding))
            || moves < MOST_MOVES
                && fingerprints
                    .iter()
                    .any(|fingerprint| self.take_held(fingerprint, *gravity, finding, moves))
    }

    fn take_free(&mut self, fingerprint: &'a str, gravity: Gravity, finding: usize) -> bool {
        let Some(free) = self.free.get_mut(fingerprint) else { return false };
        let mildest_enough = free.partition_point(|old| *old < gravity);
        if mildest_enough == free.len() {
            return false;
        }
        self.held.entry(fingerprint).or_default().push((free.remove(mildest_enough), finding));
        true
    }

    fn take_held(&mut self, fingerprint: &'a str, gravity: Gravity, finding: usize, moves: usize) -> bool {
        if !self.tried.insert((fingerprint, gravity)) {
            return false;
        }
        let held = self.held.get(fingerprint).cloned().unwrap_or_default();
        for (position, (old, holder)) in held.into_iter().enumerate() {
            if old < gravity || !self.assign(holder, moves + 1) {
                continue;
            }
            if let Some(entry) = self.held.get_mut(fingerprint).and_then(|held| held.get_mut(position)) {
                entry.1 = finding;
            }
            return true;
        }
        false
    }
}
