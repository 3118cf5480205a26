//! Each call of a runtime, as a recording holds it.

#![expect(
    clippy::unnecessary_wraps,
    clippy::unused_self,
    reason = "`record!` calls them all alike"
)]

use std::num::NonZeroU32;

use fsm_core::Number;
use fsm_machine::request::{Handle, StartRequest, Target, TemplateId};
use fsm_machine::{Context, EntityKey, Reload, Signal};
use fsm_save::{
    Admit, Call, InStates, Init, NamedMachine, Problem, SaveError, SavedMachine, SavedName, Source,
};
use fsm_template::Value;
use smol_str::SmolStr;

use crate::registry::payloads::write_number;
use crate::registry::runtime::Runtime;
use crate::scheduler::journal::{Journal, Touched};

type Described = Result<Option<Call>, SaveError>;

pub(crate) struct CallRecorder<'a, F: Context + ?Sized, E: EntityKey> {
    pub(crate) runtime: &'a Runtime<F, E>,
    pub(crate) journal: &'a Journal<E>,
}

impl<F: Context + ?Sized, E: EntityKey> CallRecorder<'_, F, E> {
    pub(crate) fn tick(self) -> Described {
        Ok(Some(Call::Tick))
    }

    pub(crate) fn init(self, entity: Option<&E>, name: &str, request: &StartRequest) -> Described {
        let (template, pool) = (
            self.name(&request.template)?,
            self.runtime.pools.catalog.new_pool(&request.template.0),
        );
        let with = pool
            .zip(request.data.as_deref())
            .map(|(pool, data)| pool.savable().save_start_data(data));
        let by_name = |states: &Vec<(SmolStr, u64)>| InStates {
            states: states.iter().map(|(name, ticks)| (name.to_string(), *ticks)).collect(),
        };
        let vars = request.vars.iter().map(|(name, value)| write_number(name, *value));
        Ok(Some(Call::Init(Box::new(Init {
            machine: self.journal.who(entity, name)?,
            seed: request.seed.map(u64::cast_signed),
            in_states: request.states.as_ref().map(by_name),
            with: with.transpose().map_err(|error| error.in_template(&template))?,
            vars: vars.collect(),
            template,
        }))))
    }

    pub(crate) fn emit(self, target: &Target<'_, E>, signal: &dyn Signal) -> Described {
        let signal = self.runtime.payloads.write(signal)?;
        Ok(self.who(target)?.map(|machine| Call::Emit { machine, signal }))
    }

    pub(crate) fn broadcast(self, template: &TemplateId, signal: &dyn Signal) -> Described {
        let signal = self.runtime.payloads.write(signal)?;
        Ok(Some(Call::Broadcast { template: self.name(template)?, signal }))
    }

    pub(crate) fn set_var(self, target: &Target<'_, E>, name: &str, value: Number) -> Described {
        let var = write_number(name, value);
        Ok(self.who(target)?.map(|machine| Call::SetVar { machine, var }))
    }

    pub(crate) fn go_to(self, target: &Target<'_, E>, state: &str) -> Described {
        Ok(self.who(target)?.map(|machine| Call::GoTo { machine, state: state.to_owned() }))
    }

    pub(crate) fn cancel(self, target: &Target<'_, E>) -> Described {
        Ok(self.who(target)?.map(Call::Cancel))
    }

    pub(crate) fn suspend_entity(self, entity: &E) -> Described {
        Ok(Some(Call::SuspendEntity { entity: (self.journal.encode)(entity)? }))
    }

    pub(crate) fn resume_entity(self, entity: &E) -> Described {
        Ok(Some(Call::ResumeEntity { entity: (self.journal.encode)(entity)? }))
    }

    pub(crate) fn remove_entity(self, entity: &E) -> Described {
        Ok(Some(Call::RemoveEntity { entity: (self.journal.encode)(entity)? }))
    }

    pub(crate) fn set_seed(self, seed: u64) -> Described {
        Ok(Some(Call::SetSeed(seed.cast_signed())))
    }

    pub(crate) fn set_period(self, template: &TemplateId, period: NonZeroU32) -> Described {
        Ok(Some(Call::SetPeriod { template: self.name(template)?, period }))
    }

    pub(crate) fn set_template(self, uses: &str, source: &Value) -> Described {
        Ok(Some(Call::SetTemplate { template: uses.to_owned(), source: Source::of(source) }))
    }

    pub(crate) fn remove_template(self, uses: &str) -> Described {
        Ok(Some(Call::RemoveTemplate(uses.to_owned())))
    }

    pub(crate) fn reload_template(
        self,
        uses: &str,
        source: &Value,
        reload: &Reload,
        has_more: bool,
    ) -> Described {
        let Reload { orphans, renames, var_renames, signal_renames, .. } = reload.clone();
        let var_renames = var_renames.into_iter().map(|((state, old), new)| (state, old, new));
        Ok(Some(Call::ReloadTemplate {
            template: uses.to_owned(),
            source: Source::of(source),
            orphans: (&orphans).into(),
            renames: renames.into_iter().collect(),
            var_renames: var_renames.collect(),
            signal_renames: signal_renames.into_iter().collect(),
            has_more,
        }))
    }

    pub(crate) fn add_machines(self, entity: Option<&E>, machines: &[NamedMachine]) -> Described {
        let entity = entity.map(self.journal.encode).transpose()?;
        Ok(Some(Call::RestoreMachines(Admit { machines: machines.to_vec(), entity })))
    }

    pub(crate) fn touched(self, touched: Touched) -> Described {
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
        let found = self.who(&handle.into())?.zip(self.runtime.pools.key_of(handle));
        let Some((machine, key)) = found else { return Ok(None) };
        let data = self.runtime.save_machine(key, None)?.data;
        Ok(Some(Call::SetData {
            machine,
            with: Box::new(SavedMachine { data, ..SavedMachine::default() }),
        }))
    }

    fn name(&self, template: &TemplateId) -> Result<String, SaveError> {
        self.runtime.saved_name(&template.canonical())
    }

    /// Nothing, for a stale handle.
    fn who(&self, target: &Target<'_, E>) -> Result<Option<SavedName>, SaveError> {
        match target.clone().into_name() {
            Ok((entity, name)) => self.journal.who(entity.as_ref(), name).map(Some),
            Err(handle) => {
                let machine = self.runtime.machine(handle).ok();
                machine.map(|it| self.journal.who(it.entity(), it.name())).transpose()
            }
        }
    }
}
