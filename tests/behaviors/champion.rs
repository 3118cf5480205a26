//! A whole character with its numbers in the template: alone and in a runtime, where it sleeps, in both engines.

use fsm_runtime::{Bindings, LoadedTemplate, NamedSignal, Runtime, fsm};

use crate::seeds::seeds;

#[derive(Default, Debug, PartialEq)]
struct Arena {
    log: Vec<String>,
    distance: f64,
}

fsm! {
    Champion for Arena {
        commands: { "say"(String): |cx, text| cx.log.push(text.clone()) },
        inputs: { "distance": |cx| cx.distance },
        tick_rate: 10,
        reads: [distance],
        params: { reach: 2.5, buffer: 6, tired: 20 },
        vars: {
            health: { start: 100, range: [0, 100] }, stamina: { start: 60, range: [0, 60] },
            rage: { start: 0.0, range: [0, 1] }, combo: 0, stun: 0, is_shielded: false,
        },
        signals: { Hit: { damage: int, is_poisoned: bool }, Heal: { share: float } },
        private: [Shatter],
        never: [{ all: [{ tag: attacking }, { in: Dead }] }],
        subtrees: [{ name: Taunt, sequence: ["say taunt", { wait: "1 + combo % 3" }, { set: rage += 0.125 }] }],
        initial: Alive,
        endless: true,
        states: [
            { name: Alive, parallel: true, on_enter: "say alive",
              transitions: [
                  { condition: always, if: health == 0, to: Dead },
                  { on: Pause, push: Menu },
              ],
              states: [
                  { name: Legs, initial: Stand, states: [
                      { name: Stand, on_enter: "say stand", transitions: [
                          { on: Move, to: Walk },
                          { every: "2 + combo", internal: true, action: { set: stamina += 3 } },
                      ] },
                      { name: Moving, initial: Walk, vars: { steps: 0 }, on_exit: "say halt",
                        transitions: [{ if: steps >= 25 || ticks > tired * 2, to: Stand }],
                        states: [
                            { name: Walk, on_enter: "say walk", transitions: [
                                { on: Move, if: stamina > tired, to: Run },
                                { every: 3, internal: true, action: { set: steps += 1 } },
                            ] },
                            { name: Run, on_enter: "say run", on_tick: [{ set: stamina -= 4 }, { set: steps += 2 }],
                              transitions: [{ becomes: { if: stamina < tired }, to: Walk }] },
                        ] },
                  ] },
                  { name: Arms, initial: Ready,
                    transitions: [{ on: Hit, if: damage > 12 && !is_shielded, internal: true,
                                    action: { set: stun = damage / 3 }, to: Reeling }],
                    states: [
                        { name: Ready, on_enter: ["say ready", { set: combo = 0 }],
                          transitions: [{ on: Swing, if: distance < reach, to: Windup }] },
                        { name: Attack, tags: [attacking], initial: Windup, defer: { signal: Swing, for: buffer }, states: [
                            { name: Windup, on_enter: "say windup", transitions: [{ after: "max(5 - combo, 1)", to: Strike }] },
                            { name: Strike, on_enter: ["say strike", { set: combo += 1 }], transitions: [
                                { on: Swing, if: ticks >= 3 && combo < 4, to: Windup },
                                { after: { seconds: "0.9 - rage / 2" }, to: Ready },
                            ] },
                        ] },
                        { name: Reeling, on_enter: "say reel", transitions: [{ after: "stun", to: Ready }] },
                    ] },
                  { name: Body, initial: Sound,
                    transitions: [{ on: Hit, if: !is_poisoned, internal: true, action: { set: health -= damage } }],
                    states: [
                        { name: Sound, on_enter: "say sound", transitions: [
                            { on: Hit, if: is_poisoned, to: Poisoned },
                            { on: Heal, internal: true, action: { set: health += round(share * 40) } },
                        ] },
                        { name: Poisoned, on_enter: ["say poisoned", { set: doses = random(2, 5) }],
                          vars: { doses: 1 }, defer: { signal: Heal, room: 3 },
                          transitions: [
                              { every: 4, internal: true, action: [{ set: health -= doses }, { set: doses -= 1 }] },
                              { condition: always, if: doses == 0, to: Sound },
                          ] },
                    ] },
                  { name: Shield, initial: Down, states: [
                      { name: Down, on_enter: { set: is_shielded = false },
                        transitions: [{ on: Block, when: { not: { tag: attacking } }, to: Up }] },
                      { name: Up, on_enter: ["say block", { set: is_shielded = true }], transitions: [
                          { on: Hit, if: damage > 20, internal: true, action: { raise: Shatter } },
                          { on: Shatter, to: Down },
                          { if: ticks * 3 > stamina, to: Down },
                      ] },
                  ] },
                  { name: Mind, initial: Calm, states: [
                      { name: Calm, on_enter: { set: rage = 0 }, transitions: [{ if: health < 60, to: Angry }] },
                      { name: Angry, on_enter: "say angry",
                        behavior: { utility: [
                            { score: { value: "rage" }, do: { timeout: "3 + combo", do: { repeat: forever, do: { subtree: Taunt } } } },
                            { weight: 0.3, do: { sequence: [{ condition: { if: distance > reach } }, { subtree: Taunt }] } },
                        ] },
                        transitions: [{ if: health >= 70, to: Calm }] },
                  ] },
              ] },
            { name: Menu, defer: Heal, transitions: [{ on: Pause, pop: true }] },
            { name: Dead, on_enter: "say dead",
              transitions: [{ after: "random(5, 15)", action: { set: health = 100 }, to: Alive }] },
        ],
    }
}

