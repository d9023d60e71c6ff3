//! Who creates a resource, and who deletes it.

use serde::Serialize;

use crate::object::{Place, Text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Adopt,
    /// It has to exist, and does not.
    Missing,
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum OnDelete {
    Delete,
    Keep,
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct Lifecycle {
    pub action: Action,
    pub on_delete: OnDelete,
    pub ready: Option<bool>,
    /// Why, in a sentence. For something adopted yet deleted, also how to keep it.
    pub note: &'static str,
    /// It exists because this cluster's controller made it, so deleting it is no surprise.
    pub made_by_controller: bool,
}

impl Lifecycle {
    pub fn new(action: Action, on_delete: OnDelete) -> Self {
        Self { action, on_delete, ..Self::default() }
    }

    pub fn created() -> Self {
        Self::new(Action::Create, OnDelete::Delete)
    }

    pub fn borrowed() -> Self {
        Self::new(Action::Adopt, OnDelete::Keep)
    }

    pub fn missing() -> Self {
        Self::new(Action::Missing, OnDelete::Keep).ready(false)
    }

    pub fn ready(self, ready: impl Into<Option<bool>>) -> Self {
        Self { ready: ready.into(), ..self }
    }

    pub fn because(self, note: &'static str) -> Self {
        Self { note, ..self }
    }
}

#[derive(Debug)]
pub struct Resource {
    /// `load-balancer`, `router` and so on.
    pub kind: &'static str,
    pub name: Text,
    pub place: Place,
    pub lifecycle: Lifecycle,
}
