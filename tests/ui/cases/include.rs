use fsm_runtime::fsm;

fsm! { Missing for () { include: "$FSM_UI_FILES/missing.snbt" } }

fsm! { Misspelt for () { include: "$FSM_UI_FILES/typo.snbt" } }

fsm! { Misaddressed for () { include: "$FSM_UI_FILES/typo.snbt", uses: "My Pack" } }

fsm! {
    Unbound for u8 {
        include: "$FSM_UI_FILES/lamp.snbt",
        commands: {
            "say dark": |_| {},
            "dim"(u8): |cx, amount| **cx -= amount,
            "count": |cx| **cx,
            "sing": |_| {},
        },
    }
}

fsm! {
    Unreadable for () {
        include: "$FSM_UI_FILES/lamp.snbt",
        commands: { "dim"(std::net::IpAddr): |_, _| {}, "count": |_, amount| {} },
    }
}

fn main() {}
