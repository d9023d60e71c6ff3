//! Finds overlaps without comparing every pair.

use ipnet::IpNet;

use super::Interval;
use crate::order::Order;

/// Pairs each range that overlaps an earlier one, in address order, with the one that reaches furthest:
/// `(outer, inner)` as positions in `ranges`. That is at most n - 1 pairs, and every range that overlaps
/// any other is in one of them.
pub fn overlapping_pairs<T: Into<Interval>>(ranges: impl IntoIterator<Item = T>) -> Vec<(usize, usize)> {
    sweep(ranges.into_iter().map(Into::into).enumerate().collect())
}

fn sweep(mut ranges: Vec<(usize, Interval)>) -> Vec<(usize, usize)> {
    ranges.order_by_key(|(position, range)| (range.first(), std::cmp::Reverse(range.last()), *position));
    let mut pairs = Vec::new();
    let mut furthest: Option<(usize, Interval)> = None;
    for (position, range) in ranges {
        let covering = furthest.filter(|(_, outer)| outer.intersection(range).is_some());
        pairs.extend(covering.map(|(outer, _)| (outer, position)));
        if covering.is_none_or(|(_, outer)| outer.last() < range.last()) {
            furthest = Some((position, range));
        }
    }
    pairs.order_by_key(|(outer, inner)| (*outer.max(inner), *outer.min(inner)));
    pairs
}

/// Blocks that can be searched by a range that overlaps them.
#[derive(Debug)]
pub struct RangeIndex<T> {
    entries: Vec<(IpNet, T)>,
    /// No block is wider than this, so the search for those around a range stops there.
    shortest_prefix: u8,
}

impl<T> FromIterator<(IpNet, T)> for RangeIndex<T> {
    fn from_iter<I: IntoIterator<Item = (IpNet, T)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().map(|(block, value)| (block.trunc(), value)).collect();
        entries.order_by_key(|(block, _)| *block);
        let shortest_prefix = entries.iter().map(|(block, _)| block.prefix_len()).min().unwrap_or(u8::MAX);
        Self { entries, shortest_prefix }
    }
}

impl<T> RangeIndex<T> {
    /// Those that equal `range` or lie inside it, then those that contain it.
    pub fn overlapping(&self, range: IpNet) -> impl Iterator<Item = &T> {
        let range = range.trunc();
        let from = |block: IpNet| {
            self.entries.iter().skip(self.entries.partition_point(|(other, _)| *other < block))
        };
        let inside = from(range).take_while(move |(block, _)| range.contains(block));
        let supernets = std::iter::successors(range.supernet(), IpNet::supernet)
            .take_while(|outer| outer.prefix_len() >= self.shortest_prefix);
        let around =
            supernets.flat_map(move |outer| from(outer).take_while(move |(block, _)| *block == outer));
        inside.chain(around).map(|(_, value)| value)
    }
}
