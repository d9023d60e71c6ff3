//! Cycles and explosions end with a message.

use netfit::api::ErrorKind;

use crate::argo::REPOSITORY;
use crate::flux::kustomization;
use crate::*;

#[track_caller]
fn is_refused(input: &Case, limit: &str) {
    let error = api::check(&input.0).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Limit);
    assert!(error.message.contains(limit), "{error}");
}

#[test]
fn a_cycle_of_kustomizations_is_told() {
    let input = repository(&[
        ("a/kustomization.yaml", "resources: [c.yaml, ../b]"),
        ("a/c.yaml", &changed(CLUSTER, NODES, "nonsense")),
        ("b/kustomization.yaml", "resources: [../a]"),
    ]);
    input.tells("b/kustomization.yaml", "form a cycle").blames(&["error a/c.yaml nonsense"]);
}

#[test]
fn flux_kustomizations_may_deploy_each_other() {
    let input = repository(&[
        ("a/sync.yaml", &kustomization("b", "./b", "")),
        ("b/sync.yaml", &kustomization("a", "./a", "")),
        ("b/c.yaml", CLUSTER),
    ]);
    input.deploys(&["alder by Kustomization flux-system/b"]).is_clean();
}

#[test]
fn a_kustomization_that_makes_new_ones_for_ever_is_refused() {
    let to =
        |folder: &str| kustomization("a${DEPTH}", folder, "postBuild: {substitute: {DEPTH: 'x${DEPTH}'}}");
    let start = kustomization("start", "./a", "postBuild: {substitute: {DEPTH: x}}");
    is_refused(
        &repository(&[("a/a.yaml", &to("./b")), ("b/a.yaml", &to("./a")), ("start.yaml", &start)]),
        "builds nest deeper",
    );
}

#[test]
fn bases_that_double_at_each_level_are_refused() {
    let mut input = repository(&[
        ("0/kustomization.yaml", "resources: [c.yaml]"),
        ("0/c.yaml", "apiVersion: v1\nkind: ConfigMap"),
    ]);
    for level in 1..40 {
        let below = level - 1;
        input = input
            .file(&format!("{level}/kustomization.yaml"), &format!("resources: [../{below}, ../{below}/.]"));
    }
    is_refused(&input, "objects");
}

#[test]
fn a_chain_that_is_too_long_is_refused() {
    let link = |case: Case, level: u32| {
        case.file(&format!("{level}/kustomization.yaml"), &format!("resources: [../{}]", level + 1))
    };
    is_refused(&(0..100).fold(repository(&[]), link), "builds nest deeper");
}

#[test]
fn a_matrix_that_explodes_is_refused() {
    let elements: Vec<String> = (0..300).map(|number| format!("{{n: {number}}}")).collect();
    let list = format!("{{list: {{elements: [{}]}}}}", elements.join(", "));
    let set = |outer: &str| {
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nspec: {{template: {{}}, generators: [{{matrix: {{generators: [{outer}, {list}]}}}}]}}"
        )
    };
    is_refused(&repository(&[("set.yaml", &set(&list))]), "builds");

    let git = format!("{{git: {{{REPOSITORY}, files: [{{path: 'fleet/*.yaml'}}]}}}}");
    let add_file = |input: Case, number| input.file(&format!("fleet/{number}.yaml"), "a: 1");
    is_refused(&(0..300).fold(repository(&[("set.yaml", &set(&git))]), add_file), "limit of 50000 builds");
}

#[test]
fn a_map_too_wide_to_merge_is_refused_before_it_is_merged() {
    let lines: String = (0..50_000).map(|number| format!("K{number}=1\n")).collect();
    let input = repository(&[
        ("kustomization.yaml", "configMapGenerator: [{name: a, envs: [a.env]}]"),
        ("a.env", &lines),
    ]);
    is_refused(&input, "copy or search");
}
