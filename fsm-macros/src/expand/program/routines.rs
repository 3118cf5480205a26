//! Prints a lowered program as Rust, operation by operation.

use std::ops::Range;

use fsm_core::{CellKind, StateId};
use fsm_template::ir::{Op, Test, Wait};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::branches::MOST_LISTED;
use super::printer::Printer;
use crate::expand::numbers::Kind;
use crate::expand::shorthands::Shorthand;
use crate::expand::syntax::{call, number};

/// Up to this many timers of a behavior's nodes are aged one by one, and more in a loop.
const MOST_AGED: usize = 8;

impl Printer<'_> {
    /// The body of a method. It looks up the signal once, which is quicker to check than doing so
    /// in each state. Nothing that could change the machine comes before the match on it.
    pub(super) fn routine(&self, block: &[Op]) -> TokenStream {
        let signal = matches_signal(block).then(|| quote!(let __signal = self.run.signal();));
        let block = self.block(block);
        quote!(#signal #block)
    }

    /// The commonest runs of operations become one call, which is quicker to check than several.
    pub(in crate::expand) fn block(&self, mut block: &[Op]) -> TokenStream {
        let (mut this, mut printed, expander) = (*self, TokenStream::new(), self.expander);
        loop {
            this.has_fired |= matches!(block, [Op::Take(_), ..]);
            let (statement, len) = match *block {
                [Op::Take(id), Op::Go { lane: 0, state }, Op::Stamp { clock: 0 }, ..]
                    if let Some(len) = expander.entry_len(&block[1..]) =>
                {
                    let (id, state) =
                        (expander.transition_variant(id), expander.state_variant(state));
                    let go = expander.shorthand(Shorthand::Go);
                    (quote!(self.#go(#id, #state);), 1 + len)
                }
                [Op::Go { lane, state }, Op::Stamp { clock }, ..]
                    if let Some(len) = expander.entry_len(block) =>
                {
                    let (lane, state, clock) =
                        (expander.lane(lane), expander.state_variant(state), expander.clock(clock));
                    let enter = expander.shorthand(Shorthand::Enter);
                    (quote!(self.#enter(#lane, #state, #clock);), len)
                }
                [ref op, ..] => this.age_in_a_loop(block).unwrap_or_else(|| (this.op(op), 1)),
                [] => return printed,
            };
            printed.extend([statement]);
            block = &block[len..];
        }
    }

    /// One statement for the timers that a block begins by ageing, if they are many, and how many they are.
    fn age_in_a_loop(&self, block: &[Op]) -> Option<(TokenStream, usize)> {
        let timers: Vec<_> = block.iter().map_while(aged_timer).collect();
        let (cells, timers) = (self.cells(), Some(timers).filter(|it| it.len() > MOST_AGED)?);
        let flags =
            timers.iter().map(|&[flag, _]| self.listed_cell(CellKind::Flag, flag, timers.len()));
        let clocks =
            timers.iter().map(|&[_, clock]| self.listed_cell(CellKind::Clock, clock, timers.len()));
        let statement = quote! {
            for &(__flag, __clock) in &[#((#flags, #clocks)),*] {
                if #cells.flags[__flag] {
                    #cells.clocks[__clock] = #cells.clocks[__clock].aged(__ticks);
                }
            }
        };
        Some((statement, timers.len()))
    }

    /// A cell in a list. Only the uses of subtrees make a long one, and each constant takes time to check.
    fn listed_cell(&self, kind: CellKind, cell: u32, len: usize) -> TokenStream {
        if len > MOST_LISTED {
            number(cell).into_token_stream()
        } else {
            self.cell_number(kind, cell)
        }
    }

    fn op(&self, op: &Op) -> TokenStream {
        let (lane_at, memo_at) =
            (|lane| self.cell(CellKind::Lane, lane), |memo| self.cell(CellKind::Memo, memo));
        match *op {
            Op::First(ref branches, ref otherwise) => self.first(branches, otherwise),
            Op::Switch { lane, ref arms } => self.switch(lane, arms),
            Op::OnSignal(ref arms, ref otherwise) => self.on_signal(arms, otherwise),
            Op::While(ref test, ref body) => {
                let (test, body) = (self.test(test), self.block(body));
                quote!(while #test { #body })
            }
            Op::Call(routine) => self.routine_call(routine),
            Op::Run(hook) => self.action(hook),
            Op::Start(variable) => self.start(variable),
            Op::Defer(deferral) => {
                let deferral =
                    self.number(Kind::Deferral, u32::try_from(deferral).unwrap_or(u32::MAX));
                quote!(self.run.frame.header.defer(#deferral);)
            }
            Op::Replan => quote!(self.run.frame.header.has_changed = true;),
            Op::Watch(hook) => self.watch(hook),
            Op::Raise(signal) => {
                let signal = self.expander.signal_variant(signal);
                quote!(self.run.raise(#signal {});)
            }
            Op::Done(state) => {
                statement(&call(&quote!(self.run.done), &self.expander.state_id(state)))
            }
            Op::Build(state) => statement(&method(&self.expander.names.builder(state))),
            Op::Drop(state) => {
                let fields = self.expander.held_fields(state);
                quote!(#(self.data.#fields = ::core::option::Option::None;)*)
            }
            Op::Take(transition) => {
                let transition = self.expander.transition_variant(transition);
                statement(&self.shorthand(Shorthand::Begin, &transition))
            }
            Op::Choose(transition) => {
                let transition = self.expander.transition_id(transition);
                quote!(self.run.choose(#transition);)
            }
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
            Op::Stamp { clock } => statement(
                &self.shorthand(Shorthand::Stamp, &self.cell_number(CellKind::Clock, clock)),
            ),
            Op::Flip { clock } => {
                statement(&call(&quote!(self.run.flip), &self.cell_number(CellKind::Clock, clock)))
            }
            Op::Measure { word, hook } => {
                let delay = self.delay(hook);
                assign(&self.cell(CellKind::Word, word), &quote!(#delay.to_le_bytes()))
            }
            Op::Flag { flag, ref value } => {
                assign(&self.cell(CellKind::Flag, flag), &self.test(value))
            }
            Op::Mark { mark, ref value } => assign(&self.mark(mark), &self.test(value)),
            Op::Clear(kind, ref cells) => self.clear(kind, cells),
            Op::Tree(op) => self.tree_op(op),
            Op::Poll => quote!(__waiting.poll();),
            Op::Await(timer) => {
                let (wait, clock) =
                    (self.wait(timer.wait), self.cell_number(CellKind::Clock, timer.clock));
                let is_listed = matches!(timer.wait, Wait::Listed(_));
                let delay = if is_listed { quote!(listed_delay) } else { quote!(delay) };
                quote!(__waiting.#delay(#clock, #wait);)
            }
            Op::Age { clock } => {
                let clock = self.cell(CellKind::Clock, clock);
                quote!(#clock = #clock.aged(__ticks);)
            }
        }
    }

    fn clear(&self, kind: CellKind, cells: &Range<u32>) -> TokenStream {
        let initial = match kind {
            CellKind::Lane => self.expander.state_variant(StateId::UNUSED).into_token_stream(),
            CellKind::Memo => quote!(::core::option::Option::None),
            CellKind::Clock => quote!(__fsm::Stamp::ZERO),
            CellKind::Word => quote!([0; 8]),
            CellKind::Flag => quote!(false),
        };
        let this = self.within(self.active);
        if cells.len() == 1 {
            return assign(&this.cell(kind, cells.start), &initial);
        }
        let [first, last] = [cells.start, cells.end - 1].map(|cell| this.cell_number(kind, cell));
        let column = self.column(kind);
        quote!(#column[#first..=#last].fill(#initial);)
    }
}

fn matches_signal(block: &[Op]) -> bool {
    match block.first() {
        Some(Op::Switch { arms, .. }) => arms.iter().any(|(_, arm)| matches_signal(arm)),
        first => matches!(first, Some(Op::OnSignal(..))),
    }
}

/// The flag and the clock of an operation that ages a clock if a flag is set.
fn aged_timer(op: &Op) -> Option<[u32; 2]> {
    let Op::First(branches, otherwise) = op else { return None };
    let ([(Test::Flag(flag), block)], []) = (&branches[..], &otherwise[..]) else { return None };
    let [Op::Age { clock }] = block[..] else { return None };
    Some([*flag, clock])
}

fn method(name: &Ident) -> TokenStream {
    quote!(self.#name())
}

fn statement(expression: &TokenStream) -> TokenStream {
    quote!(#expression;)
}

fn assign(place: &TokenStream, value: &impl ToTokens) -> TokenStream {
    quote!(#place = #value;)
}
