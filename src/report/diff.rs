//! Edits as a unified diff.

use std::fmt::Write;
use std::time::Duration;

use similar::TextDiff;

use super::safe;
use super::style::{ACCENT, BAD, BOLD, GOOD, PLAIN, paint};
use crate::manifest::mask;

/// After this the diff is still right, though no longer the shortest.
const PATIENCE: Duration = Duration::from_secs(1);

/// Empty if the texts are the same.
pub fn diff(path: &str, before: &str, after: &str) -> String {
    if before == after {
        return String::new();
    }
    let (before, after) = (mask(before), mask(after));
    let hunks =
        TextDiff::configure().timeout(PATIENCE).diff_lines(&before, &after).unified_diff().to_string();
    if hunks.is_empty() {
        return paint(PLAIN, &format!("# The edit to {path} lies in secret data, and is not shown.")) + "\n";
    }
    let mut out =
        format!("{}\n{}\n", paint(BOLD, &format!("--- {path}")), paint(BOLD, &format!("+++ {path}")));
    for line in safe::block(&hunks).split_terminator('\n') {
        let style = match line.chars().next() {
            Some('@') => ACCENT,
            Some('-') => BAD,
            Some('+') => GOOD,
            _ => PLAIN,
        };
        let _ = writeln!(out, "{style}{line}{style:#}");
    }
    out
}

#[cfg(test)]
mod tests {
    use super::diff;

    #[test]
    fn an_edit_in_a_secret_is_told_but_not_shown() {
        let secret = |value| format!("apiVersion: v1\nkind: Secret\nstringData:\n  range: {value}\n");
        let shown = diff("s.yaml", &secret("10.0.1.0/24"), &secret("10.0.2.0/24"));
        assert_eq!(shown, "# The edit to s.yaml lies in secret data, and is not shown.\n");
    }
}
