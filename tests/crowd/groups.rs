//! Machines that take the same branches are served in a row, in both engines.

use fsm_runtime::{Bindings, Runtime, Uses, fsm};

use crate::parse;

/// The entities, in the order in which they were served.
type Served = Vec<u32>;

fsm! {
    Guard for Served {
        entity: u32,
        commands: { "note": |cx| { let entity = cx.fsm.entity().unwrap(); cx.push(entity) } },
        predicates: { "sees": |cx| cx.len() % 7 == 0 },
        initial: Alive,
        endless: true,
        states: [{ name: Alive, parallel: true, states: [
            { name: Legs, initial: Stand, on_tick: "note", states: [
                { name: Stand, transitions: [{ when: "sees", to: Walk }] },
                { name: Walk, transitions: [{ when: "sees", to: Trip }, { after: 9, to: Stand }] },
                { name: Trip, transitions: [{ after: 2, to: Rise }] },
                { name: Rise, transitions: [{ after: 3, to: Stand }] },
            ] },
            { name: Arms, initial: Ready, states: [
                { name: Ready, transitions: [{ when: "sees", to: Swing }] },
                { name: Swing, transitions: [{ after: 4, to: Recover }] },
                { name: Recover, transitions: [{ after: 2, when: "sees", to: Ready }] },
            ] },
        ] }],
    }
}

fn runtime() -> Runtime<Served, u32> {
    let mut bindings = Bindings::<Served, u32>::new();
    bindings.predicate("sees", |cx| cx.len() % 7 == 0).command("note", |cx| {
        let entity = cx.fsm.entity().unwrap();
        cx.push(entity);
    });
    Runtime::with_bindings(bindings)
}

#[test]
fn groups_go_by_the_first_region_and_states_that_only_wait_share_one() {
    use GuardState::{Ready, Recover, Rise, Stand, Swing, Trip, Walk};

    let (mut runtime, mut served) = (runtime(), Served::new());
    let crowd = [
        (Walk, Ready),
        (Stand, Swing),
        (Rise, Recover),
        (Walk, Swing),
        (Trip, Ready),
        (Stand, Ready),
        (Trip, Swing),
        (Stand, Recover),
    ];
    for (entity, (legs, arms)) in (0..).zip(crowd) {
        let guard = Guard::setup().in_states([(legs, 0), (arms, 0)]);
        runtime.init_as(entity, "ai", guard, &mut served).unwrap();
    }
    runtime.tick(&mut served).unwrap();
    assert_eq!(served, [2, 6, 4, 1, 7, 5, 3, 0]);
}

#[test]
fn both_engines_serve_a_crowd_alike_observed_or_not() {
    let play = |is_loaded, is_observed| {
        let (mut runtime, mut served) = (runtime(), Served::new());
        if is_loaded {
            runtime.set_template("test:fsm guard", Guard::TEMPLATE.to_value().unwrap()).unwrap();
        } else {
            runtime.register_at("test:fsm guard", Guard::TEMPLATE);
        }
        if is_observed {
            runtime.set_observer(|_| {});
        }
        for entity in 0..1100 {
            runtime.init_as(entity, "ai", "test:fsm guard", &mut served).unwrap();
        }
        runtime.advance(40, &mut served).unwrap();
        served
    };
    let compiled = play(false, false);
    assert_eq!(compiled.len(), 40 * 1100);
    assert!(!compiled[39 * 1100..].is_sorted());
    assert!(
        [play(false, true), play(true, false), play(true, true)]
            == [(); 3].map(|()| compiled.clone())
    );
}

#[test]
fn every_machine_is_served_once_where_there_are_more_combinations_than_groups() {
    for (regions, states) in [(12, 3), (2, 1500), (1, 1500)] {
        let region = |region| {
            let state = |state| {
                let next = (state + 1) % states;
                format!(
                    "{{ name: s{region}_{state}, transitions: [{{ when: sees, to: s{region}_{next} }}] }},"
                )
            };
            let states: String = (0..states).map(state).collect();
            format!("{{ name: r{region}, initial: s{region}_0, states: [{states}] }},")
        };
        let all: String = (0..regions).map(region).collect();
        let chart = format!(
            "{{ initial: all, endless: true, states: [{{ name: all, on_tick: note, parallel: true, states: [{all}] }}] }}"
        );
        let (mut runtime, mut served) = (runtime(), Served::new());
        runtime.set_template("test:fsm wide", parse(&chart)).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for entity in 0..500 {
            let names: Vec<_> =
                (0..regions).map(|it| format!("s{it}_{}", random.u32(..states))).collect();
            let machine = Uses::new("test:fsm wide").in_states(names.iter().map(|it| (&**it, 0)));
            runtime.init_as(entity, "ai", machine, &mut served).unwrap();
        }
        runtime.tick(&mut served).unwrap();
        assert!(!served.is_sorted());
        served.sort_unstable();
        assert!(served.into_iter().eq(0..500));
    }
}
