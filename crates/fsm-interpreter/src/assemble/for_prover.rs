//! Assembling for the prover, which keeps only some of a machine and is asked about the rest.

use fsm_core::{CellKind, NodeKind, Number, StateId, Type};
use fsm_expression::{Comparison, Expression, Kind, Probe, Source};
use fsm_template::ast::{Formula, HookId, HookKind, Template};
use fsm_template::ir::Op;
use fsm_template::{Fidelity, UNCOUNTED};

use super::{Assembler, Purpose, narrow};
use crate::abstraction::{Abstraction, Question, Tracking};
use crate::code::{Instruction, Label};
use crate::ranges::settled;

impl<'a> Assembler<'a> {
    pub(super) fn abstraction(&self) -> Option<Abstraction<'a>> {
        if let Purpose::Prover(abstraction) = self.purpose { Some(abstraction) } else { None }
    }

    pub(super) fn is_hidden(&self, state: StateId) -> bool {
        self.abstraction().is_some_and(|it| it.states[state.index()] == Fidelity::Hidden)
    }

    /// By lane, whether it is that of a hidden region.
    pub(super) fn hidden_lanes(&self) -> Vec<bool> {
        let (template, shape) = (self.chart.template(), self.chart.shape());
        let mut is_hidden = vec![false; self.chart.sizes().of(CellKind::Lane) as usize];
        let is_in_lane = |it| !template.is_region(it) && template.kind(it) != NodeKind::History;
        for state in template.state_ids().filter(|&it| self.is_hidden(it) && is_in_lane(it)) {
            is_hidden[shape.node(state).lane as usize] = true;
        }
        is_hidden
    }

    pub(super) fn ask(&mut self, question: Question, then: Label, otherwise: Label) -> Label {
        if then == otherwise {
            return then;
        }
        self.code.questions.push(question);
        self.branch(Instruction::Ask(narrow(self.code.questions.len() - 1)), then, otherwise)
    }

    /// A part of a condition of a state, unless it can be worked out as it is.
    pub(super) fn abstract_atom(
        &mut self,
        (atom, state): (&Expression, StateId),
        clock: u32,
        then: Label,
        otherwise: Label,
    ) -> Option<Label> {
        let Abstraction { states, variables, .. } =
            self.abstraction().filter(|it| !it.is_concrete)?;
        let template = self.chart.template();
        if let Some(answer) = settled(atom, &template.variables) {
            return Some(if answer { then } else { otherwise });
        }
        if matches!(atom.kind, Kind::Not(_) | Kind::And(_) | Kind::Or(_))
            || Tracking::knows(variables, atom)
        {
            return None;
        }
        if let Some(ticks) = thresholds(atom) {
            if states[state.index()] < Fidelity::Timed {
                return Some(self.ask(Question::Hidden, then, otherwise));
            }
            let probe = atom.as_probe()?;
            let branch =
                |ticks: u64| if probe.holds(ticks.cast_signed().into()) { then } else { otherwise };
            return Some(ticks.fold(branch(0), |early, wait| {
                self.branch(Instruction::IsDue { clock, wait }, branch(wait), early)
            }));
        }
        let question = match atom.as_probe() {
            Some(probe @ Probe { source: Source::Field(_), .. }) => Question::Probe(probe),
            Some(probe @ Probe { source: Source::Input(hook), .. }) => Question::Probe(Probe {
                source: Source::Input(template.input_of(HookId(hook))),
                ..probe
            }),
            _ => Question::Expression(in_script(atom)),
        };
        Some(self.ask(question, then, otherwise))
    }

    /// An operation, unless it is to be run as it is.
    pub(super) fn abstract_op(&mut self, op: &Op, next: Label) -> Option<Label> {
        let Abstraction { is_heard, is_kept, .. } = self.abstraction()?;
        match *op {
            Op::Switch { lane, ref arms } if self.is_hidden_lane[lane as usize] => {
                Some(arms.iter().fold(next, |rest, (_, block)| {
                    let arm = self.block(block, next);
                    if arm == next { rest } else { self.ask(Question::Hidden, arm, rest) }
                }))
            }
            Op::Go { lane, .. } | Op::Recall { lane, .. } => {
                self.is_hidden_lane[lane as usize].then_some(next)
            }
            Op::Raise(signal) => (!is_heard[signal.index()]).then_some(next),
            Op::Defer(deferral) => {
                (!is_kept[self.chart.shape().deferrals[deferral].signal.index()]).then_some(next)
            }
            Op::Run(hook) => self.abstract_action(hook, next),
            _ => None,
        }
    }

    /// The same for an assignment or a command.
    fn abstract_action(&mut self, hook: HookId, next: Label) -> Option<Label> {
        let (Abstraction { variables, is_concrete, .. }, template) =
            (self.abstraction()?, self.chart.template());
        let kept = template.formula(hook).and_then(|it| Some((it, it.target?)));
        let Some((formula, target)) = kept.filter(|&(_, it)| variables[it] > Tracking::Free) else {
            let is_hidden = self.is_hidden(template.hooks[hook.0].state);
            return Some(if is_hidden { next } else { self.step(self.hook(hook), next) });
        };
        if is_concrete || variables[target] == Tracking::Exact {
            return None;
        }
        let cell = self.code.variables[target];
        let stores = classes(template, target, formula).into_iter();
        let stores: Vec<_> = stores
            .map(|it| self.step(Instruction::Store { cell, value: it.bits() }, next))
            .collect();
        stores.into_iter().reduce(|rest, store| self.ask(Question::Expression(None), store, rest))
    }

    /// The waits for the ticks at which an expression may change. A wait of 0 stands for every tick.
    pub(super) fn abstract_watch(
        &mut self,
        hook: HookId,
        clock: u32,
        mut next: Label,
    ) -> Option<Label> {
        let (Abstraction { variables, is_concrete, .. }, template) =
            (self.abstraction()?, self.chart.template());
        let Formula { expression, target, .. } = template.formula(hook)?;
        if template.hooks[hook.0].kind == HookKind::Delay
            || target.is_some_and(|it| variables[it] == Tracking::Free)
        {
            return Some(next);
        }
        expression.for_each_atom(&mut |atom| {
            let every_tick = (is_concrete && atom.reads_ticks()).then_some(0);
            let waits: Vec<_> =
                thresholds(atom).map_or_else(|| Vec::from_iter(every_tick), Iterator::collect);
            for wait in waits {
                next = self.step(Instruction::Await { clock, wait }, next);
            }
        });
        Some(next)
    }
}

