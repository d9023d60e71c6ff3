//! Lists that must not hold a value twice.

use rustc_hash::FxHashMap;

use crate::finding::Fault;
use crate::reader::{Field, Reader};
use crate::rules::duplicate_entry;

fn faults(values: &mut dyn Iterator<Item = Field>) -> Vec<Fault> {
    let mut seen = FxHashMap::default();
    let repeated = |field: Field<'_>| {
        let value = field.name()?.text.to_owned();
        let first = seen.insert(value.clone(), field.place())?;
        Some(duplicate_entry::RULE.at(&field, format!("`{value}` is listed twice")).also(first, "also here"))
    };
    values.filter_map(repeated).collect()
}

/// For what the schema declares to be a set, or a map's keys.
pub fn refuse(reader: &Reader, values: &mut dyn Iterator<Item = Field>) {
    for fault in faults(values) {
        reader.report(fault.help("The API server refuses the object. Change or remove one.").refused());
    }
}

pub fn warn(reader: &Reader, list: &Field, help: &str) {
    faults(&mut list.items()).into_iter().for_each(|fault| reader.report(fault.help(help).warning()));
}
