//! Prints a lowered program as Rust, operation by operation.

use std::collections::HashMap;
use std::ops::Range;

use fsm_core::{CellKind, NodeKind, SignalId, StateId};
use fsm_template::Chart;
use fsm_template::ir::{Block, Op, Test, Timetable, Wait};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};

use super::copies::Number;
use super::{Expander, number};

/// A range of up to this many states is matched by listing them. Longer lists would make the code of a huge
/// template grow with its square.
const MOST_LISTED: usize = 64;

/// Up to this many timers of a behavior's nodes are aged one by one, and more in a loop.
const MOST_AGED: usize = 8;

#[derive(Clone)]
pub(super) struct Printer<'a> {
    pub(super) expander: &'a Expander<'a>,
    /// The place where the cells are.
    cells: TokenStream,
    /// The constant for each lane.
    lanes: Vec<Ident>,
    /// For a method that several routines share, the numbers that are in its row.
    columns: Option<&'a HashMap<Number, usize>>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(expander: &'a Expander<'a>, cells: TokenStream) -> Self {
        let lanes = expander.lane_owners().map(|owner| expander.names.lane(owner)).collect();
        Self { expander, cells, lanes, columns: None }
    }

    pub(super) fn with_columns(&self, columns: Option<&'a HashMap<Number, usize>>) -> Self {
        Self { columns, ..self.clone() }
    }

    /// A number, as a `u32`.
    pub(super) fn number(&self, it: Number) -> TokenStream {
        self.in_row(it)
            .unwrap_or_else(|| number(self.expander.copies.value(it)).into_token_stream())
    }

    /// The same, as a `usize`.
    pub(super) fn index(&self, it: Number) -> TokenStream {
        self.in_row(it)
            .map_or_else(|| self.number(it), |it| quote!(#it as ::core::primitive::usize))
    }

    fn in_row(&self, it: Number) -> Option<TokenStream> {
        let column = Literal::usize_unsuffixed(*self.columns?.get(&it)?);
        Some(quote!(__in_row(__row, #column)))
    }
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
                    let (id, state) =
                        (self.expander.transition_variant(id), self.expander.state_variant(state));
                    (quote!(self.go(#id, #state);), 3)
                }
                [Op::Go { lane, state }, Op::Stamp { clock }, ..] => {
                    let (lane, state, clock) = (
                        &self.lanes[lane as usize],
                        self.expander.state_variant(state),
                        number(clock),
                    );
                    (quote!(self.enter(__lane::#lane, #state, #clock);), 2)
                }
                [ref op, ..] => self.age_in_a_loop(block).unwrap_or_else(|| (self.op(op), 1)),
                [] => return printed,
            };
            printed.extend(statement);
            block = &block[len..];
        }
    }

    /// One statement for the timers that a block begins by ageing, if they are many, and how many they are.
    fn age_in_a_loop(&self, block: &[Op]) -> Option<(TokenStream, usize)> {
        let timers: Vec<_> = block.iter().map_while(aged_timer).collect();
        let (cells, timers) = (&self.cells, Some(timers).filter(|it| it.len() > MOST_AGED)?);
        let pairs = timers
            .iter()
            .map(|timer| timer.map(|cell| cell as usize))
            .map(|[flag, clock]| quote!((#flag, #clock)));
        let statement = quote! {
            for &(__flag, __clock) in &[#(#pairs),*] {
                if #cells.flags[__flag] {
                    #cells.clocks[__clock] = #cells.clocks[__clock].aged(__ticks);
                }
            }
        };
        Some((statement, timers.len()))
    }

    fn cell(&self, kind: CellKind, index: u32) -> TokenStream {
        let (column, number) = (self.column(kind), self.index(Number::Cell(kind, index)));
        let lane = self.lanes.get(index as usize).filter(|_| kind == CellKind::Lane);
        lane.map_or_else(|| quote!(#column[#number]), |lane| quote!(#column[__lane::#lane]))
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
            Op::Switch { lane, ref arms } if is_halved(arms) => self.halves(lane, arms),
            Op::Switch { lane, ref arms } => self.switch(lane, arms),
            Op::OnSignal(ref arms, ref otherwise) => self.on_signal(arms, otherwise),
            Op::While(ref test, ref body) => {
                let (test, body) = (self.test(test), self.block(body));
                quote!(while #test { #body })
            }
            Op::Call(routine) => {
                let Expander { names, copies, .. } = self.expander;
                let is_shared = copies.columns.contains_key(&copies.routines[routine]);
                let (name, row) =
                    (names.routine(routine), is_shared.then(|| self.index(Number::Row(routine))));
                quote!(self.#name(#row);)
            }
            Op::Run(hook) => statement(&method(self.expander.names.hook(hook))),
            Op::Raise(signal) => {
                let signal = self.expander.signal_variant(signal);
                quote!(self.run.raise(#signal {});)
            }
            Op::Done(state) => {
                statement(&call(&quote!(self.run.done), &self.expander.state_id(state)))
            }
            Op::Build(state) => statement(&method(&self.expander.names.builder(state))),
            Op::Drop(state) => {
                let field = self.expander.data_field(state);
                quote!(self.data.#field = ::core::option::Option::None;)
            }
            Op::Take(transition) => {
                let transition = self.expander.transition_variant(transition);
                quote!(self.begin(#transition);)
            }
            Op::Choose(transition) => {
                let transition = self.expander.transition_id(transition);
                quote!(self.run.frame.room.chosen.choose(#transition);)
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
            Op::Stamp { clock } => statement(&call(
                &quote!(self.stamp),
                &self.index(Number::Cell(CellKind::Clock, clock)),
            )),
            Op::Flip { clock } => statement(&call(
                &quote!(self.run.flip),
                &self.number(Number::Cell(CellKind::Clock, clock)),
            )),
            Op::Measure { word, hook } => {
                let delay = method(self.expander.names.hook(hook));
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
                let (wait, clock) = (self.wait(timer.wait), number(timer.clock));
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

    fn first(&self, branches: &[(Test, Block)], otherwise: &[Op]) -> TokenStream {
        let tests = branches.iter().map(|(test, _)| self.test(test));
        let blocks = branches.iter().map(|(_, block)| self.block(block));
        let otherwise = (!otherwise.is_empty()).then(|| self.block(otherwise)).into_iter();
        quote!(#(if #tests { #blocks })else* #(else { #otherwise })*)
    }

    fn switch(&self, lane: u32, arms: &[(Range<u32>, Block)]) -> TokenStream {
        let (subject, patterns) =
            (self.cell(CellKind::Lane, lane), arms.iter().map(|(states, _)| self.pattern(states)));
        let blocks = arms.iter().map(|(_, block)| self.block(block));
        quote!(match #subject { #(#patterns => { #blocks })* _ => {} })
    }

    /// A switch as two, behind a comparison.
    fn halves(&self, lane: u32, arms: &[(Range<u32>, Block)]) -> TokenStream {
        let (first, second) = arms.split_at(arms.len() / 2);
        let (subject, middle) = (
            self.cell(CellKind::Lane, lane),
            self.expander.state_variant(StateId(second[0].0.start)),
        );
        let [first, second] = [first, second].map(|arms| {
            if is_halved(arms) { self.halves(lane, arms) } else { self.switch(lane, arms) }
        });
        quote!(if __id(#subject).0 < __id(#middle).0 { #first } else { #second })
    }

    fn on_signal(&self, arms: &[(SignalId, Block)], otherwise: &[Op]) -> TokenStream {
        let signals = arms.iter().map(|&(signal, _)| self.expander.signal_variant(signal));
        let (blocks, otherwise) =
            (arms.iter().map(|(_, block)| self.block(block)), self.block(otherwise));
        quote!(match *__signal { #(#signals { .. } => { #blocks })* _ => { #otherwise } })
    }

    /// Matches a range of states. A lane never holds a compound one, so those are left out.
    fn pattern(&self, states: &Range<u32>) -> TokenStream {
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
        let (column, first) = (self.column(kind), self.index(Number::Cell(kind, cells.start)));
        let len = number(cells.end - cells.start);
        quote!(#column[#first..][..#len].fill(#initial);)
    }

    fn mark(&self, mark: u32) -> TokenStream {
        let mark = self.index(Number::Mark(mark));
        quote!(self.run.frame.room.marks[#mark])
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
            Test::Guard(transition, ref guard) if super::IS_INSPECTED => {
                let (transition, guard) =
                    (self.expander.transition_id(transition), self.test(guard));
                quote!(({ let __passed = #guard; self.run.frame.tried(#transition, __passed) }))
            }
            Test::Guard(_, ref guard) => self.operand(guard),
            Test::Hook(hook) => method(self.expander.names.hook(hook)),
            Test::In { lane, ref states } => {
                let (subject, pattern) = (self.cell(CellKind::Lane, lane), self.pattern(states));
                quote!(::core::matches!(#subject, #pattern))
            }
            Test::Chance { word, threshold } => quote!(self.run.chance(#word, #threshold)),
            Test::Due(timer) => {
                let (clock, wait) =
                    (self.index(Number::Cell(CellKind::Clock, timer.clock)), self.wait(timer.wait));
                quote!(self.due(#clock, #wait))
            }
            Test::Flag(flag) => self.cell(CellKind::Flag, flag),
            Test::Word(word) => {
                let word = self.cell(CellKind::Word, word);
                quote!(#word != [0; 8])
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
            Test::WillExit(state) => {
                call(&quote!(self.run.will_exit), &self.expander.state_id(state))
            }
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
                let routines = self.expander.analysis.chart().map(Chart::routines);
                routines.map(|it| self.listed(&it.timetables[table])).unwrap_or_default()
            }
        }
    }

    fn listed(&self, Timetable { lane, first, entries }: &Timetable) -> TokenStream {
        let entries = entries.iter().map(|waits| match waits[..] {
            [wait] => self.wait(wait),
            ref waits => {
                let waits = waits.iter().map(|&wait| self.wait(wait));
                quote!(__fsm::shortest(&[#(#waits),*]))
            }
        });
        let (state, first) =
            (self.cell(CellKind::Lane, *lane), self.expander.state_variant(*first));
        quote!(__fsm::listed(const { &[#(#entries),*] }, #first, #state))
    }
}

/// Whether a switch is one of a few states that each hear a few signals. From four arms on it would become a jump table,
/// which takes a tenth longer than comparisons where signals come in no order.
fn is_halved(arms: &[(Range<u32>, Block)]) -> bool {
    let hears_few =
        |block: &[Op]| matches!(block, [Op::OnSignal(signals, _)] if signals.len() <= 3);
    (4..=12).contains(&arms.len()) && arms.iter().all(|(_, block)| hears_few(block))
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

fn call(function: &TokenStream, argument: &TokenStream) -> TokenStream {
    quote!(#function(#argument))
}

fn statement(expression: &TokenStream) -> TokenStream {
    quote!(#expression;)
}

fn assign(place: &TokenStream, value: &TokenStream) -> TokenStream {
    quote!(#place = #value;)
}
