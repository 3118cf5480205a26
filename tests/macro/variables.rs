//! Variables, expressions, `always`, `defer` and the questions about a machine.

use fsm_runtime::{Number, fsm};

use crate::Log;

fsm! {
    Gun for Log {
        vars: { ammo: { start: 2, range: [0, 2] }, heat: 0.0, jammed: false },
        signals: [Load { rounds: u8, is_dirty: bool }],
        private: [Click],
        initial: Ready,
        endless: true,
        states: [
            { name: Ready, tags: [idle], transitions: [
                { on: Fire, if: !jammed, when: { chance: 1.0 }, action: [{ set: ammo -= 1 }, { set: heat += 1 }], to: Firing },
                { on: Load, if: rounds > 0, internal: true, action: [{ set: ammo += rounds }, { set: jammed = is_dirty }] },
                { on: Look, push: Menu },
                { condition: always, if: ammo == 0, action: { raise: Click }, to: Empty },
            ] },
            { name: Firing, vars: { frames: 0 }, on_tick: { set: frames += 1 }, defer: { signal: Load, room: 2 },
              on_exit: |cx| {
                  let line = format!("{:?} {} {}", cx.fsm.var("frames"), cx.fsm.vars().ammo, cx.fsm.has_tag("idle"));
                  cx.push(line);
              },
              transitions: [{ if: frames == 3, to: Ready }] },
            { name: Empty, transitions: [
                { on: Click, internal: true, action: |cx| cx.push("click".into()) },
                { condition: always, if: ammo > 0, to: Ready },
            ] },
            { name: Menu, transitions: [{ on: Look, pop: true }] },
        ],
    }
}

fn load(rounds: u8) -> GunSignal {
    GunSignal::Load { rounds, is_dirty: false }
}

#[test]
fn a_states_variable_starts_again_on_each_entry_and_hooks_read_it() {
    let log = &mut Log::new();
    let mut gun = Gun::start(log);
    for _ in 0..2 {
        gun.emit(GunSignal::Fire, log);
        (0..3).for_each(|_| gun.tick(log));
    }
    assert_eq!(*log, ["Some(Int(3)) 1 false", "Some(Int(3)) 0 false", "click"]);
    assert_eq!((gun.var("frames"), gun.var("heat")), (None, Some(Number::Float(2.0))));
}

#[test]
fn start_values_and_writes_are_clamped_and_the_next_call_tries_always() {
    let log = &mut Log::new();
    let mut gun = Gun::setup().vars(GunVars { ammo: -5, ..GunVars::default() }).start(log);
    assert_eq!((gun.state(), gun.vars().ammo), (GunState::Empty, 0));
    gun.set_vars(GunVars { ammo: 9, ..gun.vars() });
    assert_eq!((gun.state(), gun.vars().ammo), (GunState::Empty, 2));
    assert!(gun.emit(GunSignal::Fire, log));
}

#[test]
fn a_queue_keeps_payloads_in_order_and_refuses_when_it_is_full() {
    let log = &mut Log::new();
    let mut gun = Gun::start(log);
    gun.emit(GunSignal::Fire, log);
    let dirty = GunSignal::Load { rounds: 1, is_dirty: true };
    assert_eq!([load(1), dirty, load(1)].map(|it| gun.emit(it, log)), [true, true, false]);
    assert!(gun.kept().eq(["Load", "Load"]));
    (0..3).for_each(|_| gun.tick(log));
    assert_eq!((gun.vars().ammo, gun.vars().jammed, gun.kept().count()), (2, true, 0));
}

#[test]
fn can_reads_the_payload_and_changes_nothing() {
    let log = &mut Log::new();
    let mut gun = Gun::start(log);
    let before = gun.clone();
    let asked = [load(0), load(1), GunSignal::Fire, GunSignal::Click];
    assert_eq!(asked.map(|it| gun.can(&it, log)), [false, true, true, false]);
    assert_eq!(gun, before);
}

#[test]
fn can_says_no_while_a_write_is_about_to_move_the_machine() {
    let log = &mut Log::new();
    let mut gun = Gun::start(log);
    for (ammo, can_fire) in [(1, true), (0, false)] {
        gun.set_vars(GunVars { ammo, ..gun.vars() });
        assert_eq!(gun.can(&GunSignal::Fire, log), can_fire);
    }
    assert!(!gun.emit(GunSignal::Fire, log));
}

#[test]
fn a_paused_state_is_listed_and_has_no_tag() {
    let log = &mut Log::new();
    let mut gun = Gun::start(log);
    assert!(gun.has_tag("idle"));
    gun.emit(GunSignal::Look, log);
    assert!(!gun.has_tag("idle") && gun.paused().eq([GunState::Ready]));
}

#[test]
#[cfg_attr(debug_assertions, should_panic = "`Click` is private")]
fn a_private_signal_cannot_be_sent() {
    let log = &mut Log::new();
    assert!(!Gun::start(log).emit(GunSignal::Click, log));
}

#[test]
fn arithmetic_cannot_fail() {
    fsm! {
        Edges for () {
            vars: { big: 9223372036854775807, least: 0, quotient: 0, half: 0, kept: 1.5, zero: 0.0 },
            initial: Done,
            states: [{ name: Done, final: true, on_enter: [
                { set: big *= 2 },
                { set: least = -big - 5 },
                { set: quotient = least / -1 },
                { set: half = round(zero - 2.5) },
                { set: kept = zero / zero },
            ] }],
        }
    }
    let wanted = EdgesVars {
        big: i64::MAX,
        least: i64::MIN,
        quotient: i64::MAX,
        half: -3,
        kept: 1.5,
        zero: 0.0,
    };
    assert_eq!(Edges::start(&mut ()).vars(), wanted);
}

#[test]
fn a_variable_may_have_the_name_of_a_key_or_a_keyword() {
    fsm! {
        Odd for () {
            vars: { type: 1, data: 2, run: 3, to: 0 },
            initial: Done,
            states: [{ name: Done, final: true, on_enter: { set: "to = type + data * run" } }],
        }
    }
    let vars = Odd::start(&mut ()).vars();
    assert_eq!((vars.r#type, vars.to), (1, 7));
}

#[test]
#[cfg_attr(debug_assertions, should_panic = "never")]
fn a_write_that_breaks_a_never_is_a_fault_even_if_the_next_tick_would_undo_it() {
    fsm! {
        Oven for () {
            vars: { heat: 0.0 },
            never: [{ if: heat == 200, allow: [unproven] }],
            initial: On,
            states: [
                { name: On, on_tick: { set: heat = 0 }, transitions: [{ condition: always, if: heat < 0, to: Off }] },
                { name: Off, final: true },
            ],
        }
    }
    let mut oven = Oven::start(&mut ());
    oven.set_vars(OvenVars { heat: 200.0 });
    oven.tick(&mut ());
    assert_eq!(oven.fault(), Some(fsm_runtime::Fault::InvariantViolated));
}
