//! The keys of one map: those that the schema does not know, those that it requires, and how many it takes.

use super::Origin;
use super::meaning::{Meaning, Meant};
use super::table::{Shape, Type};
use super::values::{has_type, is_empty, is_known, shortened};
use super::walk::{Level, REFUSED, Walk};
use crate::finding::{Edit, Fault};
use crate::object::{Node, Place, Trust, Value};
use crate::providers::Defaulting;
use crate::rules::{invalid_value, missing_field, unknown_field};
use crate::wording::count;

const CONSEQUENCE: &str = "kubectl refuses an object with an unknown field, and other tools drop the field.";

impl<'a> Walk<'a> {
    pub fn check_keys(&mut self, level: Level<'a>) {
        let Level { node: map, shape, .. } = level;
        if shape.takes_any_key() {
            return;
        }
        let mut missing = self.missing_keys(level);
        let mut has_strangers = false;
        for (key, value) in map.entries() {
            if shape.has_key(key) || !is_plain(key, value, map) {
                continue;
            }
            has_strangers = true;
            if !self.objections.is_full() && !(self.is_vouched_for)(&value.into()) {
                self.report_stranger(level, key, value, &mut missing);
            }
        }
        if missing.is_empty() && !has_strangers {
            self.check_size(level);
        }
        for key in missing {
            let fault = self.missing(level, key).help(format!("{REFUSED} Write it."));
            self.objections.about_missing(map, fault);
        }
    }

    /// One that stands for a missing key takes that key out of `missing`, and the two are one finding.
    fn report_stranger(
        &mut self,
        level: Level<'a>,
        key: &str,
        value: &Node,
        missing: &mut Vec<&'static str>,
    ) {
        let meaning = self.meaning(level, key);
        // Tools keep notes of their own beside `spec`, and a template may have more keys than its kind.
        if (self.levels.len() == 1 || self.is_borrowed) && meaning.meant.is_none() {
            return;
        }
        for (map, path) in &meaning.hidden {
            self.objections.hide(map, path);
        }
        self.objections.leaves_unread |= meaning.may_be_read;

        let shown = shortened(key);
        let sibling = meaning.sibling();
        let fault = match missing.iter().position(|required| Some(*required) == sibling) {
            Some(position) => {
                let fault = self.missing(level, missing.remove(position));
                fault
                    .context(value, "not a field")
                    .at_key_of(value)
                    .help(format!("{REFUSED} {}", meaning.hint(&shown)))
            }
            None => {
                let fault = unknown_field::RULE.at(value, self.stranger_message(level, &shown, &meaning));
                fault.label("not a field").at_key_of(value).help(stranger_help(&shown, &meaning))
            }
        };
        let fault = match &meaning.meant {
            Some(Meant::Sibling(meant)) if self.origin == Origin::Written => fault
                .fix(|| (format!("rename it to {meant}"), renaming(value, meant, level.shape.field(meant)))),
            _ => fault,
        };
        self.objections.stranger(level.node, value, fault);
    }

    fn stranger_message(&self, level: Level, key: &str, meaning: &Meaning) -> String {
        let (kind, version) = (&self.object.kind, &self.object.version);
        match (meaning.other_version, level.key) {
            (Some(other), _) => format!("`{key}` is a field of {kind} {other}, but not of {version}"),
            (None, "") => format!("{kind} {version} has no field `{key}`"),
            (None, parent) => format!("{kind} {version} has no field `{key}` in `{parent}`"),
        }
    }

    fn missing(&self, level: Level, key: &str) -> Fault {
        let place = Place { node: level.node.id, missing: format!(".{key}").into() };
        let fault = missing_field::RULE.at(place, format!("`{key}` is missing from `{}`", level.key));
        fault.error_if(!self.object.is_template()).refused()
    }

