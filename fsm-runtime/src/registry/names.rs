//! Machines' names, each stored once however many entities use it.

use hashbrown::HashMap;
use smol_str::SmolStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct NameId(u32);

#[derive(Debug, Default)]
pub(super) struct Names {
    ids: HashMap<SmolStr, NameId>,
    /// Each name, and the number of machines that have it.
    entries: Vec<(SmolStr, u32)>,
    free: Vec<NameId>,
}

clone_in_place!(Names { ids, entries, free });

impl Names {
    pub(super) fn find(&self, name: &str) -> Option<NameId> {
        self.ids.get(name).copied()
    }

    pub(super) fn text(&self, id: NameId) -> &SmolStr {
        &self.entries[id.0 as usize].0
    }

    pub(super) fn acquire(&mut self, name: &str) -> NameId {
        let id = self.find(name).unwrap_or_else(|| {
            let id = self.free.pop();
            let id = id.unwrap_or_else(|| {
                NameId(super::slots::push(&mut self.entries, Default::default()))
            });
            self.entries[id.0 as usize].0 = name.into();
            self.ids.insert(name.into(), id);
            id
        });
        self.entries[id.0 as usize].1 += 1;
        id
    }

    pub(super) fn release(&mut self, id: NameId) {
        let (name, users) = &mut self.entries[id.0 as usize];
        *users -= 1;
        if *users == 0 {
            self.ids.remove(&std::mem::take(name));
            self.free.push(id);
        }
    }
}
