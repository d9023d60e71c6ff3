//! Joining an object with the rest of its cluster, and doing without when that fails.

use std::collections::BTreeSet;

use netfit_policy_host::fixtures::{CONTROL_PLANE_SUBNET, Family, NODE_SUBNET};
use netfit_policy_host::requests::{create, scale, update};
use netfit_policy_host::{Cluster, Edit, Json, Trouble, json};

use crate::{alder, assert_admitted_with, assert_clean, assert_denied, with_alder};

#[test]
fn a_denial_has_every_error_and_repeats_them_as_warnings() {
    let broken = alder().stray_subnet().with(CONTROL_PLANE_SUBNET, ["10.16.0.0/33"]);
    let verdict = Cluster::default().ask(&create(&broken));
    assert_denied(&verdict, &["malformed-address", "subnet-outside-network"]);
    let message = verdict.message.clone().unwrap();
    assert_eq!(message.lines().collect::<Vec<_>>(), verdict.warnings());
    let opening =
        "error[subnet-outside-network] AzureCluster/alder spec.networkSpec.subnets[1].cidrBlocks[0]: ";
    assert!(verdict.warnings()[1].starts_with(opening) && message.contains("172.31.0.0/24"), "{message}");
}

#[test]
fn a_warning_is_passed_on() {
    let overlapping = alder().cluster.with("spec.clusterNetwork.services.cidrBlocks", ["192.168.0.0/20"]);
    assert_admitted_with(&Cluster::default().ask(&create(&overlapping)), "warning[pods-overlap-services]");
}

#[test]
fn an_object_that_has_yet_to_arrive_goes_to_the_audit_log() {
    let verdict = Cluster::default().ask(&create(&alder().cluster));
    assert_clean(&verdict);
    assert!(verdict.audit_annotations.unwrap().to_string().contains("unchecked[missing-object]"));
}

#[test]
fn scaling_past_the_subnet_is_denied_however_it_is_asked() {
    let workers = alder().workers;
    let second = workers.with("metadata.name", "more").with("spec.replicas", 40);
    for request in [
        scale(&workers, 20, 60),
        scale(&workers, 0, 60),
        update(&workers, &workers.with("spec.replicas", 60)),
        create(&second),
    ] {
        let verdict = with_alder().ask(&request);
        assert_denied(&verdict, &["subnet-capacity"]);
        assert_eq!(verdict.denials()[0].path, "spec.replicas");
    }
    assert_clean(&with_alder().ask(&scale(&workers, 20, 58)));
    assert_admitted_with(&with_alder().ask(&scale(&workers, 20, 59)), "warning[subnet-capacity]");
}

#[test]
fn a_control_plane_is_counted_too() {
    assert_denied(&with_alder().ask(&scale(&alder().control_plane, 3, 61)), &["subnet-capacity"]);
}

#[test]
fn a_subnet_that_is_too_small_for_the_stored_groups_is_denied() {
    let Family { cluster, infrastructure, workers, template, .. } = alder();
    // Only the Cluster's reference ties the two together.
    let stored = Cluster::of([cluster.with("spec.infrastructureRef.name", "other"), workers, template]);
    let small = infrastructure.with("metadata.name", "other").with(NODE_SUBNET, ["10.16.0.64/28"]);
    assert_denied(&stored.ask(&create(&small)), &["subnet-capacity"]);
}

#[test]
fn a_machine_template_is_joined_through_the_group_that_uses_it() {
    let family = alder();
    let greedy =
        family.template.with("spec.template.spec.networkInterfaces", json!([{"privateIPConfigs": 30}]));
    let stored = Cluster::of([family.cluster, family.infrastructure, family.workers]);
    assert_admitted_with(&stored.ask(&create(&greedy)), "error[subnet-capacity]");
}

#[test]
fn a_namesake_in_another_namespace_is_not_counted() {
    let namesake = Family::new("two", "alder", 1).workers.with("spec.replicas", 500);
    let cluster = Cluster::of(alder().objects().into_iter().chain([namesake]));
    assert_clean(&cluster.ask(&scale(&alder().workers, 20, 30)));
}

