//! The host's answer to a list, as text. A fleet's lists take megabytes, of which a request needs a few objects.

use std::cell::OnceCell;
use std::ops::Range;

use memchr::memmem::{Finder, find_iter};
use netfit::object::Object;
use netfit::order::Order;

use super::{Cause, Failure, Lookup};
use crate::tree::parse_object;

/// Something to look for in the JSON of many objects.
pub struct Word(Finder<'static>);

impl Word {
    pub fn new(text: &str) -> Self {
        Self(Finder::new(text).into_owned())
    }

    /// As a whole key or value.
    pub fn quoted(text: &str) -> Self {
        Self::new(&format!("\"{text}\""))
    }

    pub fn is_in(&self, json: &str) -> bool {
        self.0.find(json.as_bytes()).is_some()
    }
}

/// Holds for the JSON of each object that is looked for, and for any text that includes it. So one look at a whole list
/// may rule out all of its objects.
pub type Sign<'a> = &'a dyn Fn(&str) -> bool;
/// Asked about the JSON of each object that has the sign.
pub type Choice<'a> = &'a mut dyn FnMut(&str) -> bool;

pub struct Listing {
    kind: &'static str,
    json: String,
    /// Found when a search first has to tell them apart.
    objects: OnceCell<Option<Vec<Range<usize>>>>,
}

impl Listing {
    /// Fails unless it has the shape of a list.
    pub fn new(kind: &'static str, json: String) -> Lookup<Self> {
        let is_list = json.trim_ascii_end().ends_with('}') && Word::quoted("items").is_in(&json);
        is_list
            .then(|| Self { kind, json, objects: OnceCell::new() })
            .ok_or_else(|| Failure::new(kind, Cause::Other))
    }

    /// Each plain text that stands under this key, at any depth.
    pub fn values_of(&self, key: &str) -> Vec<&str> {
        let lead = format!("\"{key}\":\"");
        let value = |at: usize| {
            let quote = at + lead.len() - 1;
            self.json.get(quote + 1..end_of_string(self.json.as_bytes(), quote)?)
        };
        find_iter(self.json.as_bytes(), &lead).filter_map(value).collect()
    }

    /// Fails if the list, or an object that is wanted, is malformed. No tree is built of the others.
    pub fn find(&self, has_sign: Sign, is_wanted: Choice) -> Lookup<Vec<Object>> {
        if !has_sign(&self.json) {
            return Ok(Vec::new());
        }
        let malformed = || Failure::new(self.kind, Cause::Other);
        let ranges =
            self.objects.get_or_init(|| find_objects(self.json.as_bytes())).as_ref().ok_or_else(malformed)?;
        let texts = ranges.iter().filter_map(|range| self.json.get(range.clone()));
        let wanted = texts.filter(|text| has_sign(text) && is_wanted(text));
        let mut objects: Vec<Object> =
            wanted.map(parse_object).collect::<Option<_>>().ok_or_else(malformed)?;
        // The host's order changes from call to call.
        objects.order_by(|a, b| (&a.namespace, &a.name).cmp(&(&b.namespace, &b.name)));
        Ok(objects)
    }
}

/// The host has just serialised the text, so brackets and quotes tell all. Parsing it would take much longer.
fn find_objects(json: &[u8]) -> Option<Vec<Range<usize>>> {
    const IN_ITEMS: u32 = 2;
    let (mut objects, mut start, mut depth, mut at) = (Vec::new(), 0, 0u32, 0);
    while let Some(byte) = json.get(at) {
        match byte {
            b'"' => at = end_of_string(json, at)?,
            b'{' | b'[' => {
                start = if depth == IN_ITEMS { at } else { start };
                depth += 1;
            }
            b'}' | b']' => {
                depth = depth.checked_sub(1)?;
                if depth == IN_ITEMS {
                    objects.push(start..at + 1);
                }
            }
            _ => {}
        }
        at += 1;
    }
    (depth == 0).then_some(objects)
}

fn end_of_string(json: &[u8], opening_quote: usize) -> Option<usize> {
    let mut at = opening_quote + 1;
    loop {
        match json.get(at)? {
            b'"' => return Some(at),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}
