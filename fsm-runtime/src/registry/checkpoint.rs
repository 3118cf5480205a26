//! Rolling a runtime back.

use std::fmt;

use fsm_machine::request::Key;
use fsm_machine::{Context, EntityKey};

use super::entry::Entry;
use super::pools::Pools;
use super::runtime::Runtime;
use crate::error::Error;
use crate::scheduler::record::Record;
use crate::scheduler::slots::Slots;

/// A copy of a runtime's machines and time, for rolling back to. Taking another in the same one
/// reuses its buffers.
///
/// ```
/// use fsm_runtime::{Runtime, fsm};
///
/// fsm! {
///     Fuse for () {
///         initial: Burning,
///         states: [
///             { name: Burning, transitions: [{ after: 1, to: Bang }] },
///             { name: Bang, final: true },
///         ],
///     }
/// }
///
/// let mut runtime = Runtime::<()>::new();
/// let fuse = runtime.init("fuse", Fuse::TEMPLATE, &mut ())?;
/// let before = runtime.checkpoint()?;
/// runtime.tick(&mut ())?;
/// assert!(runtime.is_empty());
/// runtime.roll_back(&before);
/// assert_eq!(runtime.get(fuse)?.state(), FuseState::Burning);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Checkpoint<F: Context + ?Sized, E: EntityKey = ()>(Box<Runtime<F, E>>);

impl<F: Context + ?Sized, E: EntityKey> Checkpoint<F, E> {
    /// The tick at which it was taken.
    #[must_use]
    pub fn now(&self) -> u64 {
        self.0.now()
    }
}

/// That of a runtime with no machines.
impl<F: Context + ?Sized, E: EntityKey> Default for Checkpoint<F, E> {
    fn default() -> Self {
        Self(Box::default())
    }
}

impl<F: Context + ?Sized, E: EntityKey> Clone for Checkpoint<F, E> {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.copy_from(&source.0);
    }
}

impl<F: Context + ?Sized, E: EntityKey> fmt::Debug for Checkpoint<F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Checkpoint").field(&self.0).finish()
    }
}

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Copies the machines, the time, the seed, the periods and the stored templates.
    ///
    /// # Errors
    ///
    /// If a machine's data is not `Clone`.
    pub fn checkpoint(&self) -> Result<Checkpoint<F, E>, Error<E>> {
        let mut checkpoint = Checkpoint::default();
        self.checkpoint_into(&mut checkpoint).map(|()| checkpoint)
    }

    /// Replaces an earlier checkpoint, and allocates only where that has too little room.
    ///
    /// # Errors
    ///
    /// If a machine's data is not `Clone`. The checkpoint is then unchanged.
    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint<F, E>) -> Result<(), Error<E>> {
        let is_stuck = |entry: &&Entry<F, E>| entry.slots.len() > 0 && !entry.machines.can_copy();
        if let Some(entry) = self.pools.iter().find(is_stuck) {
            return Err(Error::NotClone(entry.header.template.name().to_owned()));
        }
        checkpoint.0.copy_from(self);
        Ok(())
    }

    /// Goes back to a checkpoint, without running any hook. Handles from before it are good again.
    /// Those from after it must not be used: they may come to mean other machines.
    pub fn roll_back(&mut self, Checkpoint(source): &Checkpoint<F, E>) {
        touch!(self, Storage);
        touch!(self, Everything);
        // Few machines come and go between two frames, so mending the directory beats copying it.
        let mut arrivals = std::mem::take(&mut self.spare_keys);
        self.pools.compare(&source.pools, |key, here, there| {
            here.inspect(|record| self.directory.remove(key, record));
            arrivals.extend(there.map(|_| key));
        });
        self.tick_state.names.mend_index(&source.tick_state.names);
        self.copy_from(source);
        for key in arrivals.drain(..) {
            self.directory.insert(key, self.pools.record(key));
        }
        self.spare_keys = arrivals;
        self.tick_state.observers.go_back(Some(self.tick_state.now));
    }

    /// This leaves out the directory and the index of names, which a checkpoint has no use for.
    fn copy_from(&mut self, source: &Self) {
        self.pools.copy_from(&source.pools);
        self.tick_state.names.copy_from(&source.tick_state.names);
        self.tick_state.families.clone_from(&source.tick_state.families);
        (self.tick_state.now, self.seed, self.started) =
            (source.tick_state.now, source.seed, source.started);
        #[cfg(feature = "load")]
        self.store.library.clone_from(&source.store.library);
    }
}

impl<F: Context + ?Sized, E: EntityKey> Pools<F, E> {
    fn copy_from(&mut self, source: &Self) {
        self.entries.resize_with(source.entries.len(), || None);
        for (entry, source) in self.entries.iter_mut().zip(&source.entries) {
            let Some(Entry { header, slots, machines }) = source else {
                *entry = None;
                continue;
            };
            let entry = entry.get_or_insert_with(|| Entry {
                header: header.clone(),
                slots: Slots::default(),
                machines: machines.sibling(),
            });
            entry.header.clone_from(header);
            entry.slots.copy_from(slots);
            while !entry.machines.copy_from(&**machines) {
                entry.machines = machines.sibling();
            }
        }
        self.generations = source.generations;
        self.idle_until.clone_from(&source.idle_until);
        self.index.clone_from(&source.index);
    }

    /// Tells of each slot whose records differ, with those of them that are in use.
    fn compare(
        &self,
        other: &Self,
        mut tell: impl FnMut(Key, Option<&Record<E>>, Option<&Record<E>>),
    ) {
        let none = Slots::default();
        for index in 0..self.entries.len().max(other.entries.len()) {
            let [ours, theirs] = [self, other].map(|pools| {
                let entry = pools.entries.get(index).and_then(Option::as_ref);
                entry.map_or(&none, |entry| &entry.slots)
            });
            ours.differences(theirs).for_each(|slot| {
                let [here, there] =
                    [ours, theirs].map(|slots| slots.records.get(slot).filter(|it| it.is_in_use()));
                tell(Key::new(index, slot), here, there);
            });
        }
    }
}
