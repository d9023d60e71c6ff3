//! The updates that the provider's webhooks refuse.

use super::load_balancer::{self, BLOCK, DEFAULT_PORT};
use super::network::{DEFAULT_RANGE, DEFAULT_SUBNET};
use super::zones::{DEFAULT_ZONE, zone_of};
use crate::reader::Update;
use crate::rules::immutable_field;

pub fn cluster(update: &Update) {
    let network = update.get("hcloudNetwork");
    let enabled = network.get("enabled").or(false);
    enabled.frozen();
    if enabled.change().is_none() {
        network.get("id").frozen();
        network.get("cidrBlock").or(DEFAULT_RANGE.to_string()).frozen();
        network.get("subnetCidrBlock").or(DEFAULT_SUBNET.to_string()).frozen();
        network.get("networkZone").or(DEFAULT_ZONE).frozen();
    }
    balancer(update);
    if update.new_object.is_template() {
        update.get("controlPlaneRegions").frozen();
        update.get("controlPlaneEndpoint.host").frozen();
        update.get("controlPlaneEndpoint.port").or(0).frozen();
        for key in ["name", "extraServices", "targetAddressFamily"] {
            update.get(BLOCK).get(key).frozen();
        }
    } else if enabled.old.flag().value() == Some(true) {
        regions(update);
    }
}

fn balancer(update: &Update) {
    let block = update.get(BLOCK);
    let enabled = block.get("enabled");
    match (load_balancer::is_enabled(&update.old), load_balancer::is_enabled(&update.new)) {
        (Some(old), Some(new)) if old != new => {
            match (enabled.old.is_mentioned(), enabled.new.is_mentioned()) {
                (false, false) => block.frozen(),
                (false, true) => enabled.or(old).frozen(),
                (true, _) => enabled.or(new).frozen(),
            }
        }
        _ => {
            block.get("port").or(DEFAULT_PORT).frozen();
            block.get("region").frozen();
        }
    }
    let proxy = block.get("enableProxyProtocol").or(false);
    if proxy.old.flag().value() == Some(true) {
        proxy.frozen();
    }
}

fn regions(update: &Update) {
    let regions = update.get("controlPlaneRegions");
    let first = regions.old.item(0);
    let Some(old_zone) = first.text().value().and_then(zone_of) else { return };
    // Leaving the network's own zone is a zone mismatch, and is reported as one.
    let network = update.new.get("hcloudNetwork");
    if !network.get("id").is_mentioned()
        && network.get("networkZone").text().or(DEFAULT_ZONE) == Some(old_zone)
    {
        return;
    }
    let mut locations = regions.new.items().filter_map(|region| region.text().known());
    if let Some(stray) =
        locations.find(|location| zone_of(location.value).is_some_and(|zone| zone != old_zone))
    {
        let fault = immutable_field::RULE
            .at(&stray, format!("controlPlaneRegions moves from the zone {old_zone} to {stray}"))
            .context(&first, "before the update")
            .help("With a private network the provider refuses this update. Replace the HetznerCluster.");
        update.log.report(fault.refused());
    }
}

pub fn machine(update: &Update) {
    if update.new_object.is_template() {
        update.get("publicNetwork.enableIPv4").or(true).frozen();
        update.get("publicNetwork.enableIPv6").or(true).frozen();
    }
}
