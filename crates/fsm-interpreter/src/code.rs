//! The flat form of a program: steps that each name their successor.

use std::ops::Range;

use fsm_core::{CellKind, Node, Phase, Shape, SignalId, StateId, Subject, TransitionId};
use fsm_expression::Expression;
use fsm_template::ir::{TreeOp, TreeTest};

use crate::abstraction::Question;
use crate::memory::{Bases, Word};

/// The index of a step.
pub(crate) type Label = u32;

/// The label at which a routine is over.
pub(crate) const RETURN: Label = Label::MAX;

/// What a switch names in place of a lane to switch on the signal.
pub(crate) const SIGNAL: u32 = u32::MAX;

/// The parts of a call that can run without a frame, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// The step for the signal, or the `on_tick`.
    First,
    /// The step for the automatic transitions.
    Visit,
    /// The first step for `always`.
    Always,
}

/// Where a call goes on. The stages before that are over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) stage: Stage,
    pub(crate) label: Label,
}

#[derive(Debug, Default)]
pub(crate) struct Code {
    pub(crate) steps: Vec<Step>,
    pub(crate) bases: Bases,
    /// The labels of every [`Instruction::Table`].
    pub(crate) tables: Vec<Label>,
    /// The arms of every [`Instruction::Search`].
    pub(crate) arms: Vec<(Range<u32>, Label)>,
    pub(crate) start: Label,
    pub(crate) placed: Label,
    pub(crate) entry_hooks: Vec<Label>,
    /// By state.
    pub(crate) jumps: Vec<[Label; fsm_core::JumpPart::ALL.len()]>,
    pub(crate) tick: Label,
    pub(crate) visit: Label,
    pub(crate) always: Label,
    pub(crate) wake: Label,
    /// Each goes on at an [`Instruction::Refuse`] if its transition is not enabled.
    pub(crate) guards: Vec<(TransitionId, Label)>,
    /// Whether a call may have more to do after its first step, though nothing is queued.
    pub(crate) settles: bool,
    /// By the value of the first lane.
    pub(crate) entries: Vec<Entries>,
    /// By the value of the first lane and then by signal, or empty if that would be large.
    pub(crate) signal_entries: Vec<SignalEntry>,
    pub(crate) signal_count: usize,
    pub(crate) dones: Vec<(StateId, Label)>,
    pub(crate) cancel: Label,
    pub(crate) age: Label,
    /// It goes on at the [`Instruction::Broken`] of the first condition in `never` that holds.
    pub(crate) never: Label,
    /// By transition, and empty if none is offered.
    pub(crate) phases: Vec<[Label; Phase::ALL.len()]>,
    /// By transition, its phases in a row, for a step in which it is the only one. Only a game has these.
    pub(crate) firings: Vec<Label>,
    pub(crate) used_phases: Vec<Phase>,
    pub(crate) timetables: Vec<Timetable>,
    /// The word of each variable.
    pub(crate) variables: Vec<u32>,
    /// The word of the random generator.
    pub(crate) random: u32,
    /// These stand apart so that steps stay small.
    pub(crate) formulas: Vec<Linked>,
    pub(crate) additions: Vec<Addition>,
    pub(crate) questions: Vec<Question>,
    pub(crate) tree_ops: Vec<TreeOp>,
    pub(crate) tree_tests: Vec<TreeTest>,
}

/// `x += constant ± y` or `x -= constant ± y`, on ints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Addition {
    /// The word of `x`, and its range.
    pub(crate) cell: u32,
    pub(crate) range: (i64, i64),
    pub(crate) is_subtracted: bool,
    pub(crate) constant: i64,
    /// The word of `y`, which is out of range if there is none.
    pub(crate) other: u32,
    pub(crate) is_other_subtracted: bool,
}

/// An expression, and the word of its state's clock.
#[derive(Debug)]
pub(crate) struct Linked {
    pub(crate) expression: Expression,
    pub(crate) clock: u32,
}

