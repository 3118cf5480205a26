//! `tree` in bonsai-bt.

use bonsai_bt::{
    Action, ActionArgs, BT, Behavior, Event, Failure, Float, Invert, RUNNING, Running, Select,
    Sequence, Status, Success, UpdateArgs, Wait,
};
use fsm_runtime::Progress;

use super::ours::tree::{Guard, crowd};
use crate::peers::contender;
use crate::workloads::{Contender, digest};

#[derive(Clone, Copy)]
enum Leaf {
    IsHurt,
    SeesEnemy,
    IsAlone,
    HasAmmo,
    IsInRange,
    Flee,
    Heal,
    Reload,
    Shoot,
    Chase,
    Patrol,
}

fn tactics() -> Behavior<Leaf> {
    let fight = Select(vec![
        Sequence(vec![Invert(Box::new(Action(Leaf::HasAmmo))), Action(Leaf::Reload)]),
        // A `Wait` counts its first tick too, so this is `wait: 4`.
        Sequence(vec![Action(Leaf::IsInRange), Wait(5.0), Action(Leaf::Shoot)]),
        Sequence(vec![Action(Leaf::SeesEnemy), Action(Leaf::Chase)]).memory(false),
    ]);
    Select(vec![
        Sequence(vec![Action(Leaf::IsHurt), Action(Leaf::Flee), Action(Leaf::Heal)]),
        Sequence(vec![Action(Leaf::SeesEnemy), fight]),
        Sequence(vec![Action(Leaf::IsAlone), Action(Leaf::Patrol)]).memory(false),
    ])
}

#[expect(clippy::needless_pass_by_value, reason = "bonsai-bt passes it so")]
fn act(args: ActionArgs<Event, Leaf>, guard: &mut Guard) -> (Status, Float) {
    let check = |holds| (if holds { Success } else { Failure }, args.dt);
    let report = |progress| match progress {
        Progress::Success => (Success, args.dt),
        Progress::Failure => (Failure, args.dt),
        Progress::Running => RUNNING,
    };
    match args.action {
        Leaf::IsHurt => check(guard.is_hurt()),
        Leaf::SeesEnemy => check(guard.sees_enemy()),
        Leaf::IsAlone => check(guard.is_alone()),
        Leaf::HasAmmo => check(guard.has_ammo()),
        Leaf::IsInRange => check(guard.is_in_range()),
        Leaf::Flee => report(guard.flee()),
        Leaf::Heal => report(guard.heal()),
        Leaf::Reload => report(guard.reload()),
        Leaf::Shoot => report(guard.shoot()),
        Leaf::Chase => report(guard.chase()),
        Leaf::Patrol => report(guard.patrol()),
    }
}

pub(crate) fn tree() -> impl Contender {
    contender(
        crowd().map(|guard| BT::new(tactics(), guard)).collect::<Vec<_>>(),
        |trees| {
            let event: Event = UpdateArgs { dt: 1.0 }.into();
            for tree in trees {
                tree.blackboard_mut().sense();
                if !matches!(tree.tick(&event, &mut act), Some((Running, _))) {
                    tree.reset_bt();
                }
            }
        },
        |trees| digest(trees.iter().map(|tree| tree.blackboard().checksum())),
    )
}
