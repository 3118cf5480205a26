//! The hero. Times are in ticks, 30 to the second.

use fsm_runtime::fsm;

use crate::vocabulary::Words;
use crate::world::World;

fsm! {
    /// Four regions run side by side: what the legs do, what the hands do, stamina and health.
    pub(crate) Hero for World {
        vocabulary: Words,
        params: {
            max_hp: 12, healing: 5, drink_time: 18, stride: 3, buffer_time: 8,
            roll_time: 4, dodge_cooldown: 24, longest_stun: 16, mercy_time: 24,
        },
        vars: {
            hp: { start: "max_hp", range: [0, "max_hp"] },
            potions: { start: 3, range: [0, 3] },
            stunned_for: { start: 1, range: [1, "longest_stun"] },
        },
        signals: [Walk { x: i16, y: i16 }, Hit { damage: i64, stun: i64 }],
        private: [Exert],

        // The build fails unless it can prove these.
        never: [
            { name: "acts while stunned", all: [{ in: Stunned }, { any: [{ in: Busy }, { in: Dodging }] }] },
            { name: "acts while dodging", all: [{ in: Dodging }, { in: Busy }] },
            { name: "dodges for free", all: [{ in: Dodging }, { in: Rested }] },
            { name: "drinks without a potion", all: [{ in: Drinking }, { if: potions == 0 }] },
            { name: "is stun-locked", in: Stunned, longer_than: "longest_stun" },
        ],

        // The input buffer: a press that comes early takes effect as soon as it can.
        defer: [
            { signal: Attack, for: "buffer_time" }, { signal: Throw, for: "buffer_time" }, { signal: Dodge, for: "buffer_time" },
        ],

        parts: {
            // One attack. Its recovery is the cancel window, in which the hero can walk or chain another.
            attack: {
                params: [effect, then, { windup: 3, recovery: 10 }],
                initial: Windup,
                states: [
                    { name: Windup, tags: [rooted], transitions: [
                        { after: "windup", action: ["aim", "$(effect)"], to: Swing },
                    ] },
                    { name: Swing, tags: [rooted], transitions: [{ after: "stride", to: Recovery }] },
                    { name: Recovery, transitions: [{ after: "recovery", to: "$(then)" }] },
                ],
            },
        },

        initial: Alive,
        states: [
            { name: Alive, parallel: true,
              transitions: [{ condition: always, if: hp == 0, to: Dead }],
              states: [
                { name: Legs, initial: Upright, states: [
                    { name: Upright, initial: Standing,
                      transitions: [
                        { on: Dodge, when: { all: [{ in: Rested }, { not: { in: Stunned } }] }, to: Dodging },
                      ],
                      states: [
                        { name: Standing, transitions: [
                            { on: Walk, when: { not: { any: [{ in: Stunned }, { tag: rooted }] } }, to: Stepping,
                              action: [World::turn_hero, "step ahead"] },
                            // Turning is always allowed, so that a dodge goes where the player wants.
                            { on: Walk, internal: true, action: World::turn_hero },
                        ] },
                        { name: Stepping, defer: { signal: Walk, for: "stride" },
                          transitions: [{ after: "stride", to: Standing }] },
                      ] },
                    { name: Dodging, tags: [invulnerable, off_balance], initial: Rolling,
                      on_enter: { raise: Exert },
                      states: [
                        { name: Rolling, on_tick: "step ahead", transitions: [{ after: "roll_time", to: Rising }] },
                        { name: Rising, transitions: [{ after: "stride", to: Standing }] },
                      ] },
                ] },

                { name: Hands, initial: Ready, states: [
                    { name: Ready, transitions: [
                        { on: Attack, when: { not: { tag: off_balance } }, to: Slash },
                        { on: Throw, when: { not: { tag: off_balance } }, to: Knife },
                        { on: Drink, when: { not: { tag: off_balance } }, to: Drinking,
                          if: potions > 0 && hp < max_hp },
                    ] },
                    { name: Busy, initial: Slash,
                      transitions: [{ condition: always, when: { tag: off_balance }, to: Ready }],
                      states: [
                        { name: Slash, use: attack, with: { then: Ready, effect: "strike arc 1 10" },
                          transitions: [{ on: Attack, when: { in: Slash.Recovery }, to: Cross }] },
                        { name: Cross, use: attack, with: { then: Ready, effect: "strike arc 1 10" },
                          transitions: [{ on: Attack, when: { in: Cross.Recovery }, to: Whirl }] },
                        { name: Whirl, use: attack,
                          with: { then: Ready, effect: "strike ring 3 18", windup: 5, recovery: 14 } },
                        { name: Knife, use: attack,
                          with: { then: Ready, effect: "shoot 1 0", windup: 6, recovery: 12 } },
                        { name: Drinking, transitions: [
                            { after: "drink_time", to: Ready,
                              action: [{ set: potions -= 1 }, { set: hp += healing }] },
                        ] },
                      ] },
                ] },

                { name: Stamina, initial: Rested, states: [
                    { name: Rested, transitions: [{ on: Exert, to: Winded }] },
                    { name: Winded, transitions: [{ after: "dodge_cooldown", to: Rested }] },
                ] },

                { name: Health, initial: Well, states: [
                    { name: Well, transitions: [
                        { on: Hit, when: { not: { tag: invulnerable } }, to: Stunned,
                          action: [{ set: hp -= damage }, { set: stunned_for = stun }] },
                    ] },
                    { name: Stunned, tags: [hurt, off_balance],
                      transitions: [{ after: "stunned_for", to: Recovering }] },
                    { name: Recovering, tags: [invulnerable], transitions: [{ after: "mercy_time", to: Well }] },
                ] },
              ] },
            { name: Dead, final: true, on_enter: "report HeroDied" },
        ],
    }
}
