//! Parts. A mistake in one is reported once, at its own tokens.

use fsm_runtime::{fsm, fsm_parts};

fsm_parts! {
    naps {
        parts: { nap: { params: [next], on_enter: |cx| cx.snore(), transitions: [{ after: 9, to: "$(next)" }] } },
    }
}

fsm! {
    Cat for u32 {
        import: [naps],
        initial: Sofa,
        endless: true,
        states: [{ name: Sofa, use: nap, with: { next: Bed } }, { name: Bed, use: nap, with: { next: Sofa } }],
    }
}

fsm! {
    Dog for u32 {
        import: [naps],
        parts: { again: { initial: Once, states: [{ name: Once, use: again }] } },
        initial: Rug,
        endless: true,
        states: [
            { name: Rug, use: napp },
            { name: Yard, use: nap, with: { nxt: Rug } },
            { name: Porch, use: again },
        ],
    }
}

fsm! {
    Bird for u32 {
        commands: { "sing"(String): |_, _| {} },
        parts: { perch: { params: { song: trill, call: chirp }, on_enter: "sing $(snog)", on_exit: "sing call", transitions: [{ after: 1, to: Nest }] } },
        initial: Oak,
        endless: true,
        states: [{ name: Oak, use: perch }, { name: Elm, use: perch }, { name: Nest, final: true }],
    }
}

fsm! {
    Fish for u32 { import: [1 + 1], initial: Tank, states: [{ name: Tank, final: true }] }
}

fn main() {}
