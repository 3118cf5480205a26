//! The numbers that lowering gives out, each with what it counts.

use fsm_core::CellKind;
use fsm_template::ast::HookId;

/// What a number counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Cell(CellKind),
    Mark,
    Node,
    Signal,
    Deferral,
    /// Where a task keeps its future, which is the number of its hook.
    Task,
}

impl Kind {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Cell(CellKind::Lane) => "lane",
            Self::Cell(CellKind::Memo) => "memo",
            Self::Cell(CellKind::Clock) => "clock",
            Self::Cell(CellKind::Word) => "word",
            Self::Cell(CellKind::Flag) => "flag",
            Self::Mark => "mark",
            Self::Node => "node",
            Self::Signal => "signal",
            Self::Deferral => "deferral",
            Self::Task => "task",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Number(pub(super) Kind, pub(super) u32);

impl Number {
    pub(super) fn task(HookId(hook): HookId) -> Self {
        Self(Kind::Task, u32::try_from(hook).unwrap_or(u32::MAX))
    }
}
