use fsm_runtime::{fsm, fsm_parts, fsm_vocabulary};

enum Element {
    Fire,
}

fsm_vocabulary! {
    Combat for u32 {
        types: { Element: { "fire": Element::Fire } },
        commands: { "cast"(Element): |_, _| {}, "rest": |cx| **cx += 1 },
        predicates: { "health below"(u32): |cx, limit| **cx < *limit },
    }
}

fsm! {
    Misspelt for u32 {
        vocabulary: Combat,
        initial: A,
        states: [
            { name: A, on_enter: ["cast fier", "rest 3"], transitions: [{ when: "helth below 30", to: B }] },
            { name: B, final: true },
        ],
    }
}

fsm! { Elsewhere for u8 { vocabulary: Combat, initial: A, states: [{ name: A, on_enter: "rest", final: true }] } }

fsm_parts! { pieces { parts: {} } }

fsm! { Swapped for u32 { vocabulary: pieces, initial: A, states: [{ name: A, final: true }] } }

fsm! { Imported for u32 { import: [Combat], initial: A, states: [{ name: A, final: true }] } }

fsm_vocabulary! {
    Broken for u32 {
        types: { Element: { "fire": Element::Fire, "fire": Element::Fire }, Empty: {}, u8: { "one": 1 } },
        comands: {},
        commands: { "call"(std::net::IpAddr): |_, _| {}, "count": |cx| **cx },
        predicates: { "rest": |cx| { **cx = 0; true } },
    }
}

fsm_vocabulary! { Generic<T> for T {} }

fn main() {}
