//! Flux's Kustomizations.

use crate::*;

/// `more` continues its `spec`.
pub fn kustomization(name: &str, path: &str, more: &str) -> String {
    let more = more.replace('\n', "\n  ");
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: {name}, namespace: flux-system}}
spec:
  sourceRef: {{kind: GitRepository, name: flux-system}}
  path: {path}
  {more}
---
"
    )
}

pub fn substituting(name: &str, range: &str) -> String {
    kustomization(name, "./base", &format!("postBuild:\n  substitute:\n    NODES: {range}"))
}

pub fn template() -> Case {
    base(&changed(CLUSTER, NODES, "${NODES}"))
}

pub fn config_map(name: &str, data: &str) -> String {
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: flux-system}}\ndata: {data}\n---\n"
    )
}

fn from(sources: &str) -> String {
    kustomization("prod", "./base", &format!("postBuild: {{substituteFrom: {sources}}}"))
}

#[test]
fn each_kustomization_fills_in_its_own_variables() {
    let input = template()
        .file("hub/dev.yaml", &substituting("dev", NODES))
        .file("hub/prod.yaml", &substituting("prod", OUTSIDE));
    input.deploys(&["alder by Kustomization flux-system/dev", "alder by Kustomization flux-system/prod"]);
    input.blames(&["error hub/prod.yaml 10.9.1.0/24"]).is_complete();
}

#[test]
fn a_later_source_wins_and_substitute_wins_over_all() {
    let sources = "[{kind: ConfigMap, name: first}, {kind: ConfigMap, name: second}]";
    let maps = config_map("first", "{NODES: 10.8.1.0/24}") + &config_map("second", "{NODES: 10.9.1.0/24}");
    let input = |hub: &str| template().file("hub/maps.yaml", &maps).file("hub/prod.yaml", hub);
    input(&from(sources)).blames(&["error hub/maps.yaml 10.9.1.0/24"]);
    input(&from(&format!("{sources}, substitute: {{NODES: {NODES}}}"))).is_clean();
    input(&from(sources)).var("NODES", NODES).blames(&["error hub/maps.yaml 10.9.1.0/24"]);
}

#[test]
fn a_source_outside_git_is_unknown_until_the_user_supplies_it() {
    let input = template().file("hub/prod.yaml", &from("[{kind: Secret, name: outside}]"));
    input.gives(&[]).tells("base/cluster.yaml", "the variable NODES has no value");
    input.var("NODES", OUTSIDE).blames(&["error base/cluster.yaml ${NODES}"]).is_complete();
}

#[test]
fn what_a_source_outside_git_may_replace_gives_a_warning_at_most() {
    let hub = config_map("first", "{NODES: 10.9.1.0/24}")
        + &from("[{kind: ConfigMap, name: first}, {kind: Secret, name: outside}]");
    template().file("hub/prod.yaml", &hub).blames(&["warning hub/prod.yaml 10.9.1.0/24"]);

    let defaulted = base(&changed(CLUSTER, NODES, "${NODES:=10.9.1.0/24}"));
    let with = |hub: &str| defaulted.clone().file("hub/prod.yaml", hub);
    with(&from("[{kind: Secret, name: outside}]"))
        .blames(&["warning base/cluster.yaml ${NODES:=10.9.1.0/24}"]);
    with(&kustomization("prod", "./base", "postBuild: {substitute: {A: b}}"))
        .blames(&["error base/cluster.yaml ${NODES:=10.9.1.0/24}"]);
}

#[test]
fn a_secrets_data_is_never_read() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: net}\nstringData: {NODES: CANARY}\n---\n";
    let input = template().file("hub/prod.yaml", &(secret.to_owned() + &from("[{kind: Secret, name: net}]")));
    input.gives(&[]).tells("base/cluster.yaml", "NODES comes from a Secret").never_says("CANARY");

    let named = kustomization("prod", "./base", "postBuild: {substitute: {API_TOKEN: CANARY}}");
    base(&changed(CLUSTER, NODES, "${API_TOKEN}"))
        .file("hub/prod.yaml", &named)
        .gives(&[])
        .never_says("CANARY");
}

