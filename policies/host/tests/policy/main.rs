//! The annotated module, in the waPC host.

mod agreement;
mod allocation;
mod allocation_providers;
mod bad_input;
mod context;
mod fleet;
mod never_wedges;
mod recordings;
mod settings;

use netfit_policy_host::fixtures::Family;
use netfit_policy_host::{Cluster, Verdict};

fn alder() -> Family {
    Family::new("one", "alder", 0)
}

fn with_alder() -> Cluster {
    Cluster::of(alder().objects())
}

#[track_caller]
fn assert_clean(verdict: &Verdict) {
    assert!(
        verdict.accepted && verdict.warnings().is_empty() && verdict.mutated_object.is_none(),
        "{verdict:#?}"
    );
}

#[track_caller]
fn assert_denied(verdict: &Verdict, rules: &[&str]) {
    let denied: Vec<String> = verdict.denials().into_iter().map(|finding| finding.rule).collect();
    assert!(!verdict.accepted && denied == rules, "{verdict:#?}");
}

#[track_caller]
fn assert_admitted_with(verdict: &Verdict, phrase: &str) {
    let is_said = verdict.warnings().iter().any(|warning| warning.contains(phrase));
    assert!(verdict.accepted && is_said && verdict.mutated_object.is_none(), "{verdict:#?}");
}
