//! A workspace with builds that is edited gives the answers of a fresh run, and builds little again.

use std::cell::Cell;

use netfit::api::Checkout;
use proptest::prelude::*;

use crate::argo::{REPOSITORY, application, set};
use crate::flux::{config_map, kustomization, substituting, template};
use crate::releases::release;
use crate::support::edits::{Editor, story};
use crate::support::seeded::for_all;
use crate::*;

const ADD_ON: &str = "apiVersion: addons.cluster.x-k8s.io/v1beta1
kind: ClusterResourceSet
metadata: {name: pools, namespace: fleet}
spec:
  clusterSelector: {matchExpressions: [{key: none, operator: DoesNotExist}]}
  resources:
    - kind: ConfigMap
      name: pools
";

const POOLS: &str = "apiVersion: v1
kind: ConfigMap
metadata: {name: pools, namespace: fleet}
data:
  pool.yaml: |
    apiVersion: metallb.io/v1beta1
    kind: IPAddressPool
    metadata: {name: front, namespace: metallb-system}
    spec:
      addresses: [10.0.9.9-10.0.9.1]
";

const VNET_PATCH: &str = "apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata: {name: alder, namespace: fleet}
spec:
  networkSpec:
    vnet:
      cidrBlocks: [10.0.0.0/20]
";

const FROM_SETTINGS: &str = "resources: [../base]
namespace: test
configMapGenerator: [{name: settings, envs: [settings.env]}]
replacements:
  - source: {kind: ConfigMap, name: settings, fieldPath: data.NODES}
    targets: [{select: {kind: AzureCluster}, fieldPaths: [spec.networkSpec.subnets.1.cidrBlocks.0]}]
";

fn overlays() -> Case {
    let transformer = "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: one}\npath: vnet.yaml\n";
    repository(&[
        ("base/cluster.yaml", CLUSTER),
        ("base/add-on.yaml", ADD_ON),
        ("base/pools.yaml", POOLS),
        ("base/kustomization.yaml", "resources:\n  - cluster.yaml\n  - add-on.yaml\n  - pools.yaml\n"),
        ("dev/kustomization.yaml", &format!("namespace: dev\n{}", nodes_overlay("10.0.2.0/24"))),
        (
            "prod/kustomization.yaml",
            "resources: [../base]\npatches:\n  - path: vnet.yaml\ncomponents: [../big]\n",
        ),
        ("prod/vnet.yaml", VNET_PATCH),
        ("big/kustomization.yaml", &format!("kind: Component\npatches: {}\n", nodes_patch("10.0.4.0/22"))),
        ("test/kustomization.yaml", FROM_SETTINGS),
        ("test/settings.env", "NODES=10.0.3.0/24\n"),
        ("edge/kustomization.yaml", "resources: [../base]\ntransformers: [change.yaml]\n"),
        ("edge/change.yaml", transformer),
        ("edge/vnet.yaml", VNET_PATCH),
        ("own/kustomization.yaml", "namespace: own\nresources:\n  - cluster.yaml\n"),
        ("own/cluster.yaml", &CLUSTER.replace("  namespace: fleet\n", "")),
        ("loose/birch.yaml", &CLUSTER.replace("alder", "birch")),
    ])
    .config("routingDomains = [{name = 'some', clusters = ['own/*', 'birch']}]")
}

fn flux() -> Case {
    let from_map = "postBuild:\n  substituteFrom:\n    - kind: ConfigMap\n      name: prod";
    let source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: flux-system}\n\
                  spec:\n  url: https://git.example/us/fleet\n";
    template()
        .file("hub/flux-system/sync.yaml", &(kustomization("flux-system", "./hub", "") + source))
        .file("hub/dev.yaml", &substituting("dev", NODES))
        .file("hub/prod.yaml", &kustomization("prod", "./base", from_map))
        .file("hub/values.yaml", &config_map("prod", "\n  NODES: 10.0.2.0/24"))
        .file("hub/teams.yaml", &kustomization("teams", "./teams/a", "postBuild: {substitute: {THIRD: '5'}}"))
        .file("teams/kustomization.yaml", "resources: [a, b.yaml]\n")
        .file("teams/a/kustomization.yaml", "resources:\n  - inner.yaml\n  - release.yaml\n  - cedar.yaml\n")
        .file("teams/a/inner.yaml", &substituting("inner", "10.0.${THIRD}.0/24"))
        .file("teams/a/release.yaml", &release("openstack-cluster", "{}"))
        .file("teams/a/cedar.yaml", &CLUSTER.replace("alder", "cedar"))
        .file("teams/b.yaml", &CLUSTER.replace("alder", "birch"))
}

fn argo_cd() -> Case {
    let generator =
        format!("generators: [{{git: {{{REPOSITORY}, files: [{{path: 'fleet/*/config.yaml'}}]}}}}]");
    base(CLUSTER)
        .file("apps/set.yaml", &set(&generator, "{{path.basename}}", "{{nodes}}"))
        .file("apps/plain.yaml", &application("plain", "path: plain"))
        .file("apps/chart.yaml", &application("chart", "path: chart"))
        .file("plain/birch.yaml", &CLUSTER.replace("alder", "birch"))
        .file("chart/Chart.yaml", "apiVersion: v2\nname: ours\nversion: 1.0.0\n")
        .file(
            "chart/templates/a.yaml",
            "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\n{{ .Values.a }}\n",
        )
        .file("fleet/dev/config.yaml", "nodes: 10.0.2.0/24\n")
        .file("fleet/prod/config.yaml", "nodes: 10.0.3.0/24\n")
}

