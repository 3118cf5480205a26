//! Naming a compiled template in a request.

use std::any::TypeId;

use fsm_core::Number;
use smol_str::SmolStr;

use super::engine::{OnceInferred, Runnable, WrittenFor};
use super::setup::{Placed, Setup};
use super::template::TemplateOf;
use super::traits::{Compiled, DefaultData};
use crate::hook::context::Context;
use crate::machine::variables::Variables;
use crate::machine::{Machine, State};
use crate::request::handle::AnyMachine;
use crate::request::start::{IntoMachine, StartRequest, Template, TemplateId};

impl<M: Machine + 'static> From<TemplateOf<M>> for TemplateId {
    fn from(_: TemplateOf<M>) -> Self {
        Self(Template::Compiled(TypeId::of::<M>(), M::NAME))
    }
}

impl<M: DefaultData<Data: Send, StateData: Send> + 'static> IntoMachine for TemplateOf<M> {
    type Machine = M;

    fn into_start_request(self) -> StartRequest {
        let data = Box::new((M::default_data(), M::StateData::default()));
        StartRequest::compiled(data, TypeId::of::<M>(), M::NAME)
    }
}

impl<M: Compiled<Data: Send, StateData: Send> + 'static> IntoMachine for Setup<M> {
    type Machine = M;

    fn into_start_request(self) -> StartRequest {
        let data = Box::new((self.data, M::StateData::default()));
        let request = StartRequest::compiled(data, TypeId::of::<M>(), M::NAME);
        request.with(self.seed, named::<M>(self.vars))
    }
}

impl<M, S> IntoMachine for Placed<M, S>
where
    M: Compiled<Data: Send, StateData: Send> + 'static,
    S: AsRef<[(M::State, u64)]>,
{
    type Machine = M;

    fn into_start_request(self) -> StartRequest {
        let by_name =
            |&(state, ticks): &(M::State, u64)| (M::State::NAMES[state.index()].into(), ticks);
        let data = Box::new((self.setup.data, self.state_data));
        let request = StartRequest::compiled(data, TypeId::of::<M>(), M::NAME);
        StartRequest {
            states: Some(self.states.as_ref().iter().map(by_name).collect()),
            ..request.with(self.setup.seed, named::<M>(self.setup.vars))
        }
    }
}

#[inline]
fn named<M: Compiled>(vars: Option<M::Vars>) -> Vec<(SmolStr, Number)> {
    match vars {
        Some(vars) if const { size_of::<M::Vars>() > 0 } => {
            by_name(M::VARIABLE_NAMES, &|index| vars.get(index))
        }
        _ => Vec::new(),
    }
}

fn by_name(names: &[&str], value: &dyn Fn(usize) -> Option<Number>) -> Vec<(SmolStr, Number)> {
    names
        .iter()
        .enumerate()
        .map_while(|(index, &name)| Some((name.into(), value(index)?)))
        .collect()
}

/// The machine type of an [`IntoMachine`] that a `Runtime<F, E>` can start.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot run in a `Runtime<{F}, {E}>`",
    note = "a runtime's types must be the machine's context and its `entity`, and its data must be `Send`"
)]
pub trait Startable<F: Context + ?Sized, E> {
    /// Makes its template known, if it is compiled.
    #[doc(hidden)]
    fn register(_: &mut impl Register<F, E>) {}
}

/// Where an owner keeps the compiled templates that it knows.
#[doc(hidden)]
pub trait Register<F: Context + ?Sized, E> {
    fn register<M: Runnable<F, E>>(&mut self);
}

impl<F: Context + ?Sized, E> Startable<F, E> for AnyMachine {}

impl<F: Context + ?Sized, E, M: Compiled + WrittenFor<F>> Startable<F, E> for M
where
    <F as OnceInferred<M>>::Same: Runnable<F, E>,
{
    fn register(catalog: &mut impl Register<F, E>) {
        catalog.register::<M>();
    }
}
