//! A mistake in an expression is reported at its token.

use fsm_runtime::fsm;

fsm! {
    Gun for () {
        initial: Ready,
        params: { full: 6 },
        vars: { ammo: 6, heat: 0.0 },
        states: [
            { name: Ready, tags: [calm], transitions: [
                { on: Fire, if: heat < 1.0 && amo > 0, to: Gone },
                { on: Load, if: ammo = 0, to: Gone },
                { on: Fill, action: { set: full = 7 }, to: Gone },
                { on: Cool, action: { set: ammo = heat }, to: Gone },
                { on: Share, if: 60 / ammo > 2, to: Gone },
                { on: Rest, when: { tag: clam }, to: Gone },
                { on: Wait, if: "ticks > ful", to: Gone },
            ] },
            { name: Gone, final: true, vars: { heat: 1.0 } },
        ],
    }
}

fsm! {
    Sloppy for () {
        initial: Both,
        vars: { hp: 10 },
        states: [
            { name: Both, parallel: true, states: [
                { name: Arms, defer: Hit },
                { name: Body, transitions: [{ on: Hit, if: 0.3 < hp / 10, to: End }] },
            ] },
            { name: End, final: true },
        ],
    }
}

fsm! {
    Hasty for () {
        initial: Jab,
        vars: { hits: 0 },
        states: [
            { name: Jab, transitions: [
                { on: Land, set: hits += 1, to: End },
                { on: Graze, action: { set: hits += 0.5 }, to: End },
                { always: true, to: End },
            ] },
            { name: End, final: true },
        ],
    }
}

fn main() {}
