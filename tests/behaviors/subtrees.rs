//! The uses of a subtree share their generated code, and still run as copies that were written out would.

use std::task::Poll;

use fsm_runtime::save::Save;
use fsm_runtime::{Progress, fsm};

#[derive(Default)]
struct World {
    time: u32,
    log: Vec<String>,
}

impl World {
    /// It depends on all that has happened, so no two uses go alike.
    fn roll(&self, sides: u32) -> u32 {
        (self.time * 31 + u32::try_from(self.log.len()).unwrap()).wrapping_mul(0x9E37_79B9) / 64
            % sides
    }

    fn act(&mut self, name: &str) -> Progress {
        self.log.push(name.into());
        [
            Progress::Success,
            Progress::Success,
            Progress::Running,
            Progress::Running,
            Progress::Failure,
        ][self.roll(5) as usize]
    }
}

fn after(mut polls: u32) -> impl Future<Output = u32> {
    let total = polls;
    std::future::poll_fn(move |_| {
        polls -= 1;
        if polls == 0 { Poll::Ready(total) } else { Poll::Pending }
    })
}

const PATIENCE: u32 = 6;

macro_rules! machine {
    ($name:ident, [$($subtree:tt)*], $errand:tt) => {
        fsm! {
            $name for World {
                initial: Both,
                endless: true,
                subtrees: [$($subtree)*],
                transitions: [{ on: Pause, push: Menu }],
                states: [
                    { name: Both, parallel: true, transitions: [{ on: Swap, to: Alone }], states: [
                        { name: Left, behavior: { parallel: [$errand, $errand, $errand], needs: 2 } },
                        { name: Right, behavior: { reactive: true, selector: [
                            { sequence: [{ condition: |cx| cx.roll(4) == 0 }, $errand] },
                            $errand,
                            $errand,
                        ] } },
                    ] },
                    { name: Alone, data: u32, behavior: { sequence: [$errand, $errand] }, transitions: [{ on: Swap, to: Both }] },
                    { name: Menu, transitions: [{ after: 2, pop: true }] },
                ],
            }
        }
    };
}

macro_rules! both_ways {
    ($errand:tt) => {
        machine!(Shared, [$errand], { subtree: errand });
        machine!(WrittenOut, [], $errand);
        machine!(
            Nested,
            [$errand, { name: chores, sequence: [{ subtree: errand }, { wait: 1 }, { subtree: errand }] }],
            { selector: [{ subtree: chores }, { subtree: errand }] }
        );
        machine!(NestedWrittenOut, [], { selector: [{ sequence: [$errand, { wait: 1 }, $errand] }, $errand] });
    };
}

both_ways!({ name: errand, selector: [
    { cooldown: 5, do: { task: |cx| after(1 + cx.roll(3)), then: |cx, polls| cx.log.push(format!("{polls} polls")) } },
    { timeout: PATIENCE, do: { repeat: 2, do: { utility: [
        { score: { input: |cx| cx.roll(9), range: [0, 8] }, do: { wait: |cx| 1 + cx.roll(3) } },
        { weight: 0.5, do: { parallel: [
            { wait: 2 },
            { action: |cx| cx.act("walk"),
              on_interrupt: |cx| { let ticks = cx.fsm.ticks_in_state(); cx.log.push(format!("stop at {ticks}")) } },
        ] } },
    ] } } },
    { plan: [{ gives: near, do: |cx| cx.act("approach") }],
      facts: [{ name: near, when: |cx| cx.roll(3) == 0 }],
      goals: [near] },
] });

macro_rules! play {
    ($machine:ident) => {{
        let world = &mut World::default();
        let mut machine = $machine::start(world);
        for time in 1..600 {
            world.time = time;
            machine.tick(world);
            match time % 23 {
                7 => _ = machine.emit_named("Pause", world),
                15 => _ = machine.emit_named("Swap", world),
                20 => machine = $machine::restore(&machine.snapshot().unwrap()).unwrap(),
                _ => {}
            }
            let running: Vec<_> =
                machine.running_nodes().map(|node| (node.index, node.depth)).collect();
            world.log.push(format!("{running:?}"));
        }
        std::mem::take(&mut world.log)
    }};
}

#[test]
fn each_use_keeps_its_own_timers_tasks_and_plans() {
    let log = play!(Shared);
    assert_eq!(log, play!(WrittenOut));
    for line in ["walk", "approach", "3 polls", "stop at"] {
        assert!(log.iter().any(|it| it.starts_with(line)), "{line}");
    }
}

/// These have so many nodes that the table of the shared one gives its cells by number.
#[test]
fn each_use_within_another_subtree_runs_as_if_written_out() {
    assert_eq!(play!(Nested), play!(NestedWrittenOut));
}
