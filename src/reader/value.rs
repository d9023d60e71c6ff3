//! What reading a field gives.

use ipnet::IpNet;

use crate::model::{Blocks, Fact};
use crate::object::Place;

#[derive(Clone, Debug)]
pub enum Read<T> {
    Absent(Place),
    Known(Fact<T>),
    /// A placeholder or a malformed value. It has been recorded, and takes no default.
    Unknown,
}

impl<T> Read<T> {
    pub fn known(self) -> Option<Fact<T>> {
        if let Read::Known(fact) = self { Some(fact) } else { None }
    }

    pub fn value(self) -> Option<T> {
        self.known().map(|fact| fact.value)
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Read::Absent(_))
    }

    /// The value or its default. `None` if unknown.
    pub fn or(self, default: T) -> Option<T> {
        if self.is_absent() { Some(default) } else { self.value() }
    }

    /// The same, for a value that messages will name. `why` says whose default it is.
    pub fn or_default(self, default: T, why: &'static str) -> Option<Fact<T>> {
        match self {
            Read::Absent(place) => Some(Fact::defaulted(default, why, place)),
            other => other.known(),
        }
    }

    pub fn or_else(self, other: impl FnOnce() -> Read<T>) -> Read<T> {
        if self.is_absent() { other() } else { self }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Read<U> {
        match self {
            Read::Absent(place) => Read::Absent(place),
            Read::Known(fact) => Read::Known(fact.map(convert)),
            Read::Unknown => Read::Unknown,
        }
    }

    /// A value that `convert` turns down becomes unknown.
    pub fn and_then<U>(self, convert: impl FnOnce(&Fact<T>) -> Option<U>) -> Read<U> {
        match self {
            Read::Absent(place) => Read::Absent(place),
            Read::Known(fact) => {
                convert(&fact).map_or(Read::Unknown, |value| Read::Known(fact.map(|_| value)))
            }
            Read::Unknown => Read::Unknown,
        }
    }
}

impl From<Read<IpNet>> for Blocks {
    fn from(read: Read<IpNet>) -> Self {
        match read {
            Read::Absent(_) => Blocks::none(),
            Read::Known(block) => block.into(),
            Read::Unknown => Blocks::unknown(),
        }
    }
}

/// A name that may hold placeholders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    pub text: &'a str,
    pub is_known: bool,
}

impl<'a> Name<'a> {
    pub fn known(text: &'a str) -> Self {
        Self { text, is_known: true }
    }

    /// `None` if that depends on a placeholder.
    pub fn is(self, other: Name) -> Option<bool> {
        let same = self.text == other.text;
        (same || (self.is_known && other.is_known)).then_some(same)
    }
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.text)
    }
}