/// The ticks at which a comparison of `ticks` with a constant changes, in order.
fn thresholds(atom: &Expression) -> Option<impl Iterator<Item = u64> + use<>> {
    let probe = atom.as_probe().filter(|it| it.source == Source::Ticks)?;
    let middle = probe.neighbours()[1].as_int().filter(|&it| it < UNCOUNTED.cast_signed() - 1)?;
    let changes = move |&it: &i64| it > 0 && probe.holds(it.into()) != probe.holds((it - 1).into());
    Some((middle..=middle + 1).filter(changes).map(i64::cast_unsigned))
}

/// What a condition over nothing but inputs and fields says while those are 0.
fn in_script(atom: &Expression) -> Option<bool> {
    let is_inner = |kind: &Kind| {
        matches!(kind, Kind::Random(_) | Kind::Read(Source::Variable(_) | Source::Ticks))
    };
    (!atom.mentions(is_inner)).then(|| atom.holds_for(&|_| 0))
}

/// A value for each way in which the conditions on a variable can come out after an assignment.
fn classes(
    template: &Template,
    variable: usize,
    Formula { expression, .. }: &Formula,
) -> Vec<Number> {
    let (declared, mut probes) = (&template.variables[variable], Vec::new());
    for test in template.formulas.iter().filter(|it| it.target.is_none()) {
        test.expression.for_each_atom(&mut |atom| {
            probes.extend(atom.as_probe().filter(|it| it.source == Source::Variable(variable)));
        });
    }
    let clamped = |value: Number, range: Option<(Number, Number)>| {
        let beyond = |comparison, constant| {
            let probe = Probe { source: Source::Ticks, ty: value.ty(), comparison, constant };
            probe.holds(value).then_some(constant)
        };
        let end = range.and_then(|(low, high)| {
            beyond(Comparison::Less, low).or(beyond(Comparison::Greater, high))
        });
        end.unwrap_or(value)
    };
    let bounds = match (expression.ty, &expression.kind) {
        (_, &Kind::Constant(value)) => value.to_type(declared.start.ty()).map(|it| (it, it)),
        (Type::Int, _) if declared.start.ty() == Type::Int => {
            Some((expression.bounds.0.into(), expression.bounds.1.into()))
        }
        _ => None,
    };
    let mut all = vec![declared.start];
    for probe in &probes {
        all.extend(probe.neighbours());
    }
    let are_alike = |a, b| probes.iter().all(|it| it.holds(a) == it.holds(b));
    let mut classes = Vec::new();
    for value in all.iter().map(|&it| clamped(clamped(it, bounds), declared.range)) {
        let first = all.iter().copied().find(|&it| are_alike(it, value)).unwrap_or(value);
        if !classes.contains(&first) {
            classes.push(first);
        }
    }
    classes
}
