use std::net::IpAddr;

use ipnet::IpNet;

use super::{Cidr, Family, number};
use crate::order::Order;

/// Consecutive addresses of one family, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Interval {
    family: Family,
    first: u128,
    last: u128,
}

impl From<IpNet> for Interval {
    fn from(block: IpNet) -> Self {
        Self { family: block.family(), first: number(block.network()), last: number(block.broadcast()) }
    }
}

impl From<IpAddr> for Interval {
    fn from(address: IpAddr) -> Self {
        IpNet::from(address).into()
    }
}

impl Interval {
    /// `None` if the ends are reversed or of different families.
    pub fn new(first: IpAddr, last: IpAddr) -> Option<Self> {
        let interval = Self { family: Family::of(first), first: number(first), last: number(last) };
        (Family::of(last) == interval.family && first <= last).then_some(interval)
    }

    pub fn family(self) -> Family {
        self.family
    }

    pub fn first(self) -> IpAddr {
        self.family.address(self.first)
    }

    pub fn last(self) -> IpAddr {
        self.family.address(self.last)
    }

    pub fn size(self) -> u128 {
        (self.last - self.first).saturating_add(1)
    }

    pub fn contains(self, other: impl Into<Interval>) -> bool {
        let other = other.into();
        self.intersection(other) == Some(other)
    }

    pub fn intersection(self, other: impl Into<Interval>) -> Option<Interval> {
        let other = other.into();
        let shared = Self { first: self.first.max(other.first), last: self.last.min(other.last), ..self };
        (self.family == other.family && shared.first <= shared.last).then_some(shared)
    }

    /// What is left without this many addresses at each end.
    pub fn trimmed(self, head: u128, tail: u128) -> Option<Interval> {
        let rest = Self { first: self.first.checked_add(head)?, last: self.last.checked_sub(tail)?, ..self };
        (rest.first <= rest.last).then_some(rest)
    }

    /// The fewest aligned blocks that cover it exactly, lowest first.
    pub fn blocks(self) -> impl Iterator<Item = IpNet> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let current = rest?;
            let fitting = (current.last - current.first).checked_add(1).map_or(128, u128::ilog2);
            let host_bits = current.first.trailing_zeros().min(fitting) as u8;
            let block = IpNet::new(current.first(), current.family.bits() - host_bits).ok()?;
            rest = current.trimmed(block.size(), 0).filter(|_| block.prefix_len() > 0);
            Some(block)
        })
    }

    fn ends_before(self, other: Interval) -> bool {
        (self.family, self.last) < (other.family, other.first)
    }
}

impl std::fmt::Display for Interval {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.blocks().next() {
            _ if self.first == self.last => write!(out, "{}", self.first()),
            Some(block) if Interval::from(block) == *self => write!(out, "{block}"),
            _ => write!(out, "{}-{}", self.first(), self.last()),
        }
    }
}

/// Any addresses of either family, held as sorted intervals that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AddressSet(Vec<Interval>);

impl<T: Into<Interval>> FromIterator<T> for AddressSet {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        Self::merged(parts.into_iter().map(Into::into).collect())
    }
}

impl AddressSet {
    pub fn of(part: impl Into<Interval>) -> Self {
        Self(vec![part.into()])
    }

    fn merged(mut intervals: Vec<Interval>) -> Self {
        intervals.order();
        intervals.dedup_by(|next, kept| {
            let joins = kept.family == next.family && next.first <= kept.last.saturating_add(1);
            if joins {
                kept.last = kept.last.max(next.last);
            }
            joins
        });
        Self(intervals)
    }

    pub fn intervals(&self) -> impl Iterator<Item = Interval> + '_ {
        self.0.iter().copied()
    }

    pub fn blocks(&self) -> impl Iterator<Item = IpNet> + '_ {
        self.intervals().flat_map(Interval::blocks)
    }

    /// Lowest first, made on demand.
    pub fn addresses(&self) -> impl Iterator<Item = IpAddr> + '_ {
        self.intervals().flat_map(|part| (part.first..=part.last).map(move |at| part.family.address(at)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn size(&self) -> u128 {
        self.intervals().map(Interval::size).fold(0, u128::saturating_add)
    }

    /// The parts of the set that lie in `window`, lowest first.
    pub fn within(&self, window: impl Into<Interval>) -> impl Iterator<Item = Interval> + '_ {
        let window = window.into();
        let start = self.0.partition_point(|part| part.ends_before(window));
        self.0.iter().skip(start).map_while(move |part| part.intersection(window))
    }

    pub fn contains(&self, part: impl Into<Interval>) -> bool {
        let part = part.into();
        self.within(part).next() == Some(part)
    }

    pub fn overlaps(&self, part: impl Into<Interval>) -> bool {
        self.within(part).next().is_some()
    }

    pub fn union(&self, other: &AddressSet) -> AddressSet {
        self.intervals().chain(other.intervals()).collect()
    }

    pub fn intersection(&self, other: &AddressSet) -> AddressSet {
        Self(self.intervals().flat_map(|part| other.within(part)).collect())
    }

    pub fn without(&self, other: &AddressSet) -> AddressSet {
        let mut kept = Vec::new();
        for part in self.intervals() {
            let mut rest = Some(part);
            for hole in other.within(part) {
                let Some(current) = rest else { break };
                if current.first < hole.first {
                    kept.push(Interval { last: hole.first - 1, ..current });
                }
                rest = (hole.last < current.last).then(|| Interval { first: hole.last + 1, ..current });
            }
            kept.extend(rest);
        }
        Self(kept)
    }
}
