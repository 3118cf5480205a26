//! The operations that a generated machine's behaviors are printed in terms of.

use fsm_core::{CellKind, Cells, Domain, NodeChange, NodeId, Picking, Progress, count};

use super::run::{Run, narrow};
use super::traits::Compiled;
use crate::behavior::tasks::Tasks;
use crate::behavior::{choice, plan};

/// Each is a `TreeOp` or a `TreeTest`.
#[doc(hidden)]
impl<M: Compiled, C: ?Sized, G> Run<'_, M, C, G> {
    #[inline]
    pub fn track(&mut self, node: usize, flag: usize) {
        self.frame.header.track(NodeId(narrow(node)), self.cells, narrow(flag));
    }

    #[inline]
    pub fn halt(&mut self, node: usize, flag: usize) {
        self.frame.header.halt(NodeId(narrow(node)), self.cells, narrow(flag));
    }

    #[inline]
    pub fn tell(&mut self, node: usize, change: NodeChange) {
        self.frame.header.tell(NodeId(narrow(node)), change);
    }

    #[inline]
    pub fn count(&mut self, word: usize) {
        count(self.cells, narrow(word));
    }

    #[inline]
    pub fn reached(&self, word: usize, count: u64) -> bool {
        self.cells.get(CellKind::Word, narrow(word)) >= count
    }

    #[inline]
    pub fn pick(&mut self, scores: &[f32], picking: Picking, marks: usize, resumes: bool) -> bool {
        let marks = &mut self.frame.buffers.marks.as_mut()[marks..];
        choice::choose(scores, picking, (marks, resumes), (self.cells, M::RANDOM))
    }

    #[inline]
    pub fn plan(&mut self, domain: Domain<'_>, word: usize, marks: usize, facts: usize) {
        let marks = &mut self.frame.buffers.marks.as_mut()[marks..];
        let report = &mut |spent| self.owner.sink.report(spent);
        self.frame.header.progress =
            plan::plan(domain, (self.cells, narrow(word)), marks, facts, report);
    }

    #[inline]
    pub fn review(&mut self, domain: Domain<'_>, word: usize) {
        let said = std::mem::replace(&mut self.frame.header.progress, Progress::Running);
        plan::review(domain, (self.cells, narrow(word)), said);
    }
}

#[doc(hidden)]
impl<M: Compiled<Tasks = Tasks>, C: ?Sized, G> Run<'_, M, C, G> {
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
