//! `--render`, with the real kustomize and helm.

use crate::sandbox::{CLEAN, Sandbox, sandbox, with_nodes};

/// A patch that only kustomize can apply.
fn patch(tree: &Sandbox, field: &str, value: &str) {
    let operations = format!("- {{op: replace, path: /spec/{field}, value: {value}}}");
    let kustomization = format!(
        "resources: [../base]\npatches:\n  - target: {{kind: AzureCluster}}\n    patch: |-\n      {operations}\n"
    );
    tree.write("prod/kustomization.yaml", kustomization);
}

fn overlay() -> Sandbox {
    let tree = sandbox(&[("base/a.yaml", CLEAN), ("base/kustomization.yaml", "resources: [a.yaml]\n")]);
    patch(&tree, "location", "northeurope");
    tree
}

#[test]
fn an_overlay_is_checked_as_built() {
    let tree = overlay();
    tree.run("netfit check --render --strict").exits(0).says("Checked 1 cluster");
    patch(&tree, "networkSpec/subnets/1/cidrBlocks/0", "10.9.1.0/24");
    tree.run("netfit check").exits(0);
    tree.run("netfit check --render").matches_snapshot("render-kustomize");
}

#[test]
fn a_finding_points_at_its_source_line() {
    let tree = overlay();
    tree.write("base/a.yaml", with_nodes("10.9.1.0/24"));
    let found = tree.run("netfit check --render --format json").exits(1).findings();
    assert_eq!(found, ["subnet-outside-network base/a.yaml:37"]);
}

#[test]
fn a_chart_is_checked_with_its_values() {
    let chart = sandbox(&[
        ("chart/Chart.yaml", "apiVersion: v2\nname: alder\nversion: 1.0.0\n"),
        ("chart/values.yaml", "nodes: 10.9.1.0/24\n"),
        ("chart/templates/a.yaml", &with_nodes("{{ .Values.nodes }}")),
    ]);
    chart.run("netfit check").exits(0).says("unchecked[");
    chart.run("netfit check --render").exits(1).says("10.9.1.0/24").never_says("unchecked[");
}

#[test]
fn the_past_is_rendered_too() {
    let tree = overlay();
    tree.commit();
    tree.run("netfit check prod --render --previous git:main").exits(0);
    patch(&tree, "resourceGroup", "elsewhere");
    tree.run("netfit check prod --render --previous git:main").exits(1).says("immutable-field");
}

#[test]
fn a_failure_is_reported_and_the_sources_are_checked_instead() {
    let tree = overlay();
    let without_tools = tree.run("netfit=$(type -P netfit); PATH=$PWD $netfit check --render");
    without_tools.exits(2).says("cannot run kustomize").says("1 cluster");
    tree.write("prod/kustomization.yaml", "resources: [../base, gone.yaml]\n");
    tree.run("netfit check --render").exits(2).says("cannot render prod").says("gone.yaml").says("1 cluster");
}

#[test]
fn a_message_that_quotes_a_secret_is_held_back() {
    let tree = overlay();
    tree.write(
        "prod/kustomization.yaml",
        "resources: [../base]\nsecretGenerator: [{name: s, literals: [CANARY]}]\n",
    );
    tree.run("kustomize build prod").says("CANARY");
    tree.run("netfit check --render").exits(2).says("kustomize build prod").never_says("CANARY");
}

#[test]
fn a_mistake_in_a_base_is_reported_once() {
    let tree = overlay();
    tree.write("base/a.yaml", with_nodes("10.9.1.0/24"));
    tree.write("staging/kustomization.yaml", "resources: [../base]\n");
    tree.run("netfit check --render").exits(1).says("Checked 2 clusters: 1 error.");
}

#[test]
fn a_named_folder_is_rendered_without_its_neighbours() {
    let tree = overlay();
    tree.write("kustomization.yaml", "resources: [prod, gone]\n");
    tree.run("netfit check prod --render --strict").exits(0).says("Checked 1 cluster");
}
