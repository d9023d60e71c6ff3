//! Puts a VPC, its subnets and its load balancers in the model, for both kinds of cluster.

use super::VPC_LIMITS;
use super::inventory::{LOAD_BALANCER, PREFIX, VPC};
use super::regions::automatic_prefixes;
use super::resolve::{Cloud, Resolved, Wanted};
use super::source::Source;
use crate::inventory::{JsonExt, Record, SUBNET};
use crate::model::{Action, Blocks, Cluster, Fact, Network, Ranges, Subnet, SubnetRole};
use crate::object::{Node, Text};
use crate::reader::Field;
use crate::rules::resource_mismatch;

pub const AUTOMATIC_PREFIX: &str = "IBM Cloud's automatic address prefix";
/// A load balancer takes two addresses or more.
const BALANCER_ADDRESSES: u64 = 2;

#[derive(Debug)]
pub struct Vpc<'a> {
    /// Narrowed to the VPC's region.
    pub cloud: Cloud<'a>,
    pub region: Field<'a>,
    pub resolved: Resolved<'a>,
    position: usize,
}

impl<'a> Vpc<'a> {
    pub fn add(
        cloud: &Cloud<'a>,
        cluster: &mut Cluster,
        source: &Source,
        region: Field<'a>,
        default_name: Text,
        status: Option<&Node>,
    ) -> Self {
        let region_name = region.text().value();
        let cloud = cloud.within(region_name);
        let wanted = Wanted { kind: VPC, noun: "VPC", default_name, status, ..Wanted::default() };
        let mut vpc = Self { resolved: cloud.resolve(source, &wanted), cloud, region, position: 0 };
        let Resolved { name, id, place, lifecycle, is_foreign, .. } = &vpc.resolved;

        let automatic = automatic_prefixes(region_name.unwrap_or_default());
        let mut ranges = Ranges::default();
        if *is_foreign {
            let known = vpc.prefixes().into_iter().flat_map(|prefix| prefix.blocks(place).known).collect();
            let blocks = Blocks { known, ..Blocks::unknown() };
            if blocks.known.is_empty() {
                let command = format!("is vpc-address-prefixes {name} --output json");
                vpc.cloud.lacks_range(&vpc.resolved, "VPC", &command);
            }
            ranges.actual = Some(Blocks { complete: !blocks.known.is_empty(), ..blocks });
        } else if !automatic.is_empty() {
            ranges.admitted = automatic
                .into_iter()
                .map(|prefix| Fact::defaulted(prefix, AUTOMATIC_PREFIX, &vpc.region))
                .collect();
        }
        // A region has one VPC of a name.
        let by_name = || {
            let name = source.written().filter(|name| name.is_known)?;
            Some(format!("ibmcloud/vpc/{}/{name}", region_name?).into())
        };
        vpc.position = cluster.add_network(Network {
            name: name.clone(),
            place: place.clone(),
            identity: id.as_ref().map(|id| format!("ibmcloud/vpc/{id}").into()).or_else(by_name),
            ranges,
            limits: &VPC_LIMITS,
            lifecycle: lifecycle.clone(),
            ..Network::default()
        });
        vpc
    }

    /// A file of prefixes need not name its VPC. It then counts only if it is the only such file.
    pub fn prefixes(&self) -> Vec<&'a Record> {
        let all = || self.cloud.view.all(PREFIX);
        let own: Vec<_> = all().filter(|prefix| Some(&prefix.parent) == self.resolved.id.as_ref()).collect();
        let nameless: Vec<_> = all().filter(|prefix| prefix.parent.is_empty()).collect();
        let one_file = nameless.windows(2).all(|pair| matches!(pair, [one, next] if one.file == next.file));
        if own.is_empty() && one_file { nameless } else { own }
    }

    /// A new subnet has 256 addresses, wherever the cloud finds room.
    pub fn add_subnet(
        &self,
        cluster: &mut Cluster,
        source: &Source,
        role: SubnetRole,
        default_name: Text,
        status: Option<&Node>,
    ) -> (usize, Resolved<'a>) {
        let wanted = Wanted { kind: SUBNET, noun: "subnet", default_name, status, ..Wanted::default() };
        let resolved = self.cloud.resolve(source, &wanted);
        let size = Fact::defaulted(24, "the size of every subnet that the provider makes", &source.field);
        let mut subnet = existing_subnet(&self.cloud, &resolved);
        subnet.ranges.admitted = if resolved.is_foreign { Blocks::unknown() } else { Blocks::sized(size) };
        subnet.network = self.holds(&resolved).then_some(self.position);
        subnet.role = role;
        subnet.likely_overhead = if role == SubnetRole::Workers { 0 } else { BALANCER_ADDRESSES };
        (cluster.add_subnet(subnet), resolved)
    }

    /// Reports a subnet that is in another VPC.
    fn holds(&self, subnet: &Resolved) -> bool {
        let Some(record) = subnet.record.filter(|record| !record.parent.is_empty()) else { return true };
        let is_elsewhere = match (&self.resolved.id, self.resolved.lifecycle.action) {
            (_, Action::Missing) => return false,
            (Some(id), _) => *id != record.parent,
            // The subnet's own VPC is in the inventory, so the cluster's would have been found.
            (None, _) => self.cloud.reader.own_name().is_some() && !self.resolved.name.contains(['$', '{']),
        };
        if is_elsewhere {
            let (other, own) = (record.details.text_at("/vpc/name"), &self.resolved.name);
            let fault = resource_mismatch::RULE
                .at(
                    &subnet.place,
                    format!("the subnet `{}` is in the VPC `{other}`, not `{own}`", subnet.name),
                )
                .context(&self.resolved.place, "the cluster's VPC")
                .help(format!(
                    "The provider looks for subnets in the whole region and takes this one from {}, so load \
                     balancers or machines end up in the wrong VPC. Choose another subnet or name.",
                    record.file
                ));
            self.cloud.reader.report(fault.warning());
        }
        !is_elsewhere
    }

    pub fn add_balancer(
        &self,
        cluster: &mut Cluster,
        source: &Source,
        default_name: Text,
        status_path: &str,
    ) -> bool {
        let key = source.written().map_or(&*default_name, |name| name.text);
        let status = self.cloud.status_entry(status_path, key);
        let wanted =
            Wanted { kind: LOAD_BALANCER, noun: "load balancer", default_name, status, ..Wanted::default() };
        let resolved = self.cloud.resolve(source, &wanted);
        let is_new = !resolved.is_foreign && resolved.id.is_none();
        cluster.resources.push(resolved.into_resource(LOAD_BALANCER));
        is_new
    }
}

/// A subnet with whatever the inventory tells of its range.
pub fn existing_subnet(cloud: &Cloud, resolved: &Resolved) -> Subnet {
    let actual = match resolved.record {
        Some(record) => Some(record.blocks(&resolved.place)),
        None if resolved.is_foreign => {
            cloud.lacks_range(resolved, "subnet", "is subnets --output json");
            Some(Blocks::unknown())
        }
        None => None,
    };
    Subnet {
        name: resolved.name.clone(),
        place: resolved.place.clone(),
        identity: resolved.id.clone(),
        ranges: Ranges { admitted: Blocks::unknown(), actual },
        limits: &VPC_LIMITS,
        lifecycle: resolved.lifecycle.clone(),
        ..Subnet::default()
    }
}

/// The cluster's subnet that goes by this name or id.
pub fn position_of(cluster: &Cluster, key: &str) -> Option<usize> {
    cluster.subnets.iter().position(|subnet| subnet.name == key || subnet.identity.as_deref() == Some(key))
}
