//! The operations that a generated machine's behaviors are printed in terms of.

use fsm_core::{CellKind, Cells, Domain, NodeId, Picking, Progress, count};

use super::run::Run;
use super::traits::Compiled;
use crate::behavior::tasks::Tasks;
use crate::behavior::{choice, plan};

/// Each is the `TreeOp` or the `TreeTest` of that name.
#[doc(hidden)]
impl<M: Compiled, C: ?Sized> Run<'_, M, C> {
    #[inline]
    pub fn track(&mut self, node: u32, flag: u32) {
        self.frame.track(NodeId(node), self.cells, flag);
    }

    #[inline]
    pub fn halt(&mut self, node: u32, flag: u32) {
        self.frame.halt(NodeId(node), self.cells, flag);
    }

    #[inline]
    pub fn count(&mut self, word: u32) {
        count(self.cells, word);
    }

    #[inline]
    pub fn reached(&self, word: u32, count: u64) -> bool {
        self.cells.get(CellKind::Word, word) >= count
    }

    #[inline]
    pub fn choose(
        &mut self,
        scores: &[f32],
        picking: Picking,
        marks: usize,
        resumes: bool,
    ) -> bool {
        let marks = &mut self.frame.room.marks.as_mut()[marks..];
        choice::choose(scores, picking, (marks, resumes), (self.cells, M::RANDOM))
    }

    #[inline]
    pub fn plan(&mut self, domain: Domain<'_>, word: u32, marks: usize, facts: usize) {
        let marks = &mut self.frame.room.marks.as_mut()[marks..];
        let report = &mut |spent| self.sink.report(spent);
        self.frame.progress = plan::plan(domain, (self.cells, word), marks, facts, report);
    }

    #[inline]
    pub fn review(&mut self, domain: Domain<'_>, word: u32) {
        let said = std::mem::replace(&mut self.frame.progress, Progress::Running);
        plan::review(domain, (self.cells, word), said);
    }
}

#[doc(hidden)]
impl<M: Compiled<Tasks = Tasks>, C: ?Sized> Run<'_, M, C> {
    pub fn has_task(&self, hook: usize) -> bool {
        self.tasks.has(hook)
    }

    pub fn poll<F: Future + Send + 'static>(
        &mut self,
        hook: usize,
        new: Option<F>,
    ) -> Option<F::Output> {
        self.tasks.poll(hook, new)
    }

    pub fn abort(&mut self, hook: usize) {
        self.tasks.abort(hook);
    }
}
