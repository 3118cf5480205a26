//! One machine, its clock and its mock game.

use fsm_formats::files::Functions;
use fsm_runtime::behavior::BudgetSpent;
use fsm_runtime::{
    Fault, HookError, LoadedMachine, LoadedTemplate, StartError, Undeliverable, VarError,
};
use fsm_template::ast::Template;
use fsm_template::wording::Wording;
use fsm_template::{Diagnostics, Suggester, Value};

use super::answers::{Answers, split};
use super::journal::Entry;
use super::mock_game::{MockGame, commands_to_predicates};
use super::numbers::{Signals, parse_number};
use super::step::Step;
use crate::outcome::Error;
use crate::report;
use crate::script_lines::STEP_BUDGET;

/// Whether faults and unknown texts are reported on standard error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verbosity {
    Normal,
    Quiet,
}

pub(crate) struct Player {
    verbosity: Verbosity,
    signals: Signals,
    pub(super) machine: LoadedMachine<MockGame>,
    game: MockGame,
    /// The state and the label of each node of a behavior, by its index.
    pub(super) nodes: Vec<(String, String)>,
    pub(super) tick: u64,
    /// Whether the last step's signal was taken, if it sent one.
    pub(super) taken: Option<bool>,
}

impl Player {
    /// Binds a valid template to the mock game, and to the functions of its pack.
    pub(crate) fn load(
        mut value: Value,
        functions: &Functions,
    ) -> Result<LoadedTemplate<MockGame>, Diagnostics> {
        commands_to_predicates(&mut value);
        LoadedTemplate::new(&value, MockGame::bindings().functions(functions))
    }

    /// `checked` is the template as the rules read it.
    pub(crate) fn start(
        template: &LoadedTemplate<MockGame>,
        checked: &Template,
        seed: u64,
        verbosity: Verbosity,
    ) -> Result<Self, Error> {
        let mut game = MockGame::new(checked);
        let (mut machine, error) = match template.setup().seed(seed).start(&mut game) {
            Ok(machine) => (machine, None),
            Err(StartError { machine, error }) => (*machine, Some(error)),
        };
        let nodes = nodes(checked);
        if !nodes.is_empty() {
            machine.set_node_observer(game.journal.observer());
        }
        let player = Self {
            verbosity,
            signals: Signals::new(checked),
            machine,
            game,
            nodes,
            tick: 0,
            taken: None,
        };
        error
            .map_or(Ok(()), |it| player.report(&it))
            .map_err(|it| Error::Usage(format!("cannot start: {it}")))?;
        Ok(player)
    }

    pub(crate) fn has_faulted(&self) -> bool {
        self.machine.fault().is_some()
    }

    /// What the last step did.
    pub(super) fn entries(&self) -> &[Entry] {
        &self.game.journal.entries
    }

    fn answers(&self) -> &Answers {
        &self.game.answers
    }

    /// The texts of the conditions that pass, or of those that fail.
    pub(super) fn conditions(&self, passing: bool) -> impl Iterator<Item = &str> {
        let conditions = self.game.conditions.iter();
        conditions.filter(move |&(_, &passes)| passes == passing).map(|(text, _)| text.as_str())
    }

    pub(super) fn apply(&mut self, step: Step<'_>) -> Result<(), String> {
        self.game.journal.entries.clear();
        self.taken = None;
        match step {
            Step::Tick(count) => self.advance(count)?,
            Step::Emit(signal) => self.taken = Some(self.emit(signal)?),
            Step::Set(text) => self.answer(text, true)?,
            Step::Unset(text) => self.answer(text, false)?,
            Step::Cancel => {
                self.machine.cancel(&mut self.game).map(drop).or_else(|it| self.report(&it))?;
            }
        }
        self.game.journal.catch_up();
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
            self.machine.tick(&mut self.game).or_else(|it| self.report(&it))?;
            self.game.journal.catch_up();
            self.tick += 1;
        }
        self.tick = end;
        Ok(())
    }

    fn emit(&mut self, text: &str) -> Result<bool, String> {
        let taken = self.machine.emit(self.signals.parse(text)?, &mut self.game);
        // What the script outlives went wrong in a step, so the signal was taken.
        taken.or_else(|it| self.report(&it).map(|()| true))
    }

    /// A condition comes first, whatever its text looks like.
    fn answer(&mut self, text: &str, passes: bool) -> Result<(), String> {
        let MockGame { conditions, answers, .. } = &mut self.game;
        let name = if conditions.contains_key(text) { text } else { text.trim() };
        if let Some(answer) = conditions.get_mut(name) {
            *answer = passes;
        } else if let Some(usage) = answers.usage(name) {
            return Err(usage);
        } else if self.machine.var(split(name).0.trim()).is_some() {
            self.set_variable(if passes { split(name) } else { (split(name).0, "") })?;
        } else if !(passes && answers.assign(text)?) && self.verbosity == Verbosity::Normal {
            self.warn_of_unknown(name);
        }
        Ok(())
    }

    fn set_variable(&mut self, (name, value): (&str, &str)) -> Result<(), String> {
        let name = name.trim();
        self.machine.set_var(name, parse_number(name, value)?).or_else(|it| self.report(&it))
    }

    /// What `set NAME = VALUE` can name.
    pub(super) fn assignable(&self) -> impl Iterator<Item = &str> {
        self.answers().texts().chain(self.machine.view().variables().map(|(name, _)| name))
    }

    fn warn_of_unknown(&self, line: &str) {
        let is_assignment = line.contains('=') && self.assignable().next().is_some();
        let (noun, text, known): (_, _, Vec<_>) = if is_assignment {
            ("variable, input, action or task", split(line).0, self.assignable().collect())
        } else {
            ("condition", line, self.game.conditions.keys().map(String::as_str).collect())
        };
        let nearest = Suggester::default().nearest(text, known);
        let help = nearest.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
        report::warning(format_args!("the template has no {noun} `{text}`{help}"));
    }

    /// Tells of a fault or a spent budget, after which the script goes on. Any other error ends it.
    fn report(&self, error: &HookError) -> Result<(), String> {
        let is_fault = error.downcast_ref::<Fault>().is_some();
        let is_bad_line = error.downcast_ref::<Undeliverable>().is_some()
            || error.downcast_ref::<VarError>().is_some();
        match self.verbosity {
            _ if is_bad_line => return Err(error.to_string()),
            _ if !is_fault && error.downcast_ref::<BudgetSpent>().is_none() => {
                return Err(format!("a command failed: {error}"));
            }
            Verbosity::Normal if is_fault => report::error(format_args!("{error}")),
            Verbosity::Normal => report::warning(format_args!("{error}")),
            Verbosity::Quiet => {}
        }
        Ok(())
    }
}

fn nodes(template: &Template) -> Vec<(String, String)> {
    let wording = Wording::brief(template);
    let nodes = template.state_ids().flat_map(|state| template.behaviors.of(state));
    nodes.map(|(id, node)| (template.name(node.owner).into(), wording.node(id))).collect()
}
