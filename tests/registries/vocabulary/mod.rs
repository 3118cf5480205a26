//! One vocabulary, for loaded templates and for included ones.

mod combat;

use fsm_runtime::template::{files, snbt};
use fsm_runtime::{
    LoadedTemplate, NamedSignal, Runtime, borrowed_context, fsm, fsm_parts, fsm_vocabulary,
};

use self::combat::{Combat, Exhausted, World};
use crate::game::reacting;

fsm! { Mage for World { include: "tests/registries/vocabulary/mage.snbt", vocabulary: Combat } }

fsm! {
    Squire for World {
        include: "tests/registries/vocabulary/squire.snbt",
        vocabulary: crate::vocabulary::combat::Combat,
    }
}

fn fight(runtime: &mut Runtime<World, u32>, world: &mut World) {
    let hit = NamedSignal::new("hit").with_field("damage", 7);
    for tick in 0..5 {
        if tick == 2 {
            runtime.emit((1, "brain"), hit.clone(), world).unwrap();
        }
        if let Err(failures) = runtime.tick(world) {
            world.log.extend(failures.iter().map(|it| it.error.to_string()));
        }
    }
}

#[test]
fn included_and_loaded_files_give_one_trace() {
    let (mut compiled, mut release) =
        (Runtime::<World, u32>::new(), World { health: 100, ..World::default() });
    compiled.init_as(1, "brain", Mage::TEMPLATE, &mut release).unwrap();
    compiled.init_as(2, "brain", Squire::TEMPLATE, &mut release).unwrap();
    fight(&mut compiled, &mut release);

    let mut loaded = Runtime::<World, u32>::with_bindings(Combat::bindings());
    let mut development = World { health: 100, ..World::default() };
    for (entity, name) in [(1, "mage"), (2, "squire")] {
        let file = files::read(format!("tests/registries/vocabulary/{name}.snbt")).unwrap();
        let uses = format!("test:fsm {name}");
        loaded.set_template(&uses, file.template(None).unwrap()).unwrap();
        loaded.init_as(entity, "brain", &*uses, &mut development).unwrap();
    }
    fight(&mut loaded, &mut development);

    assert_eq!(release.log, development.log);
    let expected = [
        "…",
        "nothings",
        "to 1,2",
        "to -3,4",
        r#"('é', 0.5, "far east", true)"#,
        "BlackIce",
        r#"Some(1) 1 (Some("hit"), Some("7")) (true, true, Some("casting")) Some("2") []"#,
        r#"Some(1) 0 (Some("flinch"), None) (false, false, None) Some("2") ["casting"]"#,
        "BlackIce",
        "Fire",
        "an action failed: Exhausted",
        "there is no machine `brain` of entity 2",
    ];
    assert_eq!(release.log, expected);
}

#[test]
fn a_machine_takes_the_error_of_its_vocabulary() {
    let mut world = World::default();
    let mut squire = Squire::start(&mut world).unwrap();
    assert_eq!(squire.emit(SquireSignal::Help, &mut world), Err(Exhausted));
}

#[test]
fn loading_refuses_what_a_build_refuses() {
    for (text, expected) in [
        ("cats fire 1", "the vocabulary has no command `cats fire 1`"),
        ("cast fier 1", "`fier` is no `Element`; did you mean `fire`?"),
        ("cast mud 1", "`mud` is no `Element`; its words are `fire`, `black ice`"),
        ("cast fire -1", "`-1` does not fit"),
        ("cast fire", "it takes 2 arguments, but has 1"),
        ("patrol 1 2 3", "it takes arguments in groups of 2, but has 3"),
        ("function #bs.fsm:cancel { name: a }", "the vocabulary has no command `function"),
    ] {
        let template = snbt::parse("test", reacting("on: go", &format!("'{text}'"))).unwrap();
        let problems =
            LoadedTemplate::<World, u32>::new(&template, &Combat::bindings()).unwrap_err();
        assert!(problems.to_string().contains(expected), "{problems}");
    }
}

struct Frame<'a>(&'a mut u32);

borrowed_context!(AnyFrame = <'a> Frame<'a>);

fsm_vocabulary! {
    Scoring for Frame<'_> {
        commands: { "add"(u32): |cx, points| *cx.0 += points, "reset": |cx| *cx.0 = 0 },
    }
}

