//! Spreads work over every core where there are threads, keeping the order of the results.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

#[cfg(feature = "parallel")]
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Sync + Send) -> Vec<U> {
    items.par_iter().map(work).collect()
}

#[cfg(not(feature = "parallel"))]
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Sync + Send) -> Vec<U> {
    items.iter().map(work).collect()
}

pub fn for_each_mut<T: Send>(items: &mut [T], work: impl Fn((usize, &mut T)) + Sync + Send) {
    #[cfg(feature = "parallel")]
    items.par_iter_mut().enumerate().for_each(work);
    #[cfg(not(feature = "parallel"))]
    items.iter_mut().enumerate().for_each(work);
}
