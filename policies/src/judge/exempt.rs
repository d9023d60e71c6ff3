//! The requests that must get through whatever is wrong with the cluster.

use netfit::address::parse_cidr;
use netfit::config::{Admission, matches};
use netfit::object::{Node, Object};
use netfit::providers::{Kind, Role};

use super::change::Change;
use crate::kinds;
use crate::lookup::family::owning_cluster;
use crate::request::{Operation, Request};
use crate::tree::{items_at, text_at};

const TOPOLOGY_DRY_RUN: &str = "topology.cluster.x-k8s.io/dry-run";
const CLONED_FROM: &str = "cluster.x-k8s.io/cloned-from-name";
const PAUSED: &str = "cluster.x-k8s.io/paused";
/// Where `clusterctl init` puts the controllers: capi-system, capz-system, capi-ibmcloud-system.
const CONTROLLERS: &str = "system:serviceaccount:cap*-system:*";
const TOPOLOGY_CONTROLLER: &str = "system:serviceaccount:capi-system:capi-manager";

/// Whether the request is admitted without a look at its fields.
pub fn needs_no_check(request: &Request, change: &Change, kind: &Kind) -> bool {
    let object = &change.new;
    let is_being_deleted = text_at(&object.root, "metadata.deletionTimestamp").is_some();
    // The topology controller only asks what an apply would change. The real write is judged.
    let is_rehearsal = request.dry_run && object.annotation(TOPOLOGY_DRY_RUN).is_some();
    is_being_deleted || is_rehearsal || is_stamped_out(object, kind) || change.keeps_spec()
}

/// A controller's copy of a template that was judged. Denying it would stop repairs and upgrades.
fn is_stamped_out(object: &Object, kind: &Kind) -> bool {
    match kind.role {
        Role::Machine(_) => object.kind.ends_with("Machine") && object.annotation(CLONED_FROM).is_some(),
        Role::Group if !kinds::is_counted_group(kind) => items_at(&object.root, "metadata.ownerReferences")
            .iter()
            .any(|owner| text_at(owner, "kind") != Some("Cluster")),
        _ => false,
    }
}

/// Why even a new error is only a warning for this request. `family` is `None` if it could not be read.
pub fn leniency(
    request: &Request,
    change: &Change,
    family: Option<&[Object]>,
    settings: &Admission,
) -> Option<&'static str> {
    match (request.operation, &change.old) {
        (Operation::Create, _) if !settings.deny_while_paused && is_being_moved(&change.new, family) => {
            Some("its Cluster is paused, as during `clusterctl move`")
        }
        (Operation::Update, _) if change.is_scale_down() => Some("it is a scale-down"),
        (Operation::Update, Some(old)) if is_write_back(&request.user, old, &change.new, settings) => {
            Some("a controller is recording what exists")
        }
        _ => None,
    }
}

fn is_being_moved(object: &Object, family: Option<&[Object]>) -> bool {
    let is_paused = |object: &Object| {
        object.annotation(PAUSED).is_some() || text_at(&object.root, "spec.paused") == Some("true")
    };
    is_paused(object)
        || match family {
            Some(members) => members.iter().any(|member| member.kind == "Cluster" && is_paused(member)),
            // The Cluster is out of sight, but only a moved object arrives with what controllers add later.
            None => owning_cluster(object).is_some() && (object.is_template() || has_finalizers(object)),
        }
}

pub fn has_finalizers(object: &Object) -> bool {
    !items_at(&object.root, "metadata.finalizers").is_empty()
}

fn is_write_back(user: &str, old: &Object, new: &Object, settings: &Admission) -> bool {
    match &settings.controllers {
        Some(patterns) => patterns.iter().any(|pattern| matches(pattern, user)),
        // On all but the Cluster, it passes on what a user wrote in the topology.
        None if user == TOPOLOGY_CONTROLLER => new.kind == "Cluster",
        None => {
            let specs = old.root.child("spec").zip(new.root.child("spec"));
            matches(CONTROLLERS, user) || specs.is_some_and(|(old, new)| identifies_range(old, new))
        }
    }
}

/// Whether a network that was there by name gains its cloud id, as when a controller first finds it.
fn identifies_range(old: &Node, new: &Node) -> bool {
    let is_range = |node: &Node| node.as_str().is_some_and(|text| parse_cidr(text).is_ok());
    if text_at(old, "id").is_none() && text_at(new, "id").is_some() && new.find(&is_range).is_some() {
        return true;
    }
    let mut maps = new.entries().iter().filter(|(_, child)| !child.entries().is_empty());
    maps.any(|(key, new)| old.child(key).is_some_and(|old| identifies_range(old, new)))
}
