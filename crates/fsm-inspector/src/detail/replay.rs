//! Going through a condition or a choice again, with the notes of its last test in place of the game.

use std::iter::Peekable;
use std::slice;

use fsm_core::{Note, Number, Operand, SignalId, Subject, Type};
use fsm_machine::__private::weigh;
use fsm_template::ast::behavior::Score;
use fsm_template::ast::{Condition, HookId, Template, Transition, Trigger};
use fsm_template::wording::Wording;

use super::line::{Line, Verdict};

pub(super) struct Replay<'a> {
    wording: Wording<'a>,
    notes: Peekable<slice::Iter<'a, Note>>,
    /// The one whose fields can be read.
    signal: Option<SignalId>,
    /// What each option of a transition's `choose` is called.
    targets: Vec<String>,
}

/// One option of a choice.
pub(super) struct Scored {
    pub(super) score: f32,
    pub(super) is_picked: bool,
    pub(super) factors: Vec<Line>,
}

impl<'a> Replay<'a> {
    pub(super) fn new(template: &'a Template, notes: &'a [Note]) -> Self {
        let (wording, notes) = (Wording::whole(template), notes.iter().peekable());
        Self { wording, notes, signal: None, targets: Vec::new() }
    }

    /// For the conditions of a transition, whose options go to `targets`.
    pub(super) fn of_transition(self, transition: &Transition, targets: Vec<String>) -> Self {
        let signal = if let Trigger::Signal(it) = transition.trigger { Some(it) } else { None };
        Self { signal, targets, ..self }
    }

    pub(super) fn condition(&mut self, condition: &Condition) -> Line {
        match condition {
            Condition::Not(inner) => {
                let inner = self.condition(inner);
                let verdict = inner.passed().map(|passed| Verdict::from(!passed));
                Line { text: format!("not {}", inner.text), verdict, ..inner }
            }
            Condition::All(parts) => self.series("all of", parts, true),
            Condition::Any(parts) => self.series("any of", parts, false),
            Condition::Chosen(option) => self.choose(option.choice),
            _ => {
                let hook = if let &Condition::Hook(hook) = condition { Some(hook) } else { None };
                let (remarks, verdict) = (self.values(hook), self.result().map(Verdict::from));
                Line { verdict, remarks, ..Line::new(self.wording.condition(condition)) }
            }
        }
    }

    /// Parts are tested for as long as they give `goes_on`.
    fn series(&mut self, text: &str, conditions: &[Condition], goes_on: bool) -> Line {
        let (mut result, mut parts) = (Some(goes_on), Vec::new());
        for condition in conditions {
            if result == Some(goes_on) {
                let part = self.condition(condition);
                result = part.passed();
                parts.push(part);
            } else {
                parts.push(Line::new(self.wording.condition(condition)));
            }
        }
        Line { verdict: result.map(Verdict::from), parts, ..Line::new(text) }
    }

    fn choose(&mut self, choice: usize) -> Line {
        let options = self.options(choice);
        let verdict = Some(options.iter().any(|it| it.is_picked).into());
        let line = |(option, target): (Scored, &String)| Line {
            verdict: option.is_picked.then_some(Verdict::Passed),
            figure: Some(score_text(option.score)),
            remarks: vec![if option.is_picked { "picked" } else { "not picked" }.into()],
            parts: option.factors,
            ..Line::new(format!("→ {target}"))
        };
        let parts = options.into_iter().zip(&self.targets).map(line).collect();
        Line { verdict, parts, remarks: self.manner_of(choice), ..Line::new("choose") }
    }

    /// What says that a choice need not go to the best score.
    pub(super) fn manner_of(&self, choice: usize) -> Vec<String> {
        let choice = &self.wording.template.behaviors.choices[choice];
        let (among, margin) = (choice.picking.among as usize, choice.picking.margin);
        let among = among.min(choice.scores.len());
        let draw = (among > 1).then(|| format!("draws by score among the best {among}"));
        let margin =
            (margin > 0.0).then(|| format!("keeps what runs until a rival is {margin} ahead"));
        draw.into_iter().chain(margin).collect()
    }

