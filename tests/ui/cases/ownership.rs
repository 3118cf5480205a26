//! Payloads and data that cannot go where they are sent.

use fsm_runtime::fsm;

struct Socket;

struct World;

impl World {
    fn adopt(&mut self, _: Socket) {}
}

fsm! {
    Twice for World {
        initial: A,
        signals: [Connected(Socket)],
        states: [
            { name: A, transitions: [{ on: Connected, action: |cx, socket: Socket| cx.adopt(socket), to: B }] },
            { name: B, data: Socket = |_, socket: Socket| socket, final: true },
        ],
    }
}

fsm! {
    Regions for World {
        initial: Both,
        endless: true,
        signals: [Connected(Socket)],
        states: [{ name: Both, parallel: true, states: [
            { name: A, transitions: [{ on: Connected, internal: true, action: |cx, socket: Socket| cx.adopt(socket) }] },
            { name: B, transitions: [{ on: Connected, internal: true, action: |_, _socket| {} }] },
        ] }],
    }
}

fsm! {
    Named for World {
        initial: A,
        signals: [Connected(Socket)],
        states: [{ name: A, transitions: [{ on: Connected, action: World::adopt, to: B }] }, { name: B, final: true }],
    }
}

fsm! {
    Nowhere for World {
        initial: A,
        states: [{ name: A, transitions: [{ on: Go, data: |_| Socket, to: B }] }, { name: B, final: true }],
    }
}

enum Event {
    Hit { damage: u32 },
}

fsm! {
    Existing for World {
        initial: A,
        signals: Event [Hit { damage: i64 }],
        states: [{ name: A, transitions: [{ on: Hit, to: B }, { on: Miss, to: B }] }, { name: B, final: true }],
    }
}

fn main() {}
