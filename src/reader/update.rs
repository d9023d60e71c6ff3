//! Compares an object with its previous state.

use serde_json::Value as Json;

use super::{Field, is_stored};
use crate::finding::{Fault, Log, Rule};
use crate::object::{Node, Object, Trust};
use crate::rules::{destructive_update, immutable_field, ineffective_update};

/// One field before and after an update. A provider walks it and says what each change comes to.
#[derive(Clone, Debug)]
pub struct Update<'a> {
    pub old: Field<'a>,
    pub new: Field<'a>,
    pub old_object: &'a Object,
    pub new_object: &'a Object,
    pub log: &'a Log,
    name: String,
    default: Json,
}

impl<'a> Update<'a> {
    /// Starts at `spec`, or `spec.template.spec` in a `*Template` kind.
    pub fn new(old_object: &'a Object, new_object: &'a Object, log: &'a Log) -> Self {
        let (old, new) = (Field::spec_of(old_object, log), Field::spec_of(new_object, log));
        Self { old, new, old_object, new_object, log, name: String::new(), default: Json::Null }
    }

    pub fn get(&self, path: &str) -> Self {
        self.pair(self.old.get(path), self.new.get(path), path)
    }

    /// Two fields that stand for each other, such as one that moved between API versions.
    pub fn pair(&self, old: Field<'a>, new: Field<'a>, name: &str) -> Self {
        let name = if self.name.is_empty() { name.to_owned() } else { format!("{}.{name}", self.name) };
        Self { old, new, name, default: Json::Null, ..*self }
    }

    /// What the field is when omitted, so that writing the default out is no change.
    pub fn or(self, default: impl Into<Json>) -> Self {
        Self { default: default.into(), ..self }
    }

    /// The items that both lists have, matched by the text under `key`.
    pub fn items_by(&self, key: &str) -> Vec<Update<'a>> {
        let old: rustc_hash::FxHashMap<_, _> =
            self.old.items().filter_map(|item| Some((item.get(key).name()?.text, item))).collect();
        let matched = |new: Field<'a>| {
            let name = new.get(key).name()?.text;
            Some(self.pair(old.get(name)?.clone(), new, name))
        };
        self.new.items().filter_map(matched).collect()
    }

    fn side(&self, field: &Field) -> Option<Json> {
        let written = field.written();
        if written.is_absent() {
            return Some(self.default.clone());
        }
        let node: &Node = written.value()?;
        if let Some(unknown) = node.find(&|node| matches!(node.trust, Trust::Unknown(_))) {
            Field::new(unknown, self.log).written();
            return None;
        }
        Some(without_empties(node.into()).unwrap_or_else(|| self.default.clone()))
    }

    /// Both values, if they are known and differ.
    pub fn change(&self) -> Option<(Json, Json)> {
        Some((self.side(&self.old)?, self.side(&self.new)?)).filter(|(old, new)| old != new)
    }

    /// The finding for a change, for a provider to adjust and report.
    pub fn fault(&self, rule: &'static Rule) -> Option<Fault> {
        let (old, new) = self.change()?;
        let name = if self.name.is_empty() { "spec" } else { &self.name };
        let message = match (brief(&old), brief(&new)) {
            (Some(old), Some(new)) => format!("{name} changes from {old} to {new}"),
            _ => format!("{name} changes"),
        };
        Some(rule.at(&self.new, message).label("changed here").context(&self.old, "before the update"))
    }

    fn report(&self, rule: &'static Rule, help: &str) {
        if let Some(fault) = self.fault(rule) {
            self.log.report(fault.help(help).refused_if(rule.id == immutable_field::RULE.id));
        }
    }

    /// The provider refuses any change.
    pub fn frozen(&self) {
        let kind = &self.new_object.kind;
        let help = format!("The provider refuses this update. Restore the value, or replace the {kind}.");
        self.report(&immutable_field::RULE, &help);
    }

    /// The provider refuses a change once the field has a value.
    pub fn frozen_once_set(&self) {
        if self.side(&self.old).is_some_and(|old| !old.is_null() && old != 0) {
            self.frozen();
        }
    }

    /// Whether a manifest leaves out what only the stored object has, which applying it does not remove.
    pub(crate) fn is_left_out(&self) -> bool {
        is_stored(self.old_object) && !is_stored(self.new_object) && !self.new.is_mentioned()
    }

    /// The provider refuses this change, which is more than a value's.
    pub(crate) fn refuse(&self, message: impl Into<String>, remedy: &str) {
        let fault = immutable_field::RULE.at(&self.new, message).context(&self.old, "before the update");
        self.log.report(fault.help(format!("The provider refuses this update. {remedy}")).refused());
    }

    /// A change is accepted but not acted on.
    pub fn ineffective(&self, help: &str) {
        self.report(&ineffective_update::RULE, help);
    }

    /// A change is accepted, and deletes or strands something.
    pub fn destructive(&self, help: &str) {
        self.report(&destructive_update::RULE, help);
    }
}

/// Go reads null, "" and [] as it reads an omitted field.
fn without_empties(json: Json) -> Option<Json> {
    match json {
        Json::Null => None,
        Json::String(text) if text.is_empty() => None,
        Json::Array(items) if items.is_empty() => None,
        Json::Array(items) => {
            Some(items.into_iter().map(|item| without_empties(item).unwrap_or_default()).collect())
        }
        Json::Object(map) => {
            Some(map.into_iter().filter_map(|(key, value)| Some((key, without_empties(value)?))).collect())
        }
        scalar => Some(scalar),
    }
}

/// Only scalars and lists of them are quoted: a map may hold anything, secrets included.
fn brief(json: &Json) -> Option<String> {
    match json {
        Json::Null => Some("unset".into()),
        Json::String(text) => Some(text.clone()),
        Json::Array(items) => items.iter().map(brief).collect::<Option<Vec<_>>>().map(crate::wording::all_of),
        Json::Object(_) => None,
        scalar => Some(scalar.to_string()),
    }
}
