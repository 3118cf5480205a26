//! Machines with parameters.

use std::collections::HashMap;
use std::hash::Hash;

use fsm_runtime::fsm;

#[test]
fn type_parameters_reach_the_context_payloads_and_data() {
    fsm! {
        Index<K: Clone, V = u8> for HashMap<K, V> where K: Eq + Hash, V: Default {
            initial: Empty,
            endless: true,
            signals: [Add(K)],
            data: Vec<V>,
            states: [
                { name: Empty, transitions: [{ on: Add, to: Holding }] },
                { name: Holding, data: K = |_, key| key.clone(), transitions: [{ after: 1, to: Empty }],
                  on_exit: |cx| { cx.fsm.context.insert(cx.fsm.state.holding.clone(), V::default()); } },
            ],
        }
    }
    let mut map = HashMap::new();
    let mut index: Index<&str> = Index::start(&mut map);
    index.emit(IndexSignal::<&str>::Add("a"), &mut map);
    index.tick(&mut map);
    assert_eq!(map, HashMap::from([("a", 0)]));
}

#[test]
fn a_const_parameter_can_be_a_delay() {
    fsm! {
        Timer<const TICKS: usize> for [u8; TICKS] {
            initial: Running,
            states: [
                { name: Running, transitions: [{ after: TICKS, to: Cooling }] },
                { name: Cooling, transitions: [{ after: TICKS * 2, to: Done }] },
                { name: Done, final: true },
            ],
        }
    }
    assert_eq!(Timer::start(&mut [0; 5]).ticks_until_due(), Some(5));
    assert_eq!(
        Timer::start_in(&[(TimerState::Cooling, 0)], &mut [0; 3]).unwrap().ticks_until_due(),
        Some(6)
    );
}

#[test]
fn data_and_payloads_may_borrow() {
    fsm! {
        Lexer<'text, T: ?Sized> for Vec<&'text T> {
            initial: Reading,
            endless: true,
            signals: [Word(&'text T)],
            data: Option<&'text T>,
            states: [{ name: Reading, transitions: [{ on: Word, internal: true, action: |cx, word| {
                let earlier = cx.fsm.data.replace(word);
                cx.extend(earlier);
            } }] }],
        }
    }
    let (text, mut words) = (String::from("one two three"), Vec::new());
    let mut lexer = Lexer::start(&mut words);
    assert!(text.split(' ').all(|word| lexer.emit(LexerSignal::Word(word), &mut words)));
    assert_eq!(words, ["one", "two"]);
}

#[test]
fn a_payload_may_be_an_associated_type_with_a_bound_on_another_parameter() {
    fsm! {
        Feed<I, T> for Vec<T> where I: Iterator<Item = T>, T: Clone {
            initial: Hungry,
            signals: [Item(I::Item)],
            states: [
                { name: Hungry, transitions: [{ on: Item, to: Fed, action: |cx, item| cx.push(item.clone()) }] },
                { name: Fed, final: true },
            ],
        }
    }
    let mut items = Vec::new();
    Feed::<std::ops::Range<u8>, u8>::start(&mut items).emit(FeedSignal::Item(4), &mut items);
    assert_eq!(items, [4]);
}
