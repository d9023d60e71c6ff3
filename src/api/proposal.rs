//! The requests and answers of `suggest`.

use std::collections::BTreeMap;

use super::{File, Input, RangeRole, Unchecked, answers, requests};
use crate::config::Config;

/// A request with the fields that say what is taken already.
macro_rules! requests_avoiding {
    ($(pub struct $name:ident { $($fields:tt)* })+) => {
        requests! {$(
            pub struct $name {
                $($fields)*
                /// Ranges or addresses to keep clear of.
                #[serde(default)]
                pub avoid: Vec<String>,
                /// Manifests whose ranges and addresses are taken.
                #[serde(default)]
                pub files: Vec<File>,
                #[serde(default)]
                pub inventories: Vec<File>,
                #[serde(default)]
                pub variables: BTreeMap<String, String>,
                #[serde(default)]
                pub config: Config,
            }
        )+}

        $(impl $name {
            /// The manifests, inventories and settings in it.
            pub fn input(&self) -> Input {
                Input {
                    files: self.files.clone(),
                    inventories: self.inventories.clone(),
                    variables: self.variables.clone(),
                    config: self.config.clone(),
                    ..Input::default()
                }
            }
        })+
    };
}

requests_avoiding! {
    pub struct SubnetsRequest {
        pub within: String,
        pub subnets: Vec<SubnetSize>,
        /// Decides the reserved addresses and the prefix limits.
        pub provider: Option<String>,
    }

    pub struct IpsRequest {
        pub subnet: String,
        pub count: u32,
        pub provider: Option<String>,
        /// The id or name of the inventory's network, where several hold the subnet.
        pub network: Option<String>,
    }

    pub struct ClusterRequest {
        pub name: String,
        pub provider: String,
        /// Workers. The control plane comes on top.
        pub nodes: u32,
        /// Where the network goes. Omitted means the private ranges.
        pub within: Option<String>,
        #[serde(default)]
        pub dual_stack: bool,
    }
}

requests! {
    /// Give `hosts` or `length`.
    pub struct SubnetSize {
        pub name: String,
        pub hosts: Option<u64>,
        /// A prefix length.
        pub length: Option<u8>,
    }
}

answers! {
    pub struct SubnetsProposal {
        pub version: u32,
        /// In the order asked.
        pub subnets: Vec<ProposedSubnet>,
        /// The largest block that is left afterwards.
        pub largest_free: Option<String>,
        /// What could not be read of the manifests, and so may be taken after all.
        pub unchecked: Vec<Unchecked>,
    }

    pub struct ProposedSubnet {
        pub name: String,
        pub cidr: String,
        pub usable: u64,
    }

    pub struct IpsProposal {
        pub version: u32,
        /// Lowest first.
        pub addresses: Vec<String>,
        /// What could not be read of the manifests, and so may be taken after all.
        pub unchecked: Vec<Unchecked>,
    }

    pub struct ClusterProposal {
        pub version: u32,
        /// YAML. What the user must fill in is marked `# TODO`.
        pub manifests: String,
        pub ranges: Vec<ProposedRange>,
        /// What could not be read of the manifests, and so may be taken after all.
        pub unchecked: Vec<Unchecked>,
    }

    pub struct ProposedRange {
        pub role: RangeRole,
        pub name: String,
        pub cidr: String,
    }
}
