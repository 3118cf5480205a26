//! Prints a lowered program as Rust, operation by operation.

use std::ops::Range;

use fsm_core::{CellKind, NodeKind, SignalId, StateId};
use fsm_template::ir::{Block, Op, Test, Wait};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::hooks::{builder_name, hook_name};
use super::{Expander, number};

pub(super) fn routine_name(index: usize) -> Ident {
    format_ident!("__routine{index}")
}

pub(super) struct Printer<'a> {
    pub(super) expander: &'a Expander<'a>,
    /// The place where the cells are.
    pub(super) cells: TokenStream,
    /// Whether a processor can tell the state from what ran before: a machine's own last step, or
    /// a pool's last machine.
    pub(super) is_predictable: bool,
}

impl Printer<'_> {
    /// The body of a method. It looks up the signal once, which is quicker to check than doing so
    /// in each state. Nothing that could change the machine comes before the match on it.
    pub(super) fn routine(&self, block: &[Op]) -> TokenStream {
        let signal = matches_signal(block).then(|| quote!(let __signal = self.run.signal();));
        let block = self.block(block);
        quote!(#signal #block)
    }

    /// The commonest runs of operations become one call, which is quicker to check than several.
    pub(super) fn block(&self, mut block: &[Op]) -> TokenStream {
        let mut printed = TokenStream::new();
        loop {
            let (statement, len) = match *block {
                [Op::Take(id), Op::Go { lane: 0, state }, Op::Stamp { clock: 0 }, ..] => {
                    let (id, state) = (number(id.0), self.expander.state_variant(state));
                    (quote!(self.__go(#id, #state);), 3)
                }
                [Op::Go { lane, state }, Op::Stamp { clock }, ..] => {
                    let (lane, state, clock) =
                        (number(lane), self.expander.state_variant(state), number(clock));
                    (quote!(self.__enter(#lane, #state, #clock);), 2)
                }
                [ref op, ..] => (self.op(op), 1),
                [] => return printed,
            };
            printed.extend(statement);
            block = &block[len..];
        }
    }

    fn cell(&self, kind: CellKind, index: u32) -> TokenStream {
        let (column, index) = (self.column(kind), number(index));
        quote!(#column[#index])
    }

    fn column(&self, kind: CellKind) -> TokenStream {
        let cells = &self.cells;
        match kind {
            CellKind::Lane => quote!(#cells.lanes),
            CellKind::Memo => quote!(#cells.memos),
            CellKind::Clock => quote!(#cells.clocks),
            CellKind::Word => quote!(#cells.words),
            CellKind::Flag => quote!(#cells.flags),
        }
    }

    fn op(&self, op: &Op) -> TokenStream {
        let (lane_at, memo_at) =
            (|lane| self.cell(CellKind::Lane, lane), |memo| self.cell(CellKind::Memo, memo));
        match *op {
            Op::First(ref branches, ref otherwise) => self.first(branches, otherwise),
            Op::Switch { lane, ref arms } if self.is_predictable => self.decision_tree(lane, arms),
            Op::Switch { lane, ref arms } => self.switch(lane, arms),
            Op::OnSignal(ref arms, ref otherwise) => self.on_signal(arms, otherwise),
            Op::While(ref test, ref body) => {
                let (test, body) = (self.test(test), self.block(body));
                quote!(while #test { #body })
            }
            Op::Call(routine) => statement(&method(&routine_name(routine))),
            Op::Run(hook) => statement(&method(&hook_name(hook))),
            Op::Raise(signal) => {
                let signal = self.expander.signal_variant(signal);
                quote!(self.run.raise(#signal {});)
            }
            Op::Done(state) => statement(&run("done", state.0)),
            Op::Build(state) => statement(&method(&builder_name(state))),
            Op::Drop(state) => {
                let field = self.expander.data_field(state);
                quote!(self.data.#field = ::core::option::Option::None;)
            }
            Op::Take(transition) => {
                let transition = number(transition.0);
                quote!(self.__take(#transition);)
            }
            Op::Fire => quote!(__fsm::Program::fire(self);),
            Op::End => quote!(self.run.end();),
            Op::Go { lane, state } => assign(&lane_at(lane), &self.expander.state_variant(state)),
            Op::Remember { memo, lane } => {
                assign(&memo_at(memo), &call(&quote!(::core::option::Option::Some), &lane_at(lane)))
            }
            Op::Recall { lane, memo } => {
                assign(&lane_at(lane), &call(&quote!(__fsm::alive), &memo_at(memo)))
            }
            Op::Move { to, from } => {
                let from = memo_at(from);
                assign(&memo_at(to), &quote!(#from.take()))
            }
            Op::Stamp { clock } => statement(&run("stamp", clock)),
            Op::Flip { clock } => statement(&run("flip", clock)),
            Op::Measure { word, hook } => {
                let delay = method(&hook_name(hook));
                assign(&self.cell(CellKind::Word, word), &quote!(#delay.to_le_bytes()))
            }
            Op::Flag { flag, ref value } => {
                assign(&self.cell(CellKind::Flag, flag), &self.test(value))
            }
            Op::Mark { mark, ref value } => assign(&mark_at(mark), &self.test(value)),
            Op::Clear(kind, ref cells) => self.clear(kind, cells),
            Op::Tree(op) => self.expander.tree_op(op),
            Op::Poll => quote!(__wake.polls = true;),
            Op::Await(timer) => {
                let (wait, clock) =
                    (self.wait(timer.wait), self.cell(CellKind::Clock, timer.clock));
                quote!(__wake.delay(#wait, #clock.elapsed(__now));)
            }
            Op::Age { clock } => {
                let clock = self.cell(CellKind::Clock, clock);
                quote!(#clock = #clock.aged(__ticks);)
            }
        }
    }

    fn first(&self, branches: &[(Test, Block)], otherwise: &[Op]) -> TokenStream {
        let tests = branches.iter().map(|(test, _)| self.test(test));
        let blocks = branches.iter().map(|(_, block)| self.block(block));
        let otherwise = (!otherwise.is_empty()).then(|| self.block(otherwise)).into_iter();
        quote!(#(if #tests { #blocks })else* #(else { #otherwise })*)
    }

    fn switch(&self, lane: u32, arms: &[(Range<u32>, Block)]) -> TokenStream {
        let (subject, patterns) = self.patterns(lane, arms.iter().map(|(states, _)| states));
        let blocks = arms.iter().map(|(_, block)| self.block(block));
        quote!(match #subject { #(#patterns => { #blocks })* _ => {} })
    }

    /// A jump table is slower than a few comparisons that predict well, unless the arms have tables
    /// of their own. A match of up to three arms does not become one.
    fn decision_tree(&self, lane: u32, arms: &[(Range<u32>, Block)]) -> TokenStream {
        let has_table = |op: &Op| matches!(op, Op::OnSignal(signals, _) if signals.len() > 3);
        if !(4..=24).contains(&arms.len())
            || arms.iter().any(|(_, block)| block.iter().any(has_table))
        {
            return self.switch(lane, arms);
        }
        let (low, high) = arms.split_at(arms.len() / 2);
        let (state, middle) = (self.cell(CellKind::Lane, lane), number(high[0].0.start - 1));
        let (low, high) = (self.decision_tree(lane, low), self.decision_tree(lane, high));
        quote!(if (#state as ::core::primitive::u32) < #middle { #low } else { #high })
    }

    fn on_signal(&self, arms: &[(SignalId, Block)], otherwise: &[Op]) -> TokenStream {
        let signals = arms.iter().map(|&(signal, _)| self.expander.signal_variant(signal));
        let (blocks, otherwise) =
            (arms.iter().map(|(_, block)| self.block(block)), self.block(otherwise));
        quote!(match *__signal { #(#signals { .. } => { #blocks })* _ => { #otherwise } })
    }

    /// What to match on, and a pattern for each range of states. Rust has no ranges of variants, so
    /// where listing them would be long, their numbers stand in.
    fn patterns<'r>(
        &self,
        lane: u32,
        ranges: impl Iterator<Item = &'r Range<u32>> + Clone,
    ) -> (TokenStream, Vec<TokenStream>) {
        const FEW: usize = 6;
        let (lane, template) = (self.cell(CellKind::Lane, lane), self.expander.analysis.template());
        let listed = |states: &Range<u32>| {
            let held = states
                .clone()
                .map(StateId)
                .filter(|&state| states.len() == 1 || template.kind(state) != NodeKind::Compound);
            let variants = held.map(|state| self.expander.state_variant(state));
            quote!(#(#variants)|*)
        };
        let has_variant = |states: &Range<u32>| {
            states.len() == 1 || template.kind(StateId(states.end - 1)) != NodeKind::Compound
        };
        if ranges.clone().all(|states| states.len() <= FEW && has_variant(states)) {
            return (lane, ranges.map(listed).collect());
        }
        let numbered = |states: &Range<u32>| {
            let (first, end) = (number(states.start - 1), number(states.end - 1));
            quote!(#first..#end)
        };
        (quote!(#lane as ::core::primitive::u32), ranges.map(numbered).collect())
    }

    fn clear(&self, kind: CellKind, cells: &Range<u32>) -> TokenStream {
        let initial = match kind {
            CellKind::Lane => self.expander.state_variant(StateId::UNUSED),
            CellKind::Memo => quote!(::core::option::Option::None),
            CellKind::Clock => quote!(__fsm::Stamp::ZERO),
            CellKind::Word => quote!([0; 8]),
            CellKind::Flag => quote!(false),
        };
        if cells.len() == 1 {
            return assign(&self.cell(kind, cells.start), &initial);
        }
        let (column, first, end) = (self.column(kind), number(cells.start), number(cells.end));
        quote!(#column[#first..#end].fill(#initial);)
    }

    pub(super) fn test(&self, test: &Test) -> TokenStream {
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
            Test::Guard(transition, ref guard) if cfg!(feature = "inspect") => {
                let (transition, guard) = (number(transition.0), self.test(guard));
                quote!(({ let __passed = #guard; self.run.frame.tried(__fsm::TransitionId(#transition), __passed) }))
            }
            Test::Guard(_, ref guard) => self.operand(guard),
            Test::Hook(hook) => method(&hook_name(hook)),
            Test::In { lane, ref states } => {
                let (subject, patterns) = self.patterns(lane, std::iter::once(states));
                quote!(::core::matches!(#subject, #(#patterns)*))
            }
            Test::Chance { word, threshold } => quote!(self.run.chance(#word, #threshold)),
            Test::Due(timer) => {
                let (clock, wait) = (number(timer.clock), self.wait(timer.wait));
                quote!(self.run.is_due(#clock, #wait))
            }
            Test::Flag(flag) => self.cell(CellKind::Flag, flag),
            Test::Word(word) => {
                let word = self.cell(CellKind::Word, word);
                quote!(#word != [0; 8])
            }
            Test::Mark(mark) => mark_at(mark),
            Test::Remembers(memo) => {
                let memo = self.cell(CellKind::Memo, memo);
                quote!(#memo.is_some())
            }
            Test::Tree(test) => self.expander.tree_test(test),
            Test::Offer(transition) => run("offer", transition.0),
            Test::WillExit(state) => run("will_exit", state.0),
        }
    }

    fn operand(&self, test: &Test) -> TokenStream {
        let printed = self.test(test);
        if matches!(test, Test::All(_) | Test::Any(_) | Test::Word(_)) {
            quote!((#printed))
        } else {
            printed
        }
    }

    fn wait(&self, wait: Wait) -> TokenStream {
        match wait {
            Wait::Fixed(ticks) => quote!(#ticks),
            Wait::Constant(hook) => {
                let (machine, name) = (&self.expander.machine, hook_name(hook));
                quote!(<#machine>::#name())
            }
            Wait::Word(word) => call(
                &quote!(::core::primitive::u64::from_le_bytes),
                &self.cell(CellKind::Word, word),
            ),
        }
    }
}

fn matches_signal(block: &[Op]) -> bool {
    match block.first() {
        Some(Op::Switch { arms, .. }) => arms.iter().any(|(_, arm)| matches_signal(arm)),
        first => matches!(first, Some(Op::OnSignal(..))),
    }
}

fn mark_at(mark: u32) -> TokenStream {
    let mark = number(mark);
    quote!(self.run.frame.marks[#mark])
}

fn method(name: &Ident) -> TokenStream {
    quote!(self.#name())
}

/// A call to a method of `Run`.
fn run(name: &str, argument: u32) -> TokenStream {
    let (name, argument) = (format_ident!("{name}"), number(argument));
    quote!(self.run.#name(#argument))
}

fn call(function: &TokenStream, argument: &TokenStream) -> TokenStream {
    quote!(#function(#argument))
}

fn statement(expression: &TokenStream) -> TokenStream {
    quote!(#expression;)
}

fn assign(place: &TokenStream, value: &TokenStream) -> TokenStream {
    quote!(#place = #value;)
}
