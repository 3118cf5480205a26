//! The hero as a template.

use super::World;

fsm_runtime::fsm! {
    pub(super) Hero for World {
        entity: u32,
        commands: { "count"(usize): |cx, state| cx.entries[*state] += 1 },
        predicates: {
            "stick": |cx| cx.controls(cx.fsm.entity()).stick,
            "ground": |cx| cx.controls(cx.fsm.entity()).ground,
        },
        initial: Body,
        endless: true,
        states: [{ name: Body, on_enter: "count 0", parallel: true, states: [
            { name: Health, on_enter: "count 1", initial: Well, states: [
                { name: Well, on_enter: "count 2", transitions: [
                    { on: Hit, when: { not: { in: Rolling } }, to: Flinch },
                    { on: Smash, when: { not: { in: Blocking } }, to: Stunned },
                    { on: Kill, to: Dying },
                ] },
                { name: Flinch, on_enter: "count 3", transitions: [{ after: 12, to: Well }, { on: Kill, to: Dying }] },
                { name: Stunned, on_enter: ["count 4", { raise: Interrupt }],
                  transitions: [{ after: 90, to: GettingUp }, { on: Kill, to: Dying }] },
                { name: GettingUp, on_enter: "count 5", transitions: [{ after: 30, to: Well }] },
                { name: Dying, on_enter: ["count 6", { raise: Interrupt }], transitions: [{ after: 60, to: Dead }] },
                { name: Dead, on_enter: "count 7", transitions: [{ after: 300, to: Spawning }] },
                { name: Spawning, on_enter: "count 8", transitions: [{ after: 45, to: Well }] },
            ] },
            { name: Move, on_enter: "count 9", initial: Stand,
              transitions: [{ on: Interrupt, to: Stand, internal: true }], states: [
                { name: Stand, on_enter: "count 10", transitions: [
                    { when: { all: ["stick", { in: Well }] }, to: Walk },
                    { on: Jump, when: { in: Well }, to: Rise },
                    { on: Roll, when: { all: [{ in: Well }, { in: Ready }, { not: { in: Tired } }] }, to: Rolling },
                ] },
                { name: Walk, on_enter: "count 11", transitions: [
                    { when: { not: "stick" }, to: Stand },
                    { after: 40, when: { not: { in: Tired } }, to: Run },
                    { on: Jump, when: { in: Well }, to: Rise },
                    { on: Roll, when: { all: [{ in: Well }, { in: Ready }, { not: { in: Tired } }] }, to: Rolling },
                ] },
                { name: Run, on_enter: "count 12", transitions: [
                    { when: { any: [{ not: "stick" }, { in: Tired }] }, to: Stand },
                    { on: Jump, when: { in: Well }, to: Rise },
                ] },
                { name: Rise, on_enter: "count 13", transitions: [{ after: 18, to: Fall }] },
                { name: Fall, on_enter: "count 14", transitions: [{ when: "ground", to: Land }] },
                { name: Land, on_enter: "count 15", transitions: [{ after: 6, to: Stand }] },
                { name: Rolling, on_enter: ["count 16", { raise: Spend }], transitions: [{ after: 24, to: Stand }] },
            ] },
            { name: Arms, on_enter: "count 17", initial: Ready,
              transitions: [{ on: Interrupt, to: Ready, internal: true }], states: [
                { name: Ready, on_enter: "count 18", transitions: [
                    { on: Attack, when: { all: [{ in: Well }, { not: { in: Rolling } }] }, to: Windup },
                    { on: Block, when: { all: [{ in: Well }, { not: { in: Rolling } }] }, to: Blocking },
                    { on: Cast, when: { all: [{ in: Well }, { in: Charged }, { in: Stand }] }, to: Casting },
                ] },
                { name: Windup, on_enter: "count 19", transitions: [{ after: 10, to: Strike }] },
                { name: Strike, on_enter: ["count 20", { raise: Spend }], transitions: [{ after: 5, to: Recover }] },
                { name: Recover, on_enter: "count 21",
                  transitions: [{ after: 20, to: Ready }, { on: Attack, when: { in: Well }, to: Windup2 }] },
                { name: Windup2, on_enter: "count 22", transitions: [{ after: 8, to: Strike2 }] },
                { name: Strike2, on_enter: "count 23", transitions: [{ after: 7, to: Recover2 }] },
                { name: Recover2, on_enter: "count 24", transitions: [{ after: 35, to: Ready }] },
                { name: Blocking, on_enter: "count 25", transitions: [{ on: Release, to: Ready }] },
                { name: Casting, on_enter: ["count 26", { raise: Drain }], transitions: [{ after: 50, to: Ready }] },
            ] },
            { name: Stamina, on_enter: "count 27", initial: Fresh, states: [
                { name: Fresh, on_enter: "count 28", transitions: [{ on: Spend, to: Winded }] },
                { name: Winded, on_enter: "count 29", transitions: [{ on: Spend, to: Tired }, { after: 120, to: Fresh }] },
                { name: Tired, on_enter: "count 30", transitions: [{ after: 180, to: Winded }] },
            ] },
            { name: Mana, on_enter: "count 31", initial: Charged, states: [
                { name: Charged, on_enter: "count 32", transitions: [{ on: Drain, to: Empty }] },
                { name: Empty, on_enter: "count 33", transitions: [{ after: 600, to: Charging }] },
                { name: Charging, on_enter: "count 34", transitions: [{ after: 60, to: Charged }] },
            ] },
        ] }],
    }
}
