//! Finds records by id or name, so that thousands of references do not each scan the inventory.

use rustc_hash::FxHashMap;

use super::inventory::{ROUTER, subnet_ids};
use crate::inventory::{NETWORK, Record, SUBNET, View};

/// Stands where a kind would, for the networks that list a subnet's id.
const HOLDER: &str = "holder";

pub struct Index<'a>(FxHashMap<(&'static str, &'a str), Vec<&'a Record>>);

impl<'a> Index<'a> {
    pub fn new(view: &View<'a>) -> Self {
        let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for record in [NETWORK, SUBNET, ROUTER].into_iter().flat_map(|kind| view.all(kind)) {
            let own = [record.id.as_str(), record.name.as_str()].map(|text| (record.kind, text));
            let held = subnet_ids(record).into_iter().flatten().filter_map(|id| Some((HOLDER, id.as_str()?)));
            own.into_iter().chain(held).for_each(|key| index.entry(key).or_default().push(record));
        }
        Self(index)
    }

    /// Those that have this id or name.
    pub fn called(&self, kind: &'static str, text: &str) -> Vec<&'a Record> {
        let index: &FxHashMap<(&str, &str), Vec<&'a Record>> = &self.0;
        index.get(&(kind, text)).cloned().unwrap_or_default()
    }

    /// The network that lists this subnet.
    pub fn holder_of(&self, subnet: &str) -> Option<&'a Record> {
        self.called(HOLDER, subnet).pop()
    }
}
