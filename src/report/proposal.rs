//! The answers of `suggest`, a line each so that scripts can read them.

use super::layout::amount;
use super::style::{ACCENT, BOLD, PLAIN};
use super::table::table;
use crate::api::{IpsProposal, ProposedSubnet, SubnetsProposal};

pub fn subnets(proposal: &SubnetsProposal) -> String {
    let row = |subnet: &ProposedSubnet| {
        [
            (BOLD, subnet.name.clone()),
            (ACCENT, subnet.cidr.clone()),
            (PLAIN, format!("{} usable", amount(subnet.usable))),
        ]
    };
    table("", &proposal.subnets.iter().map(row).collect::<Vec<_>>())
}

pub fn ips(proposal: &IpsProposal) -> String {
    proposal.addresses.iter().flat_map(|address| [address, "\n"]).collect()
}
