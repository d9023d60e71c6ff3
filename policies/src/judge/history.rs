//! Tells what a request brings about from what was wrong before it.

use netfit::engine::Finding;
use netfit::finding::Severity;
use rustc_hash::FxHashMap;

pub struct History {
    /// The severity and shortfall of each finding that there was without the request.
    before: FxHashMap<String, (Severity, Option<u128>)>,
}

impl History {
    pub fn new(findings: &[Finding]) -> Self {
        let mut before = FxHashMap::default();
        for finding in findings {
            let gravity = (finding.fault.severity, finding.fault.shortfall);
            let worst = before.entry(finding.fingerprint.clone()).or_insert(gravity);
            *worst = gravity.max(*worst);
        }
        Self { before }
    }

    /// Whether it is new, has become an error, or lacks more than it did.
    pub fn is_introduced(&self, finding: &Finding) -> bool {
        let gravity = (finding.fault.severity, finding.fault.shortfall);
        self.before.get(&finding.fingerprint).is_none_or(|before| gravity > *before)
    }
}
