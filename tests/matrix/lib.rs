//! Each case builds with any features, and as a test it runs.

#![no_std]
#![cfg_attr(not(test), allow(dead_code))]

extern crate alloc;

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::Cell;

/// Has no traits at all.
struct Bare;

type Label = &'static str;

trait Counts {
    fn count(&self);
}

struct Counter(Rc<Cell<u32>>);

impl Counts for Counter {
    fn count(&self) {
        self.0.update(|count| count + 1);
    }
}

struct Frame<'a, 'b, 'c>(&'a mut &'b Counter, #[expect(dead_code)] &'c u32);

impl Frame<'_, '_, '_> {
    fn count(&self) {
        self.0.count();
    }
}

macro_rules! case {
    (
        $name:ident, [$($generics:tt)*], $data:ty, [$($payload:tt)*], [$($context:tt)*],
        |$local:ident, $counted:ident| ($value:expr, $sent:expr, $made:expr)
    ) => {
        mod $name {
            use super::*;

            fsm_runtime::fsm! {
                Case<$($generics)*> for $($context)* {
                    initial: Waiting,
                    data: Option<$data>,
                    signals: [Give($($payload)*)],
                    states: [
                        { name: Waiting, transitions: [
                            { on: Give, when: |_, _payload| true, action: |cx, _payload| cx.count(), to: Holding,
                              data: |cx| cx.fsm.data.take().unwrap() },
                        ] },
                        { name: Holding, data: $data, on_enter: |cx| cx.count(), transitions: [{ after: 2, to: Done }] },
                        { name: Done, final: true },
                    ],
                }
            }

            #[test]
            fn runs() {
                let ($local, $counted) = (7_u32, Rc::new(Cell::new(0)));
                let (value, context) = ($value, &mut $made);
                let mut case = Case::with_data(Some(value)).start(context as &mut $($context)*);
                assert!(case.emit(CaseSignal::Give($sent), context));
                assert!(case.state_data().holding.is_some());
                case.advance(2, context);
                assert_eq!((case.state(), $counted.get(), $local), (CaseState::Done, 2, 7));
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));
