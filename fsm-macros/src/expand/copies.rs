//! Finds what the uses of a subtree have in common, so that it is printed once.
//!
//! Each use has its own nodes, cells and hooks. Hooks that are one piece of the template share a method. So do routines
//! that differ only in their numbers: that method is given the row of a table which holds those.

use std::collections::HashMap;
use std::hash::Hash;

use fsm_core::{CellKind, NodeId};
use fsm_template::Chart;
use fsm_template::ast::{HookId, HookKind};
use fsm_template::ir::{Block, Op, Routine, Test, TreeOp, TreeTest, Wait};

use crate::analyse::Analysis;

/// A number in a routine that may differ between its copies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Number {
    Node(NodeId),
    Cell(CellKind, u32),
    Mark(u32),
    /// Where a task keeps its future.
    Task(HookId),
    /// Where the row of a routine that is called begins.
    Row(usize),
}

/// Each list gives, for each of its kind, the first that is the same.
#[derive(Default)]
pub(super) struct Copies {
    pub(super) hooks: Vec<usize>,
    pub(super) planners: Vec<usize>,
    pub(super) routines: Vec<usize>,
    choices: Vec<usize>,
    /// By the first of several routines, the place in a row of each of its numbers that differs between them.
    pub(super) columns: HashMap<usize, HashMap<Number, usize>>,
    /// By routine, where its row begins in the table.
    rows: HashMap<usize, u32>,
    pub(super) table: Vec<u32>,
}

fn firsts(keys: impl Iterator<Item = impl Eq + Hash>) -> Vec<usize> {
    let mut seen = HashMap::new();
    keys.enumerate().map(|(index, key)| *seen.entry(key).or_insert(index)).collect()
}

impl Copies {
    pub(super) fn find(analysis: &Analysis) -> Self {
        let template = analysis.template();
        let hooks = firsts(template.hooks.iter().map(|hook| {
            let timed = analysis.chart().zip(Chart::timed_state(hook));
            let clock = timed.map(|(chart, state)| chart.shape().node(state).clock);
            let scope = template.tree().path(hook.state).find(|&it| analysis.data_of(it).is_some());
            (hook.span.range(), &hook.body, hook.kind, hook.signal, clock, scope)
        }));
        let choices = firsts(template.behaviors.choices.iter().map(|choice| {
            let scores = choice.scores.iter().map(|score| {
                let factors =
                    score.considerations.iter().map(|(input, curve)| (hooks[input.0], curve));
                (score.weight, factors.collect::<Vec<_>>())
            });
            format!("{:?}", (choice.picking, scores.collect::<Vec<_>>()))
        }));
        let planners = template.behaviors.planners.iter();
        let planners = firsts(planners.map(|planner| format!("{:?}", planner.domain())));
        let mut this = Self { hooks, planners, choices, ..Self::default() };
        analysis.chart().inspect(|chart| this.find_routines(chart));
        this
    }

    /// The value of a number in the routine that it is from.
    pub(super) fn value(&self, number: Number) -> u32 {
        match number {
            Number::Node(NodeId(value)) | Number::Cell(_, value) | Number::Mark(value) => value,
            Number::Task(HookId(hook)) => u32::try_from(hook).unwrap_or(u32::MAX),
            Number::Row(routine) => self.rows.get(&routine).copied().unwrap_or(0),
        }
    }

    /// A routine only calls earlier ones, so what it calls has always been dealt with.
    fn find_routines(&mut self, chart: &Chart) {
        let (mut seen, mut numbers) = (HashMap::new(), Vec::new());
        for (index, (routine, block)) in chart.routines().shared.iter().enumerate() {
            let mut outline = Outline {
                copies: self,
                chart,
                numbers: Vec::new(),
                places: HashMap::new(),
                pattern: Vec::new(),
            };
            let first = node_of(*routine).map_or(index, |node| {
                let mut block = block.clone();
                outline.block(&mut block);
                let source = chart.template().behaviors.node(node).span.range();
                *seen.entry((source, block, std::mem::take(&mut outline.pattern))).or_insert(index)
            });
            numbers.push(outline.numbers);
            self.routines.push(first);
        }
        let mut members = vec![Vec::new(); numbers.len()];
        for (index, &first) in self.routines.iter().enumerate() {
            members[first].push(index);
        }
        for (first, members) in members.iter().enumerate().filter(|(_, it)| it.len() > 1) {
            self.add_rows(first, members, &numbers);
        }
    }

    fn add_rows(&mut self, first: usize, members: &[usize], numbers: &[Vec<Number>]) {
        let differs =
            |&place: &usize| members.iter().any(|&it| numbers[it][place] != numbers[first][place]);
        let places: Vec<_> = (0..numbers[first].len()).filter(differs).collect();
        for &member in members {
            self.rows.insert(member, u32::try_from(self.table.len()).unwrap_or(u32::MAX));
            let row: Vec<_> =
                places.iter().map(|&place| self.value(numbers[member][place])).collect();
            self.table.extend(row);
        }
        self.columns
            .insert(first, places.iter().map(|&place| numbers[first][place]).zip(0..).collect());
    }
}

