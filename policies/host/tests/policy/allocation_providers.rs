//! Allocating and restoring for the other clouds.

use netfit_policy_host::fixtures::{POOL, object};
use netfit_policy_host::requests::{create, update};
use netfit_policy_host::{Cluster, Edit, Json, json};

use crate::allocation::{allocator, mutated, with_record};

#[track_caller]
fn assert_allocates(version: &str, kind: &str, spec: Json, ranges: &[(&str, Json)]) {
    let asking = object(&format!("infrastructure.cluster.x-k8s.io/{version}"), kind, "one", "alder", spec)
        .annotated(POOL, "default");
    let expected =
        ranges.iter().fold(with_record(&asking), |object, (path, value)| object.with(path, value.clone()));
    assert_eq!(mutated(&allocator([]), &create(&asking)), expected);
    assert_eq!(mutated(&allocator([]), &update(&expected, &asking))["spec"], expected["spec"]);
    let verdict = Cluster::default().ask(&create(&expected));
    assert!(verdict.accepted, "{verdict:#?}");
}

#[test]
fn hetzner() {
    let ranges = [
        ("spec.hcloudNetwork.cidrBlock", json!("10.128.0.0/20")),
        ("spec.hcloudNetwork.subnetCidrBlock", json!("10.128.0.0/21")),
    ];
    let omitted = json!({
        "controlPlaneRegions": ["fsn1"],
        "controlPlaneLoadBalancer": {"region": "fsn1"},
        "hcloudNetwork": {"enabled": true},
    });
    let defaulted = omitted
        .with("hcloudNetwork.cidrBlock", "10.0.0.0/16")
        .with("hcloudNetwork.subnetCidrBlock", "10.0.0.0/24");
    for spec in [omitted, defaulted] {
        assert_allocates("v1beta1", "HetznerCluster", spec, &ranges);
    }
}

#[test]
fn openstack() {
    let subnets = [("spec.managedSubnets", json!([{"cidr": "10.128.0.0/20"}]))];
    assert_allocates("v1beta1", "OpenStackCluster", json!({}), &subnets);
    let spec = json!({"managedSubnets": [{"dnsNameservers": ["192.0.2.53"]}]});
    assert_allocates(
        "v1beta2",
        "OpenStackCluster",
        spec,
        &[("spec.managedSubnets.0.cidr", json!("10.128.0.0/20"))],
    );
}

#[test]
fn aws_derives_its_subnets_from_the_network() {
    let ranges = [("spec.network.vpc.cidrBlock", json!("10.128.0.0/20"))];
    assert_allocates("v1beta2", "AWSCluster", json!({"region": "eu-west-1"}), &ranges);
}

#[test]
fn gcp() {
    let subnets =
        json!([{"name": "first", "region": "europe-west1"}, {"name": "second", "region": "europe-west1"}]);
    let network = json!({"name": "own", "autoCreateSubnetworks": false, "subnets": subnets});
    let ranges = [
        ("spec.network.subnets.0.cidrBlock", json!("10.128.0.0/21")),
        ("spec.network.subnets.1.cidrBlock", json!("10.128.8.0/21")),
    ];
    assert_allocates(
        "v1beta1",
        "GCPCluster",
        json!({"project": "p", "region": "europe-west1", "network": network}),
        &ranges,
    );
}

#[test]
fn aks() {
    let network = json!({"name": "alder", "cidrBlock": "10.0.0.0/8", "subnet": {"name": "alder", "cidrBlock": "10.240.0.0/16"}});
    let ranges = [
        ("spec.virtualNetwork.cidrBlock", json!("10.128.0.0/20")),
        ("spec.virtualNetwork.subnet.cidrBlock", json!("10.128.0.0/21")),
    ];
    assert_allocates(
        "v1beta1",
        "AzureManagedControlPlane",
        json!({"resourceGroupName": "alder", "virtualNetwork": network}),
        &ranges,
    );
}
