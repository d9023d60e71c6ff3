//! Argo CD's Applications and ApplicationSets.

use crate::*;

pub const REPOSITORY: &str = "repoURL: 'https://git.example/us/fleet.git'";

pub fn application(name: &str, source: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\nspec:\n  source: {{{REPOSITORY}, {source}}}\n"
    )
}

/// `name` and `range` are what the template says in those places.
pub fn set(settings: &str, name: &str, range: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {{name: fleet}}
spec:
  {settings}
  template:
    metadata: {{name: '{name}'}}
    spec:
      source:
        {REPOSITORY}
        path: base
        kustomize:
          patches:
            - target: {{kind: AzureCluster}}
              patch: |-
                - op: replace
                  path: {NODES_POINTER}
                  value: {range}
"
    )
}

const LIST: &str = "{list: {elements: [{name: dev, nodes: 10.0.2.0/24}, {name: prod, nodes: 10.9.1.0/24}]}}";
const BOTH: [&str; 2] = ["alder by Application dev", "alder by Application prod"];

#[test]
fn an_applications_kustomize_options_are_applied() {
    let options = format!("path: base, kustomize: {{namespace: prod, patches: {}}}", nodes_patch(OUTSIDE));
    let input = base(CLUSTER)
        .file("apps/prod.yaml", &application("prod", &options))
        .file("apps/dev.yaml", &application("dev", "path: base"));
    input.deploys(&BOTH).blames(&["error apps/prod.yaml 10.9.1.0/24"]).is_complete();
    assert_eq!(input.report().findings[0].locations[0].namespace.as_deref(), Some("prod"));
}

#[test]
fn a_source_file_in_the_folder_overrides_the_application() {
    base(CLUSTER)
        .file("base/.argocd-source-prod.yaml", &format!("kustomize: {{patches: {}}}", nodes_patch(OUTSIDE)))
        .file("apps/prod.yaml", &application("prod", "path: base"))
        .blames(&["error base/.argocd-source-prod.yaml 10.9.1.0/24"]);
}

#[test]
fn a_plain_folder_is_read_as_its_options_say() {
    let input = |options: &str| {
        let app = application("prod", &format!("path: plain, directory: {{{options}}}"));
        repository(&[("plain/deep/a.yaml", CLUSTER), ("apps/prod.yaml", &app)])
    };
    input("recurse: true").deploys(&["alder by Application prod"]);
    input("recurse: false").deploys(&["alder by hand"]);
    input("recurse: true, exclude: '{deep/*,b.yaml}'").deploys(&["alder by hand"]);
}

#[test]
fn a_plugin_makes_nothing_certain() {
    let input = base(&changed(CLUSTER, NODES, "nonsense"))
        .file("apps/prod.yaml", &application("prod", "path: base, plugin: {name: vault}"));
    input.blames(&["warning base/cluster.yaml nonsense"]).tells("apps/prod.yaml", "plugin");
}

#[test]
fn a_finding_lies_on_the_element_of_a_list() {
    let go = format!("goTemplate: true\n  generators: [{LIST}]");
    let forms = [
        set(&format!("generators: [{LIST}]"), "{{name}}", "{{ nodes }}"),
        set(&go, "{{ .name }}", "{{ .nodes }}"),
        set(&go, "{{ .name | normalize }}", "{{ .nodes | trim }}"),
        set(&go, "{{ .name }}", r#"{{ if .nodes }}{{ dig "nodes" "" . | default .nodes }}{{ end }}"#),
    ];
    for form in forms {
        base(CLUSTER)
            .file("apps/set.yaml", &form)
            .deploys(&BOTH)
            .blames(&["error apps/set.yaml 10.9.1.0/24"])
            .is_complete();
    }
}

#[test]
fn a_finding_lies_in_the_file_that_a_git_generator_reads() {
    let generator =
        format!("generators: [{{git: {{{REPOSITORY}, files: [{{path: 'fleet/*/config.json'}}]}}}}]");
    let input = base(CLUSTER)
        .file("apps/set.yaml", &set(&generator, "{{path.basename}}", "{{net.nodes}}"))
        .file("fleet/dev/config.json", r#"{"net": {"nodes": "10.0.2.0/24"}}"#)
        .file("fleet/prod/config.json", r#"{"net": {"nodes": "10.9.1.0/24"}}"#);
    input.deploys(&BOTH).blames(&["error fleet/prod/config.json \"10.9.1.0/24\""]).is_complete();
}

#[test]
fn a_git_generator_lists_folders() {
    let folders = "[{path: 'fleet/*'}, {path: fleet/old, exclude: true}]";
    let generator = format!("generators: [{{git: {{{REPOSITORY}, directories: {folders}}}}}]");
    let mut input = repository(&[(
        "apps/set.yaml",
        &changed(&set(&generator, "{{path.basename}}", NODES), "path: base", "path: '{{path}}'"),
    )]);
    for folder in ["dev", "old", "prod"] {
        input = input
            .file(&format!("fleet/{folder}/kustomization.yaml"), "resources: [a.yaml]")
            .file(&format!("fleet/{folder}/a.yaml"), CLUSTER);
    }
    input.deploys(&[BOTH[0], BOTH[1], "alder by fleet/old"]);
}

#[test]
fn generators_combine() {
    let input = |generator: &str, name: &str| {
        base(CLUSTER).file("apps/set.yaml", &set(&format!("generators: [{generator}]"), name, "{{nodes}}"))
    };
    let matrix = input(
        &format!("{{matrix: {{generators: [{LIST}, {{list: {{elements: [{{zone: a}}, {{zone: b}}]}}}}]}}}}"),
        "{{name}}-{{zone}}",
    );
    assert_eq!(matrix.report().summary.clusters, 4);
    assert_eq!(matrix.report().findings[0].builds, ["Application prod-a", "Application prod-b"]);

    let mended = "{list: {elements: [{name: prod, nodes: 10.0.3.0/24}]}}";
    input(&format!("{{merge: {{mergeKeys: [name], generators: [{LIST}, {mended}]}}}}"), "{{name}}")
        .deploys(&BOTH)
        .is_clean();
    input(&changed(LIST, "]}}", "]}, selector: {matchLabels: {name: dev}}}"), "{{name}}").deploys(&BOTH[..1]);
}

#[test]
fn a_template_patch_is_applied() {
    let patch =
        format!("{{spec: {{source: {{kustomize: {{patches: {} }} }} }} }}", nodes_patch("{{ .nodes }} "));
    let settings = format!(
        "goTemplate: true\n  generators: [{LIST}]\n  templatePatch: |\n    {}",
        patch.replace("}}]", "} }]")
    );
    base(CLUSTER)
        .file("apps/set.yaml", &set(&settings, "{{ .name }}", NODES))
        .blames(&["error apps/set.yaml 10.9.1.0/24"]);
}

#[test]
fn what_only_argo_cd_knows_is_unchecked() {
    let input = base(&changed(CLUSTER, NODES, OUTSIDE))
        .file("apps/set.yaml", &set("generators: [{clusters: {}}]", "{{name}}", "'{{nodes}}'"));
    input.gives(&[]).tells("apps/set.yaml", "cannot list what this clusters generator gives");
}

#[test]
fn a_template_that_never_ends_is_unknown() {
    let endless = "'{{ range 99999999 }}{{ range 99999999 }}{{ end }}{{ end }}'";
    let input = base(CLUSTER).file(
        "apps/set.yaml",
        &set(&format!("goTemplate: true\n  generators: [{LIST}]"), "{{ .name }}", endless),
    );
    input.gives(&[]).leaves_unchecked(&["unrendered-template"]);
}