fn node_of(routine: Routine) -> Option<NodeId> {
    match routine {
        Routine::Subtree(node)
        | Routine::Running(node, _)
        | Routine::Interrupt(node)
        | Routine::Takeover(node) => Some(node),
        _ => None,
    }
}

/// Takes the numbers out of a routine, which leaves its copies equal to it.
struct Outline<'a> {
    copies: &'a Copies,
    chart: &'a Chart,
    /// Each one once, and its place in that list.
    numbers: Vec<Number>,
    places: HashMap<Number, usize>,
    /// The place of the number at each occurrence.
    pattern: Vec<usize>,
}

impl Outline<'_> {
    fn note(&mut self, number: Number) {
        let place = *self.places.entry(number).or_insert(self.numbers.len());
        self.numbers.extend((place == self.numbers.len()).then_some(number));
        self.pattern.push(place);
    }

    fn cell(&mut self, kind: CellKind, cell: &mut u32) {
        self.note(Number::Cell(kind, std::mem::take(cell)));
    }

    fn mark(&mut self, mark: &mut u32) {
        self.note(Number::Mark(std::mem::take(mark)));
    }

    fn node(&mut self, node: &mut NodeId) {
        self.note(Number::Node(std::mem::replace(node, NodeId(0))));
    }

    fn hook(&mut self, hook: &mut HookId) {
        if self.chart.template().hooks[hook.0].kind == HookKind::Task {
            self.note(Number::Task(*hook));
        }
        hook.0 = self.copies.hooks[hook.0];
    }

    fn block(&mut self, block: &mut Block) {
        for op in block {
            self.op(op);
        }
    }

    /// What is left in makes two routines differ, so this need only know what behaviors are lowered to.
    fn op(&mut self, op: &mut Op) {
        match op {
            Op::First(branches, otherwise) => {
                for (test, block) in branches {
                    self.test(test);
                    self.block(block);
                }
                self.block(otherwise);
            }
            Op::Call(routine) => {
                self.note(Number::Row(*routine));
                *routine = self.copies.routines[*routine];
            }
            Op::Run(hook) => self.hook(hook),
            Op::Stamp { clock } | Op::Flip { clock } => self.cell(CellKind::Clock, clock),
            Op::Measure { word, hook } => {
                self.cell(CellKind::Word, word);
                self.hook(hook);
            }
            Op::Flag { flag, value } => {
                self.cell(CellKind::Flag, flag);
                self.test(value);
            }
            Op::Mark { mark, value } => {
                self.mark(mark);
                self.test(value);
            }
            Op::Clear(kind, cells) => {
                cells.end -= cells.start;
                self.cell(*kind, &mut cells.start);
            }
            Op::Tree(op) => self.tree_op(op),
            _ => {}
        }
    }

    fn tree_op(&mut self, op: &mut TreeOp) {
        match op {
            TreeOp::Give(_) => {}
            TreeOp::Act(hook) | TreeOp::Abort(hook) => self.hook(hook),
            TreeOp::Track { node, flag } | TreeOp::Halt { node, flag } => {
                self.node(node);
                self.cell(CellKind::Flag, flag);
            }
            TreeOp::Tell { node, .. } => self.node(node),
            TreeOp::Count { word } => self.cell(CellKind::Word, word),
            TreeOp::Plan { planner, word, .. } | TreeOp::Review { planner, word } => {
                *planner = self.copies.planners[*planner];
                self.cell(CellKind::Word, word);
            }
        }
    }

    fn test(&mut self, test: &mut Test) {
        match test {
            Test::Not(inner) => self.test(inner),
            Test::All(parts) | Test::Any(parts) => {
                for part in parts {
                    self.test(part);
                }
            }
            Test::Hook(hook) => self.hook(hook),
            Test::Due(timer) => {
                self.cell(CellKind::Clock, &mut timer.clock);
                match &mut timer.wait {
                    Wait::Constant(hook) => self.hook(hook),
                    Wait::Word(word) => self.cell(CellKind::Word, word),
                    Wait::Fixed(_) | Wait::Listed(_) => {}
                }
            }
            Test::Flag(flag) => self.cell(CellKind::Flag, flag),
            Test::Word(word) | Test::Tree(TreeTest::Reached { word, .. }) => {
                self.cell(CellKind::Word, word);
            }
            Test::Mark(mark) => self.mark(mark),
            Test::Tree(TreeTest::Choose { choice, .. }) => *choice = self.copies.choices[*choice],
            _ => {}
        }
    }
}
