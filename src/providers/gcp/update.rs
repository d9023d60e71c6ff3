//! What becomes of a change. CAPG's webhooks freeze little, and its controller never alters a network.

use rustc_hash::FxHashMap;

use super::gke_pool::POD_RANGE_KEYS;
use super::subnets::listed;
use crate::providers::fields::Named;
use crate::reader::Update;

pub fn cluster(update: &Update) {
    network(update);
    let balancer = update.get("loadBalancer");
    // The webhook compares what is written, so even spelling out the default is a change.
    for path in [
        "loadBalancerType",
        "internalLoadBalancer.name",
        "internalLoadBalancer.subnet",
        "internalLoadBalancer.ipAddress",
    ] {
        balancer.get(path).frozen();
    }
    balancer.get("internalLoadBalancer.internalAccess").or("Regional").frozen();
}

/// For GCPCluster and GCPManagedCluster alike.
pub fn network(update: &Update) {
    for key in ["project", "region"] {
        update.get(key).frozen();
    }
    let is_frozen = update.new_object.kind == "GCPClusterTemplate";
    let judge = |field: Update, otherwise: fn(&Update, &str), help| {
        if is_frozen { field.frozen() } else { otherwise(&field, help) }
    };
    let network = update.get("network");
    let stranded =
        "The provider accepts this, and turns to another network while the machines stay in the old one.";
    let project = update.old.get("project").name().map_or("", |name| name.text);
    for field in [network.get("name").or("default"), network.get("hostProject").or(project)] {
        judge(field, |field, help| field.destructive(help), stranded);
    }
    let unapplied =
        "The provider accepts this, but never changes an existing network or subnet. Do that with gcloud.";
    let mut settled = vec![network.get("autoCreateSubnetworks").or(true), network.get("mtu").or(1460)];
    let region = Named::read(&update.new.get("region"), Named::default);
    let (old, new) = (listed(&network.old, &region), listed(&network.new, &region));
    let old: FxHashMap<_, _> =
        old.iter().map(|entry| ((&entry.name.text, &entry.region.text), entry)).collect();
    let pairs =
        new.iter().filter_map(|entry| Some((*old.get(&(&entry.name.text, &entry.region.text))?, entry)));
    let mut kept = 0;
    for (before, after) in pairs {
        let subnet = network.pair(before.field.clone(), after.field.clone(), &after.name.text);
        settled.extend([subnet.get("cidrBlock"), subnet.get("secondaryCidrBlocks")]);
        kept += 1;
    }
    settled.into_iter().for_each(|field| judge(field, |field, help| field.ineffective(help), unapplied));
    if kept < old.len() || (is_frozen && kept < new.len()) {
        let left =
            "A subnet that is no longer listed stays in GCP, and keeps its network from being deleted.";
        judge(network.get("subnets"), |field, help| field.ineffective(help), left);
    }
}

pub fn machine(update: &Update) {
    for key in ["subnet", "publicIP", "aliasIPRanges"] {
        update.get(key).frozen();
    }
}

pub fn control_plane(update: &Update) {
    for key in ["project", "location"] {
        update.get(key).frozen();
    }
    let network = update.get("clusterNetwork");
    let ranges = ["pod.cidrBlock", "service.cidrBlock", "privateCluster.controlPlaneCidrBlock"]
        .map(|path| network.get(path));
    for field in ranges.into_iter().chain([network.get("useIPAliases").or(false)]) {
        field.ineffective(
            "The provider accepts this, but GKE takes its ranges only when the cluster is created.",
        );
    }
}

pub fn pool(update: &Update) {
    update.get("maxPodsPerNode").frozen();
    for key in POD_RANGE_KEYS {
        update.get("nodeNetwork").get(key).frozen();
    }
}
