//! Behaviors in a raw string, in a file and with doc comments.

use fsm_runtime::fsm;

use crate::Log;

fsm! {
    Included for Log {
        include: "tests/macro/files/cat.snbt",
        commands: { "say"(str): |cx, text| cx.push(text.into()) },
        inputs: { "hunger": |cx| cx.is_empty() },
        tasks: { "hunt"(u8): |_, mice| std::future::ready(*mice) => |cx, mice| cx.push(format!("{mice} mice")) },
    }
}

#[test]
fn a_file_binds_its_inputs_and_tasks_by_name() {
    let mut log = Log::new();
    let mut cat = Included::start(&mut log);
    (0..2).for_each(|_| cat.tick(&mut log));
    assert_eq!(log, ["2 mice", "burp", "zzz"]);
}

#[test]
fn a_raw_string_may_have_a_tree_and_a_choice() {
    fsm! {
        Nap for () r"{ initial: asleep, states: [
            { name: asleep, behavior: { sequence: [{ wait: 1 }, { raise: wake }] },
              transitions: [{ on: wake, choose: [{ to: awake }] }] },
            { name: awake, final: true },
        ] }"
    }
    let mut nap = Nap::start(&mut ());
    (0..2).for_each(|_| nap.tick(&mut ()));
    assert_eq!(nap.state(), NapState::Awake);
}

#[test]
fn a_subtree_may_be_named_like_anything_in_generated_code() {
    fsm! {
        Errands for Log {
            initial: Busy,
            endless: true,
            subtrees: [
                { name: go, action: |cx| cx.push("go".into()) },
                { name: Enter, action: |cx| cx.push("enter".into()) },
                { name: "fn", action: |cx| cx.push("fn".into()) },
                { name: "?", action: |cx| cx.push("?".into()) },
                { name: finish, action: |cx| cx.push("finish".into()) },
            ],
            states: [{ name: Busy, transitions: [{ after: 9, to: Busy }], behavior: { sequence: [
                { subtree: go }, { subtree: Enter }, { subtree: "fn" }, { subtree: "?" }, { subtree: finish },
            ] } }],
        }
    }
    let mut log = Log::new();
    Errands::start(&mut log).tick(&mut log);
    assert_eq!(log, ["go", "enter", "fn", "?", "finish"]);
}

#[test]
fn doc_comments_may_stand_on_nodes_and_transitions_that_have_names() {
    fsm! {
        Guard for u32 {
            initial: Patrol,
            endless: true,
            subtrees: [
                /// A subtree.
                { name: Round, sequence: [
                    /// A node.
                    { name: step, action: |cx| **cx += 1 },
                    { wait: 5 },
                ] },
            ],
            vars: { steps: 0 },
            states: [
                { name: Patrol, behavior: { subtree: Round }, transitions: [
                    /// A transition.
                    { name: rest, if: "steps == 0", push: Rest },
                ] },
                { name: Rest, transitions: [{ after: 2, pop: true }] },
            ],
        }
    }
    let mut guard = Guard::start(&mut 0);
    guard.tick(&mut 0);
    assert_eq!(guard.state(), GuardState::Rest);
}
