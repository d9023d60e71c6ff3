//! The load balancers in front of a PowerVS cluster.

use super::is_legacy;
use super::spec::Spec;
use crate::finding::Edit;
use crate::model::Cluster;
use crate::providers::cluster_api::api_server_port;
use crate::providers::ibmcloud::rules::unnamed_load_balancer;
use crate::providers::ibmcloud::source::{Mode, Source};
use crate::providers::ibmcloud::vpc_model::Vpc;
use crate::reader::Reader;
use crate::rules::{ignored_field, load_balancer_invalid};

/// `None` if unknown.
pub fn is_public(reader: &Reader, source: &Source) -> Option<bool> {
    if is_legacy(reader) {
        return source.settings.get("public").flag().or(true);
    }
    source.settings.get("type").text().or("Public").map(|kind| kind != "Private")
}

pub fn add(vpc: &Vpc, cluster: &mut Cluster, spec: &Spec) {
    let reader = &vpc.cloud.reader;
    let list = reader.spec().get("loadBalancers");
    if list.has_no_items() {
        let name = vpc.cloud.default_name("loadbalancer-public");
        vpc.add_balancer(cluster, &Source::unnamed(list), name, "loadBalancers");
    }
    let may_serve_api =
        |source: &Source| source.mode != Mode::Provision || is_public(reader, source) != Some(false);
    for (position, source) in spec.balancers.iter().enumerate() {
        let scope = if may_serve_api(source) { "public" } else { "private" };
        let number = if position == 0 { String::new() } else { format!("-{position}") };
        let name = vpc.cloud.default_name(&format!("loadbalancer-{scope}{number}"));
        let is_new = vpc.add_balancer(cluster, source, name.clone(), "loadBalancers");
        if source.mode != Mode::Provision {
            continue;
        }
        if is_new {
            check_listeners(reader, source);
        }
        if position == 0 && may_serve_api(source) && !spec.balancers.iter().skip(1).any(may_serve_api) {
            unnamed_load_balancer::check(reader, &source.name, &name);
        }
        let subnets = source.settings.get("subnets");
        if subnets.items().len() > 0 {
            let fault = ignored_field::RULE
                .at(&subnets, "a PowerVS load balancer's own subnets are ignored")
                .help("The provider attaches it to all of the cluster's VPC subnets. List only those it should use.");
            reader.report(fault.fix(|| ("remove the list", [Edit::remove(&subnets)])));
        }
    }
}

fn check_listeners(reader: &Reader, source: &Source) {
    for listener in source.settings.get("additionalListeners").items() {
        let Some(port) = listener.get("port").int().known() else { continue };
        let api = api_server_port(reader);
        // Without the Cluster, the default port is only likely.
        let is_likely = reader.members.cluster.is_none() && port.value == 6443;
        if !is_likely && api.as_ref().is_none_or(|api| api.value != port.value) {
            continue;
        }
        let fault = load_balancer_invalid::RULE
            .at(&port, format!("an additional listener is on {port}, the API server's port"))
            .help("The provider adds that listener itself, and will not create the load balancer. Remove this one.")
            .error_if(!is_likely)
            .fix(|| ("remove the listener", [Edit::remove(&listener)]));
        reader.report(api.iter().fold(fault, |fault, api| fault.context(api, "the API server's port")));
    }
}
