//! How large a template may be. Within these limits, checking and lowering take linear time.

/// The most states in one template.
pub const MAX_STATES: usize = 200_000;

/// The most states that all of a template's transitions and defaults together pass on their way
/// in and out.
pub const MAX_PATH_STEPS: usize = 4_000_000;
