//! What a reload did.

use std::collections::BTreeSet;
use std::fmt;

use fsm_template::Diagnostics;

/// What a reload did. It displays as a line for a log, and one more for each diagnostic.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reloaded {
    /// The number of machines that stayed in their states.
    pub moved: usize,
    /// The number of machines whose state was gone.
    pub orphaned: usize,
    /// The states that machines were in, and that are gone. That may be one around a leaf that has stayed.
    pub gone: BTreeSet<String>,
    /// In words, each variable and kept signal that the new version had no place for. A variable
    /// that only has another type is at its start value.
    pub lost: BTreeSet<String>,
    /// The new version's warnings, and the policy rules that it breaks.
    pub diagnostics: Diagnostics,
    /// Whether a recording is in progress that can no longer be played, because a datapack's
    /// functions changed too.
    pub spoils_recording: bool,
}

impl fmt::Display for Reloaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "machines moved: {}, orphaned: {}", self.moved, self.orphaned)?;
        self.gone.iter().try_for_each(|state| write!(f, "; `{state}` is gone"))?;
        self.lost.iter().try_for_each(|loss| write!(f, "; {loss}"))?;
        if self.spoils_recording {
            f.write_str("; the functions have changed, which spoils the recording")?;
        }
        self.diagnostics.iter().try_for_each(|problem| write!(f, "\n{problem}"))
    }
}
