//! Under random calls the tuned scheduler does what a naive one does, in an order of its own that
//! depends on nothing but the calls.

mod calls;
mod chart;
mod naive;
mod plan;
mod standalone;
mod tuned;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::naive::Naive;
use self::plan::Plan;
use self::tuned::Tuned;

/// Returns the hooks that ran.
fn assert_matches_naive(plan: &Plan) -> BTreeSet<u32> {
    let (mut tuned, mut naive) = (Tuned::new(plan.requests()), Naive::new(plan.requests()));
    let mut hooks = BTreeSet::new();
    for (line, &(call, allowance)) in plan.calls.iter().enumerate() {
        let case = format_args!("{call:?}, line {line}, seed {}, {}", plan.seed, plan.entities);
        let answer = tuned.call(call, allowance);
        let expected = naive.call(call, allowance, &tuned.world.notes);
        assert_eq!(tuned.world.notes, naive.world.notes, "{case}");
        assert_eq!(answer, expected, "{case}");
        // Looking at every machine after every call would take most of the test's time.
        if (plan.calls.len() - 1 - line).is_multiple_of(plan.entities as usize) {
            assert_eq!(tuned.positions(), naive.positions(), "{case}");
        }
        hooks.extend(tuned.world.notes.drain(..).map(|note| note.hook));
        naive.world.notes.clear();
    }
    hooks
}

fn assert_same_order(plan: &Plan, mut first: Tuned, mut second: Tuned) {
    for &(call, allowance) in &plan.calls {
        assert_eq!(first.call(call, allowance), second.call(call, allowance), "{call:?}");
        let notes = [&mut first, &mut second].map(|it| std::mem::take(&mut it.world.notes));
        assert_eq!(notes[0], notes[1], "{call:?}");
    }
    let handles = |it: &Tuned| it.runtime.machines().map(|it| it.handle()).collect::<Vec<_>>();
    assert_eq!(handles(&first), handles(&second));
}

fn every_hook() -> BTreeSet<u32> {
    (0..=15).chain(4095..=4097).collect()
}

#[test]
fn a_few_machines_match_the_naive_scheduler() {
    for seed in 0..12 {
        assert_matches_naive(&Plan::crowd(seed, 4).busy(150).storm().busy(150));
    }
}

#[test]
fn crowds_around_one_word_match_the_naive_scheduler() {
    for (seed, entities) in (100..).zip([17, 63, 64, 65, 130]) {
        assert_matches_naive(&Plan::crowd(seed, entities).busy(60).storm().busy(40));
    }
}

#[test]
fn dense_crowds_around_one_block_match_the_naive_scheduler() {
    for (seed, entities) in (200..).zip([1023, 1025, 2100]) {
        assert_matches_naive(&Plan::crowd(seed, entities).quiet(4).busy(12).storm().busy(4));
    }
}

#[test]
fn a_sparse_crowd_matches_the_naive_scheduler() {
    let plan = Plan::crowd(300, 2100).thin_out(150).busy(10).storm().quiet(4110).busy(40);
    assert_eq!(assert_matches_naive(&plan), every_hook());
}

#[test]
fn long_delays_survive_being_set_again_and_again() {
    let plan = Plan::crowd(400, 20).busy(40).storm().quiet(4110).storm().busy(5).quiet(4110);
    assert_eq!(assert_matches_naive(&plan), every_hook());
}

#[test]
fn the_same_calls_give_the_same_order() {
    let plan = Plan::crowd(500, 1100).busy(20).storm().busy(10);
    assert_same_order(&plan, Tuned::new(plan.requests()), Tuned::new(plan.requests()));
}

#[test]
fn an_observer_does_not_change_the_order() {
    let plan = Plan::crowd(600, 1100).busy(20).storm().busy(10);
    let (mut observed, seen) = (Tuned::new(plan.requests()), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&seen);
    observed.runtime.set_observer(move |_| _ = counter.fetch_add(1, Ordering::Relaxed));
    assert_same_order(&plan, observed, Tuned::new(plan.requests()));
    assert!(seen.load(Ordering::Relaxed) > 3 * 1100);
}
