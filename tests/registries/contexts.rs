//! Contexts that are borrowed anew for each call.

use fsm_runtime::{Bindings, Context, Runtime, borrowed_context, fsm};

use crate::game::{parse, reacting};

struct Frame<'a> {
    score: &'a mut u32,
}

struct Scene<'a, 'b> {
    frame: &'a mut Frame<'b>,
}

struct Query<'w, 's> {
    score: &'w mut u32,
    bonus: &'s u32,
}

borrowed_context!(AnyFrame = <'a> Frame<'a>);
borrowed_context!(AnyScene = <'a, 'b: 'a> Scene<'a, 'b>);
borrowed_context!(AnyQuery = <'w, 's> Query<'w, 's>);

fn scoring<F: Context + ?Sized>(bindings: Bindings<F>) -> Runtime<F> {
    let mut runtime = Runtime::with_bindings(bindings);
    runtime.set_template("test:fsm score", parse(&reacting("after: 1", "score"))).unwrap();
    runtime
}

#[test]
fn both_engines_take_a_context_with_one_lifetime() {
    fsm! {
        Coin for Frame<'_> {
            initial: Falling,
            states: [
                { name: Falling, transitions: [{ after: 1, to: Taken }] },
                { name: Taken, on_enter: |cx| *cx.score += 10, final: true },
            ],
        }
    }
    let mut bindings = Bindings::<AnyFrame>::new();
    bindings.command("score", |cx| *cx.score += 3);
    let (mut runtime, mut score) = (scoring(bindings), 0);
    runtime.init("compiled", Coin::TEMPLATE, &mut Frame { score: &mut score }).unwrap();
    runtime.init("loaded", "test:fsm score", &mut Frame { score: &mut score }).unwrap();
    runtime.tick(&mut Frame { score: &mut score }).unwrap();
    assert_eq!(score, 13);
}

#[test]
fn both_engines_take_a_context_with_nested_lifetimes() {
    fsm! {
        Gem for Scene<'_, '_> {
            initial: Falling,
            states: [
                { name: Falling, transitions: [{ after: 1, to: Taken }] },
                { name: Taken, on_enter: |cx| *cx.frame.score += 10, final: true },
            ],
        }
    }
    let mut bindings = Bindings::<AnyScene>::new();
    bindings.command("score", |cx| *cx.frame.score += 3);
    let (mut runtime, mut score) = (scoring(bindings), 0);
    runtime
        .init("compiled", Gem::TEMPLATE, &mut Scene { frame: &mut Frame { score: &mut score } })
        .unwrap();
    runtime
        .init("loaded", "test:fsm score", &mut Scene { frame: &mut Frame { score: &mut score } })
        .unwrap();
    runtime.tick(&mut Scene { frame: &mut Frame { score: &mut score } }).unwrap();
    assert_eq!(score, 13);
}

#[test]
fn both_engines_take_a_context_with_independent_lifetimes() {
    fsm! {
        Star for Query<'_, '_> {
            initial: Falling,
            states: [
                { name: Falling, transitions: [{ after: 1, to: Taken }] },
                { name: Taken, on_enter: |cx| *cx.score += 10 * *cx.bonus, final: true },
            ],
        }
    }
    let mut bindings = Bindings::<AnyQuery>::new();
    bindings.command("score", |cx| *cx.score += 3 * *cx.bonus);
    let (mut runtime, mut score) = (scoring(bindings), 0);
    runtime.init("compiled", Star::TEMPLATE, &mut Query { score: &mut score, bonus: &2 }).unwrap();
    runtime.init("loaded", "test:fsm score", &mut Query { score: &mut score, bonus: &2 }).unwrap();
    runtime.tick(&mut Query { score: &mut score, bonus: &2 }).unwrap();
    assert_eq!(score, 26);
}
