//! Sorting. The standard library compiles about 5 KB for each call of a sort, so WebAssembly gets a small merge sort.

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
        #[cfg(target_family = "wasm")]
        tiny_sort::stable::sort_by(self, compare);
        #[cfg(not(target_family = "wasm"))]
        self.sort_by(compare);
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}