/// An [`ir::Timetable`](fsm_template::ir::Timetable), with each entry worked out.
#[derive(Debug)]
pub(crate) struct Timetable {
    pub(crate) lane: u32,
    pub(crate) first: u64,
    pub(crate) waits: Box<[u64]>,
}

impl Timetable {
    /// A state's entry.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "a lane holds a 32-bit id")]
    pub(crate) fn of(&self, state: u64) -> u64 {
        self.waits.get(state.wrapping_sub(self.first) as usize).copied().unwrap_or(u64::MAX)
    }
}

/// Where the step for a signal begins, once its first switch has been looked up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entries {
    pub(crate) signal: Label,
    /// A bit for each signal that it may take, modulo 64.
    pub(crate) heard: u64,
}

/// Where the step for one signal begins in one state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SignalEntry {
    pub(crate) label: Label,
    /// Where it goes on if it begins by firing a transition, and otherwise `label` again.
    pub(crate) past_take: Label,
}

/// A test goes on at `next` if it passes, and a switch does if no arm matches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) instruction: Instruction,
    pub(crate) next: Label,
    /// Where a test goes on if it fails.
    pub(crate) otherwise: Label,
}

/// Cells are given as indexes of words.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Table {
        lane: u32,
        first: u32,
        start: u32,
        len: u32,
    },
    Search {
        lane: u32,
        start: u32,
        len: u32,
    },
    Call(Label),

    /// An action, or a condition. `clock` is out of range for the template's own hooks.
    Hook {
        hook: u32,
        clock: u32,
    },
    IsWithin {
        cell: u32,
        first: u32,
        len: u32,
    },
    IsSet {
        cell: u32,
    },
    IsMarked {
        mark: u32,
    },
    IsDue {
        clock: u32,
        wait: u64,
    },
    IsListedDue {
        clock: u32,
        table: u32,
    },
    IsComputedDue {
        clock: u32,
        cell: u32,
    },
    /// An int variable is at most `span` above `low`, which is what most comparisons come to.
    IsBetween {
        cell: u32,
        low: u64,
        span: u64,
    },
    /// One of [`Code::formulas`].
    Holds(u32),
    Assign {
        variable: u32,
        formula: u32,
    },
    /// One of [`Code::additions`], which is what most assignments come to.
    Add(u32),
    Measure {
        cell: u32,
        formula: u32,
        is_in_seconds: bool,
    },
    Defer(u32),
    /// Asks the prover one of [`Code::questions`].
    Ask(u32),
    Replan,
    Refuse,
    Chance {
        cell: u32,
        threshold: u64,
    },
    Offer(TransitionId),
    WillExit(StateId),

    Raise(SignalId),
    Done(StateId),
    Take(TransitionId),
    Tested(Subject, bool),
    /// A [`Self::Holds`] that gives a note of each value that it reads.
    HoldsNoted(u32),
    Choose(TransitionId),
    End,
    /// A [`Self::Store`] of a lane and the [`Self::Stamp`] that follows it.
    Enter {
        cell: u32,
        value: u32,
        clock: u32,
    },
    Store {
        cell: u32,
        value: u64,
    },
    Fill {
        first: u32,
        len: u32,
        value: u32,
    },
    Copy {
        to: u32,
        from: u32,
    },
    Stamp {
        clock: u32,
    },
    Flip {
        clock: u32,
    },
    Mark {
        mark: u32,
        value: bool,
    },

    /// One of [`Code::tree_ops`].
    TreeOp(u32),
    /// One of [`Code::tree_tests`].
    TreeTest(u32),

    /// This condition in `never` holds.
    Broken(u32),
    Poll,
    Await {
        clock: u32,
        wait: u64,
    },
    AwaitListed {
        clock: u32,
        table: u32,
    },
    AwaitComputed {
        clock: u32,
        cell: u32,
    },
    /// A threshold, as one of [`Code::formulas`].
    Watch(u32),
    Age {
        clock: u32,
    },
}

