//! Telling when children that start children will never stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fsm_runtime::{CHAIN_LIMIT, TemplateId};

/// The most children that a chain starts from a template which has led to them. A chain that branches would fill the
/// memory long before it is too deep.
const MOST_REPEATS: u32 = 1 << 13;

/// The children that have led to one, each by asking for the next as it started. It ends with that one.
#[derive(Clone, Default)]
pub(crate) struct Chain {
    depth: u32,
    /// Each is here once.
    templates: Vec<TemplateId>,
    /// All branches share it.
    repeats: Arc<AtomicU32>,
}

/// A chain may not go on.
pub(super) struct Cut {
    pub(super) depth: u32,
    /// Whether no other branch has been cut.
    pub(super) is_first: bool,
}

impl Chain {
    pub(super) fn extend(&mut self, template: &TemplateId) -> Result<(), Cut> {
        let is_repeat = self.templates.contains(template);
        if self.depth == CHAIN_LIMIT
            || is_repeat && self.repeats.fetch_add(1, Relaxed) >= MOST_REPEATS
        {
            let is_first = self.repeats.swap(2 * MOST_REPEATS, Relaxed) < 2 * MOST_REPEATS;
            return Err(Cut { depth: self.depth, is_first });
        }
        self.depth += 1;
        self.templates.extend((!is_repeat).then(|| template.clone()));
        Ok(())
    }
}