#[test]
fn quotes_are_dropped_before_a_variable_goes_in() {
    let cluster = changed(CLUSTER, "cidrBlocks:\n          - 10.0.1.0/24", "cidrBlocks: \"${NODES}\"");
    let input = base(&cluster).file("hub/prod.yaml", &substituting("prod", "'[10.9.1.0/24]'"));
    input.blames(&["error hub/prod.yaml '[10.9.1.0/24]'"]);
}

#[test]
fn a_value_of_one_variable_lies_on_it_and_one_of_two_on_the_template() {
    let input = |written: &str| {
        let hub = kustomization("prod", "./base", "postBuild: {substitute: {START: '10.9', SIZE: '24'}}");
        base(&changed(CLUSTER, NODES, written)).file("hub/prod.yaml", &hub)
    };
    input("${START}.1.0/24").blames(&["error hub/prod.yaml '10.9'"]);
    input("${START}.1.0/${SIZE}").blames(&["error base/cluster.yaml ${START}.1.0/${SIZE}"]);
}

#[test]
fn an_object_may_opt_out_of_substitution() {
    let marked =
        "kind: AzureCluster\nmetadata:\n  labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}\n";
    let cluster = changed(&changed(CLUSTER, NODES, "${NODES}"), "kind: AzureCluster\nmetadata:\n", marked);
    base(&cluster)
        .file("hub/prod.yaml", &substituting("prod", OUTSIDE))
        .gives(&[])
        .leaves_unchecked(&["unresolved-variable"]);
}

#[test]
fn patches_components_and_the_target_namespace_are_applied() {
    let hub =
        kustomization("prod", "./base", &format!("targetNamespace: prod\npatches: {}", nodes_patch(OUTSIDE)));
    let input = base(CLUSTER).file("hub/prod.yaml", &hub);
    input.blames(&["error hub/prod.yaml 10.9.1.0/24"]);
    assert_eq!(input.report().findings[0].locations[0].namespace.as_deref(), Some("prod"));

    base(CLUSTER)
        .file("extra/kustomization.yaml", &format!("kind: Component\npatches: {}", nodes_patch(OUTSIDE)))
        .file("hub/prod.yaml", &kustomization("prod", "./base", "components: [../extra]"))
        .blames(&["error extra/kustomization.yaml 10.9.1.0/24"])
        .is_complete();
}

#[test]
fn a_folder_without_a_kustomization_is_taken_whole() {
    let (first, second) = CLUSTER.split_once("---\n").unwrap();
    let hub = kustomization("prod", "./plain", &format!("patches: {}", nodes_patch(OUTSIDE)));
    let input = repository(&[("plain/a.yaml", first), ("plain/deep/b.yml", second), ("hub/prod.yaml", &hub)]);
    input
        .deploys(&["alder by Kustomization flux-system/prod"])
        .blames(&["error hub/prod.yaml 10.9.1.0/24"])
        .is_complete();
}

#[test]
fn a_nested_kustomization_takes_its_variables_from_the_outer_one() {
    let outer = kustomization("outer", "./tenants", "postBuild: {substitute: {RANGE: 10.9.1.0/24}}");
    let input = template()
        .file("tenants/inner.yaml", &substituting("inner", "${RANGE}"))
        .file("z/outer.yaml", &outer);
    input.deploys(&["alder by Kustomization flux-system/inner"]).blames(&["error z/outer.yaml 10.9.1.0/24"]);
}

#[test]
fn two_management_clusters_each_have_their_own_sources() {
    let mut input = template().file("shared/prod.yaml", &from("[{kind: ConfigMap, name: net}]"));
    for (hub, range) in [("east", NODES), ("west", OUTSIDE)] {
        let sync =
            kustomization("flux-system", &format!("./{hub}"), "") + &kustomization("shared", "./shared", "");
        input = input
            .file(&format!("{hub}/sync.yaml"), &sync)
            .file(&format!("{hub}/net.yaml"), &config_map("net", &format!("{{NODES: {range}}}")));
    }
    input.deploys(&[
        "alder by Kustomization flux-system/prod in east",
        "alder by Kustomization flux-system/prod in west",
    ]);
    input.blames(&["error west/net.yaml 10.9.1.0/24"]);
}

