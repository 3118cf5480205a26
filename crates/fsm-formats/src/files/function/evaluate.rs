//! Running functions as far as that can be done outside the game.

use std::collections::{BTreeMap, HashMap};

use fsm_template::{Diagnostic, Diagnostics, Rule, Value};

use super::command::{self, Command, Operand, Operation};
use super::library::{Function, Functions};
use super::line::Line;
use super::store::Store;
use crate::files::limits::{Budget, Exceeded, MAX_REPEATED_COMMANDS};
use crate::files::notes::{Notes, Region, Skipped};
use crate::storage::{Address, Storage, StorageError};

/// What it costs to look up one function, in steps.
const STEPS_PER_CALL: usize = 16;

pub(in crate::files) struct Evaluator<'a> {
    pub(super) functions: &'a Functions,
    pub(super) budget: Budget,
    pub(super) notes: &'a mut Notes,
    pub(super) storage: Storage,
    /// Storage as it was after load. It is set once `storage` has become a scratch copy.
    pub(super) loaded: Option<Storage>,
    pub(super) runs: HashMap<&'a str, Run>,
    /// Calls that the game may make, with the line that makes them.
    pub(super) maybe_called: Vec<(&'a str, Skipped)>,
    /// What was written to the scratch copy.
    pub(super) written: Writes<'a>,
    /// Grows with every change to storage.
    pub(super) revision: u64,
    repeats: usize,
}

pub(super) type Writes<'a> = BTreeMap<Address, Write<'a>>;

/// How the value at an address has been written.
pub(super) struct Write<'a> {
    /// The first line that did.
    pub(super) line: &'a Line,
    /// Whether a line was about all of the value, and not just something in it.
    pub(super) is_whole: bool,
}

/// The latest run of a function.
pub(super) struct Run {
    is_active: bool,
    /// If storage is still at the revision from which it started, another run will do nothing.
    revision: u64,
}

