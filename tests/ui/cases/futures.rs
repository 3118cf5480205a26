//! Futures that borrow, or that name no signal.

use fsm_runtime::fsm;

struct World {
    goal: u32,
}

impl World {
    async fn find_path(&self) {}
}

async fn walk(_: u32) {}

fsm! {
    Blocks for World {
        initial: A,
        states: [
            { name: A, behavior: { task: |cx| async move { walk(cx.goal).await } }, transitions: [{ condition: success, to: B }] },
            { name: B, future: { start: |cx| async { walk(cx.goal).await }, done: There }, transitions: [{ on: There, to: C }] },
            { name: C, final: true },
        ],
    }
}

fsm! {
    Methods for World {
        initial: A,
        states: [
            { name: A, behavior: { task: |cx| cx.find_path() }, transitions: [{ condition: success, to: B }] },
            { name: B, future: { start: |cx| cx.find_path(), done: There }, transitions: [{ on: There, to: C }] },
            { name: C, final: true },
        ],
    }
}

fsm! {
    Forms for World {
        initial: A,
        private: [There],
        states: [
            { name: A, future: |_| walk(1), transitions: [{ on: There, to: B }] },
            { name: B, future: { start: |_| walk(1), ok: There }, transitions: [{ on: There, to: C }] },
            { name: C, future: { start: |_| walk(1), done: There }, transitions: [{ on: There, to: D }] },
            { name: D, final: true },
        ],
    }
}

fn main() {}
