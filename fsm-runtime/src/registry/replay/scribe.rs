//! Each call of a runtime, as a recording holds it.

#![expect(
    clippy::unnecessary_wraps,
    clippy::unused_self,
    reason = "`record!` calls them all alike"
)]

use std::num::NonZeroU32;

use fsm_template::Value;
use smol_str::SmolStr;

use super::format::{Admit, Call, Fate, InStates, Init, Who};
use super::{Journal, Touched};
use crate::registry::source::Order;
use crate::save::format::{NamedMachine, SavedMachine, Source};
use crate::save::{Problem, SaveError};
use crate::{Context, EntityKey, Handle, Orphans, Reload, Runtime, Signal, Target, TemplateId};

type Described = Result<Option<Call>, SaveError>;

pub(in crate::registry) struct Scribe<'a, F: Context + ?Sized, E: EntityKey> {
    pub(super) runtime: &'a Runtime<F, E>,
    pub(super) journal: &'a Journal<E>,
}

impl<F: Context + ?Sized, E: EntityKey> Scribe<'_, F, E> {
    pub(in crate::registry) fn tick(self) -> Described {
        Ok(Some(Call::Tick))
    }

    pub(in crate::registry) fn init(
        self,
        entity: Option<&E>,
        name: &str,
        order: &Order,
    ) -> Described {
        let (template, pool) =
            (self.name(&order.template)?, self.runtime.pools.catalog.new_pool(&order.template.0));
        let with =
            pool.zip(order.data.as_deref()).map(|(pool, data)| pool.shelf().save_order(data));
        let by_name = |states: &Vec<(SmolStr, u64)>| InStates {
            states: states.iter().map(|(name, ticks)| (name.to_string(), *ticks)).collect(),
        };
        Ok(Some(Call::Init(Box::new(Init {
            machine: self.journal.who(entity, name)?,
            seed: order.seed.map(u64::cast_signed),
            in_states: order.states.as_ref().map(by_name),
            with: with.transpose().map_err(|error| error.in_template(&template))?,
            template,
        }))))
    }

    pub(in crate::registry) fn emit(
        self,
        target: &Target<'_, E>,
        signal: &dyn Signal,
    ) -> Described {
        let signal = self.runtime.payloads.write(signal)?;
        Ok(self.who(target)?.map(|machine| Call::Emit { machine, signal }))
    }

    pub(in crate::registry) fn broadcast(
        self,
        template: &TemplateId,
        signal: &dyn Signal,
    ) -> Described {
        let signal = self.runtime.payloads.write(signal)?;
        Ok(Some(Call::Broadcast { template: self.name(template)?, signal }))
    }

    pub(in crate::registry) fn cancel(self, target: &Target<'_, E>) -> Described {
        Ok(self.who(target)?.map(Call::Cancel))
    }

    pub(in crate::registry) fn suspend_entity(self, entity: &E) -> Described {
        Ok(Some(Call::SuspendEntity { entity: (self.journal.encode)(entity)? }))
    }

    pub(in crate::registry) fn resume_entity(self, entity: &E) -> Described {
        Ok(Some(Call::ResumeEntity { entity: (self.journal.encode)(entity)? }))
    }

    pub(in crate::registry) fn remove_entity(self, entity: &E) -> Described {
        Ok(Some(Call::RemoveEntity { entity: (self.journal.encode)(entity)? }))
    }

    pub(in crate::registry) fn set_seed(self, seed: u64) -> Described {
        Ok(Some(Call::SetSeed(seed.cast_signed())))
    }

    pub(in crate::registry) fn set_period(
        self,
        template: &TemplateId,
        period: NonZeroU32,
    ) -> Described {
        Ok(Some(Call::SetPeriod { template: self.name(template)?, period }))
    }

    pub(in crate::registry) fn set_template(self, uses: &str, source: &Value) -> Described {
        Ok(Some(Call::SetTemplate { template: uses.to_owned(), source: Source::of(source) }))
    }

    pub(in crate::registry) fn remove_template(self, uses: &str) -> Described {
        Ok(Some(Call::RemoveTemplate(uses.to_owned())))
    }

    pub(in crate::registry) fn reload_template(
        self,
        uses: &str,
        source: &Value,
        reload: &Reload,
    ) -> Described {
        let orphans = match &reload.orphans {
            Orphans::Refuse => Fate::Refuse,
            Orphans::KeepTheRest => Fate::KeepTheRest,
            Orphans::Restart => Fate::Restart,
            Orphans::MoveTo(state) => Fate::MoveTo(state.clone()),
            Orphans::Cancel => Fate::Cancel,
        };
        let (source, renames) = (Source::of(source), reload.renames.clone().into_iter().collect());
        Ok(Some(Call::ReloadTemplate { template: uses.to_owned(), source, orphans, renames }))
    }

    pub(in crate::registry) fn admit(
        self,
        entity: Option<&E>,
        machines: &[NamedMachine],
    ) -> Described {
        let entity = entity.map(self.journal.encode).transpose()?;
        Ok(Some(Call::RestoreMachines(Admit { machines: machines.to_vec(), entity })))
    }

    pub(super) fn touched(self, touched: Touched) -> Described {
        match touched {
            Touched::Data(handle) => self.set_data(handle),
            Touched::Storage => {
                let roots = self.runtime.storage().roots();
                let roots = roots.map(|(id, root)| (id.to_string(), Source::of(root))).collect();
                Ok(Some(Call::SetStorage { roots }))
            }
            Touched::Bindings => {
                Err(Problem::Recording("the bindings were changed during the recording".into())
                    .into())
            }
            Touched::Everything => {
                Ok(Some(Call::Restore(Box::new(self.runtime.snapshot_with(self.journal.encode)?))))
            }
        }
    }

    fn set_data(self, handle: Handle) -> Described {
        let Some(machine) = self.who(&handle.into())? else { return Ok(None) };
        let data = self.runtime.save_machine(handle.key)?.data;
        Ok(Some(Call::SetData {
            machine,
            with: Box::new(SavedMachine { data, ..SavedMachine::default() }),
        }))
    }

    fn name(&self, template: &TemplateId) -> Result<String, SaveError> {
        self.runtime.saved_name(&template.canonical())
    }

    /// Nothing, for a stale handle.
    fn who(&self, target: &Target<'_, E>) -> Result<Option<Who>, SaveError> {
        match target {
            Target::Global(name) => self.journal.who(None, name).map(Some),
            Target::Local(entity, name) => self.journal.who(Some(entity), name).map(Some),
            Target::Handle(handle) => {
                let machine = self.runtime.machine(*handle).ok();
                machine.map(|it| self.journal.who(it.entity(), it.name())).transpose()
            }
        }
    }
}
