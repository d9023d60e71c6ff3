//! The fields of one object that hold its network, its subnets and its fixed addresses.

use std::mem::discriminant;

use netfit::model::{Action, Cluster, Lifecycle, Limits, Ranges, SubnetRole, UNLIMITED};
use netfit::object::{Object, Source};
use serde_json::Value as Json;

use super::{pointer, schemas};
use crate::run::{Analyser, Run};

/// No provider's default, so that a subnet which is derived from the network shows by moving with it.
const UNUSUAL_NETWORK: &str = "172.27.0.0/16";

#[derive(Clone, Copy, Debug)]
pub enum Holds {
    Network,
    /// `position` is the subnet's in the model, which addresses refer to it by.
    Subnet {
        role: SubnetRole,
        position: usize,
    },
    Address {
        subnet: Option<usize>,
    },
}

#[derive(Debug)]
pub struct Slot {
    pub holds: Holds,
    pub name: String,
    pub pointer: String,
    pub limits: &'static Limits,
    /// Whether the field is omitted or equals the provider's default.
    pub is_open: bool,
    /// Whether the cloud has the network or subnet already.
    pub exists: bool,
    is_list: bool,
    /// What is written or else defaulted.
    value: Json,
}

impl Slot {
    fn new(holds: Holds, name: &str, path: &str, value: Json) -> Self {
        let whole = pointer::from_path(path);
        let is_list = path.ends_with(']');
        let pointer = if is_list { pointer::parent(&whole).to_owned() } else { whole };
        let value = if is_list { Json::Array(vec![value]) } else { value };
        Self {
            holds,
            name: name.to_owned(),
            pointer,
            limits: &UNLIMITED,
            is_open: true,
            exists: false,
            is_list,
            value,
        }
    }

    /// Whether the two stand for the same thing in two states of an object. Only a listed subnet can move.
    pub fn is(&self, other: &Slot) -> bool {
        let is_listed = pointer::parent(&self.pointer).ends_with(|letter: char| letter.is_ascii_digit());
        discriminant(&self.holds) == discriminant(&other.holds)
            && if is_listed { self.name == other.name } else { self.pointer == other.pointer }
    }

    /// One range or address in the shape that the field takes.
    pub fn shaped(&self, value: impl ToString) -> Json {
        if self.is_list { Json::Array(vec![value.to_string().into()]) } else { value.to_string().into() }
    }

    pub fn write(&self, object: &mut Json, value: Json) -> Option<()> {
        for (key, text) in schemas::companions(object, self) {
            pointer::set(object, &format!("{}/{key}", pointer::parent(&self.pointer)), text.into())?;
        }
        pointer::set(object, &self.pointer, value)
    }
}

/// The network first, then subnets, then addresses.
pub fn read(object: &Json, analyser: Analyser) -> Vec<Slot> {
    let mut slots = modelled(object, analyser);
    if let Some(subnets) = schemas::undefaulted_subnets(object) {
        let limits =
            slots.iter().find(|slot| matches!(slot.holds, Holds::Subnet { .. })).map(|slot| slot.limits);
        let slot = |(position, (name, at)): (usize, (String, String))| Slot {
            is_open: pointer::get(object, &at).is_none(),
            pointer: at,
            limits: limits.unwrap_or(&UNLIMITED),
            ..Slot::new(Holds::Subnet { role: SubnetRole::Machines, position }, &name, "", Json::Null)
        };
        return subnets.into_iter().enumerate().map(slot).collect();
    }

    // Defaulting webhooks run first, so a default is known by what the model gives once the field is gone.
    let mut bare = object.clone();
    let is_range = |slot: &&Slot| !matches!(slot.holds, Holds::Address { .. });
    slots.iter().filter(is_range).for_each(|slot| pointer::remove(&mut bare, &slot.pointer));
    let defaults = modelled(&bare, analyser);
    if let Some(network) = slots.iter().find(|slot| matches!(slot.holds, Holds::Network)) {
        network.write(&mut bare, network.shaped(UNUSUAL_NETWORK));
    }
    let elsewhere = modelled(&bare, analyser);
    let value_in = |others: &[Slot], slot: &Slot| {
        others.iter().find(|other| other.pointer == slot.pointer).map(|other| other.value.clone())
    };

    slots.retain_mut(|slot| {
        let default = match slot.holds {
            Holds::Address { .. } => schemas::default_address(object).map(|address| slot.shaped(address)),
            _ => value_in(&defaults, slot),
        };
        let written = pointer::get(object, &slot.pointer);
        slot.is_open = written.is_none() || written == default.as_ref();
        let follows_network =
            matches!(slot.holds, Holds::Subnet { .. }) && value_in(&elsewhere, slot) != default;
        written.is_some() || !follows_network
    });
    slots
}

fn modelled(object: &Json, analyser: Analyser) -> Vec<Slot> {
    let run = analyser.run(Object::from_json(object, Source::default()).into_iter().collect());
    let mut slots: Vec<Slot> = Vec::new();
    for slot in run.analysis.clusters.iter().flat_map(|cluster| slots_of(cluster, &run)) {
        if slot.pointer.starts_with("/spec/") && slots.iter().all(|known| known.pointer != slot.pointer) {
            slots.push(slot);
        }
    }
    slots
}

fn slots_of(cluster: &Cluster, run: &Run) -> Vec<Slot> {
    let ranged = |holds, name: &str, ranges: &Ranges, limits, lifecycle: &Lifecycle| {
        let first = ranges.admitted.iter().next()?;
        let exists = ranges.actual.is_some() || lifecycle.action == Action::Adopt;
        Some(Slot {
            limits,
            exists,
            ..Slot::new(holds, name, &run.path(&first.place), first.value.to_string().into())
        })
    };
    let networks = cluster.networks.iter().filter_map(|network| {
        ranged(Holds::Network, &network.name, &network.ranges, network.limits, &network.lifecycle)
    });
    let subnets = cluster.subnets.iter().enumerate().filter_map(|(position, subnet)| {
        let holds = Holds::Subnet { role: subnet.role, position };
        ranged(holds, &subnet.name, &subnet.ranges, subnet.limits, &subnet.lifecycle)
    });
    // An address that lies in none of the cluster's subnets has nothing to move with.
    let addresses = cluster.addresses.iter().filter(|fixed| !fixed.subnets.is_empty()).map(|fixed| {
        let holds = Holds::Address { subnet: fixed.subnets.first().copied() };
        Slot::new(
            holds,
            &fixed.purpose,
            &run.path(&fixed.address.place),
            fixed.address.value.to_string().into(),
        )
    });
    networks.chain(subnets).chain(addresses).collect()
}
