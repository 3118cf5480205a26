//! A pool ticks its machines in blocks, and one by one while there is an observer. Both must agree.

use std::num::NonZeroU32;

use fsm_runtime::template::snbt;
use fsm_runtime::{Bindings, Host, Runtime, fsm};

struct Still;

impl Host<u32> for Still {
    fn command(&mut self, _: &str, _: &mut fsm_runtime::Caller<'_, u32>) -> bool {
        true
    }

    fn predicate(&self, _: &str, caller: &fsm_runtime::Caller<'_, u32>) -> bool {
        caller.ticks_in_state() >= 2
    }
}

macro_rules! chart {
    ($($template:tt)*) => {
        fsm! { Relay for Still { entity: u32, $($template)* } }
        const RELAY: &str = stringify!({ $($template)* });
    };
}

chart! {
    initial: A,
    endless: true,
    states: [
        { name: A, transitions: [{ after: 1, to: B }] },
        { name: B, transitions: [{ after: 1, to: C }, { on: Kick, to: E }] },
        { name: C, transitions: [{ after: 5, to: Polls }, { on: Kick, to: C }] },
        { name: Polls, transitions: [{ when: "ready", to: D }, { on: Kick, to: C }] },
        { name: D, transitions: [{ every: 3, to: Hooked }, { on: Kick, to: A }] },
        { name: Hooked, on_exit: "leave", transitions: [{ after: 2, to: E }] },
        { name: E, transitions: [{ after: 2, to: Waits }] },
        { name: Waits, transitions: [{ on: Kick, to: A }] },
    ],
}

const CROWD: u32 = 200;

fn crowd(uses: &str, period: u32) -> Runtime<Still, u32> {
    let mut runtime = Runtime::<Still, u32>::with_bindings(Bindings::for_host());
    let template = snbt::parse("relay", RELAY).unwrap();
    runtime.set_template("test:relay loaded", template).unwrap();
    runtime.register_at("test:relay compiled", Relay::TEMPLATE);
    runtime.set_period(uses, NonZeroU32::new(period).unwrap());
    for entity in 0..CROWD {
        runtime.init_as(entity, "relay", uses, &mut Still).unwrap();
    }
    runtime
}

fn census(runtime: &Runtime<Still, u32>) -> Vec<(&str, u64)> {
    runtime.machines().map(|machine| (machine.state(), machine.ticks_in_state())).collect()
}

#[test]
fn an_observer_changes_nothing() {
    for (uses, period) in ["test:relay compiled", "test:relay loaded"]
        .into_iter()
        .flat_map(|uses| [(uses, 1), (uses, 3)])
    {
        let (mut twins, mut random) =
            ([crowd(uses, period), crowd(uses, period)], fastrand::Rng::with_seed(1));
        twins[1].set_observer(|_| {});
        for tick in 0..500 {
            let calls: Vec<_> = (0..20).map(|_| (random.u32(..CROWD), random.u8(..8))).collect();
            for runtime in &mut twins {
                runtime.tick(&mut Still).unwrap();
                for &(entity, call) in &calls {
                    match call {
                        0 => _ = runtime.suspend_entity(&entity),
                        1..4 => _ = runtime.resume_entity(&entity),
                        _ => _ = runtime.emit((entity, "relay"), "Kick", &mut Still),
                    }
                }
            }
            assert_eq!(
                census(&twins[0]),
                census(&twins[1]),
                "{uses}, period {period}, tick {tick}"
            );
        }
    }
}
