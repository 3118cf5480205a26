//! Signals that carry values.

use fsm_runtime::fsm;

use crate::Log;

/// Has no traits at all.
struct Key(u32);

fsm! {
    Chest for Log {
        initial: Locked,
        signals: [Unlock(Key, &'static str), Hit { damage: u32, by: String }],
        states: [
            { name: Locked, transitions: [
                { on: Unlock, when: |_, key| key.0 == 7, to: Open,
                  action: |cx, key, who| cx.push(format!("{who} used {}", key.0)) },
                { on: Hit, when: |_, &damage| damage >= 10, to: Open,
                  action: |log: &mut Log, _, by: &str| log.push(format!("smashed by {by}")) },
                { on: Knock, internal: true, action: || {} },
            ] },
            { name: Open, final: true, on_enter: |cx| {
                let cause = cx.fsm.signal.map_or("nothing", ChestSignal::name);
                cx.push(format!("opened by {cause}"));
            } },
        ],
    }
}

#[test]
fn a_tuple_payload_reaches_the_guard_and_the_action() {
    let log = &mut Log::new();
    let mut chest = Chest::start(log);
    assert!(!chest.emit(ChestSignal::Unlock(Key(1), "Al"), log));
    assert!(chest.emit(ChestSignal::Unlock(Key(7), "Bo"), log));
    assert_eq!(*log, ["Bo used 7", "opened by Unlock"]);
}

#[test]
fn parameters_may_be_patterns_and_have_types() {
    let log = &mut Log::new();
    let mut chest = Chest::start(log);
    assert!(!chest.emit(ChestSignal::Hit { damage: 9, by: "rat".into() }, log));
    assert!(chest.emit(ChestSignal::Hit { damage: 10, by: "ogre".into() }, log));
    assert_eq!(*log, ["smashed by ogre", "opened by Hit"]);
}

#[test]
fn only_a_signal_without_a_payload_is_taken_by_name() {
    let log = &mut Log::new();
    let mut chest = Chest::start(log);
    let taken = ["Hit", "Knock", "knock"].map(|name| chest.emit_named(name, log));
    assert_eq!(taken, [false, true, false]);
}

#[test]
fn a_signal_is_debug_whatever_its_payload() {
    assert_eq!(format!("{:?}", ChestSignal::Unlock(Key(1), "Al")), "Unlock");
}

#[derive(Default)]
struct Body {
    health: i32,
    log: Log,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "both ways are tried")]
impl Body {
    fn is_hard(&self, damage: &i32) -> bool {
        *damage > self.health
    }

    fn hurt(&mut self, damage: i32, by: &str) {
        self.health -= damage;
        self.log.push(by.into());
    }

    fn flinch(&mut self) {
        self.log.push("flinch".into());
    }
}

fn shout<S>(cx: &mut fsm_runtime::Cx<'_, Mob, Body, S>, word: &str) {
    cx.log.push(word.to_uppercase());
}

fsm! {
    Mob for Body {
        initial: Alive,
        endless: true,
        signals: [Hit { damage: i32, by: String }, Say(&'static str)],
        states: [{ name: Alive, transitions: [
            { on: Hit, when: Body::is_hard, internal: true, action: [Body::hurt, Body::flinch] },
            { on: Say, internal: true, action: shout },
        ] }],
    }
}

#[test]
fn a_function_takes_as_many_fields_as_it_has_parameters() {
    let body = &mut Body::default();
    let mut mob = Mob::start(body);
    assert!(!mob.emit(MobSignal::Hit { damage: 0, by: "fly".into() }, body));
    assert!(mob.emit(MobSignal::Hit { damage: 3, by: "rat".into() }, body));
    mob.emit(MobSignal::Say("ow"), body);
    assert_eq!((body.health, &body.log), (-3, &vec!["rat".into(), "flinch".into(), "OW".into()]));
}

fsm! {
    Parser for Log {
        initial: Head,
        endless: true,
        signals: [Line(&str), Word { text: &str }, Fill(&mut [u8])],
        states: [{ name: Head, transitions: [
            { on: Line, internal: true,
              action: |cx, line| line.split(' ').for_each(|text| cx.fsm.raise(ParserSignal::Word { text })) },
            { on: Word, internal: true, action: |cx, text| cx.push(text.to_string()) },
            { on: Fill, internal: true, action: |_, buffer: &mut [u8]| buffer.fill(7) },
        ] }],
    }
}

#[test]
fn a_payload_borrows_for_one_call() {
    let (log, mut line, mut bytes) = (&mut Log::new(), String::new(), [0; 2]);
    let mut parser = Parser::start(log);
    for text in ["a b", "c"] {
        line.replace_range(.., text);
        assert!(parser.can(&ParserSignal::Line(&line), log));
        parser.emit(ParserSignal::Line(&line), log);
    }
    parser.observed(|_| {}).emit(ParserSignal::Fill(&mut bytes), log);
    assert_eq!((&*log, bytes), (&vec!["a".into(), "b".into(), "c".into()], [7, 7]));
}
