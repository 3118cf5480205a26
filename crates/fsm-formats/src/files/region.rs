//! Parts of storage, coarse enough to compare without running the game.

use std::collections::BTreeMap;
use std::ops::Bound;

use crate::storage::Address;

/// A storage id and the plain keys that start a path: all that lies at or below them. The empty
/// region is the whole of storage.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Region(Vec<String>);

/// Keys past this many are dropped, which only widens a region.
const MAX_KEYS: usize = 8;

impl Region {
    pub(super) fn of(address: &Address) -> Self {
        let keys = address.path().leading_keys().0.into_iter().take(MAX_KEYS);
        Self(std::iter::once(address.id().to_string()).chain(keys).collect())
    }

    /// The region, if it is no wider than the address.
    pub(super) fn exactly(address: &Address) -> Option<Self> {
        let (keys, is_whole) = address.path().leading_keys();
        (is_whole && keys.len() <= MAX_KEYS).then(|| Self::of(address))
    }

    /// What is certain of an address that may be malformed or hold a macro's `$(…)`.
    pub(super) fn guess(id: &str, path: &str) -> Self {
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

    pub(super) fn contains(&self, inner: &Self) -> bool {
        inner.0.starts_with(&self.0)
    }

    /// The key, or else the storage id, by which this leads on towards a region inside it.
    pub(super) fn step_towards<'a>(&self, inner: &'a Self) -> Option<&'a str> {
        inner.0.get(self.0.len()).map(String::as_str)
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.contains(other) || other.contains(self)
    }

    /// The entries of `map` that overlap this, without visiting the others.
    pub(super) fn overlapping<'a, T>(
        &'a self,
        map: &'a BTreeMap<Self, T>,
    ) -> impl Iterator<Item = (&'a Self, &'a T)> {
        let lengths = (0..if map.is_empty() { 0 } else { self.0.len() }).rev();
        let around =
            lengths.filter_map(|length| map.get_key_value(&Self(self.0[..length].to_vec())));
        self.inside(map).chain(around)
    }

    pub(super) fn inside<'a, T>(
        &'a self,
        map: &'a BTreeMap<Self, T>,
    ) -> impl Iterator<Item = (&'a Self, &'a T)> {
        let after = map.range::<Self, _>((Bound::Included(self), Bound::Unbounded));
        after.take_while(|(region, _)| self.contains(region))
    }
}