fn bindings() -> Bindings<Arena> {
    let mut bindings = Bindings::<Arena>::new();
    bindings
        .command_with("say", |cx, text: &String| cx.log.push(text.clone()))
        .input("distance", |cx| cx.distance);
    bindings
}

fn random_signal(random: &mut fastrand::Rng) -> (ChampionSignal, NamedSignal) {
    use ChampionSignal::{Block, Heal, Hit, Move, Pause, Swing};
    let (damage, is_poisoned, share) = (random.i64(0..30), random.u8(..4) == 0, random.f64());
    let named = NamedSignal::new;
    match random.u8(..12) {
        0..2 => {
            let hit = named("Hit").with_field("damage", damage);
            (Hit { damage, is_poisoned }, hit.with_field("is_poisoned", is_poisoned))
        }
        2 => (Heal { share }, named("Heal").with_field("share", share)),
        3..5 => (Move, named("Move")),
        5 => (Block, named("Block")),
        6 => (Pause, named("Pause")),
        _ => (Swing, named("Swing")),
    }
}

#[test]
fn every_way_to_run_it_gives_one_trace() {
    let value = Champion::TEMPLATE.to_value().unwrap();
    let template = LoadedTemplate::new(&value, &bindings()).unwrap();
    let mut heard = std::collections::BTreeSet::new();
    for seed in seeds(0..10) {
        let [a, b, c, d] = &mut <[Arena; 4]>::default();
        let mut compiled = Champion::setup().seed(seed).start(a);
        let mut loaded = template.setup().seed(seed).start(b).unwrap();
        let mut runtimes = [(); 2].map(|()| Runtime::<Arena>::with_bindings(bindings()));
        runtimes[0].init("it", Champion::setup().seed(seed), c).unwrap();
        runtimes[1].set_template("test:ai champion", value.clone()).unwrap();
        runtimes[1].init("it", fsm_runtime::Uses::new("test:ai champion").seed(seed), d).unwrap();

        let mut random = fastrand::Rng::with_seed(seed);
        for step in 0..2000 {
            let distance = random.f64() * 4.0;
            (a.distance, b.distance, c.distance, d.distance) =
                (distance, distance, distance, distance);
            if random.u8(..4) == 0 {
                let (typed, named) = random_signal(&mut random);
                assert_eq!(compiled.can(&typed, a), loaded.can(&named, b).unwrap());
                let taken = [
                    loaded.emit(named.clone(), b).unwrap(),
                    runtimes[0].emit("it", named.clone(), c).unwrap(),
                    runtimes[1].emit("it", named, d).unwrap(),
                ];
                assert_eq!(taken, [compiled.emit(typed, a); 3], "seed {seed}, step {step}");
            } else {
                compiled.tick(a);
                loaded.tick(b).unwrap();
                runtimes[0].tick(c).unwrap();
                runtimes[1].tick(d).unwrap();
            }
            assert_eq!([&*b, c, d], [&*a; 3], "seed {seed}, step {step}");
            for name in ["health", "stamina", "rage", "combo", "steps", "doses"] {
                assert_eq!(
                    compiled.var(name),
                    loaded.var(name),
                    "seed {seed}, step {step}: {name}"
                );
            }
            heard.extend(a.log.drain(..));
            for arena in [&mut *b, c, d] {
                arena.log.clear();
            }
        }
    }
    assert_eq!(heard.len(), 15, "each command has run: {heard:?}");
}
