//! Saving and restoring one machine, or those of one entity.

use std::collections::HashSet;

use fsm_core::mix;
use fsm_machine::request::{Handle, Key, PoolId, Target};
use fsm_machine::save::{RestoreTarget, StateIndex};
use fsm_machine::{Context, EntityKey};
use fsm_save::{EntitySnapshot, MachineSnapshot, NamedMachine, SaveError, Version};

use super::children::{Restored, check_children};
use super::naming::Resolved;
use crate::error::Error;
use crate::error::name::MachineName;
use crate::registry::runtime::Runtime;
use crate::scheduler::header::Header;
use crate::scheduler::savable::Erased;
use crate::scheduler::slots::Slots;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Saves one machine.
    ///
    /// # Errors
    ///
    /// If there is no such machine, and as for [`snapshot`](Self::snapshot).
    pub fn snapshot_machine<'t>(
        &self,
        target: impl Into<Target<'t, E>>,
    ) -> Result<MachineSnapshot, Error<E>> {
        let NamedMachine { template, machine, source, .. } =
            self.save_named(self.locate(target.into())?)?;
        Ok(MachineSnapshot {
            version: Version::CURRENT,
            template,
            machine,
            source,
            attachment: None,
        })
    }

    /// Saves an entity's machines, which run on. To unload it, follow this with
    /// [`remove_entity`](Self::remove_entity).
    ///
    /// # Errors
    ///
    /// As for [`snapshot`](Self::snapshot).
    pub fn snapshot_entity(&self, entity: &E) -> Result<EntitySnapshot, Error<E>> {
        let mut keys = Vec::new();
        self.directory.of_entity(entity, &mut keys);
        let machines =
            keys.into_iter().map(|key| self.save_named(key)).collect::<Result<_, _>>()?;
        Ok(EntitySnapshot { version: Version::CURRENT, machines })
    }

    /// Adds a saved machine as a global one. No hook runs, and its delays carry on from where they
    /// stood. It is never suspended, since nothing could resume it.
    ///
    /// # Errors
    ///
    /// If the name is in use, and as for [`restore`](Self::restore). Nothing changes then.
    pub fn restore_machine(
        &mut self,
        name: &str,
        snapshot: &MachineSnapshot,
    ) -> Result<Handle, Error<E>> {
        self.restore_one(None, name, snapshot)
    }

    /// Adds a saved machine to an entity. One that was suspended still is.
    ///
    /// # Errors
    ///
    /// As for [`restore_machine`](Self::restore_machine).
    pub fn restore_machine_as(
        &mut self,
        entity: E,
        name: &str,
        snapshot: &MachineSnapshot,
    ) -> Result<Handle, Error<E>> {
        self.restore_one(Some(entity), name, snapshot)
    }

    fn restore_one(
        &mut self,
        entity: Option<E>,
        name: &str,
        snapshot: &MachineSnapshot,
    ) -> Result<Handle, Error<E>> {
        let MachineSnapshot { template, mut machine, source, .. } = snapshot.clone();
        machine.suspended &= entity.is_some();
        let named = NamedMachine { name: name.to_owned(), template, machine, source, owned: false };
        Ok(self.add_machines(entity, &[named])?[0])
    }

    /// Adds an entity's saved machines to this or any other entity, as
    /// [`restore_machine_as`](Self::restore_machine_as) does. The entity filter is not asked.
    ///
    /// # Errors
    ///
    /// If any of them cannot be restored. Nothing changes then.
    pub fn restore_entity(
        &mut self,
        entity: E,
        snapshot: &EntitySnapshot,
    ) -> Result<Vec<Handle>, Error<E>> {
        self.add_machines(Some(entity), &snapshot.machines)
    }

    fn save_named(&self, key: Key) -> Result<NamedMachine, SaveError> {
        let (header, view) = (&self.pools[key.pool].header, self.view(key));
        Ok(NamedMachine {
            name: self.tick_state.names.text(self.pools.record(key).name()).to_string(),
            template: self.saved_name(&header.template)?,
            machine: self.save_machine(key, None)?,
            owned: view.owner().is_some_and(|owner| owner.entity() == view.entity()),
            source: self.saved_source(header),
        })
    }

    #[expect(clippy::needless_pass_by_value, reason = "entities are given by value everywhere")]
    pub(crate) fn add_machines(
        &mut self,
        entity: Option<E>,
        machines: &[NamedMachine],
    ) -> Result<Vec<Handle>, Error<E>> {
        let staged = self.stage_machines(entity.as_ref(), machines)?;
        record!(self, add_machines(entity.as_ref(), machines));
        let mut placed = Vec::new();
        for (saved, (resolved, machine)) in machines.iter().zip(staged) {
            placed.push((self.pool_to_join(saved, resolved)?, machine));
        }
        // Machines that share a pool are served in the order of their slots, which they must keep.
        for run in placed.chunk_by(|a, b| a.0 == b.0) {
            self.pools[run[0].0].slots.sort_next_free(run.len());
        }
        let settle = |(saved, (pool, machine)): (&NamedMachine, (PoolId, Erased))| {
            let entry = &mut self.pools[pool];
            entry.machines.savable_mut().put(entry.slots.next_free(), Some(machine));
            let (directory, tick_state) = (&mut self.directory, &mut self.tick_state);
            let (slot, handle) =
                entry.name_machine(entity.clone(), &saved.name, directory, tick_state);
            let now = tick_state.now;
            entry.slots.suspended.set(slot, saved.machine.suspended);
            if !saved.machine.suspended {
                entry.slots.schedule.plan(slot, now, entry.machines.view(slot, now).wake());
            }
            handle
        };
        let handles: Vec<_> = machines.iter().zip(placed).map(settle).collect();
        let restored = machines.iter().zip(&handles).map(|(named, &handle)| Restored {
            handle,
            saved: &named.machine,
            is_owned: named.owned,
        });
        self.restore_children(&restored.collect::<Vec<_>>(), |_, _, child| {
            let place = machines.iter().position(|it| it.name == child.name);
            place.filter(|_| child.entity.is_none()).map(|place| handles[place])
        });
        Ok(handles)
    }

    /// Finds all that could be wrong, and changes nothing.
    #[expect(clippy::type_complexity, reason = "it is a list of pairs")]
    fn stage_machines(
        &self,
        entity: Option<&E>,
        machines: &[NamedMachine],
    ) -> Result<Vec<(Resolved<F, E>, Erased)>, Error<E>> {
        let mut names = HashSet::new();
        let stage = |(index, NamedMachine { name, template, machine, source, .. }): (
            u64,
            &NamedMachine,
        )| {
            let who = MachineName { entity: entity.cloned(), name: name.clone() };
            if self.find(entity, name).is_some() || !names.insert(name.clone()) {
                return Err(Error::NameInUse(who));
            }
            let resolved = self.resolve(template, source)?;
            let states = &StateIndex::new(resolved.machines.labels());
            let seed = mix(!self.seed, (self.len() as u64) << 32 | index);
            let target = RestoreTarget { states, now: self.now(), seed };
            let machine = check_children(machine)
                .and_then(|()| resolved.machines.savable().restore(machine, target));
            let machine = machine.map_err(|error| error.in_template(template).in_machine(&who))?;
            Ok((resolved, machine))
        };
        (0..).zip(machines).map(stage).collect()
    }

    /// It cannot fail for a template that has been resolved.
    fn pool_to_join(
        &mut self,
        saved: &NamedMachine,
        Resolved { template, version, .. }: Resolved<F, E>,
    ) -> Result<PoolId, Error<E>> {
        let Some(version) = version else { return self.pools.of_compiled(&template) };
        if saved.source.is_absent() {
            return self.load(&template.name().into());
        }
        let is_same = |it: &Header| it.is_retired && it.source.as_ref() == Some(&version.source);
        let same = self.pools.of(template.clone()).find(|&pool| is_same(&self.pools[pool].header));
        Ok(same.unwrap_or_else(|| self.add_pool(template, &version, true)))
    }
}

impl<E> Slots<E> {
    /// Makes the next few slots that are given out ascend.
    fn sort_next_free(&mut self, count: usize) {
        let first = self.free.len().saturating_sub(count);
        self.free[first..].sort_unstable_by(|a, b| b.cmp(a));
    }
}
