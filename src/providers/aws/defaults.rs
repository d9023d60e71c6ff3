//! The subnets that the provider lays out by itself.

use ipnet::IpNet;

use super::rules::secondary_block::eks_block;
use super::sites::Site;
use super::vpc::Vpc;
use crate::address::{Cidr, Family};
use crate::model::{Blocks, Fact};
use crate::object::Text;
use crate::reader::Field;

/// No region has more zones.
const MOST_ZONES: u8 = 6;
pub const LONGEST_PREFIX: u8 = 28;

/// The zones that the provider uses if the region has that many.
pub fn zone_count(vpc: &Vpc) -> Option<Fact<u8>> {
    let limit = vpc.field.get("availabilityZoneUsageLimit").int();
    limit.map(|limit| limit.clamp(1, MOST_ZONES.into()) as u8).or_default(3, "the provider's default")
}

/// The bits that it takes to cut a range into this many parts.
fn bits_for(parts: u8) -> u8 {
    parts.next_power_of_two().trailing_zeros() as u8
}

/// The prefix lengths of the large subnets, and of the small ones that share the first part.
pub fn prefixes(vpc_prefix: u8, zones: u8) -> (u8, u8) {
    let large = vpc_prefix + bits_for(zones + 1);
    (large, large + bits_for(zones))
}

pub fn subnets<'a>(vpc: &Vpc, list: &Field) -> Vec<Site<'a>> {
    let schema = vpc.field.get("subnetSchema").text().or("PreferPrivate");
    let (Some(zones), Some(schema)) = (zone_count(vpc), schema) else { return Vec::new() };
    let zones = zones.value;
    let v4 =
        vpc.first_block(Family::V4).filter(|block| block.value.prefix_len() >= 16 || block.is_observed());
    let v6 = vpc.field.get("ipv6").is_mentioned().then(|| vpc.first_block(Family::V6)).flatten();
    let whole = v4.as_ref().map(|block| block.with(block.value.prefix_len())).or(vpc.primary.sized.clone());
    let lengths = whole
        .as_ref()
        .map(|whole| prefixes(whole.value, zones))
        .filter(|(_, small)| *small <= LONGEST_PREFIX);

    let mut sites = Vec::new();
    for (zone, is_public) in (0..zones).flat_map(|zone| [(zone, true), (zone, false)]) {
        let is_large = is_public == (schema == "PreferPublic");
        let (role, why) = match is_public {
            true => ("public", "the provider's default for a public subnet"),
            false => ("private", "the provider's default for a private subnet"),
        };
        let cut = |parent: &Option<Fact<IpNet>>, prefix: u8, position: u8| {
            let parent = parent.as_ref()?;
            Some(Fact::defaulted(parent.value.nth_block(prefix, position.into())?, why, parent))
        };
        let mut blocks = Blocks::unknown();
        if let (Some((large, small)), Some(whole)) = (lengths, &whole) {
            let (prefix, position) = if is_large { (large, zone + 1) } else { (small, zone) };
            blocks = cut(&v4, prefix, position)
                .map_or_else(|| Blocks::sized(Fact::defaulted(prefix, why, whole)), Blocks::from);
        }
        blocks.known.extend(cut(&v6, 64, zone + 2 + if is_large { 0 } else { zones }));
        sites.push(Site {
            name: name(vpc, role, zone),
            place: list.place(),
            blocks,
            is_public: Some(is_public),
            is_assumed: zones > 1,
            ..Site::default()
        });
    }
    sites
}

/// EKS's `secondaryCidrBlock` is cut into one pod subnet for each zone.
pub fn pod_subnets<'a>(vpc: &Vpc) -> Vec<Site<'a>> {
    let Some((block, zones)) = eks_block(&vpc.reader).and_then(|block| Some((block, zone_count(vpc)?.value)))
    else {
        return Vec::new();
    };
    let prefix = block.value.prefix_len() + bits_for(zones);
    let site = |zone: u8| {
        let range = block.value.nth_block(prefix, zone.into())?;
        Some(Site {
            name: name(vpc, "secondary", zone),
            place: block.place.clone(),
            blocks: Fact::defaulted(range, "a zone's share of secondaryCidrBlock", &block).into(),
            is_public: Some(false),
            is_for_pods: true,
            ..Site::default()
        })
    };
    (0..zones).filter_map(site).collect()
}

/// Which zones an account has, only AWS knows.
fn name(vpc: &Vpc, role: &str, zone: u8) -> Text {
    format!("{}-subnet-{role}-<zone {}>", vpc.reader.cluster_name(), zone + 1).into()
}