#[test]
fn any_failed_lookup_falls_back_to_the_object_alone() {
    let workers = alder().workers;
    for (trouble, why) in [
        (Trouble::NotGranted, "contextAwareResources"),
        (Trouble::NoCrd, "CRD is not installed"),
        (Trouble::Forbidden, "RBAC"),
        (Trouble::Unreachable, "lookup failed"),
    ] {
        for kind in ["*", "Cluster", "MachineDeployment", "AzureCluster"] {
            let cluster = with_alder().trouble(kind, trouble);
            let verdict = cluster.ask(&update(&workers, &workers.with("spec.replicas", 60)));
            assert_admitted_with(&verdict, "checked this object alone");
            assert_admitted_with(&verdict, why);
            assert_admitted_with(&cluster.ask(&scale(&workers, 20, 60)), why);
            assert_denied(&cluster.ask(&create(&alder().stray_subnet())), &["subnet-outside-network"]);
        }
    }
}

#[test]
fn an_optional_kind_may_be_absent() {
    let cluster = with_alder().trouble("MachinePool", Trouble::NoCrd);
    assert_denied(&cluster.ask(&scale(&alder().workers, 20, 60)), &["subnet-capacity"]);
}

#[test]
fn the_right_to_list_is_checked_when_the_user_is_known() {
    let cluster = with_alder().settings(json!({"admission": {"policyServerUser": "server"}}));
    assert_clean(&cluster.ask(&create(&alder().cluster)));
    assert_admitted_with(
        &cluster.trouble("MachineDeployment", Trouble::GetOnly).ask(&create(&alder().cluster)),
        "RBAC",
    );
}

#[test]
fn lists_are_constant() {
    let lists = |family: Family| {
        let cluster = Cluster::of(family.objects());
        family.objects().iter().for_each(|object| assert_clean(&cluster.ask(&create(object))));
        let lists = cluster.calls().into_iter().filter(|(operation, _)| operation.starts_with("list"));
        lists.map(|(_, query)| query.to_string()).collect::<BTreeSet<_>>()
    };
    let first = lists(alder());
    assert!(!first.is_empty());
    assert_eq!(first, lists(Family::new("two", "birch", 1)));
}

/// The core's `masks` test holds that the masks cover every field that is read.
#[test]
fn a_stored_control_plane_is_seen_with_all_that_the_rules_read() {
    let cluster = alder().cluster.with("spec.clusterNetwork.services.cidrBlocks", ["fd00::/108"]);
    let advertised = "spec.kubeadmConfigSpec.initConfiguration.localAPIEndpoint.advertiseAddress";
    let verdict = Cluster::of([alder().control_plane.with(advertised, "10.0.0.4")]).ask(&create(&cluster));
    assert_admitted_with(&verdict, "the API server advertises an IPv4 address");
}

#[test]
fn only_what_the_request_needs_is_read() {
    let kinds_read = |cluster: Cluster, request: Json| {
        assert_clean(&cluster.ask(&request));
        let listed = cluster.calls().into_iter().filter(|(operation, _)| operation.starts_with("list"));
        (cluster.calls().len(), listed.map(|(_, query)| query["kind"].clone()).collect::<Json>())
    };
    let workers = alder().workers;
    assert_eq!(
        kinds_read(with_alder(), scale(&workers, 20, 30)).1,
        json!(["MachineDeployment", "MachinePool"])
    );
    assert_eq!(kinds_read(with_alder(), scale(&workers, 20, 10)).0, 0);
    assert_eq!(kinds_read(with_alder(), update(&workers, &workers)).0, 0);
    let alone = with_alder().settings(json!({"admission": {"objectAlone": true}}));
    assert_eq!(kinds_read(alone, create(&workers)).0, 0);
}

#[test]
fn a_cluster_of_another_name_is_found_by_its_reference_and_then_read_whole() {
    let owner = alder()
        .cluster
        .with("metadata.name", "oak")
        .with("spec.clusterNetwork.pods.cidrBlocks", ["10.16.0.0/16"]);
    let cluster = Cluster::of([owner]);
    let verdict = cluster.ask(&create(&alder().infrastructure));
    assert_admitted_with(&verdict, "the pod range 10.16.0.0/16 overlaps subnet");
    let lists = cluster
        .calls()
        .into_iter()
        .filter(|(operation, query)| operation.starts_with("list") && query["kind"] == "Cluster");
    let masks: Json = lists.map(|(_, query)| query["field_masks"].clone()).collect();
    assert_eq!(masks, json!([["spec.controlPlaneRef", "spec.infrastructureRef"]]));
}

#[test]
fn a_reference_reaches_no_other_namespace_and_no_odd_url() {
    let elsewhere = alder().cluster.with("spec.infrastructureRef.namespace", "two");
    let odd = elsewhere.with("spec.controlPlaneRef.name", "../../two/x");
    let cluster = Cluster::default();
    assert!(cluster.ask(&create(&odd)).accepted);
    assert!(cluster.calls().iter().all(|(_, query)| !query.to_string().contains("two")));
}
