//! The stage that checks objects against their schemas. The policy runs without it.

use std::sync::Arc;

use super::judge;
use crate::config::Waivers;
use crate::crd::Origin;
use crate::finding::{Fault, Log, Objections, ObjectionsByObject};
use crate::memory::{Memory, cost};
use crate::model::Cluster;
use crate::object::{Object, Place, Standing};
use crate::parallel;
use crate::rules::unknown_field;

/// A pointer, so that a program that never passes one links neither the validator nor its table.
pub type Validator = fn(&Object, Origin, &dyn Fn(&Place) -> bool) -> Objections;

pub struct Validation<'a> {
    validator: Option<Validator>,
    waivers: &'a Waivers<'a>,
    pub written: Arc<ObjectionsByObject>,
}

impl<'a> Validation<'a> {
    /// Validates every object of the input.
    pub fn new(validator: Option<Validator>, waivers: &'a Waivers, memory: &Memory) -> Self {
        let mut validation = Self::continuing(validator, waivers, Arc::default());
        if validator.is_some() {
            validation.renew(&waivers.store.all().collect::<Vec<_>>(), memory);
        }
        validation
    }

    /// With what an earlier one has found.
    pub fn continuing(
        validator: Option<Validator>,
        waivers: &'a Waivers,
        written: Arc<ObjectionsByObject>,
    ) -> Self {
        Self { validator, waivers, written }
    }

    pub fn renew(&mut self, objects: &[&Object], memory: &Memory) {
        let found = parallel::map(objects, |object| {
            if memory.is_spent() || object.standing == Standing::Previous {
                return None;
            }
            let objections = self.validate(object, Origin::Written)?;
            memory.take(objections.len(), cost::NOTICE).then_some((object.id(), objections))
        });
        let written = Arc::make_mut(&mut self.written);
        for object in objects {
            written.remove(&object.id());
        }
        written.extend(found.into_iter().flatten());
    }

    fn validate(&self, object: &Object, origin: Origin) -> Option<Box<Objections>> {
        let is_waived = |place: &Place| judge::is_silenced_at(unknown_field::RULE.id, place, self.waivers);
        let objections = self.validator?(object, origin, &is_waived);
        (!objections.is_empty()).then(|| Box::new(objections))
    }

    /// Lets the fields that are read through `log` know what their schemas refuse.
    pub fn inform(&self, log: &mut Log) {
        if !self.written.is_empty() {
            log.schema.written = Some(Arc::clone(&self.written));
        }
    }

    /// For an object that a ClusterClass has made.
    pub fn add_produced(&self, object: &Object, log: &Log) {
        log.schema.produced.borrow_mut().extend(self.validate(object, Origin::Produced).map(|boxed| *boxed));
    }

    pub fn faults_of(&self, object: &Object) -> Vec<Fault> {
        let mut log = Log::default();
        self.inform(&mut log);
        log.report_objections(&[object.id()]);
        log.into_parts().0
    }

    /// The objects that have objections, but that none of these clusters was read from.
    pub fn left_over(&self, clusters: &[Cluster]) -> Vec<&'a Object> {
        if self.written.is_empty() {
            return Vec::new();
        }
        let read: rustc_hash::FxHashSet<&u32> =
            clusters.iter().flat_map(|cluster| &cluster.objects).collect();
        let is_left = |object: &&Object| {
            self.written.contains_key(&object.id())
                && !read.contains(&object.id())
                && self.waivers.store.is_asked(object.id())
        };
        self.waivers.store.current().filter(is_left).collect()
    }
}
