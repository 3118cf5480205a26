//! Prints the operations that choose a block: by tests, by state or by signal.

use std::ops::Range;

use fsm_core::{CellKind, NodeKind, SignalId, StateId};
use fsm_template::ir::{Block, Op, Test};
use proc_macro2::TokenStream;
use quote::quote;

use super::printer::Printer;

/// A range of up to this many states is matched by listing them. Longer lists would make the code of a huge
/// template grow with its square.
pub(super) const MOST_LISTED: usize = 64;

impl Printer<'_> {
    pub(super) fn first(&self, branches: &[(Test, Block)], otherwise: &[Op]) -> TokenStream {
        let tests = branches.iter().map(|(test, _)| self.test(test));
        let blocks = branches.iter().map(|(_, block)| self.block(block));
        let otherwise = (!otherwise.is_empty()).then(|| self.block(otherwise)).into_iter();
        quote!(#(if #tests { #blocks })else* #(else { #otherwise })*)
    }

    pub(super) fn switch(&self, lane: u32, arms: &[(Range<u32>, Block)]) -> TokenStream {
        if is_halved(arms) {
            return self.halves(lane, arms);
        }
        let arm = |(states, block): &(Range<u32>, Block)| {
            let (pattern, block) = (self.pattern(states), self.in_arm(states).block(block));
            quote!(#pattern => { #block })
        };
        let (subject, waits) =
            (self.cell(CellKind::Lane, lane), |it: &&(_, Block)| only_waits(&it.1));
        let waiting = arms.iter().filter(waits).count();
        if lane == 0 || waiting < 2 || waiting == arms.len() {
            let arms = arms.iter().map(arm);
            return quote!(match #subject { #(#arms)* _ => {} });
        }
        // A region's states that only wait share a group, so they have to share a branch too.
        let (others, waiting) =
            (arms.iter().filter(|it| !waits(it)).map(arm), arms.iter().filter(waits).map(arm));
        quote!(match #subject { #(#others)* _ if !self.run.frame.header.may_be_due => {} #(#waiting)* _ => {} })
    }

    /// An arm for several siblings tells nothing new.
    fn in_arm(&self, states: &Range<u32>) -> Self {
        let (tree, first) = (self.expander.analysis.template().tree(), StateId(states.start));
        if tree.covers(first, StateId(states.end - 1)) { self.within(first) } else { *self }
    }

    /// A switch as two, behind a comparison.
    fn halves(&self, lane: u32, arms: &[(Range<u32>, Block)]) -> TokenStream {
        let (first, second) = arms.split_at(arms.len() / 2);
        let (subject, middle) = (
            self.cell(CellKind::Lane, lane),
            self.expander.state_variant(StateId(second[0].0.start)),
        );
        let [first, second] = [first, second].map(|arms| self.switch(lane, arms));
        quote!(if __id(#subject).0 < __id(#middle).0 { #first } else { #second })
    }

    pub(super) fn on_signal(&self, arms: &[(SignalId, Block)], otherwise: &[Op]) -> TokenStream {
        let patterns = arms.iter().map(|&(signal, _)| self.expander.signal_pattern(signal));
        let blocks = arms.iter().map(|(_, block)| self.block(block));
        let is_exhaustive =
            self.expander.has_own_enum() && arms.len() == self.expander.analysis.signals.len();
        let otherwise = (!is_exhaustive).then(|| self.block(otherwise)).into_iter();
        quote!(match *__signal { #(#patterns => { #blocks })* #(_ => { #otherwise })* })
    }

    /// Matches a range of states. A lane never holds a compound one, so those are left out.
    pub(super) fn pattern(&self, states: &Range<u32>) -> TokenStream {
        let (template, variant) =
            (self.expander.analysis.template(), |id| self.expander.state_variant(StateId(id)));
        if states.len() > MOST_LISTED {
            let (first, last, index) =
                (variant(states.start), variant(states.end - 1), quote!(::core::primitive::u32));
            return quote!(__state if (#first as #index..=#last as #index).contains(&(__state as #index)));
        }
        let is_held =
            |&id: &u32| id + 1 == states.end || template.kind(StateId(id)) != NodeKind::Compound;
        let variants = states.clone().filter(is_held).map(variant);
        quote!(#(#variants)|*)
    }
}

/// Whether a switch is one of a few states that each hear a few signals. From four arms on it would become a jump table,
/// which takes a tenth longer than comparisons where signals come in no order.
fn is_halved(arms: &[(Range<u32>, Block)]) -> bool {
    let hears_few =
        |block: &[Op]| matches!(block, [Op::OnSignal(signals, _)] if signals.len() <= 3);
    (4..=12).contains(&arms.len()) && arms.iter().all(|(_, block)| hears_few(block))
}

/// Whether a block does nothing unless a delay is due.
fn only_waits(block: &[Op]) -> bool {
    let is_held_back = |(test, _): &(Test, Block)| match test {
        Test::All(parts) => matches!(parts[..], [Test::Due(_), ..]),
        test => matches!(test, Test::Due(_)),
    };
    matches!(block, [Op::First(branches, otherwise)] if otherwise.is_empty() && branches.iter().all(is_held_back))
}