    /// The keys that netfit reads and whose absence is certain to be refused.
    fn missing_keys(&self, level: Level) -> Vec<&'static str> {
        let Level { node: map, shape, key: parent } = level;
        let is_root = self.levels.len() == 1;
        if shape.required.is_empty() || is_root || self.is_borrowed || matches!(map.trust, Trust::Open(_)) {
            return Vec::new();
        }
        let is_certain = |key: &str, field: &Shape| match self.defaulting {
            // What `spec` itself requires is mostly credentials, which are read only to tell clouds apart.
            Defaulting::None if parent != "spec" => true,
            Defaulting::None => refuses_empty(field),
            Defaulting::Webhook(filled) => !filled.contains(&(parent, key)) && refuses_empty(field),
        };
        let is_absent = |key: &str| {
            map.child(key)
                .is_none_or(|child| matches!((&child.value, child.trust), (Value::Null, Trust::Written)))
        };
        let is_missing =
            |key: &&str| is_absent(key) && shape.field(key).is_some_and(|field| is_certain(key, field));
        let missing: Vec<_> = shape.required.iter().copied().filter(is_missing).collect();
        // Once its unknown keys are dropped the map is empty, so a webhook may drop that too.
        let is_void = || map.entries().iter().all(|(key, child)| !shape.has_key(key) || is_empty(child));
        if !missing.is_empty() && self.defaulting != Defaulting::None && is_void() {
            return Vec::new();
        }
        missing
    }

    fn check_size(&mut self, level: Level) {
        let Level { node: map, shape, key } = level;
        if shape.max_properties.is_none() && shape.min_properties == 0 {
            return;
        }
        let is_there = |node: &Node| is_known(node) && !self.may_be_dropped(node);
        let certain =
            map.entries().iter().filter(|(key, child)| shape.has_key(key) && is_there(child)).count();
        let limit = match shape.max_properties {
            Some(most) if certain > most => format!("{most} at most"),
            _ if map.entries().len() < shape.min_properties && !matches!(map.trust, Trust::Open(_)) => {
                format!("{} at least", shape.min_properties)
            }
            _ => return,
        };
        let message = format!("{key} has {}, but takes {limit}", count(certain as u64, "key"));
        let parent = self.levels.iter().rev().nth(1).map(|above| above.node);
        self.objections.about_size(map, parent, invalid_value::RULE.at(map, message).help(REFUSED).refused());
    }
}

/// Whether the key reaches the API server as it is written, with a value to lose.
fn is_plain(key: &str, value: &Node, map: &Node) -> bool {
    let is_directive = key.starts_with('$');
    let is_placeholder = matches!(map.trust, Trust::Open(_)) && key.contains(['$', '{', '<', '%']);
    let is_null = matches!(value.value, Value::Null) && !matches!(value.trust, Trust::Unknown(_));
    !is_directive && !is_placeholder && !is_null
}

/// A webhook writes an omitted field back as Go's empty value. Tells whether the schema refuses even that.
fn refuses_empty(field: &Shape) -> bool {
    match field.value_type {
        Some(Type::String) => {
            let is_no_choice = !field.choices.is_empty() && !field.choices.contains(&"");
            is_no_choice || field.min_length > 0 || !field.matches_pattern("")
        }
        Some(Type::Integer) => field.minimum.is_some_and(|least| least > 0),
        // An empty list is written as null, which is dropped.
        Some(Type::Array) => true,
        _ => false,
    }
}

fn stranger_help(key: &str, meaning: &Meaning) -> String {
    let mut help = format!("{} {CONSEQUENCE}", meaning.hint(key));
    if meaning.meant.is_none() && meaning.other_version.is_none() {
        help += " If another release of the provider has it, waive this finding.";
    }
    if !meaning.hidden.is_empty() {
        help += " What depends on it has not been checked.";
    }
    help.trim_start().to_owned()
}

/// `cidrBlock` and `cidrBlocks` differ in more than the name.
fn renaming(value: &Node, key: &str, shape: Option<&'static Shape>) -> Vec<Edit> {
    let mut edits = Vec::new();
    if let Some(shape) = shape.filter(|shape| !has_type(value, shape)) {
        match (&value.value, value.items()) {
            (Value::Text(text), _) if shape.value_type == Some(Type::Array) => {
                edits.push(Edit::set(value, vec![text.as_str()]));
            }
            (_, [only]) if only.as_str().is_some() => edits.push(Edit::set(value, only)),
            _ => {}
        }
    }
    edits.push(Edit::rename(value, key));
    edits
}
