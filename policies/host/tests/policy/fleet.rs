//! Conflicts with other clusters.

use netfit_policy_host::fixtures::{Family, NETWORK, RECORD};
use netfit_policy_host::requests::{audit, create, update};
use netfit_policy_host::{Cluster, Edit, Json, Trouble, json};

use crate::{alder, assert_admitted_with, assert_clean, assert_denied, with_alder};

const OVERLAP: [&str; 1] = ["connected-clusters-overlap"];

fn one_domain() -> Json {
    json!({"routingDomains": [{"name": "all", "clusters": ["*"]}]})
}

#[test]
fn reuse_is_a_conflict_only_between_connected_clusters() {
    let twin = create(&Family::new("one", "birch", 0).infrastructure);
    assert_clean(&with_alder().ask(&twin));
    let verdict = with_alder().settings(one_domain()).ask(&twin);
    assert_denied(&verdict, &OVERLAP);
    assert!(verdict.message.unwrap().contains("alder"));
    assert_clean(
        &with_alder().settings(one_domain()).ask(&create(&Family::new("one", "birch", 1).infrastructure)),
    );
}

#[test]
fn brackets_and_quotes_in_a_stored_text_hide_no_cluster() {
    let twin = create(&Family::new("one", "birch", 0).infrastructure);
    for text in ["]}", "{[", "\"}", "\\", "\\\"]", "é}\n"] {
        let odd = |object: &Json| object.with("metadata.annotations", json!({"note": text}));
        let stored = [odd(&Family::new("one", "aspen", 1).infrastructure), odd(&alder().infrastructure)];
        assert_denied(&Cluster::of(stored).settings(one_domain()).ask(&twin), &OVERLAP);
    }
}

#[test]
fn a_peering_connects() {
    let peering = json!([{"remoteVnetName": "alder-vnet", "resourceGroup": "alder"}]);
    let peered =
        Family::new("one", "birch", 0).infrastructure.with("spec.networkSpec.vnet.peerings", peering);
    assert_denied(&with_alder().ask(&create(&peered)), &OVERLAP);
}

#[test]
fn a_connection_is_seen_from_either_side_and_under_a_default_name() {
    const PEERINGS: &str = "spec.networkSpec.vnet.peerings";
    const NAME: &str = "spec.networkSpec.vnet.name";
    let peering = |name: &str| json!([{"remoteVnetName": format!("{name}-VNET"), "resourceGroup": name}]);
    let (alder, birch) = (alder().infrastructure, Family::new("one", "birch", 0).infrastructure);
    let same_network = birch.with(NAME, "alder-vnet").with("spec.networkSpec.vnet.resourceGroup", "alder");
    for (stored, new) in [
        (alder.with(NAME, Json::Null), birch.with(PEERINGS, peering("alder"))),
        (alder.with(PEERINGS, peering("birch")), birch.with(NAME, Json::Null)),
        (alder.with(PEERINGS, peering("hub")), birch.with(PEERINGS, peering("hub"))),
        (alder.with(NAME, Json::Null), same_network.with("spec.networkSpec.subnets.1.name", "others")),
    ] {
        assert_denied(&Cluster::of([stored]).ask(&create(&new)), &OVERLAP);
    }
}

#[test]
fn a_domain_goes_by_the_name_of_the_cluster_and_may_route_pods() {
    let Family { cluster, infrastructure, .. } = alder();
    let stored =
        [cluster.with("spec.infrastructureRef.name", "x7"), infrastructure.with("metadata.name", "x7")];
    let domain = json!({"routingDomains": [{"name": "trees", "clusters": ["alder", "birch"]}]});
    let birch = Family::new("one", "birch", 0);
    let plain = Cluster::of(stored).settings(domain.clone());
    assert_denied(&plain.ask(&create(&birch.infrastructure)), &OVERLAP);
    assert_clean(&plain.ask(&create(&birch.cluster)));
    let routed = plain.settings(domain.with("routingDomains.0.pods", true));
    assert_denied(&routed.ask(&create(&birch.cluster)), &OVERLAP);
}

