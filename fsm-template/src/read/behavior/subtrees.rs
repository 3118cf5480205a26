//! The template's `subtrees`, which are read again wherever they are used.

use std::collections::BTreeMap;

use fsm_core::StateId;

use super::{Reader, Site, Spot};
use crate::{Diagnostic, Rule, Span, Value};

#[derive(Default)]
pub(in crate::read) struct Subtrees<'a> {
    by_name: BTreeMap<&'a str, Subtree<'a>>,
    /// Those that are being read, outermost first.
    open: Vec<&'a str>,
    /// Whether an error hides a name, so that an unknown one may well be right.
    has_unread_names: bool,
}

struct Subtree<'a> {
    root: &'a Value,
    /// Where its name was written.
    span: &'a Span,
    is_used: bool,
    /// Whether it has been reported to contain itself.
    is_recursive: bool,
}

impl Subtrees<'_> {
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }
}

impl<'a> Reader<'a> {
    pub(in crate::read) fn declare_subtrees(&mut self, list: &'a Value) {
        let items = self.list(list, "`subtrees`");
        self.subtrees.has_unread_names = items.is_none();
        for root in items.unwrap_or_default() {
            self.subtrees.has_unread_names |= self.declare_subtree(root).is_none();
        }
    }

    fn declare_subtree(&mut self, root: &'a Value) -> Option<()> {
        let Some(written) = self.compound(root, "a subtree")?.get("name") else {
            return self.malformed(&root.span, "this subtree has no `name`", "add `name: …`");
        };
        let name = self.name(written, "a subtree's `name`")?;
        let subtree = Subtree { root, span: &written.span, is_used: false, is_recursive: false };
        if let Some(first) = self.subtrees.by_name.insert(name, subtree) {
            let message = format!("two subtrees are named `{name}`");
            let problem = Diagnostic::new(Rule::InvalidNode, &written.span, message);
            self.report(problem.with_related(first.span, "first used here"));
        }
        Some(())
    }

    /// Reads the subtree that `written` names.
    pub(super) fn use_subtree(
        &mut self,
        written: &'a Value,
        read: impl FnOnce(&mut Self, &'a Value) -> Option<()>,
    ) -> Option<()> {
        let name = self.name(written, "`subtree`")?;
        let Subtrees { by_name, open, .. } = &mut self.subtrees;
        let Some(subtree) = by_name.get_mut(name) else {
            return self.unknown_subtree(name, written);
        };
        subtree.is_used = true;
        let root = Some(subtree.root).filter(|_| !subtree.is_recursive)?;
        if let Some(first) = open.iter().position(|&outer| outer == name) {
            subtree.is_recursive = true;
            let message =
                format!("this would never end: `{}` uses `{name}`", open[first..].join("` uses `"));
            let problem = Diagnostic::new(Rule::RecursiveSubtree, &written.span, message);
            self.report(problem.with_help("to go round, use `repeat`"));
            return None;
        }
        open.push(name);
        let outcome = read(self, root);
        self.subtrees.open.pop();
        outcome
    }

    fn unknown_subtree(&mut self, name: &str, written: &Value) -> Option<()> {
        let nearest = self.suggester.nearest(name, self.subtrees.by_name.keys().copied());
        if let Some(meant) = nearest.and_then(|meant| self.subtrees.by_name.get_mut(meant)) {
            meant.is_used = true;
        }
        if !self.subtrees.has_unread_names {
            let message = format!("no subtree is named `{name}`");
            let problem = Diagnostic::new(Rule::UnknownSubtree, &written.span, message);
            let problem = problem.with_help("list it under the template's `subtrees`");
            self.report(problem.with_suggestion(nearest));
        }
        None
    }

    /// Reports the subtrees that no state uses, and the mistakes in them.
    pub(in crate::read) fn check_unused_subtrees(&mut self) {
        let unused = self.subtrees.by_name.iter().filter(|(_, subtree)| !subtree.is_used);
        let unused: Vec<_> = unused.map(|(&name, it)| (name, it.root, it.span)).collect();
        let is_sure = !self.diagnostics.prevents_start();
        let kept = std::mem::take(&mut self.template.behaviors);
        let (hooks, signals) = (self.template.hooks.len(), self.template.signals.len());
        let site = Site { state: StateId::ROOT, signal: None };
        for (name, root, span) in unused {
            self.subtrees.open = vec![name];
            self.node(root, Spot { site, parent: None, depth: 0 });
            let message = format!("no state uses the subtree `{name}`");
            self.diagnostics
                .extend(is_sure.then(|| Diagnostic::new(Rule::UnreachableBranch, span, message)));
        }
        self.template.behaviors = kept;
        self.template.hooks.truncate(hooks);
        self.template.signals.truncate(signals);
    }
}
