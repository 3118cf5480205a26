//! The flat form of a program: steps that each name their successor.

use std::ops::Range;

use fsm_core::{CellKind, Node, Phase, Shape, SignalId, StateId, TransitionId};
use fsm_expression::Expression;

use super::memory::Word;
use crate::ir::{TreeOp, TreeTest};

/// The index of a step.
pub(super) type Label = u32;

/// The label at which a routine is over.
pub(super) const RETURN: Label = Label::MAX;

/// What a switch names in place of a lane to switch on the signal.
pub(super) const SIGNAL: u32 = u32::MAX;

/// Where each kind of cell begins among a machine's words.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bases(pub(super) [u32; 5]);

impl Bases {
    #[inline]
    pub(super) fn at(&self, kind: CellKind, index: u32) -> u32 {
        match kind {
            CellKind::Lane => index,
            _ => self.0[kind as usize] + index,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Code {
    pub(super) steps: Vec<Step>,
    pub(super) bases: Bases,
    /// The labels of every [`Instruction::Table`].
    pub(super) tables: Vec<Label>,
    /// The arms of every [`Instruction::Search`].
    pub(super) arms: Vec<(Range<u32>, Label)>,
    pub(super) start: Label,
    pub(super) placed: Label,
    pub(super) entry_hooks: Vec<Label>,
    pub(super) tick: Label,
    pub(super) visit: Label,
    pub(super) always: Label,
    pub(super) wake: Label,
    /// Each goes on at an [`Instruction::Refuse`] if its transition is not enabled.
    pub(super) guards: Vec<(TransitionId, Label)>,
    /// Whether a call may have more to do after its first step, though nothing is queued.
    pub(super) settles: bool,
    /// By the value of the first lane.
    pub(super) entries: Vec<Entries>,
    /// By the value of the first lane and then by signal, or empty if that would be large.
    pub(super) signal_entries: Vec<SignalEntry>,
    pub(super) signal_count: usize,
    pub(super) dones: Vec<(StateId, Label)>,
    pub(super) cancel: Label,
    pub(super) age: Label,
    /// It goes on at the [`Instruction::Broken`] of the first condition in `never` that holds.
    pub(super) never: Label,
    /// By transition, and empty if none is offered.
    pub(super) phases: Vec<[Label; Phase::ALL.len()]>,
    /// By transition, its phases in a row, for a step in which it is the only one. Only a game has these.
    pub(super) firings: Vec<Label>,
    pub(super) used_phases: Vec<Phase>,
    pub(super) timetables: Vec<Timetable>,
    /// The word of each variable.
    pub(super) variables: Vec<u32>,
    /// The word of the random generator.
    pub(super) random: u32,
    /// These stand apart so that steps stay small.
    pub(super) formulas: Vec<Linked>,
    pub(super) additions: Vec<Addition>,
    pub(super) tree_ops: Vec<TreeOp>,
    pub(super) tree_tests: Vec<TreeTest>,
}

/// `x += constant ± y` or `x -= constant ± y`, on ints.
#[derive(Debug)]
pub(super) struct Addition {
    /// The word of `x`, and its range.
    pub(super) cell: u32,
    pub(super) range: (i64, i64),
    pub(super) is_subtracted: bool,
    pub(super) constant: i64,
    /// The word of `y`, which is out of range if there is none.
    pub(super) other: u32,
    pub(super) is_other_subtracted: bool,
}

/// An expression, and the word of its state's clock.
#[derive(Debug)]
pub(super) struct Linked {
    pub(super) expression: Expression,
    pub(super) clock: u32,
}

/// An [`ir::Timetable`](crate::ir::Timetable), with each entry worked out.
#[derive(Debug)]
pub(super) struct Timetable {
    pub(super) lane: u32,
    pub(super) first: u64,
    pub(super) waits: Box<[u64]>,
}

impl Timetable {
    /// A state's entry.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "a lane holds a 32-bit id")]
    pub(super) fn of(&self, state: u64) -> u64 {
        self.waits.get(state.wrapping_sub(self.first) as usize).copied().unwrap_or(u64::MAX)
    }
}

/// Where the step for a signal begins, once its first switch has been looked up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entries {
    pub(super) signal: Label,
    /// A bit for each signal that it may take, modulo 64.
    pub(super) heard: u64,
}

/// Where the step for one signal begins in one state.
#[derive(Clone, Copy, Debug)]
pub(super) struct SignalEntry {
    pub(super) label: Label,
    /// Where it goes on if it begins by firing a transition, and otherwise `label` again.
    pub(super) past_take: Label,
}

/// A test goes on at `next` if it passes, and a switch does if no arm matches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) instruction: Instruction,
    pub(super) next: Label,
    /// Where a test goes on if it fails.
    pub(super) otherwise: Label,
}

/// Cells are given as indexes of words.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "behavior"), expect(dead_code))]
pub(super) enum Instruction {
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
    Tried(TransitionId, bool),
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
    pub(super) fn entries(&self, state: u64) -> &Entries {
        &self.entries[state as usize]
    }

    #[inline]
    pub(super) fn signal_entry(&self, state: u64, signal: SignalId) -> SignalEntry {
        let place = state as usize * self.signal_count + signal.index();
        let entry = self.signal_entries.get(place).filter(|_| signal.index() < self.signal_count);
        entry.copied().unwrap_or_else(|| {
            let label = self.entries(state).signal;
            SignalEntry { label, past_take: label }
        })
    }

    /// The word of a state's clock, which is out of range if it has none.
    pub(super) fn clock_of(&self, shape: Shape<'_>, state: StateId) -> u32 {
        match shape.node(state).clock {
            Node::NO_CLOCK => Node::NO_CLOCK,
            clock => self.bases.at(CellKind::Clock, clock),
        }
    }

    /// The entry of a timetable that counts.
    #[inline]
    pub(super) fn listed(&self, table: u32, words: &[impl Word]) -> u64 {
        let timetable = &self.timetables[table as usize];
        timetable.of(words[timetable.lane as usize].get())
    }

    pub(super) fn entry_at(&self, label: Label) -> SignalEntry {
        let step = self.steps.get(label as usize);
        let take = step.filter(|step| matches!(step.instruction, Instruction::Take(_)));
        SignalEntry { label, past_take: take.map_or(label, |take| take.next) }
    }

    /// Where a routine goes on, if it begins with a switch on `subject` and that holds `value`.
    pub(super) fn skip_switch(&self, label: Label, subject: u32, value: u64) -> Label {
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
    pub(super) fn look_up(&self, value: u64, first: u32, start: u32, len: u32) -> Option<Label> {
        let offset =
            u32::try_from(value.wrapping_sub(first.into())).ok().filter(|&offset| offset < len)?;
        Some(self.tables[(start + offset) as usize])
    }

    pub(super) fn search(&self, value: u64, start: u32, len: u32) -> Option<Label> {
        let arms = &self.arms[start as usize..][..len as usize];
        let (states, label) =
            arms.get(arms.partition_point(|(states, _)| u64::from(states.end) <= value))?;
        (u64::from(states.start) <= value).then_some(*label)
    }

    /// The next step that does more than branch on a cell, in a routine whose only hooks are closed expressions.
    #[inline]
    pub(super) fn follow_branches(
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
