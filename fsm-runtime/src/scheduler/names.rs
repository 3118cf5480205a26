//! Machines' names, each stored once however many entities use it.

use hashbrown::HashMap;
use smol_str::SmolStr;

use super::column::push;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct NameId(pub(crate) u32);

#[derive(Debug, Default)]
pub(crate) struct Names {
    ids: HashMap<SmolStr, NameId>,
    /// Each name, and the number of machines that have it.
    entries: Vec<(SmolStr, u32)>,
    free: Vec<NameId>,
    users: usize,
    /// Machines that start in a row mostly share their name, and comparing is quicker than hashing.
    latest: NameId,
}

impl Names {
    #[inline]
    pub(crate) fn find(&self, name: &str) -> Option<NameId> {
        self.ids.get(name).copied()
    }

    /// The number of machines that have any name.
    #[inline]
    pub(crate) fn users(&self) -> usize {
        self.users
    }

    #[inline]
    pub(crate) fn text(&self, id: NameId) -> &SmolStr {
        &self.entries[id.0 as usize].0
    }

    #[inline]
    pub(crate) fn acquire(&mut self, name: &str) -> NameId {
        let latest = self.entries.get(self.latest.0 as usize);
        if !latest.is_some_and(|(text, users)| *users > 0 && text == name) {
            self.latest = self.find_or_add(name);
        }
        self.entries[self.latest.0 as usize].1 += 1;
        self.users += 1;
        self.latest
    }

    #[inline(never)]
    fn find_or_add(&mut self, name: &str) -> NameId {
        if let Some(id) = self.find(name) {
            return id;
        }
        let id = self.free.pop();
        let id = id.unwrap_or_else(|| NameId(push(&mut self.entries, Default::default())));
        self.entries[id.0 as usize].0 = name.into();
        self.ids.insert(name.into(), id);
        id
    }

    #[inline]
    pub(crate) fn release(&mut self, id: NameId) {
        let (_, users) = &mut self.entries[id.0 as usize];
        *users -= 1;
        self.users -= 1;
        if *users == 0 {
            self.remove(id);
        }
    }

    #[inline(never)]
    fn remove(&mut self, id: NameId) {
        self.ids.remove(&std::mem::take(&mut self.entries[id.0 as usize].0));
        self.free.push(id);
    }

    /// This leaves out the index that [`Self::find`] needs.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.entries.truncate(source.entries.len());
        for ((name, users), source) in self.entries.iter_mut().zip(&source.entries) {
            if *name != source.0 {
                name.clone_from(&source.0);
            }
            *users = source.1;
        }
        self.entries.extend_from_slice(&source.entries[self.entries.len()..]);
        self.free.clone_from(&source.free);
        self.users = source.users;
    }

    /// Makes the index fit the names that are about to be copied from `source`.
    pub(crate) fn mend_index(&mut self, source: &Self) {
        let (ours, theirs) = (&self.entries, &source.entries);
        for id in (0..).map(NameId).take(ours.len().max(theirs.len())) {
            let [old, new] = [ours, theirs].map(|entries| {
                entries.get(id.0 as usize).filter(|(_, users)| *users > 0).map(|(name, _)| name)
            });
            if old == new {
                continue;
            }
            // The name may have moved to an earlier id, and then its entry is already the new one.
            if let Some(old) = old.filter(|&old| self.ids.get(old) == Some(&id)) {
                self.ids.remove(old);
            }
            if let Some(new) = new {
                self.ids.insert(new.clone(), id);
            }
        }
    }
}
