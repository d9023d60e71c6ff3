//! Releases that are not rendered.

use crate::argo::application;
use crate::*;

pub fn release(chart: &str, values: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: one}}
spec:
  chart: {{spec: {{chart: {chart}, sourceRef: {{kind: HelmRepository, name: charts}}}}}}
  values: {values}
"
    )
}

#[test]
fn a_release_that_may_hold_a_cluster_names_the_command() {
    let releases = [
        ("openstack-cluster", release("openstack-cluster", "{}")),
        ("ours", release("ours", "{network: {vpcCidr: 10.0.0.0/16}}")),
        ("workload-cluster", application("one", "chart: workload-cluster")),
        ("ours", application("one", "chart: ours, helm: {parameters: [{name: podCidr, value: 10.0.0.0/8}]}")),
    ];
    for (chart, text) in releases {
        repository(&[("a.yaml", &text)])
            .tells("a.yaml", &format!("`netfit check --render --chart {chart}=PATH`"));
    }
    repository(&[(
        "kustomization.yaml",
        "helmCharts: [{name: aws-cluster, repo: 'https://charts.example'}]",
    )])
    .tells("kustomization.yaml", "--chart aws-cluster=PATH");
}

#[test]
fn a_chart_in_the_repository_is_judged_by_its_templates() {
    let template = format!("{{{{- if .Values.on }}}}\n{CLUSTER}{{{{- end }}}}\n");
    let input = |carrier: &str| {
        repository(&[
            ("a.yaml", carrier),
            ("charts/ours/Chart.yaml", "name: ours"),
            ("charts/ours/templates/a.yaml", &template),
        ])
    };
    let local = input(&application("one", "path: charts/ours"));
    local.tells("a.yaml", "Run `netfit check --render`.");
    assert_eq!(local.report().unchecked.len(), 1);
    input(&release("ours", "{}")).tells("a.yaml", "--chart ours=charts/ours");
}

#[test]
fn a_wrapper_names_the_dependency_that_it_lacks() {
    let manifest = "name: infra\ndependencies: [{name: openstack-cluster}, {name: common}]";
    repository(&[("infra/Chart.yaml", manifest)])
        .tells("infra/Chart.yaml", "`netfit check --render --chart openstack-cluster=PATH`");
}

#[test]
fn an_unrelated_chart_makes_no_noise() {
    let unrelated = [
        ("redis-cluster", "{replicas: 3}"),
        ("cluster-api-operator", "{}"),
        ("cluster-api-janitor-openstack", "{}"),
        ("ingress-nginx", "{loadBalancerSourceRanges: [10.0.0.0/8]}"),
        ("grafana", "{allowedCidrs: [10.0.0.0/8]}"),
    ];
    for (chart, values) in unrelated {
        repository(&[("a.yaml", &release(chart, values))]).is_complete();
    }
    let web = [
        ("a.yaml", &*application("one", "path: web")),
        ("web/Chart.yaml", "name: web"),
        ("web/templates/a.yaml", "apiVersion: v1\nkind: Service"),
    ];
    repository(&web).is_complete();
}

#[test]
fn a_carrier_that_netfit_cannot_render_is_told() {
    let carrier = |api_version: &str, kind: &str, spec: &str| {
        repository(&[(
            "a.yaml",
            &format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: one}}\nspec: {spec}"),
        )])
    };
    carrier("application.giantswarm.io/v1alpha1", "App", "{name: cluster-aws}")
        .tells("a.yaml", "--render --values FILE");
    carrier("application.giantswarm.io/v1alpha1", "App", "{name: hello-world}").is_complete();
    carrier("k0rdent.mirantis.com/v1beta1", "ClusterDeployment", "{template: standalone-1-0}")
        .tells("a.yaml", "standalone-1-0");
}
