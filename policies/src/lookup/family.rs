//! Finds the stored objects that make up one cluster with the incoming one. All are in its namespace.

use netfit::finding::Log;
use netfit::object::Object;
use netfit::providers::cluster_api::conventions::claimed_cluster;
use netfit::providers::cluster_api::{KUBEADM_CONTROL_PLANE, MACHINE_DEPLOYMENT, references};
use netfit::providers::{Kind, Role, kind_of};
use netfit::reader::Reference;

use super::listing::Word;
use super::{Cause, Lookup, Lookups};
use crate::kinds;
use crate::tree::text_at;

/// Each is a round trip to the API server. The machines of further templates go uncounted.
pub const MOST_REFERENCES: usize = 64;

#[derive(Clone, Default)]
pub struct Family {
    /// The subject itself is left out, even if it is stored already.
    pub members: Vec<Object>,
    /// What only the subject's old state refers to, such as the machine template that it leaves.
    pub former: Vec<Object>,
    /// Whether some references were not followed, for their number.
    pub is_cut_short: bool,
}

pub fn read(
    subject: &Object,
    old: Option<&Object>,
    kind: &'static Kind,
    lookups: &Lookups,
) -> Lookup<Family> {
    let mut search = Search { subject, lookups, members: Vec::new(), asked: Vec::new(), is_cut_short: false };
    match kind.role {
        Role::Addon(_) => {
            search.add_listed(kind, subject.namespace.as_deref().unwrap_or_default(), &|_| true)?
        }
        Role::Infrastructure(_) | Role::ControlPlane(_) if subject.is_template() => {}
        _ => search.add_cluster(kind)?,
    }
    let (current, is_cut_short) = (search.members.len(), search.is_cut_short);
    if let Some(old) = old {
        // However many the others were, an old fault must be seen for what it is.
        search.asked.clear();
        search.follow_all(old, current)?;
    }
    let former = search.members.split_off(current);
    Ok(Family { members: search.members, former, is_cut_short })
}

pub fn is_same(one: &Object, other: &Object) -> bool {
    one.name == other.name && one.namespace == other.namespace && one.is(&other.group, &other.kind)
}

/// Calls `visit` for each object that `from` names in its own namespace.
pub fn each_reference(from: &Object, visit: &mut dyn FnMut(&Reference)) {
    let log = &Log::default();
    let named = match kinds::of(from).map(|kind| kind.role) {
        Some(Role::Cluster) => [references::infrastructure(from, log), references::control_plane(from, log)],
        Some(Role::ControlPlane(_) | Role::Group) => [references::machines(from, log), None],
        _ => return,
    };
    for reference in named.iter().flatten() {
        if reference.namespace.is_none_or(|named| Some(named) == from.namespace.as_deref()) {
            visit(reference);
        }
    }
}

fn refers_to(from: &Object, target: &Object) -> bool {
    let mut found = false;
    if from.namespace == target.namespace {
        each_reference(from, &mut |to| found |= to.name == target.name && target.is(to.group, to.kind));
    }
    found
}

fn is_other_control_plane(kind: &Kind) -> bool {
    matches!(kind.role, Role::ControlPlane(_)) && kind.name != KUBEADM_CONTROL_PLANE
}

struct Search<'a> {
    subject: &'a Object,
    lookups: &'a Lookups<'a>,
    members: Vec<Object>,
    /// The kind and name of each reference that was followed, whether or not it led anywhere.
    asked: Vec<(String, String)>,
    is_cut_short: bool,
}