#[test]
fn nothing_of_another_namespace_shows_but_the_range() {
    let secret = Family::new("canary-space", "canary", 0);
    let stored = [secret.cluster.clone(), secret.stray_subnet().with(NETWORK, ["10.16.0.0/20"])];
    let verdict = Cluster::of(stored).settings(one_domain()).ask(&create(&alder().infrastructure));
    assert_denied(&verdict, &OVERLAP);
    let said = format!("{verdict:?}");
    assert!(said.contains("10.16.0.0/22 conflicts with 10.16.0.0/20"), "{said}");
    assert!(!said.contains("canary") && !said.contains("172.31."), "{said}");
}

#[test]
fn an_old_conflict_blocks_neither_side() {
    let families = [alder(), Family::new("two", "birch", 0)];
    let cluster = Cluster::of(families.iter().flat_map(Family::objects)).settings(one_domain());
    for Family { infrastructure, .. } in &families {
        let tagged = infrastructure.with("spec.additionalTags.team", "a");
        assert_admitted_with(&cluster.ask(&update(infrastructure, &tagged)), OVERLAP[0]);
        assert_denied(&cluster.ask(&audit(infrastructure)), &OVERLAP);
    }
}

#[test]
fn an_audited_object_does_not_conflict_with_itself() {
    let settings = one_domain().with("routingDomains.0.pods", true);
    let full = Family { workers: alder().workers.with("spec.replicas", 50), ..alder() };
    let cluster = Cluster::of(full.objects()).settings(settings);
    full.objects().iter().for_each(|object| assert_clean(&cluster.ask(&audit(object))));
}

#[test]
fn the_audit_reports_a_collision_in_a_pool() {
    let record = r#"{"version":1,"pool":"default","network":"10.16.0.0/22"}"#;
    let allocated = [("one", "alder"), ("two", "birch")]
        .map(|(namespace, name)| Family::new(namespace, name, 0).infrastructure.annotated(RECORD, record));
    let pools = json!({"pools": [{"name": "default", "cidrs": ["10.16.0.0/12"], "prefixLength": 22}]});
    let cluster = Cluster::of(allocated.clone()).settings(pools);
    allocated.iter().for_each(|object| assert_denied(&cluster.ask(&audit(object)), &OVERLAP));
}

#[test]
fn an_unreadable_fleet_is_said() {
    let cluster = with_alder().settings(one_domain()).trouble("AzureCluster", Trouble::Forbidden);
    let verdict = cluster.ask(&create(&Family::new("one", "birch", 0).infrastructure));
    assert_admitted_with(&verdict, "not compared with other clusters");
}

#[test]
fn too_many_candidates_are_not_compared() {
    let first = alder().infrastructure;
    let crowd = (0..2001).map(|number| first.with("metadata.name", format!("c{number}")));
    assert_admitted_with(&Cluster::of(crowd).settings(one_domain()).ask(&create(&first)), "over 2000");
}

#[test]
fn a_cluster_that_brings_its_network_into_a_domain_is_warned() {
    let domain = json!({"routingDomains": [{"name": "trees", "clusters": ["alder", "b"]}]});
    for namespace in ["one", "two"] {
        let Family { cluster, infrastructure, .. } = Family::new(namespace, "b", 0);
        let cluster = cluster.with("spec.infrastructureRef.name", "b-infra");
        let infrastructure = infrastructure.with("metadata.name", "b-infra");
        let beside = |first: &Json| {
            Cluster::of(alder().objects().into_iter().chain([first.clone()])).settings(domain.clone())
        };

        assert_clean(&with_alder().settings(domain.clone()).ask(&create(&infrastructure)));
        let verdict = beside(&infrastructure).ask(&create(&cluster));
        assert_admitted_with(&verdict, "error[connected-clusters-overlap] AzureCluster/b-infra");
        let unlinked = cluster.with("spec.infrastructureRef.name", "other");
        assert_admitted_with(&beside(&infrastructure).ask(&update(&unlinked, &cluster)), OVERLAP[0]);
        assert_denied(&beside(&cluster).ask(&create(&infrastructure)), &OVERLAP);
        assert_clean(&beside(&infrastructure).ask(&create(&cluster.with("metadata.name", "c"))));
    }
}
