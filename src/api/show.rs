//! Which addresses will it really use, and where does each come from?

use ipnet::IpNet;
use rustc_hash::FxHashMap;

use super::{
    AddressLayout, Checkout, ClusterLayout, Error, FORMAT_VERSION, Input, Layout, RangeLayout, RangeOrigin,
    RangeRole, Session, capped,
};
use crate::address::{AddressSet, Cidr, FreeBlocks};
use crate::model::{Blocks, Cluster, Fact, FixedAddress, Origin, Pool, PoolLoad, Subnet, pool_loads};
use crate::object::{Object, Place};

pub fn show(input: &Input) -> Result<Layout, Error> {
    Checkout::default().show(input)
}

impl Checkout {
    pub fn show(&self, input: &Input) -> Result<Layout, Error> {
        Ok(Session::for_listing(input, self)?.layout())
    }
}

pub(super) fn origin(origin: &Origin) -> (RangeOrigin, Option<String>) {
    match origin {
        Origin::Written => (RangeOrigin::Written, None),
        Origin::Variable => (RangeOrigin::Variable, None),
        Origin::Default(why) => (RangeOrigin::Default, Some((*why).into())),
        Origin::Inventory(file) => (RangeOrigin::Inventory, Some(file.to_string())),
        Origin::Status => (RangeOrigin::Status, None),
    }
}

/// A row, with its range if that is known.
type Row = (RangeLayout, Option<IpNet>);

/// Of a network's rows, the one that a subnet belongs under.
fn parent(rows: &[(u32, Option<IpNet>)], block: Option<IpNet>) -> Option<u32> {
    let holds = |(_, outer): &&(u32, Option<IpNet>)| {
        outer.zip(block).is_some_and(|(outer, block)| outer.overlaps(&block))
    };
    rows.iter().find(holds).or(rows.first()).map(|(position, _)| *position)
}

