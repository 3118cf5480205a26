//! The rules of statecharts.

use fsm_runtime::fsm;

fsm! {
    Chart for () {
        initial: Play,
        endless: true,
        states: [
            { name: Play, initial: Walk, states: [
                { name: Walk, transitions: [
                    { on: Both, to: [Walk, Run] },
                    { on: Out, internal: true, to: Menu },
                    { on: Nest, push: Run },
                    { on: Two, to: Run, pop: true },
                    { on: Forget, to: Run, reset: Paly },
                    { condition: "done", to: Run },
                ] },
                { name: Run, transitions: [{ on: Pause, push: Menu }] },
            ] },
            { name: Menu, states: [{ name: Top }], transitions: [{ on: Back, pop: true }] },
            { name: Memory, history: deep },
        ],
    }
}

fn main() {}
