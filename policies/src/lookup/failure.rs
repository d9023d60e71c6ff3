//! The host reports failures as prose. This tells them apart.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    NoSuchObject,
    /// No CRD serves the kind at this version.
    NotServed,
    /// The policy's deployment does not allow the call.
    NotGranted,
    Forbidden,
    Other,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: String,
    pub cause: Cause,
}

impl Failure {
    pub fn new(kind: &str, cause: Cause) -> Self {
        Self { kind: kind.to_owned(), cause }
    }

    pub fn from_host(kind: &str, message: &str) -> Self {
        let says = |phrase| message.contains(phrase);
        let cause = if says("has not been granted access") {
            Cause::NotGranted
        } else if says("Cannot find resource") || (says("error finding resource") && says("404")) {
            Cause::NotServed
        } else if says("Cannot find") && says(" named ") {
            Cause::NoSuchObject
        } else if says("forbidden") || says("Forbidden") {
            Cause::Forbidden
        } else {
            Cause::Other
        };
        Self::new(kind, cause)
    }
}

/// The host's own words are left out: they can name addresses and accounts that a tenant need not see.
impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let why = match self.cause {
            Cause::NoSuchObject => "it does not exist",
            Cause::NotServed => "its CRD is not installed",
            Cause::NotGranted => "contextAwareResources or hostCapabilities does not allow it",
            Cause::Forbidden => "RBAC does not let policy-server get, list and watch it",
            Cause::Other => "the lookup failed",
        };
        write!(out, "cannot read {}: {why}", self.kind)
    }
}
