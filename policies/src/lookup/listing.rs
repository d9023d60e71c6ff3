//! The host's answer to a list, as text. A fleet's lists take megabytes, of which a request needs a few objects.

use std::ops::Range;

use memchr::memmem::{Finder, find_iter};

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

pub struct Listing {
    json: String,
    objects: Vec<Range<usize>>,
}

impl Listing {
    /// `None` unless it has the shape of a list.
    pub fn new(json: String) -> Option<Self> {
        let objects = find_objects(json.as_bytes()).filter(|_| Word::quoted("items").is_in(&json))?;
        Some(Self { json, objects })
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

    /// The JSON of each object.
    pub fn objects(&self) -> impl Iterator<Item = &str> {
        self.objects.iter().filter_map(|range| self.json.get(range.clone()))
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
