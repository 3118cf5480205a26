//! Actions that fail or raise signals.

use std::num::ParseIntError;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_runtime::{Fault, QUEUE_CAPACITY, STEP_LIMIT, fsm};

use crate::Log;

#[derive(Debug, PartialEq)]
enum Trouble {
    Jammed,
    NotANumber,
}

impl From<ParseIntError> for Trouble {
    fn from(_: ParseIntError) -> Self {
        Self::NotANumber
    }
}

fn oil(log: &[String]) -> Result<(), Trouble> {
    if log.is_empty() { Ok(()) } else { Err(Trouble::Jammed) }
}

fsm! {
    Safe for Log {
        initial: Shut,
        error: Trouble,
        signals: [Dial(&'static str)],
        states: [
            { name: Shut, on_enter: oil, transitions: [
                { on: Dial, to: Open, action: [
                    |cx, code| { cx.push(code.parse::<u8>()?.to_string()); Ok(()) },
                    |_| Err(Trouble::Jammed),
                ] },
                { on: Drill, to: Open, action: |_| todo!() },
                { on: Wait, to: Later },
            ] },
            { name: Later, transitions: [{ after: |_| todo!(), to: Open }] },
            { name: Open, on_enter: |cx| cx.push("open".into()), final: true },
        ],
    }
}

#[test]
fn the_step_completes_and_the_caller_gets_the_first_error() {
    let cases =
        [("07", Trouble::Jammed, &["7", "open"][..]), ("x", Trouble::NotANumber, &["open"])];
    for (code, error, story) in cases {
        let log = &mut Log::new();
        let mut safe = Safe::start(log).unwrap();
        assert_eq!(safe.tick(log), Ok(()));
        assert_eq!(safe.emit(SafeSignal::Dial(code), log), Err(error));
        assert_eq!(safe.state(), SafeState::Open);
        assert_eq!(log, story);
    }
}

#[test]
fn a_failed_start_still_gives_the_machine() {
    let failed = Safe::start(&mut vec!["rust".into()]).unwrap_err();
    assert_eq!((failed.error, failed.machine.state()), (Trouble::Jammed, SafeState::Shut));
}

fsm! {
    Echo for Vec<usize> {
        initial: Listening,
        endless: true,
        signals: [Burst(usize), Note(usize), Chain(u32)],
        states: [{ name: Listening, transitions: [
            { on: Burst, internal: true, action: |cx, &count| {
                (1..=count).for_each(|note| cx.fsm.raise(EchoSignal::Note(note)));
                cx.push(0);
            } },
            { on: Note, internal: true, action: |cx, &note| cx.push(note) },
            { on: Chain, when: |_, &left| left > 0, internal: true,
              action: |cx, left| cx.fsm.raise(EchoSignal::Chain(left - 1)) },
        ] }],
    }
}

fn echo(signal: EchoSignal) -> (Option<Fault>, Vec<usize>) {
    let mut heard = Vec::new();
    let mut echo = Echo::start(&mut heard);
    let panic = catch_unwind(AssertUnwindSafe(|| echo.emit(signal, &mut heard))).err();
    assert_eq!(panic.is_some(), cfg!(debug_assertions) && echo.fault().is_some());
    assert_eq!(echo.is_running(), echo.fault().is_none());
    (echo.fault(), heard)
}

#[test]
fn raised_signals_wait_for_the_step_and_keep_their_order() {
    assert_eq!(echo(EchoSignal::Burst(3)), (None, vec![0, 1, 2, 3]));
}

#[test]
fn a_full_queue_is_a_fault() {
    assert_eq!(echo(EchoSignal::Burst(QUEUE_CAPACITY)).0, None);
    assert_eq!(echo(EchoSignal::Burst(QUEUE_CAPACITY + 1)), (Some(Fault::QueueOverflow), vec![0]));
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "`Echo` was stopped in `Listening`: raised signals did not settle in 4096 steps; guard"]
fn a_fault_names_its_cause_and_its_fix() {
    Echo::start(&mut Vec::new()).emit(EchoSignal::Chain(u32::MAX), &mut Vec::new());
}

#[test]
fn signals_that_do_not_settle_are_a_fault() {
    assert_eq!(echo(EchoSignal::Chain(STEP_LIMIT)).0, None);
    assert_eq!(echo(EchoSignal::Chain(STEP_LIMIT + 1)).0, Some(Fault::StepLimit));
}

#[test]
fn a_closure_may_return_early_and_have_a_return_type() {
    fsm! {
        Signer for Log {
            initial: Signing,
            states: [{ name: Signing, final: true, on_enter: [
                |cx| { if cx.is_empty() { return; } cx.clear(); },
                move |cx| -> () { cx.push("signed".into()) },
            ] }],
        }
    }
    let mut log = Log::new();
    Signer::start(&mut log);
    assert_eq!(log, ["signed"]);
}

#[test]
fn an_on_enter_that_returns_early_skips_nothing_else() {
    fsm! {
        Twins for Log {
            initial: Away,
            endless: true,
            states: [
                { name: Away, transitions: [{ on: Come, to: Here }] },
                { name: Here, parallel: true, on_enter: |cx| { if cx.is_empty() { return; } cx.push("back".into()); }, states: [
                    { name: Left, initial: Ann, states: [{ name: Ann, on_enter: |cx| {
                        if cx.is_empty() { return cx.push("Ann first".into()); }
                        cx.push("Ann".into());
                    } }] },
                    { name: Right, initial: Bea, states: [{ name: Bea, on_enter: |cx| cx.push("Bea".into()) }] },
                ], transitions: [{ on: Go, to: Away }] },
            ],
        }
    }
    let mut log = Log::new();
    let mut twins = Twins::start(&mut log);
    twins.emit(TwinsSignal::Come, &mut log);
    twins.emit(TwinsSignal::Go, &mut log);
    twins.go_to(TwinsState::Bea, &mut log).unwrap();
    assert_eq!(log, ["Ann first", "Bea", "back", "Ann", "Bea"]);
}

#[test]
fn a_closure_may_begin_with_a_block_and_go_on() {
    fsm! {
        Gate for u8 {
            initial: Shut,
            states: [
                { name: Shut, transitions: [
                    { on: Try, when: |cx| match **cx { 0 => 5, other => other } * 2 == 10, to: Open },
                ] },
                { name: Open, final: true },
            ],
        }
    }
    let opens = |mut code| Gate::start(&mut code).emit(GateSignal::Try, &mut code);
    assert_eq!([0, 1, 5].map(opens), [true, false, true]);
}
