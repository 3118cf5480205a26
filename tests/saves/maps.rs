//! The order of a hash map or a hash set is no part of a save.

use std::collections::{HashMap, HashSet};

use fsm_runtime::{Runtime, fsm};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
struct Memory {
    seen: HashSet<String>,
    places: HashMap<(usize, usize), HashSet<usize>>,
    route: Vec<usize>,
}

fsm! {
    Scout for () {
        data: Memory,
        initial: Looking,
        endless: true,
        states: [{ name: Looking, transitions: [{ after: 1, to: Looking, action: |cx| {
            let Memory { seen, places, route } = &mut *cx.fsm.data;
            route.push(seen.len());
            places.insert((seen.len(), 0), route.iter().copied().collect());
            seen.insert(format!("mob {}", seen.len()));
        } }] }],
    }
}

fn scouting() -> Runtime<()> {
    let mut runtime = Runtime::<()>::new();
    runtime.init("scout", Scout::TEMPLATE, &mut ()).unwrap();
    runtime
}

fn run(mut runtime: Runtime<()>) -> Runtime<()> {
    (0..20).for_each(|_| runtime.tick(&mut ()).unwrap());
    runtime
}

#[test]
fn peers_have_the_same_checksum_and_the_same_save() {
    let [ours, theirs] = [scouting(), scouting()].map(run);
    assert_eq!(ours.checksum().unwrap(), theirs.checksum().unwrap());
    assert_eq!(ours.snapshot().unwrap(), theirs.snapshot().unwrap());
}

#[test]
fn the_order_of_a_list_still_counts() {
    let [ours, mut theirs] = [scouting(), scouting()].map(run);
    let (scout, _) = theirs.get_all(Scout::TEMPLATE).next().unwrap();
    theirs.data_mut(scout).unwrap().route.reverse();
    assert_ne!(ours.checksum().unwrap(), theirs.checksum().unwrap());
}

#[test]
fn a_faithful_replay_does_not_diverge() {
    let mut runtime = scouting();
    runtime.start_recording().unwrap();
    let recording = run(runtime).stop_recording().unwrap();
    scouting().replay(&recording).unwrap().finish(&mut ()).unwrap();
}
