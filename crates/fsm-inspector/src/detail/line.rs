//! An explanation, as an outline.

use fsm_core::Progress;
use serde::Serialize;

/// A node, a condition, an option or a consideration, and how it came out.
#[derive(Debug, Default, Serialize)]
pub(super) struct Line {
    pub(super) text: String,
    /// One that was not tried has none.
    pub(super) verdict: Option<Verdict>,
    /// A score, or what else fits beside the line in the picture.
    pub(super) figure: Option<String>,
    /// The values that it read, or what more there is to say.
    pub(super) remarks: Vec<String>,
    pub(super) node: Option<usize>,
    /// Whether it is from before the last tick of its tree.
    pub(super) is_old: bool,
    pub(super) parts: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Passed,
    Failed,
    Running,
}

impl Line {
    pub(super) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(super) fn passed(&self) -> Option<bool> {
        self.verdict.map(|it| it == Verdict::Passed)
    }
}

impl From<bool> for Verdict {
    fn from(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

impl From<Progress> for Verdict {
    fn from(progress: Progress) -> Self {
        match progress {
            Progress::Success => Self::Passed,
            Progress::Failure => Self::Failed,
            Progress::Running => Self::Running,
        }
    }
}

pub(super) fn ticks(count: u64) -> String {
    format!("{count} tick{}", if count == 1 { "" } else { "s" })
}
