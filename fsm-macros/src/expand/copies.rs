//! Finds what the uses of a subtree have in common, so that it is printed once.
//!
//! Each use has its own nodes, cells and hooks. Hooks that are one piece of the template share a method. So do routines
//! that differ only in their numbers: that method is told where the use's nodes and cells begin.

use std::collections::HashMap;
use std::hash::Hash;

use fsm_core::{CellKind, NodeId, Subject};
use fsm_template::Chart;
use fsm_template::ast::{HookId, HookKind};
use fsm_template::ir::{Block, Op, Routine, Test, TreeOp, TreeTest, Wait};
use fsm_template::sort::Arrange;

use super::numbers::{Kind, Number};
use crate::analyse::Analysis;

/// A number in a routine, which may differ between its copies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    Own(Number),
    /// What is passed to a routine that it calls.
    Argument {
        routine: usize,
        place: usize,
    },
}

/// Each list gives, for each of its kind, the first that is the same.
#[derive(Default)]
pub(super) struct Copies {
    pub(super) hooks: Vec<usize>,
    pub(super) planners: Vec<usize>,
    pub(super) routines: Vec<usize>,
    choices: Vec<usize>,
    /// By routine, what its method is called with.
    pub(super) arguments: Vec<Vec<Number>>,
    /// By the first of several routines, the parameter that each number which differs between them counts from.
    pub(super) parameters: HashMap<usize, HashMap<Operand, usize>>,
}

fn firsts(keys: impl Iterator<Item = impl Eq + Hash>) -> Vec<usize> {
    let mut seen = HashMap::new();
    keys.enumerate().map(|(index, key)| *seen.entry(key).or_insert(index)).collect()
}

