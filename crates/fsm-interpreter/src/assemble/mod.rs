//! Flattens a program. Blocks are assembled from their end, so a successor is always known.

mod expressions;
mod for_prover;

use std::ops::Range;

use fsm_core::{CellKind, Node, Phase, StateId, Subject};
use fsm_template::Chart;
use fsm_template::ast::HookId;
use fsm_template::ir::{Block, Op, Routines, Test, Timer, Timetable, TreeTest, Wait};

use crate::abstraction::{Abstraction, Question, Tracking};
use crate::code::{self, Code, Entries, Instruction, Label, RETURN, SIGNAL, Step};
use crate::memory::Bases;

/// Who the code is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose<'a> {
    Prover(Abstraction<'a>),
    Game,
}

impl Purpose<'_> {
    fn is_game(self) -> bool {
        self == Self::Game
    }

    fn keeps(self, variable: usize) -> bool {
        match self {
            Self::Prover(abstraction) => abstraction.variables[variable] > Tracking::Free,
            Self::Game => true,
        }
    }
}

pub(crate) fn assemble(chart: &Chart, purpose: Purpose<'_>) -> Code {
    let (routines, cells) = (chart.routines(), chart.sizes().cells);
    let bases = Bases(std::array::from_fn(|kind| cells[..kind].iter().sum()));
    let mut this = Assembler {
        chart,
        code: Code { bases, ..Code::default() },
        shared: Vec::new(),
        purpose,
        is_hidden_lane: Vec::new(),
    };
    this.is_hidden_lane = this.hidden_lanes();
    this.link_variables();
    for Timetable { lane, first, entries } in &routines.timetables {
        let shortest =
            |waits: &Vec<Wait>| waits.iter().copied().map(ticks).fold(u64::MAX, u64::min);
        let waits = entries.iter().map(shortest).collect();
        this.code.timetables.push(code::Timetable { lane: *lane, first: first.0.into(), waits });
    }
    for (_, block) in &routines.shared {
        let label = this.routine(block);
        this.shared.push(label);
    }
    let transitions = if routines.phases.is_empty() { 0 } else { chart.shape().edges.len() };
    let mut phases = vec![[RETURN; Phase::ALL.len()]; transitions];
    this.code.firings = vec![RETURN; if purpose.is_game() { transitions } else { 0 }];
    for (transition, blocks) in &routines.phases {
        phases[transition.index()] = blocks.each_ref().map(|block| this.routine(block));
        if purpose.is_game() {
            this.code.firings[transition.index()] =
                blocks.iter().rfold(RETURN, |next, block| this.block(block, next));
        }
    }
    this.code.used_phases = routines.used_phases().collect();
    this.entries();
    Code {
        start: this.routine(&routines.start),
        placed: this.routine(&routines.placed),
        entry_hooks: routines.entry_hooks.iter().map(|block| this.routine(block)).collect(),
        jumps: routines
            .jumps
            .iter()
            .map(|parts| parts.each_ref().map(|it| this.routine(it)))
            .collect(),
        dones: routines.dones.iter().map(|(state, block)| (*state, this.routine(block))).collect(),
        always: this.routine(&routines.always),
        guards: routines
            .guards
            .iter()
            .map(|(transition, test)| (*transition, this.guard(test)))
            .collect(),
        settles: !routines.always.is_empty() || chart.shape().kept.places > 0,
        cancel: this.routine(&routines.cancel),
        age: this.routine(&routines.age),
        never: this.never(&routines.never),
        phases,
        ..this.code
    }
}

struct Assembler<'a> {
    chart: &'a Chart,
    code: Code,
    shared: Vec<Label>,
    purpose: Purpose<'a>,
    is_hidden_lane: Vec<bool>,
}

fn narrow(index: usize) -> u32 {
    u32::try_from(index).unwrap_or(u32::MAX)
}

