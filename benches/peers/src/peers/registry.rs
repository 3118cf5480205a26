//! `emit-by-name`, `respawn` and `broadcast` in statig, which has no registry, so its machines lie where the
//! baseline's states do.

use std::collections::HashMap;

use statig::prelude::*;

use super::contender;
use crate::workloads::registry::{Entries, Work, crowd, targets};
use crate::workloads::{Contender, digest};

struct Temper;

#[state_machine(initial = "State::calm()")]
impl Temper {
    #[state(entry_action = "enter_calm")]
    fn calm(context: &mut Entries) -> Outcome<State> {
        _ = context;
        Transition(State::wary())
    }

    #[state(entry_action = "enter_wary")]
    fn wary() -> Outcome<State> {
        Transition(State::angry())
    }

    #[state(entry_action = "enter_angry")]
    fn angry() -> Outcome<State> {
        Transition(State::calm())
    }

    #[action]
    fn enter_calm(context: &mut Entries) {
        context[0] += 1;
    }

    #[action]
    fn enter_wary(context: &mut Entries) {
        context[1] += 1;
    }

    #[action]
    fn enter_angry(context: &mut Entries) {
        context[2] += 1;
    }
}

fn start(entries: &mut Entries) -> InitializedStateMachine<Temper> {
    Temper.uninitialized_state_machine().init_with_context(entries)
}

pub(crate) fn statig(size: u32, work: Work) -> impl Contender {
    let place = |state| {
        let (mut temper, unseen) = (start(&mut Entries::default()), &mut Entries::default());
        (0..state).for_each(|_| temper.step_with_context(unseen));
        temper
    };
    let list: Vec<_> = crowd(size).map(place).collect();
    let map: HashMap<u32, _, foldhash::fast::RandomState> =
        (0..).zip(crowd(size).map(place)).collect();
    let targets = targets(size);
    contender(
        (list, map, Entries::default()),
        move |(list, map, entries)| match work {
            Work::Emit => {
                for entity in &targets {
                    map.get_mut(entity).expect("it is there").step_with_context(entries);
                }
            }
            Work::Respawn => {
                for entity in &targets {
                    map.remove(entity).expect("it is there");
                    map.insert(*entity, start(entries));
                }
            }
            Work::Broadcast => list.iter_mut().for_each(|temper| temper.step_with_context(entries)),
        },
        |(.., entries)| digest(*entries),
    )
}
