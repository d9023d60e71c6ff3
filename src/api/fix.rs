//! Applies fixes until none is left, checking the whole input again after each round.

use std::collections::{BTreeMap, BTreeSet};

use super::{Error, File, Fix, Input, Report, TextEdit, answers, check};
use crate::finding::Severity;
use crate::manifest::apply_edits;

answers! {
    pub struct Fixed {
        /// The files that changed, whole.
        pub files: Vec<File>,
        pub applied: u32,
        /// Findings whose only fixes would overwrite something.
        pub withheld: u32,
    }
}

/// Without `overwrite`, only fixes that add to the manifests are applied.
pub fn fix(input: &Input, overwrite: bool) -> Result<Fixed, Error> {
    let mut current = input.clone();
    let mut report = check(&current)?;
    let mut applied = 0;
    loop {
        let allowed = |fix: &&Fix| overwrite || !fix.overwrites;
        let mut fixes: Vec<&Fix> =
            report.findings.iter().filter_map(|finding| finding.fixes.iter().find(allowed)).collect();
        fixes.dedup();
        // Each round that is kept leaves fewer findings, so this ends.
        let Some((next, next_report, count)) = first_sound_batch(&current, &report, &fixes) else { break };
        (current, report) = (next, next_report);
        applied += count as u32;
    }
    let withheld =
        report.findings.iter().filter(|finding| !overwrite && finding.fixes.iter().any(|fix| fix.overwrites));
    let changed =
        current.files.into_iter().zip(&input.files).filter(|(after, before)| after.text != before.text);
    Ok(Fixed { files: changed.map(|(after, _)| after).collect(), applied, withheld: withheld.count() as u32 })
}

/// Fixes that are each proven alone may still clash, so a batch that fails is tried by halves.
fn first_sound_batch(input: &Input, before: &Report, fixes: &[&Fix]) -> Option<(Input, Report, usize)> {
    if fixes.is_empty() {
        return None;
    }
    let attempt = edited(input, fixes).and_then(|next| Some((check(&next).ok()?, next)));
    if let Some((after, next)) = attempt.filter(|(after, _)| improves(before, after)) {
        return Some((next, after, fixes.len()));
    }
    let (first, second) = fixes.split_at(fixes.len() / 2);
    if first.is_empty() {
        return None;
    }
    first_sound_batch(input, before, first).or_else(|| first_sound_batch(input, before, second))
}

fn improves(before: &Report, after: &Report) -> bool {
    let known: BTreeSet<_> =
        before.findings.iter().map(|finding| (&finding.fingerprint, finding.severity)).collect();
    let was_there = |finding: &super::Finding| {
        [finding.severity, Severity::Error]
            .iter()
            .any(|severity| known.contains(&(&finding.fingerprint, *severity)))
    };
    after.findings.len() < before.findings.len() && after.findings.iter().all(was_there)
}

fn edited(input: &Input, fixes: &[&Fix]) -> Option<Input> {
    let mut by_file: BTreeMap<&str, Vec<TextEdit>> = BTreeMap::new();
    for edit in fixes.iter().flat_map(|fix| &fix.edits) {
        by_file.entry(&edit.file).or_default().push(edit.clone());
    }
    let mut next = input.clone();
    for file in &mut next.files {
        if let Some(edits) = by_file.get(file.path.as_str()) {
            file.text = apply_edits(&file.text, edits)?;
        }
    }
    Some(next)
}
