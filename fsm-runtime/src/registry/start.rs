//! Starting machines.

use std::any::Any;

use fsm_core::{Input, mix};
use fsm_machine::request::{Handle, IntoMachine, PoolId, StartRequest, Template, canonical};
use fsm_machine::{Context, EntityKey, Lent, Startable};
use smol_str::SmolStr;

use super::runtime::Runtime;
use crate::error::Error;
use crate::error::name::MachineName;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Starts a global machine. The `on_enter` of its initial states runs before this returns.
    ///
    /// # Errors
    ///
    /// If the name is in use, the template is not found or cannot start, or a start value fits none of its `vars`.
    #[inline]
    pub fn init<S: IntoMachine<Machine: Startable<F, E>>>(
        &mut self,
        name: &str,
        source: S,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Handle<S::Machine>, Error<E>> {
        S::Machine::register(&mut self.pools.catalog);
        typed(self.init_request(None, name, &mut source.into_start_request(), context))
    }

    /// Starts a machine that is bound to an entity.
    ///
    /// # Errors
    ///
    /// As for [`init`](Self::init), and if the [filter](Self::set_entity_filter) refuses the entity.
    #[inline]
    pub fn init_as<S: IntoMachine<Machine: Startable<F, E>>>(
        &mut self,
        entity: E,
        name: &str,
        source: S,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Handle<S::Machine>, Error<E>> {
        S::Machine::register(&mut self.pools.catalog);
        typed(self.init_request(Some(entity), name, &mut source.into_start_request(), context))
    }

    #[inline]
    pub(crate) fn init_request(
        &mut self,
        entity: Option<E>,
        name: &str,
        request: &mut StartRequest,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Handle, Error<E>> {
        record!(self, init(entity.as_ref(), name, request));
        // One that fails may have cancelled a child that had the name.
        let handle = self.start(entity, name, request, context);
        self.end_call(context);
        handle
    }

    pub(crate) fn start(
        &mut self,
        entity: Option<E>,
        name: &str,
        request: &mut StartRequest,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Handle, Error<E>> {
        if self.find(entity.as_ref(), name).is_some_and(|holder| !self.make_way(holder, context)) {
            return Err(Error::NameInUse(MachineName { entity, name: name.into() }));
        }
        if let Some((entity, accepts)) = entity.as_ref().zip(self.accepts.as_ref())
            && !accepts(context, entity)
        {
            return Err(Error::EntityRefused(entity.clone()));
        }
        let pool = self.pool_for(request)?;
        let input = if request.states.is_some() { Input::Placed(&[]) } else { Input::Start };
        let (entry, tick_state) = (&mut self.pools[pool], &mut self.tick_state);
        entry.create(request, mix(self.seed, self.started + 1), tick_state.now)?;
        self.started += 1;
        let (slot, handle) = entry.name_machine(entity, name, &mut self.directory, tick_state);
        entry.command(slot, input, context, tick_state);
        Ok(handle)
    }

    #[inline]
    fn pool_for(&mut self, request: &mut StartRequest) -> Result<PoolId, Error<E>> {
        match &request.template.0 {
            Template::Uses(uses) => self.pool_at(&canonical(uses), &mut request.data),
            compiled @ Template::Compiled(..) => self.pools.of_compiled(compiled),
        }
    }

    /// A request for a compiled template's address gets that template's default data.
    fn pool_at(
        &mut self,
        address: &SmolStr,
        data: &mut Option<Box<dyn Any + Send>>,
    ) -> Result<PoolId, Error<E>> {
        let Some(alias) = self.pools.catalog.aliases.get(address) else {
            return self.load(address);
        };
        data.get_or_insert_with(alias.data);
        self.pools.of_compiled(&alias.template.clone())
    }

    #[cfg(not(feature = "load"))]
    #[expect(clippy::unused_self, reason = "it stands in for the template store")]
    pub(super) fn load(&mut self, uses: &str) -> Result<PoolId, Error<E>> {
        let reason = "nothing is registered there, and the `load` feature is off".into();
        Err(Error::TemplateNotFound { uses: uses.into(), reason })
    }
}

/// `map` would be three more functions for each type of machine.
#[inline]
fn typed<M, E>(started: Result<Handle, Error<E>>) -> Result<Handle<M>, Error<E>> {
    match started {
        Ok(handle) => Ok(handle.cast()),
        Err(error) => Err(error),
    }
}