fn matrix() -> Case {
    let files = format!("{{git: {{{REPOSITORY}, files: [{{path: 'fleet/*/config.yaml'}}]}}}}");
    let sites = format!(
        "{{git: {{{REPOSITORY}, pathParamPrefix: site, files: [{{path: '{{{{path}}}}/sites.yaml'}}]}}}}"
    );
    let generators = format!("generators: [{{matrix: {{generators: [{files}, {sites}]}}}}]");
    base(CLUSTER)
        .file("apps/set.yaml", &set(&generators, "{{stage}}-{{city}}", "{{nodes}}"))
        .file("fleet/dev/config.yaml", "stage: dev\n")
        .file(
            "fleet/dev/sites.yaml",
            "- {city: oslo, nodes: 10.0.2.0/24}\n- {city: rome, nodes: 10.0.3.0/24}\n",
        )
        .file("fleet/prod/config.yaml", "stage: prod\n")
        .file("fleet/prod/sites.yaml", "- {city: oslo, nodes: 10.0.4.0/24}\n")
}

fn holds_through_seeded_edits(Case(input): Case) {
    let whole = Cell::new(0);
    let unasked = prop::collection::vec(any::<prop::sample::Index>(), 0..4);
    for_all(20, (unasked, story(8)), |(unasked, story)| {
        let mut checkout = Checkout::default();
        checkout.context.extend(unasked.iter().map(|file| file.get(&input.files).path.clone()));
        whole.set(whole.get() + Editor::open(input.clone(), checkout).play(&story));
    });
    assert!(whole.get() * 2 < 20 * 8, "{whole:?} edits had every file read again");
}

#[test]
fn seeded_edits_of_overlays_give_the_answers_of_a_fresh_run() {
    holds_through_seeded_edits(overlays());
}

#[test]
fn seeded_edits_under_flux_give_the_answers_of_a_fresh_run() {
    holds_through_seeded_edits(flux());
}

#[test]
fn seeded_edits_under_argo_cd_give_the_answers_of_a_fresh_run() {
    holds_through_seeded_edits(argo_cd());
}

#[test]
fn seeded_edits_under_a_matrix_give_the_answers_of_a_fresh_run() {
    holds_through_seeded_edits(matrix());
}

/// Each edit is a path, what is replaced there and with what, and how many clusters are then read again.
#[track_caller]
fn reads_again(Case(input): Case, edits: &[(&str, &str, &str, usize)]) {
    let mut editor = Editor::open(input, Checkout::default());
    for (path, old, new, clusters) in edits {
        assert_eq!(editor.replace(path, old, new), *clusters, "{path}: {new}");
        assert_eq!(editor.workspace.whole_readings(), 1, "{path}: {new}");
    }
}

#[test]
fn an_edit_has_only_the_overlays_that_use_its_file_built_again() {
    let mut input = overlays();
    // The add-on reaches the clusters of other builds too.
    input.0.files.retain(|file| !["base/add-on.yaml", "base/pools.yaml"].contains(&file.path.as_str()));
    reads_again(
        input,
        &[
            ("dev/kustomization.yaml", "10.0.2.0", "10.9.2.0", 1),
            ("dev/kustomization.yaml", "namespace: dev", "namespace: [dev", 0),
            ("prod/vnet.yaml", "10.0.0.0/20", "10.8.0.0/20", 1),
            ("big/kustomization.yaml", "10.0.4.0", "10.8.4.0", 1),
            ("test/settings.env", "10.0.3.0", "10.9.3.0", 1),
            ("edge/vnet.yaml", "10.0.0.0/20", "10.8.0.0/20", 1),
            ("loose/birch.yaml", NODES, OUTSIDE, 1),
            ("base/cluster.yaml", "replicas: 53", "replicas: 500", 3),
        ],
    );
}

#[test]
fn an_edit_has_only_the_flux_kustomizations_that_it_reaches_built_again() {
    reads_again(
        flux(),
        &[
            ("hub/dev.yaml", NODES, OUTSIDE, 1),
            ("hub/values.yaml", "10.0.2.0", "10.9.2.0", 1),
            ("hub/teams.yaml", "'5'", "'500'", 2),
            ("base/cluster.yaml", "replicas: 53", "replicas: 500", 3),
        ],
    );
}

#[test]
fn an_edit_of_what_a_generator_reads_has_one_application_built_again() {
    reads_again(argo_cd(), &[("fleet/dev/config.yaml", "10.0.2.0", "10.9.2.0", 1)]);
}

#[test]
fn edits_that_take_turns_between_the_files_of_a_matrix_each_reach_their_application() {
    reads_again(
        matrix(),
        &[
            ("fleet/dev/sites.yaml", "10.0.2.0", "10.9.2.0", 1),
            ("fleet/prod/sites.yaml", "10.0.4.0", "10.9.4.0", 1),
            ("fleet/dev/sites.yaml", "10.0.3.0", "10.9.3.0", 1),
            ("base/cluster.yaml", "replicas: 53", "replicas: 500", 3),
            ("fleet/prod/sites.yaml", "10.9.4.0", "10.8.4.0", 1),
        ],
    );
}
