//! A machine's own data and seed.

use fsm_runtime::{Cx, fsm};

fn count(cx: &mut Cx<'_, Counter, u32>) {
    *cx.fsm.data += *cx.fsm.context;
}

fsm! {
    Counter for u32 {
        initial: Counting,
        data: u32 = 100,
        states: [
            { name: Counting, on_tick: count,
              transitions: [{ when: |cx| *cx.fsm.data >= 106, to: Full }] },
            { name: Full, final: true },
        ],
    }
}

#[test]
fn data_starts_with_its_value_and_is_shared_by_hooks_and_the_caller() {
    let mut counter = Counter::start(&mut 0);
    counter.tick(&mut 3);
    assert_eq!((*counter.data(), counter.state()), (103, CounterState::Counting));
    *counter.data_mut() = 105;
    counter.tick(&mut 1);
    assert_eq!((*counter.data(), counter.state()), (106, CounterState::Full));
}

#[test]
fn supplied_data_needs_no_traits() {
    struct Name(&'static str);
    fsm! {
        Greeter for String {
            initial: Hello,
            data: Name,
            states: [{ name: Hello, final: true, on_enter: |cx| cx.fsm.context.push_str(cx.fsm.data.0) }],
        }
    }
    let mut said = String::new();
    Greeter::with_data(Name("Ada")).start(&mut said);
    assert_eq!(said, "Ada");
}

#[test]
fn the_seed_decides_the_draws() {
    fsm! {
        Coin for u64 {
            initial: Tossing,
            endless: true,
            states: [{ name: Tossing, on_tick: |cx| **cx <<= 1, transitions: [
                { when: { chance: 0.5 }, internal: true, action: |cx| **cx |= 1 },
            ] }],
        }
    }
    let tosses = |seed| {
        let mut heads = 0;
        let mut coin = Coin::setup().seed(seed).start(&mut heads);
        (0..64).for_each(|_| coin.tick(&mut heads));
        heads
    };
    assert_eq!(tosses(1), tosses(1));
    assert_ne!(tosses(1), tosses(2));
    assert!((16..48).contains(&tosses(1).count_ones()));
}