#[test]
fn a_reference_finds_its_object_in_another_build_of_the_same_management_cluster() {
    let (cluster, rest) = CLUSTER.split_once("---\n").unwrap();
    let mut input =
        repository(&[("cluster/a.yaml", cluster), ("rest/a.yaml", &changed(rest, NODES, "${NODES}"))]);
    for (hub, range) in [("east", NODES), ("west", OUTSIDE)] {
        let sync = kustomization("cluster", "./cluster", "")
            + &changed(&substituting("rest", range), "./base", "./rest");
        input = input.file(&format!("{hub}/sync.yaml"), &sync);
    }
    input.blames(&["error west/sync.yaml 10.9.1.0/24"]).is_complete();
    assert_eq!(input.report().summary.clusters, 2);
}

#[test]
fn an_index_of_deployed_folders_is_no_second_deployment() {
    let input = repository(&[
        ("clusters/kustomization.yaml", "resources: [alder]"),
        ("clusters/alder/kustomization.yaml", "resources: [a.yaml]"),
        ("clusters/alder/a.yaml", CLUSTER),
        ("hub/deep/kustomization.yaml", "resources: [sync.yaml]"),
        ("hub/deep/sync.yaml", &kustomization("alder", "./clusters/alder", "")),
        ("trial/kustomization.yaml", "resources: [../clusters/alder]"),
    ]);
    input.deploys(&["alder by Kustomization flux-system/alder", "alder by trial"]);
}

#[test]
fn a_path_that_is_not_in_the_repository_is_told() {
    for path in ["./gone", "../base", "./base/../../base"] {
        let input =
            repository(&[("base/a.yaml", CLUSTER), ("hub/prod.yaml", &kustomization("prod", path, ""))]);
        input.deploys(&["alder by hand"]).tells("hub/prod.yaml", "is not in the input");
    }
}

#[test]
fn a_folder_of_another_repository_is_not_mistaken_for_ours() {
    let source = |name: &str| {
        format!(
            "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {{name: {name}}}\nspec: {{url: 'https://git.example/us/{name}'}}\n---\n"
        )
    };
    let foreign = kustomization("prod", "./base", &format!("patches: {}", nodes_patch(OUTSIDE)));
    let hub = source("flux-system")
        + &source("other")
        + &changed(&foreign, "name: flux-system}\n  path", "name: other}\n  path");
    base(CLUSTER)
        .file("hub/prod.yaml", &hub)
        .gives(&[])
        .deploys(&["alder by base"])
        .tells("hub/prod.yaml", "may hold a cluster");
}

#[test]
fn a_stream_without_its_repository_lacks_only_what_may_hold_a_cluster() {
    let stream = |path: &str| repository(&[("<stdin>", &(kustomization("one", path, "") + CLUSTER))]);
    stream("./infrastructure/cert-manager").is_clean();
    stream("./clusters/birch").tells("<stdin>", "may hold a cluster");
}

#[test]
fn a_misspelt_deployer_is_told() {
    for (right, wrong) in [
        ("kind: Kustomization", "kind: kustomisation"),
        ("kind: Kustomization", "kind: Ｋｕｓｔomization"),
        ("toolkit.fluxcd.io", "toolkit.flxcd.io"),
    ] {
        let hub = changed(&substituting("prod", OUTSIDE), right, wrong);
        template().file("hub/prod.yaml", &hub).tells("hub/prod.yaml", "nearly a Kustomization");
    }
}

#[test]
fn a_deployer_may_lie_in_a_file_named_as_a_kustomization() {
    let input = template().file("hub/kustomization.yaml", &substituting("prod", OUTSIDE));
    input.blames(&["error hub/kustomization.yaml 10.9.1.0/24"]).is_complete();
}
