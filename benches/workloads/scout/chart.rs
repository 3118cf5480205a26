//! The scout as a template.

use super::World;

fsm_runtime::fsm! {
    pub(super) Scout for World {
        entity: u32,
        commands: {
            "count"(usize): |cx, state| cx.entries[*state] += 1,
            "move"(i32): |cx, speed| { let entity = cx.fsm.entity(); cx.go(entity, *speed) },
        },
        predicates: { "senses"(u8): |cx, bit| cx.senses(cx.fsm.entity(), *bit) },
        initial: Alive,
        endless: true,
        states: [{ name: Alive, on_enter: "count 0", parallel: true, states: [
            { name: Legs, initial: Stand, on_enter: "count 1", states: [
                { name: Stand, on_enter: "count 6",
                  transitions: [{ on: Jump, to: Rise }, { when: "senses 0", to: Walk }] },
                { name: Walk, on_enter: "count 7", on_tick: "move 1",
                  transitions: [{ on: Jump, to: Rise }, { when: { not: "senses 0" }, to: Stand }, { when: "senses 1", to: Run }] },
                { name: Run, on_enter: "count 8", on_tick: "move 3",
                  transitions: [{ on: Jump, to: Rise }, { when: { not: "senses 1" }, to: Walk }, { after: 90, to: Land }] },
                { name: Rise, on_enter: "count 9", on_tick: "move 2", transitions: [{ after: 12, to: Fall }] },
                { name: Fall, on_enter: "count 10", on_tick: "move -2",
                  transitions: [{ when: "senses 2", to: Land }, { after: 30, to: Land }] },
                { name: Land, on_enter: "count 11", transitions: [{ after: 4, to: Stand }] },
            ] },
            { name: Arms, initial: Ready, on_enter: "count 2", states: [
                { name: Ready, on_enter: "count 12",
                  transitions: [{ on: Attack, when: { in: Well }, to: Windup }, { when: "senses 3", to: Block }] },
                { name: Windup, on_enter: "count 13", transitions: [{ on: Hit, to: Ready }, { after: 8, to: Strike }] },
                { name: Strike, on_enter: "count 14", transitions: [{ after: 3, to: Recover }] },
                { name: Recover, on_enter: "count 15",
                  transitions: [{ on: Attack, to: Combo }, { after: 15, to: Ready }] },
                { name: Combo, on_enter: "count 16", transitions: [{ after: 10, to: Recover }] },
                { name: Block, on_enter: "count 17", transitions: [{ when: { not: "senses 3" }, to: Ready }] },
            ] },
            { name: Health, initial: Well, on_enter: "count 3", states: [
                { name: Well, on_enter: "count 18", transitions: [{ on: Hit, to: Hurt }] },
                { name: Hurt, on_enter: "count 19", transitions: [{ on: Hit, to: Stun }, { after: 20, to: Regen }] },
                { name: Stun, on_enter: "count 20", transitions: [{ after: 45, to: Down }] },
                { name: Down, on_enter: "count 21", transitions: [{ after: 60, to: GetUp }] },
                { name: GetUp, on_enter: "count 22", transitions: [{ after: 15, to: Regen }] },
                { name: Regen, on_enter: "count 23", on_tick: "move 5",
                  transitions: [{ on: Hit, to: Hurt }, { after: 50, to: Well }] },
            ] },
            { name: Mind, initial: Calm, on_enter: "count 4", states: [
                { name: Calm, on_enter: "count 24",
                  transitions: [{ on: Noise, to: Wary }, { when: "senses 4", to: Chase }] },
                { name: Wary, on_enter: "count 25",
                  transitions: [{ when: "senses 4", to: Chase }, { after: 100, to: Calm }] },
                { name: Chase, on_enter: "count 26", on_tick: "move 7",
                  transitions: [{ when: { in: Hurt }, to: Flee }, { when: { not: "senses 4" }, to: Search }] },
                { name: Search, on_enter: "count 27",
                  transitions: [{ when: "senses 4", to: Chase }, { after: 120, to: Home }] },
                { name: Flee, on_enter: "count 28", transitions: [{ after: 80, to: Home }] },
                { name: Home, on_enter: "count 29", transitions: [{ after: 60, to: Calm }] },
            ] },
            { name: Voice, initial: Quiet, on_enter: "count 5", states: [
                { name: Quiet, on_enter: "count 30",
                  transitions: [{ on: Noise, to: Ask }, { when: { in: Strike }, to: Shout }, { after: 400, to: Hum }] },
                { name: Ask, on_enter: "count 31", transitions: [{ after: 40, to: Cool }] },
                { name: Shout, on_enter: "count 32", transitions: [{ after: 20, to: Cool }] },
                { name: Hum, on_enter: "count 33", transitions: [{ after: 100, to: Quiet }] },
                { name: Cool, on_enter: "count 34", transitions: [{ after: 60, to: Quiet }] },
            ] },
        ] }],
    }
}
