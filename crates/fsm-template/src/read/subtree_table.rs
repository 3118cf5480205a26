//! A template's named subtrees.

use std::collections::BTreeMap;

use fsm_value::{Span, Value};

#[derive(Default)]
pub(super) struct Subtrees<'a> {
    pub(super) by_name: BTreeMap<&'a str, Subtree<'a>>,
    /// Those that are being read, outermost first.
    pub(super) open: Vec<&'a str>,
    /// Whether an error hides a name, so that an unknown one may well be right.
    pub(super) has_unread_names: bool,
    /// Whether a subtree that no state uses is being read, only to find its mistakes.
    pub(super) is_skimming: bool,
    /// The sizes of all uses so far.
    pub(super) copied: usize,
    /// Whether a limit has been reported. No node is read after that.
    pub(super) has_overflowed: bool,
}

pub(super) struct Subtree<'a> {
    pub(super) root: &'a Value,
    /// Where its name was written.
    pub(super) span: &'a Span,
    pub(super) size: usize,
    pub(super) is_used: bool,
    pub(super) is_read: bool,
    /// Whether it has been reported to contain itself.
    pub(super) is_recursive: bool,
}
