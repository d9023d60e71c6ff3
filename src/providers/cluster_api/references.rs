//! Where each of Cluster API's objects names the next.

use crate::finding::Log;
use crate::object::Object;
use crate::providers::Role;
use crate::reader::{Field, Reference};

fn at<'a>(object: &'a Object, path: &str, log: &'a Log) -> Option<Reference<'a>> {
    Reference::read(&Field::spec_of(object, log).get(path))
}

pub fn infrastructure<'a>(cluster: &'a Object, log: &'a Log) -> Option<Reference<'a>> {
    at(cluster, "infrastructureRef", log)
}

pub fn control_plane<'a>(cluster: &'a Object, log: &'a Log) -> Option<Reference<'a>> {
    at(cluster, "controlPlaneRef", log)
}

/// What the machines of a control plane or a group are made from.
pub fn machines<'a>(owner: &'a Object, log: &'a Log) -> Option<Reference<'a>> {
    const PATHS: [&str; 5] = [
        "template.spec.infrastructureRef",
        "machineTemplate.spec.infrastructureRef",
        "machineTemplate.infrastructureRef",
        "infrastructureTemplate",
        "infrastructureRef",
    ];
    let spec = Field::spec_of(owner, log).node()?;
    PATHS.into_iter().find_map(|path| Reference::read(&Field::new(spec.at(path)?, log)))
}

pub fn outgoing<'a>(object: &'a Object, role: Role, log: &'a Log) -> impl Iterator<Item = Reference<'a>> {
    let references = match role {
        Role::Cluster => [infrastructure(object, log), control_plane(object, log)],
        Role::ControlPlane(_) | Role::Group => [machines(object, log), None],
        _ => [None, None],
    };
    references.into_iter().flatten()
}
