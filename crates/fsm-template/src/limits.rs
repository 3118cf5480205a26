//! How large a template may be. Within these limits, checking and lowering take linear time.

/// The most states in one template.
pub const MAX_STATES: usize = 200_000;

/// The most states that all of a template's transitions and defaults together pass on their way
/// in and out.
pub const MAX_PATH_STEPS: usize = 4_000_000;

/// The most signals that one machine can keep, counting the greatest `room` of each.
pub const MAX_KEPT: u32 = 256;

/// The most values that all uses of parts and parameters together copy. Long texts count as several.
pub(crate) const MAX_WRITTEN_OUT: usize = 250_000;

/// The most parameters of one template, part or subtree.
pub(crate) const MAX_PARAMETERS: usize = 256;

/// A delay of this many ticks or more is too long to count, and can be due at any time.
pub const UNCOUNTED: u64 = 1 << 32;