impl Session<'_> {
    pub fn layout(&self) -> Layout {
        self.layout_of(self.listed().collect())
    }

    /// The same, for the clusters that have something in this file.
    pub fn layout_in(&self, file: &str) -> Layout {
        // A build may have its values from any file.
        let may_be_there = |object: &Object| {
            object.source.build().is_some() || self.manifests.path(object.source.file) == file
        };
        let has_object =
            |one: &&Cluster| one.objects.iter().filter_map(|id| self.store.get(*id)).any(may_be_there);
        let mut layout = self.layout_of(self.listed().filter(has_object).collect());
        layout.clusters.retain(|cluster| {
            cluster.ranges.iter().any(|range| range.location.file == file)
                || cluster.addresses.iter().any(|address| address.location.file == file)
        });
        layout
    }

    pub(super) fn layout_of(&self, listed: Vec<&Cluster>) -> Layout {
        let loads = pool_loads(&self.analysis.clusters);
        let clusters = crate::parallel::map(&listed, |cluster| self.cluster_layout(cluster, &loads));
        Layout { version: FORMAT_VERSION, clusters, unchecked: self.unchecked() }
    }

    fn cluster_layout(&self, cluster: &Cluster, loads: &FxHashMap<&Place, PoolLoad>) -> ClusterLayout {
        let mut ranges = Vec::new();
        let needs = cluster.needs();
        let networks = (0..cluster.networks.len()).map(Some).chain([None]);
        for position in networks {
            let parents =
                position.map(|position| self.add_network(cluster, position, &mut ranges)).unwrap_or_default();
            for (subnet, needed) in
                cluster.subnets.iter().zip(&needs).filter(|(subnet, _)| subnet.network == position)
            {
                self.add_subnet(subnet, *needed, &parents, &mut ranges);
            }
            let network = position.and_then(|position| cluster.networks.get(position));
            for (name, range) in network.iter().flat_map(|network| &network.foreign_subnets) {
                let rows = self.rows(RangeRole::Subnet, name, &range.clone().into(), &range.place);
                ranges.extend(rows.into_iter().map(|(row, block)| RangeLayout {
                    parent: parent(&parents, block),
                    usable: None,
                    ..row
                }));
            }
        }
        for pool in &cluster.pools {
            self.add_pool(pool, loads.get(&pool.place), &mut ranges);
        }
        // Where the field is omitted and nothing defaults it, there is no range to show.
        for (role, name, blocks) in
            [(RangeRole::Pods, "pods", &cluster.pods), (RangeRole::Services, "services", &cluster.services)]
        {
            for (mut row, block) in self.rows(role, name, blocks, &cluster.place) {
                let demand = block
                    .filter(|_| role == RangeRole::Pods)
                    .and_then(|block| cluster.pod_demand(block.family()));
                row.needed = demand.map(|demand| capped(demand.peak));
                ranges.push(row);
            }
        }
        ClusterLayout {
            name: cluster.name.to_string(),
            namespace: cluster.namespace.as_ref().map(ToString::to_string),
            provider: cluster.provider.map(Into::into),
            build: self.build_of(cluster),
            location: self.locate(&cluster.place, ""),
            ranges,
            addresses: cluster.addresses.iter().map(|fixed| self.address(fixed)).collect(),
        }
    }

    /// Returns the position and range of each row that it adds.
    fn add_network(
        &self,
        cluster: &Cluster,
        position: usize,
        ranges: &mut Vec<RangeLayout>,
    ) -> Vec<(u32, Option<IpNet>)> {
        let Some(network) = cluster.networks.get(position) else { return Vec::new() };
        let subnets = cluster.subnets.iter().filter(|subnet| subnet.network == Some(position));
        let all_known = subnets.clone().all(|subnet| subnet.ranges.effective().complete);
        let own = subnets.flat_map(|subnet| subnet.ranges.effective().iter());
        let used: AddressSet = own
            .chain(network.foreign_subnets.iter().map(|(_, range)| range))
            .map(|range| range.value)
            .collect();
        let mut added = Vec::new();
        for (mut row, block) in
            self.rows(RangeRole::Network, &network.name, network.ranges.effective(), &network.place)
        {
            if let Some(block) = block.filter(|_| all_known) {
                let free = AddressSet::of(block).without(&used);
                row.needed = Some(capped(block.size() - free.size()));
                row.largest_free =
                    FreeBlocks::new(&free, block.family()).largest().map(|free| free.to_string());
            }
            added.push((ranges.len() as u32, block));
            ranges.push(row);
        }
        added
    }

    fn add_subnet(
        &self,
        subnet: &Subnet,
        needed: Option<u128>,
        parents: &[(u32, Option<IpNet>)],
        ranges: &mut Vec<RangeLayout>,
    ) {
        for (mut row, block) in
            self.rows(RangeRole::Subnet, &subnet.name, subnet.ranges.effective(), &subnet.place)
        {
            row.parent = parent(parents, block);
            row.usable = block.map(|block| subnet.usable(block)).or_else(|| subnet.capacity()).map(capped);
            row.needed = needed.map(capped);
            ranges.push(row);
        }
    }

    /// A pool is listed as the blocks that make it up, and its first row carries the figures of the whole,
    /// with what other clusters draw on it.
    fn add_pool(&self, pool: &Pool, load: Option<&PoolLoad>, ranges: &mut Vec<RangeLayout>) {
        let known = pool
            .entries
            .iter()
            .flat_map(|entry| entry.value.blocks().map(|block| entry.with(block)))
            .collect();
        let blocks = Blocks { known, complete: pool.complete, sized: None };
        let mut figures = (
            pool.complete.then(|| capped(pool.addresses.size())),
            load.map(|load| capped(load.demand_on(pool).peak)),
        );
        for (mut row, _) in self.rows(RangeRole::Pool, &pool.name, &blocks, &pool.place) {
            (row.usable, row.needed) = std::mem::take(&mut figures);
            ranges.push(row);
        }
    }

    /// One row for each known range, and one for whatever is not known.
    fn rows(&self, role: RangeRole, name: &str, blocks: &Blocks, owner: &Place) -> Vec<Row> {
        let row = |cidr: Option<String>, (origin, origin_note), place: &Place| RangeLayout {
            role,
            name: name.into(),
            cidr,
            origin,
            origin_note,
            first: None,
            last: None,
            usable: None,
            needed: None,
            parent: None,
            largest_free: None,
            location: self.locate(place, ""),
        };
        let known = |Fact { value, origin: from, place }: &Fact<IpNet>| {
            let mut row = row(Some(value.trunc().to_string()), origin(from), place);
            (row.first, row.last) = (Some(value.network().to_string()), Some(value.broadcast().to_string()));
            row.usable = Some(capped(value.size()));
            (row, Some(*value))
        };
        let rest = match &blocks.sized {
            Some(prefix) => {
                Some(row(Some(format!("/{}", prefix.value)), origin(&prefix.origin), &prefix.place))
            }
            None => (!blocks.complete).then(|| row(None, (RangeOrigin::Unknown, None), owner)),
        };
        blocks.iter().map(known).chain(rest.map(|row| (row, None))).collect()
    }

    fn address(&self, FixedAddress { purpose, address, .. }: &FixedAddress) -> AddressLayout {
        let (origin, origin_note) = origin(&address.origin);
        let location = self.locate(&address.place, "");
        AddressLayout {
            name: purpose.to_string(),
            address: address.value.to_string(),
            origin,
            origin_note,
            location,
        }
    }
}
