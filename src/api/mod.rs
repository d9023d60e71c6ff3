//! The requests and answers that every surface uses.
//!
//! Each request is one function: [`check`], [`show`], [`plan`], [`fix`], [`list`], [`connect`],
//! [`suggest_subnets`], [`suggest_ips`], `suggest_cluster`, `insert`, `complete` and `extract`.
//! A mistake in a manifest is a [`Finding`] in the
//! answer. An [`Error`] means that there is no answer at all. A [`Session`] gives several answers from one reading
//! of the input, and a `Workspace` keeps that reading while files are edited. A [`Checkout`] has the same requests as methods, for a caller that knows the repository around the
//! files and can run helm.
//!
//! ```
//! use netfit::api::{self, File, Input, Severity};
//!
//! let text = "
//! apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
//! kind: AzureCluster
//! metadata: {name: shop}
//! spec:
//!   location: westeurope
//!   networkSpec:
//!     vnet: {cidrBlocks: [172.16.0.0/16]}
//!     subnets: [{name: all, role: cluster}]
//! ";
//! let input = Input { files: vec![File { path: "shop.yaml".into(), text: text.into() }], ..Input::default() };
//!
//! // The subnet takes Azure's default range, which lies outside this vnet.
//! let report = api::check(&input)?;
//! assert_eq!(report.findings[0].rule, "subnet-outside-network");
//! assert_eq!(report.findings[0].severity, Severity::Error);
//!
//! let fixed = api::fix(&input, false)?;
//! assert!(fixed.files[0].text.contains("cidrBlocks: [172.16.0.0/24]"));
//! # Ok::<(), api::Error>(())
//! ```

mod advice;
mod builds;
mod check;
#[cfg(feature = "authoring")]
mod complete;
mod connect;
#[cfg(feature = "authoring")]
mod extract;
mod fix;
mod folder;
mod footprint;
#[cfg(feature = "authoring")]
mod insert;
#[cfg(feature = "authoring")]
mod insertion;
mod layout;
mod list;
mod listing;
mod networks;
mod notes;
mod ownership;
#[cfg(feature = "authoring")]
mod place;
mod plan;
mod proposal;
mod proven;
mod quoted_secrets;
mod report;
mod session;
mod show;
mod suggest;
#[cfg(feature = "authoring")]
mod suggest_cluster;
mod unchecked;
#[cfg(feature = "authoring")]
mod workspace;

pub use advice::Surface;
pub use check::check;
#[cfg(feature = "authoring")]
pub use complete::complete;
pub use connect::{ConnectOptions, connect};
#[cfg(feature = "authoring")]
pub use extract::{Extract, extract};
pub use fix::{Fixed, fix};
pub use folder::{Contents, FileRole, Folder, Survey, WantedFile, guess_role, survey};
#[cfg(feature = "authoring")]
pub use insert::insert;
#[cfg(feature = "authoring")]
pub use insertion::{
    Completion, InsertOptions, Insertion, PlacedSubnet, Placement, SubnetWish, WrittenRange,
};
pub use layout::{AddressLayout, ClusterLayout, Layout, RangeLayout, RangeOrigin, RangeRole};
pub use list::list;
pub use listing::{Change, ChangedCluster, ListOptions, ListOrder, ListedRange, ListedRole, Listing};
pub use networks::{ExistingNetwork, ExistingSubnet};
pub use ownership::{ClusterPlan, Plan, PlannedResource};
pub use plan::plan;
pub use proposal::{
    ClusterProposal, ClusterRequest, IpsProposal, IpsRequest, ProposedRange, ProposedSubnet, SubnetSize,
    SubnetsProposal, SubnetsRequest,
};
pub use report::{Finding, Fix, Note, Report, Summary, Unchecked};
pub use session::Session;
pub use show::show;
pub use suggest::{suggest_ips, suggest_subnets};
#[cfg(feature = "authoring")]
pub use suggest_cluster::suggest_cluster;
#[cfg(feature = "authoring")]
pub use workspace::{News, Workspace};

#[cfg(feature = "authoring")]
pub use crate::providers::draft::Question;
pub use crate::severity::Severity;
pub use crate::source::{
    ChartCopy, Checkout, Error, ErrorKind, File, HelmJob, Input, Job, Location, TextEdit, Tools,
};
use crate::wire::{answers, requests};

/// The `version` of every answer.
pub const FORMAT_VERSION: u32 = 1;

/// An address count as JavaScript can hold it exactly.
pub fn capped(count: u128) -> u64 {
    count.min((1 << 53) - 1) as u64
}
