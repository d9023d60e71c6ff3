//! What kustomize, Flux and Argo CD deploy. Charts need helm, and are tested with the command line.

#[path = "../support/mod.rs"]
mod support;

mod argo;
mod edits;
mod fixes;
mod flux;
mod identity;
mod kustomize;
mod limits;
mod releases;

use netfit::api::{self, Location};
use netfit::finding::Severity;
use support::Case;

/// An Azure cluster with no finding: network 10.0.0.0/16, nodes 10.0.1.0/24.
const CLUSTER: &str = include_str!("../cli/fixtures/alder.yaml");
const NODES: &str = "10.0.1.0/24";
const OUTSIDE: &str = "10.9.1.0/24";
const NODES_POINTER: &str = "/spec/networkSpec/subnets/1/cidrBlocks/0";

fn repository(files: &[(&str, &str)]) -> Case {
    files.iter().fold(Case(Default::default()), |case, (path, text)| case.file(path, text))
}

#[track_caller]
fn changed(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no `{old}` in\n{text}");
    text.replace(old, new)
}

fn base(cluster: &str) -> Case {
    repository(&[("base/cluster.yaml", cluster), ("base/kustomization.yaml", "resources: [cluster.yaml]\n")])
}

/// A list of patches, on one line, that sets the node subnet.
fn nodes_patch(range: &str) -> String {
    format!(
        "[{{target: {{kind: AzureCluster}}, patch: '[{{op: replace, path: {NODES_POINTER}, value: {range}}}]'}}]"
    )
}

/// The same as a kustomization writes it most often.
fn nodes_overlay(range: &str) -> String {
    format!(
        "resources: [../base]
patches:
  - target: {{kind: AzureCluster}}
    patch: |-
      - op: replace
        path: {NODES_POINTER}
        value: {range}
"
    )
}

impl Case {
    /// The text that a location underlines, up to the end of its first line.
    fn underlined(&self, place: &Location) -> String {
        let file = self.0.files.iter().chain(&self.0.previous).find(|file| file.path == place.file).unwrap();
        let line = file.text.lines().nth(place.line as usize - 1).unwrap().trim_start_matches('\u{feff}');
        let end = if place.end_line == place.line { place.end_column as usize - 1 } else { usize::MAX };
        line.chars().take(end).skip(place.column as usize - 1).collect()
    }

    /// Asserts `SEVERITY FILE TEXT` for each finding, where the text is what it underlines.
    #[track_caller]
    fn blames(&self, expected: &[&str]) -> &Self {
        let findings = self.report().findings;
        let describe = |finding: &api::Finding| {
            let severity = if finding.severity == Severity::Error { "error" } else { "warning" };
            format!("{severity} {} {}", finding.locations[0].file, self.underlined(&finding.locations[0]))
        };
        assert_eq!(findings.iter().map(describe).collect::<Vec<_>>(), expected, "{findings:#?}");
        self
    }

    /// Asserts `NAME by BUILD` for each cluster, in any order.
    #[track_caller]
    fn deploys(&self, expected: &[&str]) -> &Self {
        let clusters = api::show(&self.0).unwrap().clusters;
        let describe =
            |it: &api::ClusterLayout| format!("{} by {}", it.name, it.build.as_deref().unwrap_or("hand"));
        let (mut found, mut expected) =
            (clusters.iter().map(describe).collect::<Vec<_>>(), expected.to_vec());
        found.sort();
        expected.sort_unstable();
        assert_eq!(found, expected, "{:#?}", self.report().unchecked);
        self
    }

    /// Asserts that some unchecked entry in this file has the text in its reason or help.
    #[track_caller]
    fn tells(&self, file: &str, text: &str) -> &Self {
        let entries = self.report().unchecked;
        let fits = |entry: &api::Unchecked| {
            entry.locations.iter().any(|place| place.file == file)
                && format!("{}. {}", entry.reason, entry.help).contains(text)
        };
        assert!(entries.iter().any(fits), "no `{text}` for {file} in {entries:#?}");
        self
    }

    #[track_caller]
    fn is_complete(&self) -> &Self {
        self.leaves_unchecked(&[])
    }

    #[track_caller]
    fn never_says(&self, text: &str) -> &Self {
        let (report, layout) = (self.report(), api::show(&self.0).unwrap());
        let files: Vec<_> = self.0.files.iter().collect();
        let all = format!("{report:?} {layout:?} {}", netfit::report::diagnostics(&report, &files));
        assert!(!all.contains(text), "{all}");
        self
    }
}
