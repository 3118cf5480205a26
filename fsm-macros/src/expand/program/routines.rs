//! Prints a lowered program as Rust, operation by operation.

use std::ops::Range;

use fsm_core::{CellKind, NodeKind, SignalId, StateId};
use fsm_template::ir::{Block, Mark, Op, Test, Wait};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::expand::Expander;
use crate::expand::copies::Operand;
use crate::expand::numbers::{Kind, Number};
use crate::expand::shorthands::Shorthand;
use crate::expand::syntax::{call, number};

/// More go in an array, or clippy would warn in the user's crate.
const MOST_ARGUMENTS: usize = 6;

/// A range of up to this many states is matched by listing them. Longer lists would make the code of a huge
/// template grow with its square.
const MOST_LISTED: usize = 64;

/// Up to this many timers of a behavior's nodes are aged one by one, and more in a loop.
const MOST_AGED: usize = 8;

/// How the code that is printed gets at the machine.
#[derive(Clone, Copy)]
pub(in crate::expand) enum Access {
    /// It is a method of a call.
    Call,
    /// It is a method of the machine.
    Machine,
    /// It is given only the cells.
    Cells,
}

#[derive(Clone, Copy)]
pub(in crate::expand) struct Printer<'a> {
    pub(super) expander: &'a Expander<'a>,
    access: Access,
    /// A state that is known to be active, after which shared cells are named.
    active: StateId,
    /// Whether a transition has fired since, so that only the cells which it clears are still that state's.
    has_fired: bool,
    /// The routine whose method is being printed.
    routine: Option<usize>,
    /// Whether the observer gets a note of each thing that is read.
    pub(super) notes_reads: bool,
}

impl<'a> Printer<'a> {
    pub(in crate::expand) fn new(expander: &'a Expander<'a>, access: Access) -> Self {
        Self {
            expander,
            access,
            active: StateId::ROOT,
            has_fired: false,
            routine: None,
            notes_reads: false,
        }
    }

    pub(super) fn within(self, active: StateId) -> Self {
        Self { active, has_fired: false, ..self }
    }

    pub(super) fn fired(self) -> Self {
        Self { has_fired: true, ..self }
    }

    /// The method of a shared routine. One that serves several uses of a subtree is told where their numbers begin.
    pub(super) fn method(self, routine: usize, block: &[Op]) -> TokenStream {
        let (this, Expander { names, copies, .. }) =
            (Self { routine: Some(routine), ..self }, self.expander);
        let parameters =
            (0..copies.arguments[routine].len()).map(|place| this.parameter(routine, place));
        let (name, body) = (names.routine(routine), this.routine(block));
        let (count, index) = (parameters.len(), quote!(::core::primitive::usize));
        if count > MOST_ARGUMENTS {
            quote!(#[inline] fn #name(&mut self, [#(#parameters),*]: [#index; #count]) { #body })
        } else {
            quote!(#[inline] fn #name(&mut self #(, #parameters: #index)*) { #body })
        }
    }

    fn parameter(&self, routine: usize, place: usize) -> Ident {
        let arguments = &self.expander.copies.arguments[routine];
        let Number(kind, _) = arguments[place];
        match arguments[..place].iter().filter(|it| it.0 == kind).count() {
            0 => format_ident!("__first_{}", kind.noun()),
            earlier => format_ident!("__first_{}_{}", kind.noun(), earlier + 1),
        }
    }

    /// A number, as a `usize`.
    pub(super) fn number(&self, kind: Kind, value: u32) -> TokenStream {
        self.operand_number(Operand::Own(Number(kind, value)))
    }

    pub(super) fn cell_number(&self, kind: CellKind, cell: u32) -> TokenStream {
        self.number(Kind::Cell(kind), cell)
    }

    fn operand_number(&self, operand: Operand) -> TokenStream {
        let Expander { copies, constants, names, .. } = self.expander;
        let number @ Number(kind, value) = copies.value(operand);
        let active = if self.has_fired { StateId::ROOT } else { self.active };
        let relative =
            self.routine.and_then(|it| Some((it, *copies.parameters.get(&it)?.get(&operand)?)));
        let Some((routine, place)) = relative else {
            return self.expander.constant(number, active).into_token_stream();
        };
        let name = format!("{}_offset", constants.name(number, active, names));
        let offset =
            constants.constant(Number(kind, value - copies.arguments[routine][place].1), name);
        let first = self.parameter(routine, place);
        quote!(#first + #offset)
    }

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

    fn shorthand(&self, shorthand: Shorthand, arguments: &impl ToTokens) -> TokenStream {
        let name = self.expander.shorthand(shorthand);
        quote!(self.#name(#arguments))
    }

    fn cell(&self, kind: CellKind, index: u32) -> TokenStream {
        let (column, number) = (self.column(kind), self.cell_number(kind, index));
        quote!(#column[#number])
    }

    fn cells(&self) -> TokenStream {
        match self.access {
            Access::Call => quote!(self.run.cells),
            Access::Machine => quote!(self.instance.cells),
            Access::Cells => quote!(__cells),
        }
    }

    pub(super) fn now(&self) -> TokenStream {
        if matches!(self.access, Access::Call) {
            quote!(self.run.frame.header.now)
        } else {
            quote!(__now)
        }
    }

    pub(super) fn column(&self, kind: CellKind) -> TokenStream {
        let cells = self.cells();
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
                let (name, places) = (names.routine(routine), 0..copies.arguments[routine].len());
                let arguments =
                    places.map(|place| self.operand_number(Operand::Argument { routine, place }));
                if arguments.len() > MOST_ARGUMENTS {
                    quote!(self.#name([#(#arguments),*]);)
                } else {
                    quote!(self.#name(#(#arguments),*);)
                }
            }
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

    fn first(&self, branches: &[(Test, Block)], otherwise: &[Op]) -> TokenStream {
        let tests = branches.iter().map(|(test, _)| self.test(test));
        let blocks = branches.iter().map(|(_, block)| self.block(block));
        let otherwise = (!otherwise.is_empty()).then(|| self.block(otherwise)).into_iter();
        quote!(#(if #tests { #blocks })else* #(else { #otherwise })*)
    }

    fn switch(&self, lane: u32, arms: &[(Range<u32>, Block)]) -> TokenStream {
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
        let [first, second] = [first, second].map(|arms| {
            if is_halved(arms) { self.halves(lane, arms) } else { self.switch(lane, arms) }
        });
        quote!(if __id(#subject).0 < __id(#middle).0 { #first } else { #second })
    }

    fn on_signal(&self, arms: &[(SignalId, Block)], otherwise: &[Op]) -> TokenStream {
        let patterns = arms.iter().map(|&(signal, _)| self.expander.signal_pattern(signal));
        let blocks = arms.iter().map(|(_, block)| self.block(block));
        let is_exhaustive =
            self.expander.has_own_enum() && arms.len() == self.expander.analysis.signals.len();
        let otherwise = (!is_exhaustive).then(|| self.block(otherwise)).into_iter();
        quote!(match *__signal { #(#patterns => { #blocks })* #(_ => { #otherwise })* })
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

    fn is_set_by_firing(&self, mark: u32) -> bool {
        let chart = self.expander.analysis.chart();
        chart.is_some_and(|it| matches!(it.routines().marks[mark as usize], Mark::Fresh(_)))
    }

    fn mark(&self, mark: u32) -> TokenStream {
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
