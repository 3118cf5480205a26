//! Templates from files, with their commands bound to Rust.

use fsm_runtime::template::files;
use fsm_runtime::{Bindings, Caller, Host, LoadedTemplate, fsm};

#[derive(Default)]
struct World {
    log: Vec<String>,
    charge: u32,
}

impl World {
    fn darken(&mut self) {
        self.log.push("darkened".into());
    }

    fn say(&mut self, text: &str) {
        self.log.push(text.into());
    }

    fn walk(&mut self, (steps, place): &(i32, String)) {
        self.log.push(format!("{steps} to {place}"));
    }

    fn blink(&mut self, times: &[u8]) {
        self.log.push(format!("{times:?}"));
    }

    fn has_charge(&self) -> bool {
        self.charge > 0
    }

    fn explode(&mut self) -> Result<(), &'static str> {
        self.say("boom");
        self.charge.checked_sub(1).map(drop).ok_or("flat")
    }
}

fsm! {
    Lamp for World {
        include: "tests/macro/files/lamp.snbt",
        error: &'static str,
        commands: {
            "say dark": World::darken,
            "say"(String): World::say,
            "dim"(u32): |cx, amount| cx.charge += amount,
            "move"(i32, String): World::walk,
            "blink"(Vec<u8>): World::blink,
            drain: |cx| cx.charge -= 1,
            "has charge": World::has_charge,
            "explode": World::explode,
        },
        predicates: { "light below"(f32): |_, limit| *limit > 0.25 },
    }
}

fn bindings() -> Bindings<World> {
    let mut bindings = Bindings::<World>::new();
    bindings
        .command("say dark", |cx| cx.darken())
        .command_with("say", |cx, text: &String| cx.say(text))
        .command_with("dim", |cx, amount: &u32| cx.charge += amount)
        .command_with("move", |cx, to| cx.walk(to))
        .command_with("blink", |cx, times: &Vec<u8>| cx.blink(times))
        .command("drain", |cx| cx.charge -= 1)
        .command("has charge", |cx| cx.has_charge())
        .command("explode", |cx| cx.explode())
        .predicate_with("light below", |_, limit: &f32| *limit > 0.25);
    bindings
}

#[test]
fn one_file_and_one_set_of_functions_give_one_trace_in_both_engines() {
    let value = files::read("tests/macro/files/lamp.snbt").unwrap().template(None).unwrap();
    assert_eq!(Lamp::TEMPLATE.to_value().unwrap(), value);
    let (mut release, mut development) = (World::default(), World::default());
    let mut compiled = Lamp::start(&mut release).unwrap();
    let template = LoadedTemplate::new(&value, &bindings()).unwrap();
    let mut loaded = template.start(&mut development).unwrap();
    for expected in [Ok(()), Ok(()), Ok(()), Err("flat")] {
        assert_eq!(compiled.tick(&mut release), expected);
        assert_eq!(
            loaded.tick(&mut development).map_err(|it| *it.downcast_ref::<&str>().unwrap()),
            expected
        );
        assert_eq!(compiled.state().name(), loaded.state());
    }
    assert_eq!(release.log, ["darkened", "lit at last", "-1 to far east", "[1, 2, 3]", "boom"]);
    assert_eq!(development.log, release.log);
}

impl Host for World {
    fn command(&mut self, command: &str, _: &mut Caller<'_>) -> bool {
        self.log.push(format!("host: {command}"));
        true
    }

    fn predicate(&self, _: &str, _: &Caller<'_>) -> bool {
        false
    }
}

#[test]
fn uses_picks_a_template_and_the_host_may_take_the_rest() {
    fsm! {
        Door for World {
            include: "tests/macro/files/doors.mcfunction",
            uses: "demo:fsm door",
            commands: { "say"(str): World::say },
            others: Host,
        }
    }
    let mut world = World::default();
    assert_eq!(Door::start(&mut world).state(), DoorState::Shut);
    assert_eq!(world.log, ["host: creak", "shut"]);
}
