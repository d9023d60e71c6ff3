//! IBM Cloud's regions and zones.

use ipnet::IpNet;

use crate::address::v4;
use crate::reader::{Field, Reader};
use crate::rules::zone_mismatch;

/// The zones that the provider's webhook accepts, each with the VPC region beside it, if there is one.
pub const POWERVS_ZONES: [(&str, &str); 25] = [
    ("dal10", "us-south"),
    ("dal12", "us-south"),
    ("dal14", "us-south"),
    ("us-south", "us-south"),
    ("wdc06", "us-east"),
    ("wdc07", "us-east"),
    ("us-east", "us-east"),
    ("eu-de-1", "eu-de"),
    ("eu-de-2", "eu-de"),
    ("lon04", "eu-gb"),
    ("lon06", "eu-gb"),
    ("mad02", "eu-es"),
    ("mad04", "eu-es"),
    ("osa21", "jp-osa"),
    ("tok04", "jp-tok"),
    ("sao01", "br-sao"),
    ("sao04", "br-sao"),
    ("sao05", "br-sao"),
    ("syd04", "au-syd"),
    ("syd05", "au-syd"),
    ("tor01", "ca-tor"),
    ("mon01", ""),
    ("che01", ""),
    ("che02", ""),
    ("che03", ""),
];

/// Each VPC region, with the second octet of its automatic address prefixes.
const VPC_REGIONS: [(&str, u8); 13] = [
    ("us-south", 240),
    ("us-east", 241),
    ("eu-gb", 242),
    ("eu-de", 243),
    ("jp-tok", 244),
    ("au-syd", 245),
    ("jp-osa", 248),
    ("ca-tor", 249),
    ("br-sao", 250),
    ("eu-es", 251),
    ("ca-mon", 253),
    ("in-che", 254),
    ("in-mum", 255),
];

/// The prefix of each zone in a new VPC. Empty for an unknown region.
pub fn automatic_prefixes(region: &str) -> Vec<IpNet> {
    let known = VPC_REGIONS.iter().filter(|(name, _)| *name == region);
    known.flat_map(|(_, octet)| [0, 64, 128].map(|third| v4([10, *octet, third, 0], 18))).collect()
}

pub fn automatic_prefix(zone: &str) -> Option<IpNet> {
    let (region, number) = split_zone(zone)?;
    automatic_prefixes(region).get(number.checked_sub(1)?).copied()
}

/// `eu-de-2` is zone 2 of `eu-de`.
pub fn split_zone(zone: &str) -> Option<(&str, usize)> {
    let (region, number) = zone.rsplit_once('-')?;
    Some((region, number.parse().ok()?))
}

/// Reports a VPC zone that is not one of the region's. Returns the zone unless it did.
pub fn zone_in<'a>(reader: &Reader, field: &Field<'a>, region: &Field) -> Option<&'a str> {
    let zone = field.text().known()?;
    let Some(region) = region.text().known() else { return Some(zone.value) };
    let parts = split_zone(zone.value);
    // A region that is misspelt is the cause, not the zone.
    if parts.is_some_and(|(own, _)| own == region.value) || reader.log.has_fault_at(&region.place) {
        return Some(zone.value);
    }
    let number = parts.map_or(1, |(_, number)| number);
    let fault = zone_mismatch::RULE
        .at(&zone, format!("the zone {zone} is not in the region {region}"))
        .also(&region, "the region")
        .help("IBM Cloud refuses to create anything there. A VPC zone is the region's name and a number.");
    reader.report(fault.fix_to(format!("{}-{number}", region.value)));
    None
}
