//! A template that does not parse causes no errors where the machine is used.

use fsm_runtime::fsm;

fsm! {
    NoComma for () {
        initial: A
        states: [{ name: A, transitions: [{ on: Go to: B }] } { name: B, final: true }],
    }
}

fsm! {
    Unquoted for () {
        initial: A,
        states: [
            { name: A, transitions: [{ when: demo:is_night, to: B }] },
            { name: B, on_enter: say hello, final: true },
        ],
    }
}

fsm! {
    HalfTyped for u32 {
        initial: A,
        states: [{ name: A, on_enter: , transitions: [{ on: Go, to }] }, { name B, final: true }],
    }
}

fsm! { Text for () r#"{ initial: "a", states: [{ name: "a" final: true }] }"# }

fsm! {
    Misspelt for () r#"{
        initial: "a",
        states: [{ name: "a", transitions: [{ after: 1, to: "ennd" }] }, { name: "end", final: 1b }]
    }"#
}

fsm! { NoContext { initial: A, states: [{ name: A, final: true }] } }

mod elsewhere {
    fsm_runtime::fsm! { pub Named for () "{ states: [" }
}

mod everything {
    fsm_runtime::fsm! { pub Globbed for () { initial: A, states: [{ name: A, final: true }, { name }] } }
}

mod user {
    use crate::elsewhere::{Named, NamedState};
    use crate::everything::*;

    pub fn run() {
        Named::start(&mut ()).is_in(NamedState::A);
        Globbed::start(&mut ()).is_in(GlobbedState::B);
    }
}

fn main() {
    user::run();
    NoComma::start(&mut ()).emit(NoCommaSignal::Go, &mut ());
    Unquoted::start(&mut ()).is_in(UnquotedState::B);
    HalfTyped::start(&mut 0).is_in(HalfTypedState::B);
    Text::start(&mut ()).is_in(TextState::A);
    Misspelt::start(&mut ()).is_in(MisspeltState::End);
    NoContext::start(&mut ()).is_in(NoContextState::A);
}