    pub(super) fn options(&mut self, choice: usize) -> Vec<Scored> {
        let scores = &self.wording.template.behaviors.choices[choice].scores;
        let mut options: Vec<_> = scores.iter().map(|it| self.score(it)).collect();
        // A choice that picks nothing does not go through its options.
        if options.iter().any(|it| it.score > 0.0) {
            _ = options.iter_mut().any(|option| {
                option.is_picked = self.result() == Some(true);
                option.is_picked
            });
        }
        options
    }

    fn score(&mut self, Score { weight, considerations, .. }: &Score) -> Scored {
        let has_weight = (weight - 1.0).abs() > f32::EPSILON && !considerations.is_empty();
        let weighed = Line { figure: Some(score_text(*weight)), ..Line::new("weight") };
        let (mut score, mut factors) = (*weight, Vec::from_iter(has_weight.then_some(weighed)));
        for &(input, response) in considerations {
            let mut line = Line::new(self.wording.consideration(input, response));
            score = weigh(score, response, || {
                line.remarks = self.values(Some(input));
                let reading = self.reading();
                line.remarks.push(equation(&self.wording.hook(input), reading.into()));
                line.remarks.dedup();
                line.figure = Some(score_text(weigh(1.0, response, || reading)));
                reading
            });
            factors.push(line);
        }
        Scored { score, is_picked: false, factors }
    }

    fn reading(&mut self) -> f64 {
        match self.notes.next() {
            Some(&Note::Read(Operand::Consideration, bits)) => f64::from_bits(bits),
            _ => f64::NAN,
        }
    }

    fn result(&mut self) -> Option<bool> {
        match self.notes.next()? {
            &Note::Tested(Subject::Part, passed) => Some(passed),
            _ => None,
        }
    }

    /// What an expression has read, and then its parameters.
    fn values(&mut self, hook: Option<HookId>) -> Vec<String> {
        let is_value =
            |it: &&Note| matches!(it, Note::Read(it, _) if *it != Operand::Consideration);
        let mut values = Vec::new();
        while let Some(&Note::Read(operand, bits)) = self.notes.next_if(is_value) {
            let value =
                self.operand(operand).map(|(name, ty)| equation(name, Number::from_bits(ty, bits)));
            values.extend(value);
        }
        values.extend(hook.into_iter().flat_map(|hook| self.parameters(hook)));
        let mut seen = std::collections::HashSet::new();
        values.retain(|it| seen.insert(it.clone()));
        values
    }

    fn operand(&self, operand: Operand) -> Option<(&'a str, Type)> {
        let template = self.wording.template;
        match operand {
            Operand::Variable(index) => {
                template.variables.get(index).map(|it| (&*it.name.text, it.start.ty()))
            }
            Operand::Field(place) => {
                template.payload(self.signal?).get(place).map(|it| (&*it.name.text, it.ty))
            }
            Operand::Input(place) => Some((&template.inputs.get(place)?.text, Type::Float)),
            Operand::Ticks => Some(("ticks", Type::Int)),
            Operand::Consideration => None,
        }
    }

    fn parameters(&self, hook: HookId) -> impl Iterator<Item = String> {
        let template = self.wording.template;
        let text = template.formula(hook).map_or("", |it| &it.text);
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter_map(move |word| {
            let own = template.hooks[hook.0].span.parameter(word);
            Some(equation(word, own.or_else(|| template.parameters.get(word).copied())?))
        })
    }
}

/// An input that was an `f32` is shown as that was.
#[expect(clippy::cast_possible_truncation, reason = "it only shortens the text")]
fn equation(name: &str, value: Number) -> String {
    match value {
        Number::Float(value) if (value as f32).is_normal() => format!("{name} = {}", value as f32),
        Number::Float(value) => format!("{name} = {value}"),
        other => format!("{name} = {other}"),
    }
}

/// Only a score that is 0 reads so.
pub(super) fn score_text(score: f32) -> String {
    match score {
        0.0 => "0".into(),
        ..0.005 => "<0.01".into(),
        _ => format!("{score:.2}"),
    }
}
