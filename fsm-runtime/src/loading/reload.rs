//! Moving running machines onto a new version of their template.

use fsm_core::Input;
use fsm_machine::request::{Key, Template, TemplateId};
use fsm_machine::{
    Carried, Context, EntityKey, Lent, Moved, PlaceError, Refusal, Reload, ReloadPlanner,
};
use fsm_template::{Keys, Value};
use smol_str::SmolStr;

use super::reloaded::Reloaded;
use super::store::parse;
use crate::error::Error;
use crate::error::name::MachineName;
use crate::registry::library::Version;
use crate::registry::runtime::Runtime;

/// A machine, and what it becomes unless it is cancelled.
type Transfer = (Key, Option<Moved>);

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Replaces a template as [`set_template`](Self::set_template) does, and moves its running
    /// machines onto the new version. They keep their names and handles.
    ///
    /// States map by name. One that stays keeps its elapsed ticks and its history, and none of its
    /// hooks run. One that a machine is newly in, such as a new child or region, runs its `on_enter`
    /// unless the machine is suspended. One that is gone runs nothing. Variables and kept signals map
    /// by name too, or as the [`Reload`] renames them, and those that no longer fit are in [`Reloaded::lost`].
    ///
    /// # Errors
    ///
    /// As for `set_template`, if the edit has [brought in a mistake](Reload::lenient), if a machine's
    /// state is gone under [`Orphans::Refuse`](fsm_machine::Orphans::Refuse), and if a machine would break the
    /// new version's `never`. The old version then runs on.
    pub fn reload_template(
        &mut self,
        uses: &str,
        template: impl Into<Value>,
        reload: impl Into<Reload>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Reloaded, Error<E>> {
        let new = self.bind(&parse(uses)?, template.into(), Keys::Open)?;
        self.reload_version(uses, new, &reload.into(), false, context)
    }

    /// With `has_more`, the requests that hooks make wait for the next reload, so that they move no machine before that.
    pub(crate) fn reload_version(
        &mut self,
        uses: &str,
        new: Version<F, E>,
        reload: &Reload,
        has_more: bool,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Reloaded, Error<E>> {
        let (address, (report, transfers)) = (parse(uses)?, self.plan_reload(uses, &new, reload)?);
        record!(self, reload_template(uses, &new.source, reload, has_more));
        self.store_source(&address, &new)?;
        self.move_machines(transfers, &new, reload, context);
        // The pool for new machines carries on, or every reload would leave one behind.
        let address = SmolStr::from(address.to_string());
        if let Some(pool) = self.pools.current(&Template::Uses(address.clone())) {
            self.pools[pool].follow(&new);
        }
        self.store.library.adopt(address, new);
        if !has_more {
            self.end_call(context);
        }
        Ok(report)
    }

    /// Finds all that could be wrong, and changes nothing.
    pub(super) fn plan_reload(
        &self,
        uses: &str,
        new: &Version<F, E>,
        reload: &Reload,
    ) -> Result<(Reloaded, Vec<Transfer>), Error<E>> {
        let diagnostics = new.template.diagnostics().clone();
        if let Ok(old) = self.latest(&parse(uses)?.to_string()) {
            let invalid = |diagnostics| Error::InvalidTemplate { uses: uses.into(), diagnostics };
            reload.vet(old.template.diagnostics(), &diagnostics).map_err(invalid)?;
        }
        let mut report = Reloaded { diagnostics, ..Reloaded::default() };
        let planner = ReloadPlanner::new(new.template.interpreter(), reload)
            .map_err(|it| refused(it, MachineName { entity: None, name: String::new() }))?;
        let mut transfers = Vec::new();
        for entry in self.pools.of(TemplateId::from(uses).canonical()).map(|pool| &self.pools[pool])
        {
            let Some(pool) = entry.loaded() else { continue };
            let (old, machines) = (pool.engine.interpreter(), (0..).zip(&pool.machines));
            for (slot, machine) in
                machines.filter_map(|(slot, machine)| Some((slot, machine.as_ref()?)))
            {
                let (now, seed) = (
                    entry.slots.time(slot, self.now()),
                    fsm_core::mix(!self.seed, transfers.len() as u64),
                );
                let Carried { moved, is_orphan, gone, lost } = planner
                    .carry(old, machine, now, seed)
                    .map_err(|it| refused(it, self.tick_state.name_of(entry.slots.record(slot))))?;
                *(if is_orphan { &mut report.orphaned } else { &mut report.moved }) += 1;
                report.gone.extend(gone.into_iter().map(str::to_owned));
                report.lost.extend(lost);
                transfers.push((entry.header.key(slot), moved));
            }
        }
        Ok((report, transfers))
    }

    fn move_machines(
        &mut self,
        mut transfers: Vec<Transfer>,
        new: &Version<F, E>,
        reload: &Reload,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        for (key, _) in transfers.extract_if(.., |(_, moved)| moved.is_none()) {
            self.command(key, Input::Cancel, context);
        }
        self.unregister_stopped();
        let mut arrivals = Vec::with_capacity(transfers.len());
        for (key, (machine, entered)) in
            transfers.into_iter().filter_map(|(key, moved)| Some((key, moved?)))
        {
            self.pools[key.pool].follow(new);
            if let Some(pool) = self.pools[key.pool].loaded_mut() {
                pool.machines[key.slot as usize] = Some(machine);
                arrivals.push((key, entered));
            }
        }
        for (key, entered) in arrivals {
            let owner = self.view(key).handle();
            if let (families, Some(view)) = self.families_and_view(owner)
                && families.children.contains_key(&owner)
            {
                let lost = families.edit(owner).reload(reload, &entered, view);
                families.dismiss(owner, lost);
            }
            let is_suspended = self.pools[key.pool].slots.suspended.contains(key.slot);
            self.command(key, Input::Placed(if is_suspended { &[] } else { &entered }), context);
        }
    }
}

fn refused<E>(refusal: Refusal, machine: MachineName<E>) -> Error<E> {
    match refusal {
        Refusal::UnknownState(state) => Error::Place(PlaceError::Unknown(state)),
        Refusal::UnknownName(_) | Refusal::UnknownOldName(_) => Error::UnknownRename(refusal),
        Refusal::Orphaned(state) => Error::Orphaned { machine, state },
        Refusal::InvariantViolated(invariant) => Error::InvariantViolated { machine, invariant },
    }
}
