//! The answers that only this package gives.

use netfit::address::{Cidr, parse_cidr};
use netfit::api::{Error, ExistingNetwork, Layout, Plan, Report, Surface, capped};
use netfit::finding::Gap;
use netfit::manifest;
use netfit::providers::{self, Role};
use serde::Serialize;

/// The answers of `check`, `show` and `plan` for one input.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Analysis {
    pub report: Report,
    pub layout: Layout,
    pub plan: Plan,
    /// What the inventories show.
    pub networks: Vec<ExistingNetwork>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UncheckedPage {
    id: &'static str,
    /// Markdown.
    doc: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KnownKind {
    group: &'static str,
    kind: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RangeFacts {
    /// Without host bits.
    cidr: String,
    first: String,
    last: String,
    /// Capped at `Number.MAX_SAFE_INTEGER`.
    size: u64,
}

/// The limits that a caller can test for beforehand. A refusal for any other names it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    /// The size of one file, in UTF-8.
    file_bytes: usize,
    /// The depth of mappings and lists.
    nesting: usize,
}

pub const LIMITS: Limits = Limits { file_bytes: manifest::MAX_FILE_BYTES, nesting: manifest::MAX_NESTING };

pub fn unchecked_pages(surface: Surface) -> Vec<UncheckedPage> {
    Gap::ALL.into_iter().map(|gap| UncheckedPage { id: gap.id(), doc: surface.explain(gap) }).collect()
}

pub fn providers() -> Vec<&'static str> {
    providers::all().filter(|provider| provider.planning.is_some()).map(|provider| provider.id).collect()
}

/// Leaves out general kinds, such as Secret and Deployment, of which few objects matter.
pub fn kinds() -> Vec<KnownKind> {
    let all = providers::all_kinds();
    all.filter(|kind| kind.group.contains('.') && !matches!(kind.role, Role::AddonIf(..)))
        .map(|kind| KnownKind { group: kind.group, kind: kind.name })
        .collect()
}

pub fn describe_range(text: &str) -> Result<RangeFacts, Error> {
    let range =
        parse_cidr(text).map_err(|cause| Error::invalid(format!("`{text}` is not a range: {cause}")))?;
    Ok(RangeFacts {
        cidr: range.trunc().to_string(),
        first: range.network().to_string(),
        last: range.broadcast().to_string(),
        size: capped(range.size()),
    })
}
