//! The little about providers' schemas that the model cannot tell.

use netfit::model::SubnetRole;
use serde_json::Value as Json;

use super::pointer;
use super::slots::{Holds, Slot};

fn text<'a>(object: &'a Json, at: &str) -> Option<&'a str> {
    pointer::get(object, at)?.as_str()
}

/// For kinds whose subnets have no default range, so that the model has no place for an omitted one:
/// each subnet's name, and the pointer to its range.
pub fn undefaulted_subnets(object: &Json) -> Option<Vec<(String, String)>> {
    let is_set = |at| pointer::get(object, at).is_some();
    let (list, key, least) = match text(object, "/kind")? {
        "OpenStackCluster" => (
            "/spec/managedSubnets",
            "cidr",
            usize::from(!is_set("/spec/network") && !is_set("/spec/subnets")),
        ),
        "GCPCluster" | "GCPManagedCluster" => ("/spec/network/subnets", "cidrBlock", 0),
        _ => return None,
    };
    let count = object.pointer(list).and_then(Json::as_array).map_or(0, Vec::len).max(least);
    let subnet = |position: usize| {
        let name =
            text(object, &format!("{list}/{position}/name")).map_or(position.to_string(), str::to_owned);
        (name, format!("{list}/{position}/{key}"))
    };
    Some((0..count).map(subnet).collect())
}

/// The webhook writes this default together with its whole entry, so omitting the field does not reveal it.
pub fn default_address(object: &Json) -> Option<&'static str> {
    (text(object, "/kind")? == "AzureCluster").then_some("10.0.0.100")
}

/// What the schema requires beside a slot, in an entry that the defaulting webhook has not made yet.
pub fn companions(object: &Json, slot: &Slot) -> Vec<(&'static str, String)> {
    if text(object, "/kind") != Some("AzureCluster")
        || pointer::get(object, pointer::parent(&slot.pointer)).is_some()
    {
        return Vec::new();
    }
    match slot.holds {
        Holds::Network => Vec::new(),
        Holds::Subnet { role, .. } => {
            let role = match role {
                SubnetRole::ControlPlane => "control-plane",
                SubnetRole::Bastion => "bastion",
                _ => "node",
            };
            vec![("name", slot.name.clone()), ("role", role.to_owned())]
        }
        Holds::Address { .. } => {
            let usual = format!("{}-internal-lb", text(object, "/metadata/name").unwrap_or_default());
            let balancer = text(object, "/spec/networkSpec/apiServerLB/name").unwrap_or(&usual);
            vec![("name", format!("{balancer}-frontEnd"))]
        }
    }
}
