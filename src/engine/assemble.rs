//! Reads one unit into the model, each object by its provider.

use super::link::Unit;
use crate::config::ALLOCATION_ANNOTATION;
use crate::finding::{Gap, Log};
use crate::inventory::Inventory;
use crate::model::{Cluster, Group};
use crate::object::{Object, Store};
use crate::providers::cluster_api::{self, references};
use crate::providers::{Provider, Role, kind_of};
use crate::reader::{Members, Reader, Reference};

pub fn assemble(unit: &Unit, store: &Store, inventory: &Inventory, log: &Log) -> Cluster {
    let head = unit.head;
    let mut reader = Reader { object: head, members: Members::default(), store, inventory, log };
    let mut cluster = Cluster {
        name: head.name.clone(),
        namespace: head.namespace.clone(),
        place: head.place(),
        listed: matches!(unit.role, Role::Cluster | Role::Infrastructure(_)) && !head.is_template(),
        ..Cluster::default()
    };

    match unit.role {
        Role::Cluster if supported(&reader).is_some() => {
            reader.members = Members {
                cluster: Some(head),
                infrastructure: follow(&reader, references::infrastructure(head, log)),
                control_plane: follow(&reader, references::control_plane(head, log)),
            };
            cluster_api::read_cluster(&reader, &mut cluster);
        }
        Role::Infrastructure(_) => reader.members.infrastructure = Some(head),
        Role::ControlPlane(_) => reader.members.control_plane = Some(head),
        Role::Machine(_) => read_machine(&reader, &mut cluster, &mut Group::default()),
        _ => {}
    }

    if let Some(object) = reader.members.infrastructure {
        read_part(&reader.of(object), &mut cluster);
    }
    if let Some(object) = reader.members.control_plane {
        let reader = reader.of(object);
        // Some providers use one object for both roles.
        if reader.members.infrastructure.is_none_or(|infrastructure| infrastructure.id() != object.id()) {
            read_part(&reader, &mut cluster);
        }
        if let Some(group) = cluster_api::control_plane_group(&reader) {
            add_group(&reader, &mut cluster, group);
        }
    }
    for reader in unit.groups.iter().map(|object| reader.of(object)) {
        if let Some(group) = supported(&reader).and_then(|_| cluster_api::worker_group(&reader)) {
            add_group(&reader, &mut cluster, group);
        }
    }
    for object in &unit.addons {
        read_part(&reader.of(object), &mut cluster);
    }
    log.consult(head);
    cluster.objects = log.take_consulted();
    cluster
}

fn follow<'a>(reader: &Reader<'a>, reference: Option<Reference>) -> Option<&'a Object> {
    reader.follow(&reference?)
}

/// Records a kind or version that no provider reads as unchecked.
fn supported(reader: &Reader) -> Option<(&'static Provider, Role)> {
    let Object { group, kind, version, .. } = reader.object;
    let reason = match kind_of(group, kind) {
        Some((provider, known)) if known.serves(version) => return Some((provider, known.role)),
        Some(_) => format!("netfit does not know version {version} of {kind}"),
        None => format!("netfit does not know the kind {kind}"),
    };
    reader.log.unchecked(Gap::UnsupportedKind, reader.object.place(), reason);
    None
}

fn read_part(reader: &Reader, cluster: &mut Cluster) {
    match supported(reader) {
        Some((provider, Role::Infrastructure(read))) => {
            cluster.provider = Some(provider.id);
            cluster.allocated = reader.object.annotation(ALLOCATION_ANNOTATION).is_some();
            read(reader, cluster);
        }
        Some((_, Role::ControlPlane(read) | Role::Addon(read) | Role::AddonIf(_, read))) => {
            read(reader, cluster)
        }
        _ => {}
    }
}

fn read_machine(reader: &Reader, cluster: &mut Cluster, group: &mut Group) {
    if let Some((_, Role::Machine(read))) = supported(reader) {
        read(reader, cluster, group);
    }
}

fn add_group(reader: &Reader, cluster: &mut Cluster, mut group: Group) {
    // The machines of an unknown provider add nothing to the entry that its cluster already has.
    if let Some(reference) = references::machines(reader.object, reader.log)
        && let Some((_, kind)) = kind_of(reference.group, reference.kind)
    {
        match reader.follow(&reference) {
            Some(machine) => read_machine(&reader.of(machine), cluster, &mut group),
            // Some providers place machines whatever their template says.
            None => read_machine(
                &Reader { object: &reference.stand_in(kind, reader.object), ..*reader },
                cluster,
                &mut group,
            ),
        }
    }
    cluster.groups.push(group);
}
