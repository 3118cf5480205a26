//! The compiled templates that a runtime has been given.
//!
//! Knowing a template makes no pool, so the order in which a game sets up its runtime has no say in
//! the order of service.

use std::any::TypeId;

use fsm_machine::request::Template;
use fsm_machine::{Context, DefaultData, EntityKey, Register, Runnable, TemplateOf};
use hashbrown::HashMap;
use smol_str::SmolStr;

use super::aliases::{Alias, Aliases};
use crate::scheduler::machines::Machines;
use crate::scheduler::pool::Pool;

type NewPool<F, E> = fn() -> Box<dyn Machines<F, E>>;

pub(crate) struct Catalog<F: Context + ?Sized, E> {
    known: HashMap<TypeId, (Template, NewPool<F, E>)>,
    /// The last to be registered. Every start does that, and those in a row mostly share their template.
    latest: Option<TypeId>,
    pub(crate) aliases: Aliases,
}

impl<F: Context + ?Sized, E> Default for Catalog<F, E> {
    fn default() -> Self {
        Self { known: HashMap::new(), latest: None, aliases: Aliases::default() }
    }
}

impl<F: Context + ?Sized, E: EntityKey> Register<F, E> for Catalog<F, E> {
    #[inline]
    fn register<M: Runnable<F, E>>(&mut self) {
        if self.latest != Some(TypeId::of::<M>()) {
            self.add(TypeId::of::<M>(), M::NAME, new_pool::<F, E, M>);
        }
    }
}

fn new_pool<F: Context + ?Sized, E: EntityKey, M: Runnable<F, E>>() -> Box<dyn Machines<F, E>> {
    Pool::boxed(TemplateOf::<M>::NEW)
}

impl<F: Context + ?Sized, E: EntityKey> Catalog<F, E> {
    #[inline(never)]
    fn add(&mut self, machine: TypeId, name: &'static str, new_pool: NewPool<F, E>) {
        self.known.entry(machine).or_insert((Template::Compiled(machine, name), new_pool));
        self.latest = Some(machine);
    }

    pub(crate) fn register_at<M: Runnable<F, E> + DefaultData>(&mut self, address: SmolStr) {
        self.register::<M>();
        let template = Template::Compiled(TypeId::of::<M>(), M::NAME);
        let data = || Box::new((M::default_data(), M::StateData::default())) as _;
        self.aliases.insert(address, Alias { template, data });
    }

    pub(crate) fn new_pool(&self, template: &Template) -> Option<Box<dyn Machines<F, E>>> {
        let Template::Compiled(machine, _) = template else { return None };
        self.known.get(machine).map(|(_, new)| new())
    }

    /// The compiled templates whose type has this name.
    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = &Template> {
        self.known.values().map(|(template, _)| template).filter(move |it| it.name() == name)
    }
}
