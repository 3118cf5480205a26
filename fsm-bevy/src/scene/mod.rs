//! Machines in scenes. To reflection a machine is opaque, and its serialized form is a snapshot.

mod component;
mod counts;
mod family;
pub(crate) mod reflected;

use bevy_ecs::prelude::*;

use crate::{
    GlobalHolder, GlobalMachine, GuestOf, Guests, MachineCounts, MachinePlugin, Reflected,
    StateMachine,
};

impl<C: Reflected, P> MachinePlugin<C, P> {
    /// Registers the chart's [`StateMachine`] and [`GlobalMachine`] for reflection, so that scenes save
    /// and restore them.
    pub fn reflect(self) -> Self {
        self.with(|app, _| {
            _ = app.register_type::<StateMachine<C>>().register_type::<GlobalMachine<C>>();
            app.register_type::<GuestOf>().register_type::<Guests>();
            app.register_type::<GlobalHolder>().register_type::<MachineCounts>();
            counts::register::<C>(&mut app.world().resource::<AppTypeRegistry>().write());
        })
    }
}