#[expect(clippy::cast_possible_truncation, reason = "a lane holds a 32-bit id")]
impl Code {
    #[inline]
    pub(crate) fn entries(&self, state: u64) -> &Entries {
        &self.entries[state as usize]
    }

    #[inline]
    pub(crate) fn signal_entry(&self, state: u64, signal: SignalId) -> SignalEntry {
        let place = state as usize * self.signal_count + signal.index();
        let entry = self.signal_entries.get(place).filter(|_| signal.index() < self.signal_count);
        entry.copied().unwrap_or_else(|| {
            let label = self.entries(state).signal;
            SignalEntry { label, past_take: label }
        })
    }

    /// The word of a state's clock, which is out of range if it has none.
    pub(crate) fn clock_of(&self, shape: Shape<'_>, state: StateId) -> u32 {
        match shape.node(state).clock {
            Node::NO_CLOCK => Node::NO_CLOCK,
            clock => self.bases.at(CellKind::Clock, clock),
        }
    }

    /// The entry of a timetable that counts.
    #[inline]
    pub(crate) fn listed(&self, table: u32, words: &[impl Word]) -> u64 {
        let timetable = &self.timetables[table as usize];
        timetable.of(words[timetable.lane as usize].get())
    }

    pub(crate) fn entry_at(&self, label: Label) -> SignalEntry {
        let step = self.steps.get(label as usize);
        let take = step.filter(|step| matches!(step.instruction, Instruction::Take(_)));
        SignalEntry { label, past_take: take.map_or(label, |take| take.next) }
    }

    /// Where a routine goes on, if it begins with a switch on `subject` and that holds `value`.
    pub(crate) fn skip_switch(&self, label: Label, subject: u32, value: u64) -> Label {
        let Some(&Step { instruction, next, .. }) = self.steps.get(label as usize) else {
            return label;
        };
        match instruction {
            Instruction::Table { lane, first, start, len } if lane == subject => {
                self.look_up(value, first, start, len).unwrap_or(next)
            }
            Instruction::Search { lane, start, len } if lane == subject => {
                self.search(value, start, len).unwrap_or(next)
            }
            _ => label,
        }
    }

    #[inline]
    pub(crate) fn look_up(&self, value: u64, first: u32, start: u32, len: u32) -> Option<Label> {
        let offset =
            u32::try_from(value.wrapping_sub(first.into())).ok().filter(|&offset| offset < len)?;
        Some(self.tables[(start + offset) as usize])
    }

    pub(crate) fn search(&self, value: u64, start: u32, len: u32) -> Option<Label> {
        let arms = &self.arms[start as usize..][..len as usize];
        let (states, label) =
            arms.get(arms.partition_point(|(states, _)| u64::from(states.end) <= value))?;
        (u64::from(states.start) <= value).then_some(*label)
    }

    /// The next step that does more than branch on a cell, in a routine whose only hooks are closed expressions.
    #[inline]
    pub(crate) fn follow_branches(
        &self,
        mut label: Label,
        words: &[impl Word],
        now: u64,
    ) -> Option<&Step> {
        loop {
            let step = self.steps.get(label as usize)?;
            let branch = match step.instruction {
                Instruction::Table { lane, first, start, len } => {
                    self.look_up(words[lane as usize].get(), first, start, len)
                }
                Instruction::Search { lane, start, len } => {
                    self.search(words[lane as usize].get(), start, len)
                }
                Instruction::IsWithin { cell, first, len } => {
                    (words[cell as usize].get().wrapping_sub(first.into()) >= len.into())
                        .then_some(step.otherwise)
                }
                Instruction::IsSet { cell } => {
                    (words[cell as usize].get() == 0).then_some(step.otherwise)
                }
                Instruction::IsBetween { cell, low, span } => {
                    (words[cell as usize].get().wrapping_sub(low) > span).then_some(step.otherwise)
                }
                Instruction::Holds(formula) => {
                    (self.evaluate(formula, words, now) == 0).then_some(step.otherwise)
                }
                _ => return Some(step),
            };
            label = branch.unwrap_or(step.next);
        }
    }
}