impl Assembler<'_> {
    fn entries(&mut self) {
        const MOST_SIGNAL_ENTRIES: usize = 1 << 16;
        let (Routines { signal, tick, visit, wake, .. }, template) =
            (self.chart.routines(), self.chart.template());
        let [signal, tick, visit, wake] =
            [signal, tick, visit, wake].map(|block| self.routine(block));
        (self.code.tick, self.code.visit, self.code.wake) = (tick, visit, wake);
        let code = &self.code;
        let entries = template.state_ids().map(|state| {
            let signal = code.skip_switch(signal, 0, state.0.into());
            let heard = if signal == RETURN { 0 } else { u64::MAX };
            Entries { signal, heard }
        });
        let (mut entries, signals): (Vec<_>, _) = (entries.collect(), template.signals.len());
        if entries.len() * signals <= MOST_SIGNAL_ENTRIES {
            let mut rows = Vec::with_capacity(entries.len() * signals);
            for entry in entries.iter_mut().filter(|_| signals > 0) {
                entry.heard = 0;
                for signal in 0..narrow(signals) {
                    let label = code.skip_switch(entry.signal, SIGNAL, signal.into());
                    entry.heard |= u64::from(label != RETURN).rotate_left(signal);
                    rows.push(code.entry_at(label));
                }
            }
            self.code.signal_entries = rows;
        }
        (self.code.entries, self.code.signal_count) = (entries, signals);
    }

    fn never(&mut self, tests: &[Test]) -> Label {
        tests.iter().enumerate().rfold(RETURN, |rest, (index, test)| {
            let broken = self.step(Instruction::Broken(narrow(index)), RETURN);
            self.test(test, broken, rest)
        })
    }

    fn guard(&mut self, test: &Test) -> Label {
        let refuse = self.step(Instruction::Refuse, RETURN);
        self.test(test, RETURN, refuse)
    }

    fn routine(&mut self, block: &[Op]) -> Label {
        self.block(block, RETURN)
    }

    fn block(&mut self, block: &[Op], next: Label) -> Label {
        block.iter().rfold(next, |next, op| self.op(op, next))
    }

    fn branch(&mut self, instruction: Instruction, next: Label, otherwise: Label) -> Label {
        self.code.steps.push(Step { instruction, next, otherwise });
        narrow(self.code.steps.len() - 1)
    }

    fn step(&mut self, instruction: Instruction, next: Label) -> Label {
        self.branch(instruction, next, next)
    }

    fn op(&mut self, op: &Op, next: Label) -> Label {
        let bases = self.code.bases;
        let lane_at = |lane| bases.at(CellKind::Lane, lane);
        let memo_at = |memo| bases.at(CellKind::Memo, memo);
        let clock_at = |clock| bases.at(CellKind::Clock, clock);
        let instruction = match *op {
            _ if let Some(label) = self.abstract_op(op, next) => return label,
            Op::First(ref branches, ref otherwise) => return self.first(branches, otherwise, next),
            Op::While(ref test, ref body) => return self.repeat(test, body, next),
            Op::Switch { lane, ref arms } => {
                let arms = arms
                    .iter()
                    .map(|(states, block)| (states.clone(), self.block(block, next)))
                    .collect();
                self.switch(lane_at(lane), arms, next)
            }
            Op::OnSignal(ref arms, ref otherwise) => {
                let arms = arms
                    .iter()
                    .map(|(id, block)| (id.0..id.0 + 1, self.block(block, next)))
                    .collect();
                let otherwise = self.block(otherwise, next);
                let switch = self.switch(SIGNAL, arms, otherwise);
                return self.step(switch, otherwise);
            }
            Op::Call(routine) if next == RETURN => return self.shared[routine],
            Op::Call(routine) if self.shared[routine] == RETURN => return next,
            Op::Call(routine) => Instruction::Call(self.shared[routine]),
            Op::Run(hook) => self.assignment(hook).unwrap_or_else(|| self.hook(hook)),
            Op::Start(variable) if !self.purpose.keeps(variable) => return next,
            Op::Start(variable) => {
                let value = self.chart.shape().variables[variable].start.bits();
                Instruction::Store { cell: self.code.variables[variable], value }
            }
            Op::Measure { word, hook } => {
                return self.measure(bases.at(CellKind::Word, word), hook, next);
            }
            Op::Defer(deferral) => Instruction::Defer(narrow(deferral)),
            Op::Replan => Instruction::Replan,
            Op::Watch(hook) => return self.watch(hook, next),
            Op::Raise(signal) => Instruction::Raise(signal),
            Op::Done(state) => Instruction::Done(state),
            Op::Take(transition) => Instruction::Take(transition),
            Op::Choose(transition) => Instruction::Choose(transition),
            Op::End => Instruction::End,
            Op::Go { lane, state } => return self.go(lane_at(lane), state.0, next),
            Op::Remember { memo, lane } => {
                Instruction::Copy { to: memo_at(memo), from: lane_at(lane) }
            }
            Op::Recall { lane, memo } => {
                Instruction::Copy { to: lane_at(lane), from: memo_at(memo) }
            }
            Op::Move { to, from } => {
                let empty = self.step(Instruction::Store { cell: memo_at(from), value: 0 }, next);
                return self
                    .step(Instruction::Copy { to: memo_at(to), from: memo_at(from) }, empty);
            }
            Op::Stamp { clock } => Instruction::Stamp { clock: clock_at(clock) },
            Op::Flip { clock } => Instruction::Flip { clock: clock_at(clock) },
            Op::Flag { flag, ref value } => {
                let cell = bases.at(CellKind::Flag, flag);
                return self
                    .store(value, next, &|value| Instruction::Store { cell, value: value.into() });
            }
            Op::Mark { mark, ref value } => {
                return self.store(value, next, &|value| Instruction::Mark { mark, value });
            }
            Op::Clear(kind, Range { start, end }) => {
                let value = if kind == CellKind::Lane { StateId::UNUSED.0 } else { 0 };
                Instruction::Fill { first: bases.at(kind, start), len: end - start, value }
            }
            Op::Tree(op) => {
                self.code.tree_ops.push(op);
                Instruction::TreeOp(narrow(self.code.tree_ops.len() - 1))
            }
            Op::Poll => Instruction::Poll,
            Op::Await(Timer { clock, wait: Wait::Listed(table) }) => {
                Instruction::AwaitListed { clock: clock_at(clock), table: narrow(table) }
            }
            Op::Await(Timer { clock, wait: Wait::Word(word) }) => Instruction::AwaitComputed {
                clock: clock_at(clock),
                cell: bases.at(CellKind::Word, word),
            },
            Op::Await(timer) => {
                Instruction::Await { clock: clock_at(timer.clock), wait: ticks(timer.wait) }
            }
            Op::Age { clock } => Instruction::Age { clock: clock_at(clock) },
            // Only Rust code brings these about.
            Op::Build(_) | Op::Drop(_) => return next,
        };
        self.step(instruction, next)
    }

    fn go(&mut self, cell: u32, value: u32, next: Label) -> Label {
        match self.code.steps.get(next as usize) {
            Some(&Step { instruction: Instruction::Stamp { clock }, next, .. }) => {
                self.step(Instruction::Enter { cell, value, clock }, next)
            }
            _ => self.step(Instruction::Store { cell, value: value.into() }, next),
        }
    }

    fn first(&mut self, branches: &[(Test, Block)], otherwise: &[Op], next: Label) -> Label {
        let last = self.block(otherwise, next);
        branches.iter().rfold(last, |otherwise, (test, block)| {
            let then = self.block(block, next);
            self.test(test, then, otherwise)
        })
    }

    fn repeat(&mut self, test: &Test, body: &[Op], next: Label) -> Label {
        // The body needs a label to go back to before the test exists, so a no-op stands in.
        let again = self.step(Instruction::Call(RETURN), RETURN);
        let body = self.block(body, again);
        let start = self.test(test, body, next);
        self.code.steps[again as usize].next = start;
        start
    }

    fn store(&mut self, value: &Test, next: Label, store: &dyn Fn(bool) -> Instruction) -> Label {
        let [set, unset] = [true, false].map(|value| self.step(store(value), next));
        self.test(value, set, unset)
    }

    /// A table where that stays proportional to the arms, and otherwise a binary search.
    fn switch(&mut self, lane: u32, arms: Vec<(Range<u32>, Label)>, next: Label) -> Instruction {
        let first = arms.first().map_or(0, |(states, _)| states.start);
        let len = arms.last().map_or(0, |(states, _)| states.end - first);
        if len as usize > 16 * arms.len() {
            let (start, len) = (narrow(self.code.arms.len()), narrow(arms.len()));
            self.code.arms.extend(arms);
            return Instruction::Search { lane, start, len };
        }
        let start = self.code.tables.len();
        for (states, label) in arms {
            self.code.tables.resize(start + (states.start - first) as usize, next);
            self.code.tables.extend(states.map(|_| label));
        }
        Instruction::Table { lane, first, start: narrow(start), len }
    }

    fn test(&mut self, test: &Test, then: Label, otherwise: Label) -> Label {
        let bases = self.code.bases;
        let instruction = match *test {
            Test::Not(ref inner) => return self.test(inner, otherwise, then),
            Test::All(ref parts) => {
                return parts.iter().rfold(then, |rest, part| self.test(part, rest, otherwise));
            }
            Test::Any(ref parts) => {
                return parts.iter().rfold(otherwise, |rest, part| self.test(part, then, rest));
            }
            Test::Noted(subject, ref inner) => return self.noted(subject, inner, then, otherwise),
            Test::Hook(hook) => match self.formula(hook) {
                Some((formula, clock)) => {
                    let state = self.chart.template().hooks[hook.0].state;
                    return self.holds((&formula.expression, state), clock, then, otherwise);
                }
                None => self.hook(hook),
            },
            Test::IsStandIn => return self.ask(Question::IsStandIn, then, otherwise),
            Test::Unknown => return self.ask(Question::Hidden, then, otherwise),
            Test::In { lane, ref states } if self.is_hidden_lane[lane as usize] => {
                return self.ask(Question::In(lane, states.clone()), then, otherwise);
            }
            Test::Tree(TreeTest::Either) if then == otherwise => return then,
            Test::In { lane, states: Range { start, end } } => Instruction::IsWithin {
                cell: bases.at(CellKind::Lane, lane),
                first: start,
                len: end - start,
            },
            Test::Chance { word, threshold } => {
                Instruction::Chance { cell: bases.at(CellKind::Word, word), threshold }
            }
            Test::Due(Timer { clock, wait: Wait::Listed(table) }) => Instruction::IsListedDue {
                clock: bases.at(CellKind::Clock, clock),
                table: narrow(table),
            },
            Test::Due(Timer { clock, wait: Wait::Word(word) })
            | Test::Waited(Timer { clock, wait: Wait::Word(word) }) => Instruction::IsComputedDue {
                clock: bases.at(CellKind::Clock, clock),
                cell: bases.at(CellKind::Word, word),
            },
            Test::Due(timer) | Test::Waited(timer) => Instruction::IsDue {
                clock: bases.at(CellKind::Clock, timer.clock),
                wait: ticks(timer.wait),
            },
            Test::Flag(flag) => Instruction::IsSet { cell: bases.at(CellKind::Flag, flag) },
            Test::Word(word) => Instruction::IsSet { cell: bases.at(CellKind::Word, word) },
            Test::Remembers(memo) => Instruction::IsSet { cell: bases.at(CellKind::Memo, memo) },
            Test::Mark(mark) => Instruction::IsMarked { mark },
            Test::Offer(transition) => Instruction::Offer(transition),
            Test::WillExit(state) => Instruction::WillExit(state),
            Test::Tree(test) => {
                self.code.tree_tests.push(test);
                Instruction::TreeTest(narrow(self.code.tree_tests.len() - 1))
            }
        };
        self.branch(instruction, then, otherwise)
    }

    fn noted(&mut self, subject: Subject, test: &Test, then: Label, otherwise: Label) -> Label {
        let [then, otherwise] = [(true, then), (false, otherwise)]
            .map(|(passed, next)| self.step(Instruction::Tested(subject, passed), next));
        match *test {
            Test::Hook(hook) if let Some((formula, clock)) = self.formula(hook) => {
                let formula = self.link(&formula.expression, clock);
                self.branch(Instruction::HoldsNoted(formula), then, otherwise)
            }
            _ => self.test(test, then, otherwise),
        }
    }

    fn hook(&self, HookId(hook): HookId) -> Instruction {
        let state = Chart::timed_state(&self.chart.template().hooks[hook]);
        let clock = |state| self.code.clock_of(self.chart.shape(), state);
        Instruction::Hook { hook: narrow(hook), clock: state.map_or(Node::NO_CLOCK, clock) }
    }
}

fn ticks(wait: Wait) -> u64 {
    match wait {
        Wait::Fixed(ticks) => ticks,
        Wait::Constant(_) | Wait::Word(_) | Wait::Listed(_) => u64::MAX,
    }
}
