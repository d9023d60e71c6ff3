//! The requests and answers that every surface uses.

mod check;
mod fix;
mod input;
mod layout;
mod ownership;
mod plan;
mod proposal;
mod proven;
mod report;
mod session;
mod show;
mod suggest;
#[cfg(feature = "authoring")]
mod suggest_cluster;

pub use check::check;
pub use fix::{Fixed, fix};
pub use input::{Error, ErrorKind, File, Input};
pub use layout::{AddressLayout, ClusterLayout, Layout, RangeLayout, RangeOrigin, RangeRole};
pub use ownership::{ClusterPlan, Plan, PlannedResource};
pub use plan::plan;
pub use proposal::{
    ClusterProposal, ClusterRequest, IpsProposal, IpsRequest, ProposedRange, ProposedSubnet, SubnetSize,
    SubnetsProposal, SubnetsRequest,
};
pub use report::{Finding, Fix, Location, Report, Summary, TextEdit, Unchecked};
pub use session::Session;
pub use show::show;
pub use suggest::{suggest_ips, suggest_subnets};
#[cfg(feature = "authoring")]
pub use suggest_cluster::suggest_cluster;

/// The `version` of every answer.
pub const FORMAT_VERSION: u32 = 1;

/// An address count as JavaScript can hold it exactly.
pub fn capped(count: u128) -> u64 {
    count.min((1 << 53) - 1) as u64
}

/// Gives answers their derives and key style.
macro_rules! answers {
    ($($item:item)+) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )+};
}
use answers;

/// The same for requests, which refuse keys that they do not know.
macro_rules! requests {
    ($($item:item)+) => {$(
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )+};
}
use requests;
