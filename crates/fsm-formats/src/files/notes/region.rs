//! Parts of storage, coarse enough to compare without running the game.

use std::collections::BTreeMap;

use crate::storage::Address;

/// A storage id and the plain keys that start a path: all that lies at or below them. The empty
/// region is the whole of storage.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::files) struct Region(Vec<String>);

/// Keys past this many are dropped, which only widens a region.
const MAX_KEYS: usize = 8;

impl Region {
    pub(in crate::files) fn of(address: &Address) -> Self {
        let (mut keys, _) = address.path().leading_keys();
        keys.truncate(MAX_KEYS);
        keys.insert(0, address.id().to_string());
        Self(keys)
    }

    /// The region, if it is no wider than the address.
    pub(in crate::files) fn exactly(address: &Address) -> Option<Self> {
        let (keys, is_whole) = address.path().leading_keys();
        (is_whole && keys.len() <= MAX_KEYS).then(|| Self::of(address))
    }

    /// What is certain of an address that may be malformed or hold a macro's `$(…)`.
    pub(in crate::files) fn guess(id: &str, path: &str) -> Self {
        let known = match path.find(['$', '[', '{', '"', '\'']) {
            Some(at) if path[at..].starts_with('$') => {
                path[..at].rsplit_once('.').unwrap_or_default().0
            }
            Some(at) => path[..at].trim_end_matches('.'),
            None => path,
        };
        let address = format!("{id} {known}").parse().or_else(|_| id.parse());
        address.map_or_else(|_| Self::default(), |address| Self::of(&address))
    }

    pub(super) fn is_everything(&self) -> bool {
        self.0.is_empty()
    }

    pub(in crate::files) fn contains(&self, inner: &Self) -> bool {
        inner.0.starts_with(&self.0)
    }

    /// The key, or else the storage id, by which this leads on towards a region inside it.
    pub(super) fn step_towards<'a>(&self, inner: &'a Self) -> Option<&'a str> {
        inner.0.get(self.0.len()).map(String::as_str)
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.contains(other) || other.contains(self)
    }
}

/// A value for each of some regions. Those that overlap a region are found without visiting the others.
// The tree holds indexes, so that it is compiled once and not for each `T`.
#[derive(Clone, Debug)]
pub(super) struct RegionMap<T> {
    index: Index,
    values: Vec<T>,
    /// The indexes whose regions have been removed, to be used again.
    vacant: Vec<usize>,
}

type Index = BTreeMap<Region, usize>;

impl<T> Default for RegionMap<T> {
    fn default() -> Self {
        Self { index: Index::new(), values: Vec::new(), vacant: Vec::new() }
    }
}

impl<T> RegionMap<T> {
    pub(super) fn get(&self, region: &Region) -> Option<&T> {
        Some(&self.values[*self.index.get(region)?])
    }

    pub(super) fn insert(&mut self, region: Region, value: T) {
        let next = || self.vacant.pop().unwrap_or(self.values.len());
        let index = *self.index.entry(region).or_insert_with(next);
        match self.values.get_mut(index) {
            Some(old) => *old = value,
            None => self.values.push(value),
        }
    }

    pub(super) fn remove(&mut self, region: &Region) {
        self.vacant.extend(self.index.remove(region));
    }

    /// The entries at or below a region, in order.
    pub(super) fn inside<'a>(
        &'a self,
        region: &'a Region,
    ) -> impl Iterator<Item = (&'a Region, &'a T)> {
        inside(&self.index, region).map(|(region, &index)| (region, &self.values[index]))
    }

    /// The same, and then those around it, from the narrowest to the widest.
    pub(super) fn overlapping<'a>(
        &'a self,
        region: &'a Region,
    ) -> impl Iterator<Item = (&'a Region, &'a T)> {
        overlapping(&self.index, region).map(|(region, &index)| (region, &self.values[index]))
    }
}

type Entries<'a> = Box<dyn Iterator<Item = (&'a Region, &'a usize)> + 'a>;

fn inside<'a>(index: &'a Index, region: &'a Region) -> Entries<'a> {
    Box::new(index.range(region..).take_while(|(inner, _)| region.contains(inner)))
}

fn overlapping<'a>(index: &'a Index, region: &'a Region) -> Entries<'a> {
    let lengths = (0..if index.is_empty() { 0 } else { region.0.len() }).rev();
    let around =
        lengths.filter_map(|length| index.get_key_value(&Region(region.0[..length].to_vec())));
    Box::new(inside(index, region).chain(around))
}
