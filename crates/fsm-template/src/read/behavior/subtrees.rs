//! The template's `subtrees`, which are read again wherever they are used.

use fsm_core::StateId;
use fsm_value::{Diagnostic, Rule, Value};

use super::Spot;
use crate::read::reader::{Reader, Site};
use crate::read::subtree_table::{Subtree, Subtrees};

/// Its values, with one more for every 16 bytes of text.
pub(super) fn size(value: &Value) -> usize {
    let items = value.items().map(size);
    let fields = value.fields().map(|field| field.key.len() / 16 + size(&field.value));
    1 + value.as_str().map_or(0, str::len) / 16 + items.chain(fields).sum::<usize>()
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
        let fields = self.compound(root, "a subtree")?;
        let Some(written) = fields.get("name") else {
            let typo = fields.iter().find(|it| self.suggester.nearest(&it.key, ["name"]).is_some());
            let (span, help) = typo.map_or((&root.span, "add `name: …`"), |it| {
                (&it.key_span, "did you mean `name`?")
            });
            return self.bad_node(span, "this subtree has no `name`", help);
        };
        let name = self.name(written, "a subtree's `name`")?;
        let subtree = Subtree {
            root,
            span: &written.span,
            size: size(root),
            is_used: false,
            is_read: false,
            is_recursive: false,
        };
        if let Some(first) = self.subtrees.by_name.insert(name, subtree) {
            let message = format!("two subtrees are named `{name}`");
            let problem = Diagnostic::new(Rule::InvalidNode, &written.span, message);
            self.report(
                problem.with_related(first.span, "first used here").with_help("rename one"),
            );
        }
        Some(())
    }

    /// Reads the subtree that `written` names.
    pub(super) fn use_subtree(
        &mut self,
        written: &'a Value,
        read: impl FnOnce(&mut Self, &'a Value) -> Option<()>,
    ) -> Option<()> {
        // One that has been written out is no name any more.
        if written.as_compound().is_some() && written.span.within().is_some() {
            self.subtrees.open.push(written.get("name")?.as_name()?);
            let outcome = read(self, written);
            self.subtrees.open.pop();
            return outcome;
        }
        let name = self.name(written, "`subtree`")?;
        let Subtrees { by_name, open, is_skimming, copied, .. } = &mut self.subtrees;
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
            return self.fail(problem.with_help("to go round, use `repeat`"));
        }
        if std::mem::replace(&mut subtree.is_read, true) && *is_skimming {
            return None;
        }
        *copied += if *is_skimming { 0 } else { subtree.size };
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
            let root = self.bodies[StateId::ROOT.index()];
            self.subtrees.has_unread_names = self.is_misspelt(root, "subtrees");
            self.missing::<()>(root, &["subtrees"], problem.with_suggestion(nearest));
        }
        None
    }

    /// Reports the mistakes in the subtrees that no state uses, or else those subtrees.
    pub(in crate::read) fn check_unused_subtrees(&mut self) {
        let kept = std::mem::take(&mut self.template.behaviors);
        let (hooks, signals) = (self.template.hooks.len(), self.template.signals.len());
        let formulas = self.template.formulas.len();
        self.subtrees.is_skimming = true;
        for name in self.subtrees.by_name.keys().copied().collect::<Vec<_>>() {
            self.skim(name);
        }
        self.template.behaviors = kept;
        self.template.hooks.truncate(hooks);
        self.template.formulas.truncate(formulas);
        self.template.signals.truncate(signals);
        let is_sure = !self.diagnostics.prevents_start();
        let unused = self.subtrees.by_name.iter().filter(|(_, it)| is_sure && !it.is_used);
        self.diagnostics.extend(unused.map(|(name, subtree)| {
            let message = format!("no state uses the subtree `{name}`");
            Diagnostic::new(Rule::UnreachableBranch, subtree.span, message)
                .with_help(format!("use it as `{{ subtree: {name} }}`, or remove it"))
        }));
    }

    fn skim(&mut self, name: &'a str) {
        let unread = self.subtrees.by_name.get_mut(name).filter(|it| !it.is_read);
        let Some(subtree) = unread else { return };
        subtree.is_read = true;
        let (root, site) = (subtree.root, Site { state: StateId::ROOT, signal: None });
        self.subtrees.open = vec![name];
        self.template.behaviors.nodes.clear();
        self.node(root, Spot { site, parent: None, depth: 0 });
    }
}
