//! Sorting. The standard library compiles its whole algorithm, about 5 KB, anew for each element type and
//! comparison, so in WebAssembly every sort shares one copy.

use std::cmp::Ordering;

/// Stable sorts.
pub trait Order<T> {
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);
    fn order(&mut self)
    where
        T: Ord;
}

impl<T> Order<T> for [T] {
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|left, right| key(left).cmp(&key(right)));
    }

    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if cfg!(target_family = "wasm") { sort_by_swaps(self, compare) } else { self.sort_by(compare) }
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

/// As `collect`, which would sort the entries first.
pub(crate) fn map_of<Entry, Map: Default + Extend<Entry>>(entries: impl Iterator<Item = Entry>) -> Map {
    let mut map = Map::default();
    map.extend(entries);
    map
}

fn sort_by_swaps<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps_that_sort(items.len(), &|left, right| match (items.get(left), items.get(right)) {
        (Some(left), Some(right)) => compare(left, right),
        _ => Ordering::Equal,
    });
    for (position, other) in swaps.into_iter().enumerate() {
        items.swap(position, other);
    }
}

/// For each position in turn, the one to swap it with.
#[inline(never)]
fn swaps_that_sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..if length < 2 { 0 } else { length }).collect();
    sources.sort_by(|left, right| compare(*left, *right));
    let mut swaps = Vec::with_capacity(sources.len());
    for mut source in sources {
        // What stood at a finished position has been swapped onwards.
        while let Some(onwards) = swaps.get(source) {
            source = *onwards;
        }
        swaps.push(source);
    }
    swaps
}

#[cfg(test)]
mod tests {
    #[test]
    fn sorting_by_swaps_is_the_standard_stable_sort() {
        for (length, step) in (0..200).flat_map(|length| [1, 7, 36, 96].map(|step| (length, step))) {
            let mut items: Vec<(usize, usize)> = (0..length).map(|at| (at * at * step % 97, at)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_by_swaps(&mut items, |left, right| left.0.cmp(&right.0));
            assert_eq!(items, expected);
        }
    }
}
