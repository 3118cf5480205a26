//! One machine, its clock and its stage.

use std::fmt::Display;

use fsm_runtime::{HookError, LoadedMachine, LoadedTemplate};
use fsm_template::ast::Template;
use fsm_template::files::Functions;
use fsm_template::wording::Wording;
use fsm_template::{Diagnostics, Suggester, Value};

use super::answers::{Answers, split};
use super::journal::Entry;
use super::stage::{Stage, commands_to_predicates};
use super::step::Step;
use crate::outcome::Error;
use crate::report;
use crate::written::STEP_BUDGET;

/// Whether faults and unknown texts are reported on standard error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Voice {
    Aloud,
    Silent,
}

pub(crate) struct Player {
    voice: Voice,
    template: LoadedTemplate<Stage>,
    machine: LoadedMachine<Stage>,
    stage: Stage,
    /// The state and the label of each node of a behavior, by its index.
    nodes: Vec<(String, String)>,
    tick: u64,
    /// Whether the last step's signal was taken, if it sent one.
    taken: Option<bool>,
}

impl Player {
    /// Binds a valid template to the stage, and to the functions of its pack.
    pub(crate) fn load(
        value: Value,
        functions: &Functions,
    ) -> Result<LoadedTemplate<Stage>, Diagnostics> {
        LoadedTemplate::new(&commands_to_predicates(value), Stage::bindings().functions(functions))
    }

    /// `checked` is the template as the rules read it.
    pub(crate) fn start(
        template: LoadedTemplate<Stage>,
        checked: &Template,
        seed: u64,
        voice: Voice,
    ) -> Result<Self, Error> {
        let refused = |cause: &dyn Display| Error::Usage(format!("cannot start: {cause}"));
        let mut stage = Stage::new(checked);
        let mut machine =
            template.setup().seed(seed).start(&mut stage).map_err(|it| refused(&it.error))?;
        let nodes = nodes(checked);
        if !nodes.is_empty() {
            machine.set_node_observer(stage.journal.observer());
        }
        let player = Self { voice, template, machine, stage, nodes, tick: 0, taken: None };
        player.report_fault();
        Ok(player)
    }

    pub(crate) fn has_faulted(&self) -> bool {
        self.machine.fault().is_some()
    }

    pub(super) fn machine(&self) -> &LoadedMachine<Stage> {
        &self.machine
    }

    pub(super) fn machine_mut(&mut self) -> &mut LoadedMachine<Stage> {
        &mut self.machine
    }

    pub(super) fn tick(&self) -> u64 {
        self.tick
    }

    pub(super) fn taken(&self) -> Option<bool> {
        self.taken
    }

    /// What the last step did.
    pub(super) fn entries(&self) -> &[Entry] {
        &self.stage.journal.entries
    }

    pub(super) fn nodes(&self) -> &[(String, String)] {
        &self.nodes
    }

    pub(super) fn answers(&self) -> &Answers {
        &self.stage.answers
    }

    /// The texts of the conditions that pass, or of those that fail.
    pub(super) fn conditions(&self, passing: bool) -> impl Iterator<Item = &str> {
        let conditions = self.stage.conditions.iter();
        conditions.filter(move |&(_, &passes)| passes == passing).map(|(text, _)| text.as_str())
    }

    pub(super) fn apply(&mut self, step: Step<'_>) -> Result<(), String> {
        let was_running = self.machine.is_running();
        self.stage.journal.entries.clear();
        self.taken = None;
        match step {
            Step::Tick(count) => self.advance(count)?,
            Step::Emit(signal) => self.taken = Some(self.emit(signal).map_err(failed)?),
            Step::Set(text) => self.answer(text, true)?,
            Step::Unset(text) => self.answer(text, false)?,
            Step::Cancel => _ = self.machine.cancel(&mut self.stage).map_err(failed)?,
        }
        self.stage.journal.catch_up();
        if was_running {
            self.report_fault();
        }
        Ok(())
    }

    fn advance(&mut self, count: u64) -> Result<(), String> {
        let start = self.tick;
        let end =
            start.checked_add(count).ok_or("this is past the last tick that can be counted")?;
        while self.tick < end && self.machine.is_running() {
            let done = self.tick - start;
            if done >= STEP_BUDGET as u64 || self.entries().len() >= STEP_BUDGET {
                return Err(format!(
                    "stopped after {done} ticks: one step covers at most {STEP_BUDGET} ticks or \
                     commands of a running machine"
                ));
            }
            self.machine.tick(&mut self.stage).map_err(failed)?;
            self.stage.journal.catch_up();
            self.tick += 1;
        }
        self.tick = end;
        Ok(())
    }

    fn emit(&mut self, name: &str) -> Result<bool, HookError> {
        let signal = self.template.signal(name).or_else(|| self.template.signal(name.trim()));
        signal.map_or(Ok(false), |signal| self.machine.emit_loaded(signal, &mut self.stage))
    }

    /// A condition comes first, whatever its text looks like.
    fn answer(&mut self, text: &str, passes: bool) -> Result<(), String> {
        let Stage { conditions, answers, .. } = &mut self.stage;
        let name = if conditions.contains_key(text) { text } else { text.trim() };
        if let Some(answer) = conditions.get_mut(name) {
            *answer = passes;
        } else if let Some(usage) = answers.usage(name) {
            return Err(usage);
        } else if !(passes && answers.assign(text)?) && self.voice == Voice::Aloud {
            self.warn_of_unknown(name);
        }
        Ok(())
    }

    fn warn_of_unknown(&self, line: &str) {
        let is_assignment = line.contains('=') && self.answers().texts().next().is_some();
        let (noun, text, known): (_, _, Vec<_>) = if is_assignment {
            ("action, task or input", split(line).0, self.answers().texts().collect())
        } else {
            ("condition", line, self.stage.conditions.keys().map(String::as_str).collect())
        };
        let nearest = Suggester::default().nearest(text, known);
        let help = nearest.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
        report::warning(format_args!("the template has no {noun} `{text}`{help}"));
    }

    fn report_fault(&self) {
        if let Some(fault) = self.machine.fault().filter(|_| self.voice == Voice::Aloud) {
            report::error(format_args!("the machine faulted: {fault}"));
        }
    }
}

fn nodes(template: &Template) -> Vec<(String, String)> {
    let wording = Wording { template, code: &[] };
    let nodes = template.state_ids().flat_map(|state| template.behaviors.of(state));
    nodes.map(|(id, node)| (template.name(node.owner).into(), wording.node(id))).collect()
}

#[expect(clippy::needless_pass_by_value, reason = "it is for `map_err`")]
fn failed(error: HookError) -> String {
    format!("a command failed: {error}")
}