#[test]
fn later_names_replace_a_vocabularys_in_a_context_that_borrows() {
    const TEXT: &str = "{ initial: a, states: [{ name: a, final: true, on_enter: ['reset', 'add 2', 'add ten'] }] }";
    fsm_parts! { coins { parts: { coin: { on_enter: ["reset", "add 2", "add ten"] } } } }
    fsm! {
        Coin for Frame<'_> {
            import: [coins],
            vocabulary: Scoring,
            error: String,
            commands: { "reset": |cx| *cx.0 = 100, "add ten": |cx| *cx.0 += 10 },
            initial: A,
            states: [{ name: A, final: true, use: coin }],
        }
    }
    let (mut compiled, mut loaded) = (0, 0);
    Coin::start(&mut Frame(&mut compiled)).unwrap();
    let mut bindings = Scoring::bindings::<AnyFrame>();
    bindings.command("reset", |cx| *cx.0 = 100).command("add ten", |cx| *cx.0 += 10);
    let template = LoadedTemplate::new(&snbt::parse("test", TEXT).unwrap(), &bindings).unwrap();
    template.start(&mut Frame(&mut loaded)).unwrap();
    assert_eq!((compiled, loaded), (112, 112));
}

#[test]
fn names_and_words_that_look_like_other_values_stay_text() {
    type Digit = u8;
    fsm_vocabulary! {
        Odd for Vec<u8> {
            types: { Digit: { "1b": 1, "true": 2 } },
            commands: {
                "$schema": |cx| cx.push(0),
                /// \ "é" \n
                "null"(Digit): |cx, digit| cx.push(*digit),
                "a\"}\\": |cx| cx.push(3),
            },
        }
    }
    fsm! {
        Oddity for Vec<u8> {
            vocabulary: Odd,
            initial: A,
            states: [{ name: A, final: true, on_enter: ["$schema", "null 1b", "null true", "a\"}\\"] }],
        }
    }
    let (mut compiled, mut loaded) = (Vec::new(), Vec::new());
    Oddity::start(&mut compiled);
    let value = Oddity::TEMPLATE.to_value().unwrap();
    LoadedTemplate::<Vec<u8>>::new(&value, &Odd::bindings()).unwrap().start(&mut loaded).unwrap();
    assert_eq!([compiled, loaded], [[0, 1, 2, 3]; 2]);
}

#[test]
fn a_context_may_be_shared() {
    fsm_vocabulary! { Senses for &u32 { predicates: { "over"(u32): |cx, limit| ***cx > *limit } } }
    let text = "{ initial: a, states: [{ name: a, transitions: [{ when: 'over 2', to: b }] }, { name: b, final: true }] }";
    let bindings = Senses::bindings::<fsm_runtime::Shared<u32>>();
    let template = LoadedTemplate::new(&snbt::parse("test", text).unwrap(), &bindings).unwrap();
    let mut machine = template.start(&mut &0).unwrap();
    let states =
        [2, 3].map(|level| machine.tick(&mut &level).map(|()| machine.is_running()).unwrap());
    assert_eq!(states, [true, false]);
}

#[test]
fn tasks_and_scores_run_alike_in_both_engines() {
    use std::task::Poll;

    /// It is ready once it has been polled that many times.
    fn slowly(mut polls: u8) -> impl Future<Output = u8> {
        std::future::poll_fn(move |_| {
            polls -= 1;
            if polls == 0 { Poll::Ready(7) } else { Poll::Pending }
        })
    }

    fsm_vocabulary! {
        Errands for Vec<u8> {
            commands: { "note"(u8): |cx, number| cx.push(*number) },
            inputs: { "urge"(f32): |_, urge| *urge },
            tasks: {
                "fetch"(u8): |_, polls| slowly(*polls) => |cx, found| cx.push(found),
                "refuse": |_| async { false },
            },
        }
    }
    fsm! {
        Runner for Vec<u8> {
            vocabulary: Errands,
            initial: Running,
            endless: true,
            states: [{ name: Running, on_tick: "note 0", behavior: { utility: [
                { score: "urge 0.2", do: "note 1" },
                { score: "urge 0.9", do: { sequence: [{ task: "fetch 3" }, { invert: { task: "refuse" } }, "note 2"] } },
            ] } }],
        }
    }
    let (mut compiled, mut loaded) = (Vec::new(), Vec::new());
    let value = Runner::TEMPLATE.to_value().unwrap();
    let template = LoadedTemplate::<Vec<u8>>::new(&value, &Errands::bindings()).unwrap();
    let (mut first, mut second) =
        (Runner::start(&mut compiled), template.start(&mut loaded).unwrap());
    for _ in 0..3 {
        first.tick(&mut compiled);
        second.tick(&mut loaded).unwrap();
    }
    assert_eq!(compiled, [0, 0, 0, 7, 2]);
    assert_eq!(loaded, compiled);
}
