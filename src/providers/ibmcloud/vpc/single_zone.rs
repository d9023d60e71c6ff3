//! A VPC cluster without `network`: one subnet, which takes its zone's whole first prefix.

use ipnet::IpNet;

use super::cloud;
use crate::address::parse_cidr;
use crate::inventory::JsonExt;
use crate::model::{Blocks, Cluster, Fact, OnDelete, Origin, SubnetRole};
use crate::providers::ibmcloud::regions::{automatic_prefix, zone_in};
use crate::providers::ibmcloud::resolve::Cloud;
use crate::providers::ibmcloud::source::Source;
use crate::providers::ibmcloud::vpc_model::{AUTOMATIC_PREFIX, Vpc};
use crate::reader::Reader;
use crate::rules::missing_field;

const DELETED: &str = "The provider deletes it even if it found it there. To keep an existing one, describe the \
                       cluster under `network`.";
const KEPT: &str = "With an endpoint and no controlPlaneLoadBalancer, the provider deletes nothing.";

pub fn read(reader: &Reader, cluster: &mut Cluster) {
    let spec = reader.spec();
    let balancer = spec.get("controlPlaneLoadBalancer");
    let cloud = match balancer.is_mentioned() {
        true => cloud(reader, OnDelete::Delete, DELETED),
        false => cloud(reader, OnDelete::Keep, KEPT),
    };
    let source = Source::named(spec.get("vpc"));
    let vpc = Vpc::add(&cloud, cluster, &source, spec.get("region"), "vpc".into(), cloud.status("vpc"));

    let field = spec.get("zone");
    let name = format!("{}-subnet", reader.object.name).into();
    let source = Source::unnamed(field.clone());
    let (position, resolved) =
        vpc.add_subnet(cluster, &source, SubnetRole::Machines, name, cloud.status("subnet"));
    if let Some(subnet) = cluster.subnets.get_mut(position).filter(|_| !resolved.is_foreign) {
        if field.is_absent() {
            let fault = missing_field::RULE
                .at(&field, "the cluster has no zone for its subnet")
                .help("The provider finds no address prefix for it, and the cluster never becomes ready.");
            reader.report(fault.warning());
        }
        let prefix = zone_in(reader, &field, &vpc.region).and_then(|zone| {
            if !vpc.resolved.is_foreign {
                return Some(Fact::defaulted(automatic_prefix(zone)?, AUTOMATIC_PREFIX, &field));
            }
            let first =
                vpc.prefixes().into_iter().find(|prefix| prefix.details.text_at("/zone/name") == zone)?;
            Some(first.fact(*first.ranges.first()?, &field))
        });
        subnet.ranges.admitted = prefix.map_or_else(Blocks::unknown, Blocks::from);
        if let Some(range) = recorded_range(&cloud) {
            let recorded = Fact { value: range, origin: Origin::Status, place: field.place() };
            subnet.ranges.actual.get_or_insert(recorded.into());
        }
    }
    if balancer.is_mentioned() {
        vpc.add_balancer(
            cluster,
            &Source::named(balancer.get("name")),
            "load balancer".into(),
            "vpcEndpoint",
        );
    }
}

fn recorded_range(cloud: &Cloud) -> Option<IpNet> {
    parse_cidr(cloud.status("subnet.cidr")?.as_str()?).ok()
}