impl Copies {
    pub(super) fn find(analysis: &Analysis) -> Self {
        let template = analysis.template();
        // These fill a field of one state.
        let handovers = template.transitions.iter().filter_map(|it| Some(it.handover?.hook));
        let fillers: Vec<_> = handovers.chain(analysis.futures().map(|it| it.1.start)).collect();
        let hooks = firsts(template.hooks.iter().enumerate().map(|(id, hook)| {
            let own = fillers.contains(&HookId(id)).then_some(id);
            let timed = analysis.chart().zip(Chart::timed_state(hook));
            let clock = timed.map(|(chart, state)| chart.shape().node(state).clock);
            let scope = template.tree().path(hook.state).find(|&it| analysis.data_of(it).is_some());
            let region = Some(hook.state).filter(|&it| template.is_region(it));
            let body = template.formula_of(hook).map_or(Ok(&hook.body), |formula| {
                Err((format!("{:?}", (&formula.expression, formula.target)), hook.state))
            });
            (hook.span.range(), body, hook.kind, hook.signal, clock, scope, region, own)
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

    /// The value of an operand in the routine that it is from.
    pub(super) fn value(&self, operand: Operand) -> Number {
        match operand {
            Operand::Own(number) => number,
            Operand::Argument { routine, place } => self.arguments[routine][place],
        }
    }

    /// A routine only calls earlier ones, so what it calls has always been dealt with.
    fn find_routines(&mut self, chart: &Chart) {
        let (mut seen, mut mentions) = (HashMap::new(), Vec::new());
        for (index, (routine, block)) in chart.routines().shared.iter().enumerate() {
            let (places, pattern) = Default::default();
            let mut outline =
                Outline { copies: self, chart, mentions: Vec::new(), places, pattern };
            let first = node_of(*routine).map_or(index, |node| {
                let mut block = block.clone();
                outline.block(&mut block);
                let source = chart.template().behaviors.node(node).span.range();
                *seen.entry((source, block, std::mem::take(&mut outline.pattern))).or_insert(index)
            });
            mentions.push(outline.mentions);
            self.routines.push(first);
        }
        self.arguments = vec![Vec::new(); mentions.len()];
        let mut groups = vec![Vec::new(); mentions.len()];
        for (index, &first) in self.routines.iter().enumerate() {
            groups[first].push(index);
        }
        for members in groups.iter().filter(|members| members.len() > 1) {
            let operands: Vec<_> = members.iter().map(|&it| self.operands(&mentions[it])).collect();
            self.add_parameters(members, &operands);
        }
    }

    fn operands(&self, mentions: &[Mention]) -> Vec<Operand> {
        let mut operands = Vec::new();
        for &mention in mentions {
            match mention {
                Mention::Number(number) => operands.push(Operand::Own(number)),
                Mention::Call(routine) => {
                    let places = 0..self.arguments[routine].len();
                    operands.extend(places.map(|place| Operand::Argument { routine, place }));
                }
            }
        }
        operands
    }

    /// Numbers of a kind that shift together from one use to the next count from one parameter, which is their lowest.
    fn add_parameters(&mut self, members: &[usize], operands: &[Vec<Operand>]) {
        let mut places: Vec<_> = (0..operands[0].len()).collect();
        places.arrange_by_key(|&place| self.value(operands[0][place]).1);
        let (mut by_shifts, mut parameters) = (HashMap::new(), HashMap::new());
        for place in places {
            let values: Vec<_> = operands.iter().map(|it| self.value(it[place])).collect();
            let Number(kind, first) = values[0];
            let shifts: Vec<_> = values.iter().map(|it| it.1.wrapping_sub(first)).collect();
            if shifts.iter().all(|&shift| shift == 0) {
                continue;
            }
            let next = by_shifts.len();
            let parameter = *by_shifts.entry((kind, shifts)).or_insert(next);
            if parameter == next {
                members.iter().zip(values).for_each(|(&it, value)| self.arguments[it].push(value));
            }
            parameters.insert(operands[0][place], parameter);
        }
        self.parameters.insert(members[0], parameters);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mention {
    Number(Number),
    Call(usize),
}

pub(super) fn node_of(routine: Routine) -> Option<NodeId> {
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
    mentions: Vec<Mention>,
    places: HashMap<Mention, usize>,
    /// The place of the mention at each occurrence.
    pattern: Vec<usize>,
}

impl Outline<'_> {
    fn note(&mut self, mention: Mention) {
        let place = *self.places.entry(mention).or_insert(self.mentions.len());
        self.mentions.extend((place == self.mentions.len()).then_some(mention));
        self.pattern.push(place);
    }

    fn number(&mut self, kind: Kind, value: &mut u32) {
        self.note(Mention::Number(Number(kind, std::mem::take(value))));
    }

    fn cell(&mut self, kind: CellKind, cell: &mut u32) {
        self.number(Kind::Cell(kind), cell);
    }

    fn hook(&mut self, hook: &mut HookId) {
        if self.chart.template().hooks[hook.0].kind == HookKind::Task {
            self.note(Mention::Number(Number::task(*hook)));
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
                self.note(Mention::Call(*routine));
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
                self.number(Kind::Mark, mark);
                self.test(value);
            }
            Op::Clear(kind, cells) => {
                cells.end -= 1;
                self.cell(*kind, &mut cells.start);
                self.cell(*kind, &mut cells.end);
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
                self.number(Kind::Node, &mut node.0);
                self.cell(CellKind::Flag, flag);
            }
            TreeOp::Tell { node, .. } | TreeOp::Note(node) => self.number(Kind::Node, &mut node.0),
            TreeOp::Count { word } => self.cell(CellKind::Word, word),
            TreeOp::Plan { planner, word, .. } | TreeOp::Review { planner, word } => {
                *planner = self.copies.planners[*planner];
                self.cell(CellKind::Word, word);
            }
        }
    }

    fn test(&mut self, test: &mut Test) {
        match test {
            Test::Noted(Subject::Node(node), inner) => {
                self.number(Kind::Node, &mut node.0);
                self.test(inner);
            }
            Test::Not(inner) | Test::Noted(_, inner) => self.test(inner),
            Test::All(parts) | Test::Any(parts) => {
                for part in parts {
                    self.test(part);
                }
            }
            Test::Hook(hook) => self.hook(hook),
            Test::Due(timer) | Test::Waited(timer) => {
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
            Test::Mark(mark) => self.number(Kind::Mark, mark),
            Test::Tree(TreeTest::Choose { choice, .. }) => *choice = self.copies.choices[*choice],
            _ => {}
        }
    }
}
