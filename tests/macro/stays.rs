//! A transition that stays holds back none of its state's later ones.

use fsm_runtime::{Runtime, fsm};

use crate::Log;

fsm! {
    Mob for Log {
        initial: Alive,
        states: [
            { name: Alive, on_exit: |cx| cx.push("exit".into()), transitions: [
                { every: 2, internal: true, action: |cx| cx.push("regen".into()) },
                { becomes: |cx| cx.iter().any(|it| it == "hit"), to: Dead },
                { after: 62, to: Dead },
            ] },
            { name: Dead, final: true },
        ],
    }
}

#[test]
fn an_edge_on_the_tick_of_a_stay_is_taken_after_it() {
    let mut log = Log::new();
    let mut mob = Mob::start(&mut log);
    mob.tick(&mut log);
    log.push("hit".into());
    mob.tick(&mut log);
    assert_eq!(log, ["hit", "regen", "exit"]);
    assert_eq!(mob.state(), MobState::Dead);
}

#[test]
fn a_stay_that_is_due_on_every_turn_starves_no_timeout() {
    let (mut runtime, mut log) = (Runtime::<Log>::new(), Log::new());
    runtime.init("mob", Mob::TEMPLATE, &mut log).unwrap();
    runtime.set_period(Mob::TEMPLATE, 6.try_into().unwrap());
    let end = (1..100).find(|_| runtime.tick(&mut log).is_ok() && runtime.is_empty());
    assert_eq!(end, Some(66));
}
