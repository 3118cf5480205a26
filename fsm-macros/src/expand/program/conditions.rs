//! Prints a lowered program's tests.

use fsm_core::CellKind;
use fsm_template::ir::{Mark, Test, Wait};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::printer::Printer;
use crate::expand::numbers::Kind;
use crate::expand::shorthands::Shorthand;
use crate::expand::syntax::{call, number};

impl Printer<'_> {
    fn is_set_by_firing(&self, mark: u32) -> bool {
        let chart = self.expander.analysis.chart();
        chart.is_some_and(|it| matches!(it.routines().marks[mark as usize], Mark::Fresh(_)))
    }

    pub(super) fn mark(&self, mark: u32) -> TokenStream {
        let mark = self.number(Kind::Mark, mark);
        quote!(self.run.frame.buffers.marks[#mark])
    }

    pub(in crate::expand) fn test(&self, test: &Test) -> TokenStream {
        match *test {
            Test::Not(ref inner) => {
                let inner = self.operand(inner);
                quote!(!#inner)
            }
            Test::All(ref parts) | Test::Any(ref parts) => {
                let (is_all, operands) =
                    (matches!(test, Test::All(_)), parts.iter().map(|part| self.operand(part)));
                match (parts.is_empty(), is_all) {
                    (true, _) => quote!(#is_all),
                    (false, true) => quote!(#(#operands)&&*),
                    (false, false) => quote!(#(#operands)||*),
                }
            }
            Test::Noted(subject, ref inner) => self.noted(subject, inner),
            Test::Hook(hook) => self.value(hook),
            Test::In { lane, ref states } => {
                let (subject, pattern) = (self.cell(CellKind::Lane, lane), self.pattern(states));
                quote!(::core::matches!(#subject, #pattern))
            }
            Test::Chance { word, threshold } => {
                let word = self.cell_number(CellKind::Word, word);
                quote!(self.run.chance(#word, #threshold))
            }
            Test::Due(timer) | Test::Waited(timer) => {
                let (clock, wait) =
                    (self.cell_number(CellKind::Clock, timer.clock), self.wait(timer.wait));
                if matches!(test, Test::Waited(_)) {
                    let elapsed = self.shorthand(Shorthand::Elapsed, &clock);
                    return quote!((#elapsed >= #wait));
                }
                let due = self.shorthand(Shorthand::Due, &quote!(#clock, #wait));
                match timer.wait {
                    // Otherwise the timetable would be read first.
                    Wait::Listed(_) => quote!((self.run.frame.header.may_be_due && #due)),
                    _ => due,
                }
            }
            Test::Flag(flag) => self.cell(CellKind::Flag, flag),
            Test::Word(word) => {
                let word = self.cell(CellKind::Word, word);
                quote!(#word != [0; 8])
            }
            Test::Mark(mark) if self.is_set_by_firing(mark) => {
                self.shorthand(Shorthand::IsMarked, &self.number(Kind::Mark, mark))
            }
            Test::Mark(mark) => self.mark(mark),
            Test::Remembers(memo) => {
                let memo = self.cell(CellKind::Memo, memo);
                quote!(#memo.is_some())
            }
            Test::Tree(test) => self.tree_test(test),
            Test::Offer(transition) => {
                call(&quote!(self.run.offer), &self.expander.transition_id(transition))
            }
            Test::Unknown | Test::IsStandIn => unreachable!("only an outline has these"),
            Test::WillExit(state) => {
                call(&quote!(self.run.will_exit), &self.expander.state_id(state))
            }
        }
    }

    fn operand(&self, test: &Test) -> TokenStream {
        if let &Test::Hook(hook) = test {
            return self.enclosed_value(hook);
        }
        let printed = self.test(test);
        if matches!(test, Test::All(_) | Test::Any(_) | Test::Word(_)) {
            quote!((#printed))
        } else {
            printed
        }
    }

    pub(super) fn wait(&self, wait: Wait) -> TokenStream {
        match wait {
            Wait::Fixed(ticks) => number(ticks).into_token_stream(),
            Wait::Constant(hook) => {
                let (machine, name) = (&self.expander.machine, self.expander.names.constant(hook));
                quote!(<#machine>::#name())
            }
            Wait::Word(word) => call(
                &quote!(::core::primitive::u64::from_le_bytes),
                &self.cell(CellKind::Word, word),
            ),
            Wait::Listed(table) => {
                self.expander.timetable_entry(table, |lane| self.cell(CellKind::Lane, lane))
            }
        }
    }
}
