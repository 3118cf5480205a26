//! How much exploring may be done.

use fsm_template::ast::Template;

/// How much exploring may be done, in steps of the machine.
///
/// The conditions in `never` have all of it between them. The search for warnings, which every
/// template pays for, has a twentieth as much besides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(u64);

impl Budget {
    /// A budget of this many steps.
    #[must_use]
    pub const fn new(steps: u64) -> Self {
        Self(steps)
    }

    /// Its number of steps.
    #[must_use]
    pub const fn steps(self) -> u64 {
        self.0
    }

    /// A template's own `budget` counts if it is the larger.
    pub(super) fn raised_by(self, template: &Template) -> Self {
        Self(self.0.max(template.budget.unwrap_or(0)))
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self(200_000)
    }
}