impl Search<'_> {
    fn add_cluster(&mut self, kind: &Kind) -> Lookup<()> {
        let name = match kind.role {
            Role::Cluster => Some(self.subject.name.to_string()),
            _ => self.find_cluster(self.subject, kind.role)?.map(|cluster| {
                let name = cluster.name.to_string();
                self.members.push(cluster);
                name
            }),
        };
        if let Some(name) = &name {
            for kind in kinds::all().filter(|kind| kinds::is_counted_group(kind)) {
                self.add_listed(kind, name, &|group| text_at(&group.root, "spec.clusterName") == Some(name))?;
            }
        }
        self.follow_all(self.subject, 0)
    }

    /// Follows the references of `first`, and then those of each member from `position` on.
    fn follow_all(&mut self, first: &Object, mut position: usize) -> Lookup<()> {
        let mut next = Some(first.clone());
        while let Some(member) = next {
            self.follow(&member)?;
            next = self.members.get(position).cloned();
            position += 1;
        }
        Ok(())
    }

    fn add_listed(
        &mut self,
        kind: &'static Kind,
        mentioned: &str,
        belongs: &dyn Fn(&Object) -> bool,
    ) -> Lookup<()> {
        let listed = self.list_mentioning(kind, mentioned)?;
        self.members
            .extend(listed.into_iter().filter(|other| !is_same(other, self.subject) && belongs(other)));
        Ok(())
    }

    /// The objects in the subject's namespace whose text has `name` as a value, or all for an empty name.
    fn list_mentioning(&self, kind: &'static Kind, name: &str) -> Lookup<Vec<Object>> {
        let quoted = Word::quoted(name);
        match self.lookups.list(kind, &|text| name.is_empty() || quoted.is_in(text), &mut |_| true) {
            // MachinePool and KubeadmControlPlane are optional, and without a CRD there are none.
            Err(failure) if failure.cause == Cause::NotServed && kind.name != MACHINE_DEPLOYMENT => {
                Ok(Vec::new())
            }
            // A deployment need grant only the control planes that its clusters use.
            Err(failure) if failure.cause == Cause::NotGranted && is_other_control_plane(kind) => {
                Ok(Vec::new())
            }
            listed => {
                Ok(listed?.into_iter().filter(|other| other.namespace == self.subject.namespace).collect())
            }
        }
    }

    fn get(&self, kind: &Kind, spelled: &str, name: &str) -> Lookup<Option<Object>> {
        self.lookups.get(kind, spelled, self.subject.namespace.as_deref().unwrap_or("default"), name)
    }

    fn cluster_named(&self, name: Option<&str>) -> Lookup<Option<Object>> {
        self.lookups.cluster_named(self.subject.namespace.as_deref(), name)
    }

    fn find_cluster(&self, of: &Object, role: Role) -> Lookup<Option<Object>> {
        let claimed = claimed_cluster(of);
        match role {
            Role::Group => self.cluster_named(text_at(&of.root, "spec.clusterName")),
            Role::Machine(_) => {
                for kind in kinds::all().filter(|kind| kind.scales && !kind.is_made_for_owner) {
                    if let Some(user) =
                        self.list_mentioning(kind, &of.name)?.iter().find(|user| refers_to(user, of))
                    {
                        return self.find_cluster(user, kind.role);
                    }
                }
                self.cluster_named(claimed)
            }
            _ => match self.cluster_named(claimed.or(Some(&of.name)))? {
                Some(cluster) if refers_to(&cluster, of) => Ok(Some(cluster)),
                _ => self.cluster_that_refers_to(of),
            },
        }
    }

    fn cluster_that_refers_to(&self, target: &Object) -> Lookup<Option<Object>> {
        let Some(all) = self.lookups.cluster_references()? else { return Ok(None) };
        let quoted = Word::quoted(&target.name);
        let mentioning = all.find(&|text| quoted.is_in(text), &mut |_| true)?;
        let name =
            mentioning.iter().find(|cluster| refers_to(cluster, target)).map(|cluster| cluster.name.as_str());
        Ok(self.cluster_named(name)?.filter(|cluster| refers_to(cluster, target)))
    }

    /// Adds what `from` refers to, if the core knows its kind.
    fn follow(&mut self, from: &Object) -> Lookup<()> {
        let mut wanted = Vec::new();
        each_reference(from, &mut |to| {
            let known = kind_of(to.group, to.kind).filter(|(_, kind)| kinds::is_judged(kind));
            wanted.extend(known.map(|(_, kind)| (kind, to.kind.to_owned(), to.name.to_owned())));
        });
        for (kind, spelled, name) in wanted {
            let is_it = |object: &Object| object.name == name && object.is(kind.group, &spelled);
            let key = (spelled.clone(), name.clone());
            if is_it(self.subject) || self.members.iter().any(is_it) || self.asked.contains(&key) {
                continue;
            }
            if self.asked.len() == MOST_REFERENCES {
                self.is_cut_short = true;
                break;
            }
            self.asked.push(key);
            self.members.extend(self.get(kind, &spelled, &name)?);
        }
        Ok(())
    }
}
