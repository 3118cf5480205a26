//! Recording start values, writes to variables and the fields of signals.

use fsm_runtime::save::Recording;
use fsm_runtime::{Error, NamedSignal, Number, Runtime, Uses, fsm};

use crate::formats::{Format, edited};

fsm! {
    #[derive(serde::Serialize, serde::Deserialize)]
    Tank for () {
        vars: { level: 0, limit: 0.5, open: false },
        signals: { Pour: { amount: int } },
        initial: Shut,
        endless: true,
        states: [
            { name: Shut, defer: { signal: Pour, room: 4 }, transitions: [{ if: open, to: Filling }] },
            { name: Filling, transitions: [
                { on: Pour, internal: true, action: { set: level += amount } },
                { if: level > limit, action: { set: open = false }, to: Shut },
            ] },
        ],
    }
}

const ADDRESSES: [&str; 2] = ["test:fsm compiled", "test:fsm loaded"];

fn new_runtime() -> Runtime<()> {
    let mut runtime = Runtime::<()>::new();
    runtime.register_at(ADDRESSES[0], Tank::TEMPLATE);
    runtime.set_template(ADDRESSES[1], Tank::TEMPLATE.to_value().unwrap()).unwrap();
    runtime.register_payload::<TankSignal>("tank");
    runtime
}

fn record(uses: &str) -> Recording {
    let (mut runtime, pour) =
        (new_runtime(), |it| NamedSignal::new("Pour").with_field("amount", it));
    runtime.start_recording().unwrap();
    runtime
        .init("tank", Uses::new(uses).var("level", 1).var("limit", f64::INFINITY), &mut ())
        .unwrap();
    runtime.emit("tank", pour(10), &mut ()).unwrap();
    runtime.broadcast(uses, pour(100), &mut ()).unwrap();
    runtime.emit("tank", TankSignal::Pour { amount: 1000 }, &mut ()).unwrap();
    runtime.set_var("tank", "open", true).unwrap();
    runtime.set_var("tank", "nothing", 1).unwrap_err();
    (0..2).for_each(|_| runtime.tick(&mut ()).unwrap());
    runtime.set_var("tank", "limit", 0.1 + 0.2).unwrap();
    runtime.tick(&mut ()).unwrap();
    runtime.stop_recording().unwrap()
}

#[test]
fn they_are_replayed_from_every_format() {
    for (uses, format) in
        ADDRESSES.into_iter().flat_map(|it| Format::ALL.map(|format| (it, format)))
    {
        let (mut runtime, recording) = (new_runtime(), format.carry(&record(uses)));
        runtime.replay(&recording).unwrap().finish(&mut ()).unwrap();
        let tank = runtime.machine("tank").unwrap();
        let expected =
            [("level", Number::Int(1111)), ("limit", (0.1 + 0.2).into()), ("open", false.into())];
        assert_eq!(tank.variables().collect::<Vec<_>>(), expected, "{uses} in {format:?}");
    }
}

#[test]
fn a_value_that_moves_no_machine_is_found_at_the_end() {
    for uses in ADDRESSES {
        let recording = edited(&record(uses), |json| {
            json["calls"][0]["call"]["init"]["vars"][0]["value"] = "2".into();
        });
        let played = new_runtime().replay(&recording).unwrap().finish(&mut ());
        assert!(matches!(played, Err(Error::Diverged(_))), "{uses}: {played:?}");
    }
}

#[test]
fn a_plain_variant_that_was_kept_is_kept_in_the_replay() {
    fsm! {
        #[derive(serde::Serialize, serde::Deserialize)]
        Bell for () {
            initial: Busy,
            states: [
                { name: Busy, defer: Ring, transitions: [{ after: 9, to: Idle }] },
                { name: Idle, transitions: [{ on: Ring, to: Rung }] },
                { name: Rung, final: true },
            ],
        }
    }
    let [mut recorded, mut played] = [(); 2].map(|()| {
        let mut runtime = Runtime::<()>::new();
        runtime.register_payload::<BellSignal>("bell");
        runtime.set_template(ADDRESSES[1], Bell::TEMPLATE.to_value().unwrap()).unwrap();
        runtime
    });
    recorded.start_recording().unwrap();
    recorded.init("bell", ADDRESSES[1], &mut ()).unwrap();
    assert!(recorded.emit("bell", BellSignal::Ring, &mut ()).unwrap());
    played.replay(&recorded.stop_recording().unwrap()).unwrap().finish(&mut ()).unwrap();
    assert!(played.machine("bell").unwrap().kept().eq(["Ring"]));
}
