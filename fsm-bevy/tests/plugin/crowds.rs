//! More machines than fit in a batch.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

#[derive(Clone, Copy)]
struct Gait {
    stride: u32,
    ticks: u32,
}

impl Gait {
    fn is_stepping(self) -> bool {
        self.ticks.is_multiple_of(self.stride)
    }
}

fsm! {
    Walker for () {
        data: Gait,
        initial: Left,
        endless: true,
        allow: [flicker],
        states: [
            { name: Left, on_tick: |cx| cx.fsm.data.ticks += 1,
              transitions: [{ when: |cx| cx.fsm.data.is_stepping(), to: Right }] },
            { name: Right, on_tick: |cx| cx.fsm.data.ticks += 1,
              transitions: [{ when: |cx| cx.fsm.data.is_stepping(), to: Left }] },
        ],
    }
}

#[test]
fn each_machine_ticks_once_and_has_changed_only_if_it_moved() {
    let mut app = App::new();
    app.add_plugins(MachinePlugin::<Walker>::default().in_schedule(Update));
    let walker = |index: u32| Walker::with_data(Gait { stride: 1 + index % 7, ticks: 0 });
    let entities: Vec<_> = (0..333)
        .map(|index| app.world_mut().spawn(StateMachine::new(walker(index))).id())
        .collect();
    for ticks in 1..20 {
        app.world_mut().clear_trackers();
        app.world_mut().run_schedule(Update);
        for &entity in &entities {
            let walker = app.world().entity(entity).get_ref::<StateMachine<Walker>>().unwrap();
            let gait = *walker.data();
            let foot = [WalkerState::Left, WalkerState::Right][(ticks / gait.stride) as usize % 2];
            assert_eq!(
                (gait.ticks, walker.state(), walker.is_changed()),
                (ticks, foot, gait.is_stepping())
            );
        }
    }
}
