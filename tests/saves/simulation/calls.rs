//! Every call of a runtime, at random.

use std::fmt::Debug;
use std::num::NonZeroU32;

use fastrand::Rng;
use fsm_runtime::template::Value;
use fsm_runtime::{Handle, IntoMachine, Orphans, Reload, Target, TemplateId, Uses};

use crate::game::{
    ADDRESSES, Bag, Courier, CourierSignal, CourierState, CourierStateData, Game, LOADED, Lamp,
    Mob, NAMES, SIGNALS, Sentry, SentryState, World, any_mob, parse, pick,
};

/// Makes one call. The same seed gives the same call, on runtimes that are alike.
pub(super) struct Player<'a> {
    pub(super) game: &'a mut Game,
    pub(super) world: &'a World,
    /// Those that `init` has returned, stale ones too.
    pub(super) handles: &'a mut Vec<Handle>,
    pub(super) rng: Rng,
}

fn shown(result: impl Debug) -> String {
    format!("{result:?}")
}

/// Starts a machine, globally or on an entity. The bound that a function would need is private.
macro_rules! start {
    ($player:ident, $source:expr) => {{
        let (source, name) = ($source, pick(&mut $player.rng, NAMES));
        let started = match $player.entity() {
            Some(mob) => $player.game.init_as(mob, name, source, &mut $player.world),
            None => $player.game.init(name, source, &mut $player.world),
        };
        started.map(Handle::untyped)
    }};
}

impl Player<'_> {
    /// Tells the result, and the failures.
    pub(super) fn call(mut self) -> String {
        let result = match self.rng.u8(..100) {
            0..30 => shown(self.game.tick(&mut self.world)),
            30..35 => shown(self.game.par_tick(&mut self.world)),
            35..57 => self.init(),
            57..77 => self.signal(),
            77..80 => {
                let target = self.target();
                shown(self.game.cancel(target, &mut self.world))
            }
            80..88 => self.move_entity(),
            88..94 => self.tune(),
            _ => self.edit_template(),
        };
        format!("{result} {}", self.game.take_failures())
    }

    fn init(&mut self) -> String {
        let (uses, seed) = (pick(&mut self.rng, ADDRESSES), self.rng.u64(..));
        let (ticks, state) =
            (self.rng.u64(..12), pick(&mut self.rng, ["Resting", "Lit", "Walking"]));
        let bag = Bag { weight: self.rng.f32(), parcels: vec![self.rng.u32(..)] };
        let started = match self.rng.u8(..10) {
            0..3 => start!(self, uses),
            3 => start!(self, Uses::new(uses).seed(seed)),
            4 | 5 => start!(self, Uses::new(uses).in_states([(state, ticks)])),
            6 => start!(self, Lamp::TEMPLATE),
            7 => {
                start!(self, Sentry::setup().seed(seed).in_states([(SentryState::Staring, ticks)]))
            }
            8 => start!(self, Courier::with_data(bag)),
            _ => start!(self, carrying(bag, ticks)),
        };
        self.handles.extend(started.as_ref().ok());
        shown(started)
    }

    fn signal(&mut self) -> String {
        let (target, template) = (self.target(), self.template());
        let (name, parcel) = (pick(&mut self.rng, SIGNALS), CourierSignal::Give(self.rng.u32(..9)));
        match self.rng.u8(..8) {
            0..4 => shown(self.game.emit(target, name, &mut self.world)),
            4 => shown(self.game.emit(target, parcel, &mut self.world)),
            5 => shown(self.game.broadcast(Courier::TEMPLATE, parcel, &mut self.world)),
            _ => shown(self.game.broadcast(template, name, &mut self.world)),
        }
    }

    fn move_entity(&mut self) -> String {
        let mob = any_mob(&mut self.rng);
        shown(match self.rng.u8(..8) {
            0 => self.game.remove_entity(&mob),
            1..3 => self.game.suspend_entity(&mob),
            _ => self.game.resume_entity(&mob),
        })
    }

    fn tune(&mut self) -> String {
        let (template, period) = (self.template(), NonZeroU32::new(self.rng.u32(1..4)).unwrap());
        let courier = self.game.get_all(Courier::TEMPLATE).last().map(|(handle, _)| handle);
        match (self.rng.u8(..4), courier) {
            (0, _) => self.game.set_seed(self.rng.u64(..)),
            (1, Some(courier)) => self.game.data_mut(courier).unwrap().weight = self.rng.f32(),
            _ => self.game.set_period(template, period),
        }
        String::new()
    }

    fn edit_template(&mut self) -> String {
        let (uses, text) = pick(&mut self.rng, LOADED);
        let (version, address) = (self.version(text), uses.parse().unwrap());
        match self.rng.u8(..12) {
            0 => shown(self.game.remove_template(uses)),
            1 => shown(self.game.storage_mut().remove(&address)),
            2 => shown(self.game.storage_mut().set(&address, "broken")),
            3..6 => shown(self.game.storage_mut().set(&address, version)),
            6..9 => shown(self.game.set_template(uses, version).map(drop)),
            _ => {
                let reload = self.reload();
                let report = self.game.reload_template(uses, version, reload, &mut self.world);
                shown(report.map(|report| (report.moved, report.orphaned)))
            }
        }
    }

    fn version(&mut self, text: &str) -> Value {
        let edits = [("", ""), ("after: 5", "after: 3"), ("Resting", "Sleeping")];
        let (old, new) = pick(&mut self.rng, edits);
        parse(&text.replace(old, new))
    }

    fn reload(&mut self) -> Reload {
        match self.rng.u8(..6) {
            0 => Orphans::Refuse.into(),
            1 => Orphans::Restart.into(),
            2 => Orphans::Cancel.into(),
            3 => Orphans::MoveTo("Sleeping".into()).into(),
            4 => Orphans::KeepTheRest.into(),
            _ => Reload::default().rename_state("Resting", "Sleeping"),
        }
    }

    fn entity(&mut self) -> Option<Mob> {
        (self.rng.u8(..6) > 0).then(|| any_mob(&mut self.rng))
    }

    fn target(&mut self) -> Target<'static, Mob> {
        let name = pick(&mut self.rng, NAMES);
        match (self.handles.iter().rev().nth(self.rng.usize(..24)).copied(), self.entity()) {
            (Some(handle), _) if self.rng.bool() => handle.into(),
            (_, Some(mob)) => (mob, name).into(),
            (_, None) => name.into(),
        }
    }

    fn template(&mut self) -> TemplateId {
        match self.rng.u8(..6) {
            0 => Courier::TEMPLATE.into(),
            1 => Sentry::TEMPLATE.into(),
            _ => pick(&mut self.rng, ADDRESSES).into(),
        }
    }
}

fn carrying(bag: Bag, ticks: u64) -> impl IntoMachine<Machine = Courier> {
    let parcel = CourierStateData { carrying: Some(7), ..CourierStateData::default() };
    Courier::with_data(bag).in_states([(CourierState::Carrying, ticks)]).state_data(parcel)
}
