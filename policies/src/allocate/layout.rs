//! Chooses a free block of a pool, and divides it among an object's slots.

use std::hash::{DefaultHasher, Hash, Hasher};

use ipnet::IpNet;
use netfit::address::{AddressSet, Cidr, Family, FreeBlocks, allocate};
use netfit::config::Pool;
use netfit::model::SubnetRole;

use super::slots::{Holds, Slot};

/// Enough for a control plane, and the least that Azure documents for a bastion.
const SMALL_SUBNET: u8 = 26;
const DRAWS: u32 = 64;

/// What is left of a pool.
pub fn free_space(pool: &Pool, in_use: &[IpNet], reserved: &AddressSet) -> AddressSet {
    let taken: AddressSet = in_use.iter().copied().filter(|range| !pool.is_covered_by(*range)).collect();
    pool.cidrs.iter().map(|range| range.0).collect::<AddressSet>().without(&taken).without(reserved)
}

/// Simultaneous creates cannot see each other, and would all take the lowest free block. Drawing by a
/// hash of the object's name spreads them over the pool, and gives a dry run the block of the real one.
pub fn choose_block(pool: &Pool, free: &AddressSet, seed: &str) -> Option<IpNet> {
    let blocks_in = |range: IpNet| range.size() / range.family().block_size(pool.prefix_length);
    let total: u128 = pool.cidrs.iter().map(|range| blocks_in(range.0)).fold(0, u128::saturating_add);
    let draw = |attempt: u32| {
        let mut hasher = DefaultHasher::new();
        (seed, attempt).hash(&mut hasher);
        let mut position = u128::from(hasher.finish()).checked_rem(total)?;
        pool.cidrs.iter().find_map(|range| {
            let block = range.0.nth_block(pool.prefix_length, position);
            position = position.saturating_sub(blocks_in(range.0));
            block
        })
    };
    let drawn = (0..DRAWS).filter_map(draw).find(|block| free.contains(*block));
    drawn.or_else(|| FreeBlocks::new(free, Family::V4).take(pool.prefix_length))
}

fn bits_to_number(count: usize) -> u8 {
    count.next_power_of_two().trailing_zeros() as u8
}

fn is_large(role: SubnetRole) -> bool {
    matches!(role, SubnetRole::Machines | SubnetRole::Workers | SubnetRole::Pods)
}

/// A value for each slot. Subnets for workers get equal shares of the block. One more share holds the
/// small subnets and leaves room for later ones. `None` if the block is too small.
pub fn divide(block: IpNet, slots: &[Slot]) -> Option<Vec<String>> {
    let subnets: Vec<(usize, bool, &Slot)> = slots
        .iter()
        .filter_map(|slot| match slot.holds {
            Holds::Subnet { role, position } => Some((position, is_large(role), slot)),
            _ => None,
        })
        .collect();
    let large = subnets.iter().filter(|(_, is_large, _)| *is_large).count();
    let has_spare_share = slots.len() > large;
    let share = block.prefix_len() + bits_to_number(large + usize::from(has_spare_share));
    let small = SMALL_SUBNET.max(share + bits_to_number(subnets.len() - large));
    let prefix = |(_, is_large, slot): &(usize, bool, &Slot)| {
        let (wanted, allowed) = (if *is_large { share } else { small }, &slot.limits.v4_prefixes);
        (wanted <= *allowed.end()).then_some(wanted.max(*allowed.start()))
    };
    let prefixes: Vec<u8> = subnets.iter().map(prefix).collect::<Option<_>>()?;
    let ranges = allocate(&AddressSet::of(block), Family::V4, &prefixes).ok()?;
    let placed = |wanted| subnets.iter().zip(&ranges).find(|((position, ..), _)| *position == wanted);

    let value = |slot: &Slot| match slot.holds {
        Holds::Network => Some(block.to_string()),
        Holds::Subnet { position, .. } => Some(placed(position)?.1.to_string()),
        // The highest, because clouds give machines the lowest.
        Holds::Address { subnet } => {
            let ((.., holder), range) = placed(subnet?)?;
            Some(holder.limits.hosts(*range)?.last().to_string())
        }
    };
    slots.iter().map(value).collect()
}