enum Task<'a> {
    Call(&'a Function),
    Resume { function: &'a Function, next: usize, is_repeat: bool },
}

impl<'a> Evaluator<'a> {
    pub(in crate::files) fn new(
        functions: &'a Functions,
        storage: Storage,
        budget: Budget,
        notes: &'a mut Notes,
    ) -> Self {
        Self {
            functions,
            budget,
            notes,
            storage,
            loaded: None,
            runs: HashMap::new(),
            maybe_called: Vec::new(),
            written: Writes::new(),
            revision: 0,
            repeats: 0,
        }
    }

    /// Runs a function and those that it calls. The calls are on a stack of their own, since a
    /// chain may be as long as the pack is large.
    pub(in crate::files) fn run(&mut self, function: &'a Function) -> Result<(), Diagnostic> {
        let mut tasks = vec![Task::Call(function)];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Call(function) => tasks.extend(self.enter(function)),
                Task::Resume { function, next, is_repeat } => {
                    let Some(line) = function.lines.get(next) else {
                        self.runs.entry(function.id()).and_modify(|run| run.is_active = false);
                        continue;
                    };
                    let next = if command::returns(line) { usize::MAX } else { next + 1 };
                    tasks.push(Task::Resume { function, next, is_repeat });
                    tasks.extend(self.line(line, is_repeat)?.into_iter().rev().map(Task::Call));
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, function: &'a Function) -> Option<Task<'a>> {
        let earlier = self.runs.get(function.id());
        let is_spent = self.repeats > MAX_REPEATED_COMMANDS;
        if earlier.is_some_and(|run| run.is_active || run.revision == self.revision || is_spent) {
            return None;
        }
        let run = Run { is_active: true, revision: self.revision };
        let is_repeat = self.runs.insert(function.id(), run).is_some();
        Some(Task::Resume { function, next: 0, is_repeat })
    }

    /// Gives the functions that the line calls.
    fn line(&mut self, line: &'a Line, is_repeat: bool) -> Result<Vec<&'a Function>, Diagnostic> {
        let at_line = |limit: Exceeded| limit.at(&line.whole_span());
        if is_repeat {
            self.count_repeat(line)?;
            self.budget.work(line.text().len()).map_err(at_line)?;
        }
        match self.parse(line, is_repeat)? {
            Command::Call(target) => return self.resolve(target).map_err(at_line),
            Command::Write(target, operation, operand) => {
                self.write(line, target, operation, operand).map_err(at_line)?;
            }
            Command::Remove(target) => self.remove(line, target).map_err(at_line)?,
            Command::MaybeCall(target, reason) if !is_repeat => {
                self.maybe_called.push((target, skipped(line, reason)));
            }
            Command::Unknowable(regions, reason) => {
                for region in regions {
                    self.notes.skip(region, skipped(line, reason));
                }
            }
            Command::MaybeCall(..) | Command::Other => {}
        }
        Ok(Vec::new())
    }

    pub(super) fn resolve(&mut self, target: &str) -> Result<Vec<&'a Function>, Exceeded> {
        let (called, visits) = self.functions.resolve_counting(target);
        self.budget.work(visits * STEPS_PER_CALL).map(|()| called)
    }

    /// After load the order of calls is a guess anyway, so there the limit is only a warning.
    fn count_repeat(&mut self, line: &Line) -> Result<(), Diagnostic> {
        self.repeats += 1;
        if self.repeats != MAX_REPEATED_COMMANDS + 1 {
            return Ok(());
        }
        let cause =
            format!("repeated calls run more than the limit of {MAX_REPEATED_COMMANDS} commands");
        if self.loaded.is_none() {
            return Err(Diagnostic::new(Rule::TooLarge, &line.whole_span(), cause));
        }
        let message = format!("{cause}, so from here on no function is evaluated again");
        self.notes.say(Diagnostic::new(Rule::SkippedCommand, &line.whole_span(), message));
        Ok(())
    }

    /// Only a limit is fatal. Other mistakes are noted, on a function's first run.
    fn parse(&mut self, line: &'a Line, is_repeat: bool) -> Result<Command<'a>, Diagnostic> {
        let mut warnings = Diagnostics::default();
        let parsed = command::parse(line, &mut warnings);
        let region = || command::written_regions(line).pop().unwrap_or_default();
        if !is_repeat && !warnings.is_empty() {
            let region = region();
            warnings.into_iter().for_each(|it| self.notes.say_of(Some(region.clone()), it));
        }
        parsed.or_else(|error| {
            match error.rule {
                Rule::TooLarge => return Err(error),
                _ if is_repeat => {}
                _ => self.notes.broke(region(), error, line.text()),
            }
            Ok(Command::Other)
        })
    }

    fn write(
        &mut self,
        line: &'a Line,
        target: Address,
        operation: Operation,
        operand: Operand,
    ) -> Result<(), Exceeded> {
        let (values, inherited) = match operand {
            Operand::Literal(value) => (vec![value], None),
            Operand::Copy(source) => self.copy(line, &source, &target)?,
        };
        if !values.is_empty() {
            match self.store(&target)?.write(&target, operation, values)? {
                Ok(has_changed) => {
                    self.revision += u64::from(has_changed);
                    if operation == Operation::Set && self.loaded.is_none() {
                        self.notes.overwrite(&target);
                    }
                }
                Err(error @ StorageError::TooDeep { .. }) => {
                    return Err(Exceeded(error.to_string()));
                }
                Err(error) => {
                    self.notes.skip(Region::of(&target), skipped(line, &error.to_string()));
                }
            }
        }
        if let Some(cause) = inherited {
            self.notes.skip(Region::of(&target), cause);
        }
        self.remember(line, target);
        Ok(())
    }

    /// The values at `source`, and the skipped line on which they depend.
    fn copy(
        &mut self,
        line: &Line,
        source: &Address,
        target: &Address,
    ) -> Result<(Vec<Value>, Option<Skipped>), Exceeded> {
        let region = Region::of(source);
        let values = self.store(source)?.fetch(source)?;
        self.notes.copied(&region, target);
        let absent = || skipped(line, &format!("there is nothing at `{source}` to copy"));
        let cause = self.notes.skipped_in(&region).or_else(|| values.is_empty().then(absent));
        Ok((values, cause))
    }

    fn remove(&mut self, line: &'a Line, target: Address) -> Result<(), Exceeded> {
        self.revision += u64::from(self.store(&target)?.remove(&target)?);
        if self.loaded.is_none() {
            self.notes.overwrite(&target);
        }
        self.remember(line, target);
        Ok(())
    }

    fn remember(&mut self, line: &'a Line, target: Address) {
        if self.loaded.is_some() {
            self.written.entry(target).or_insert(Write { line, is_whole: true });
        }
    }

    /// The scratch copy takes each id over from the loaded storage when it is first used.
    pub(super) fn store(&mut self, address: &Address) -> Result<Store<'_>, Exceeded> {
        let mut store = Store { storage: &mut self.storage, budget: &mut self.budget };
        if let Some(root) = self.loaded.as_ref().and_then(|loaded| loaded.root(address.id())) {
            store.seed(address.id(), root)?;
        }
        Ok(store)
    }
}

pub(super) fn skipped(line: &Line, reason: &str) -> Skipped {
    let has_states = ["states", "initial"].iter().all(|key| line.text().contains(key));
    Skipped { span: line.whole_span(), reason: reason.to_owned(), has_states }
}
