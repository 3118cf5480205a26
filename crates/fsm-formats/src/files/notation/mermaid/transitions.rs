//! From the arrows of a drawing, and the lines in its boxes, to transitions and hooks.

use fsm_template::keys::{HOOKS, hook_named};
use fsm_template::{Diagnostic, Field, Span, Value};

use super::drawing::{Arrow, LABEL_HELP, Stereotype};
use super::names::Role;
use super::template::Builder;
use crate::files::notation::label::{Label, Source, is_else};
use crate::files::notation::placed::{error, list, one_or_list, placed};

/// The actions of each of [`HOOKS`].
type Hooks = [Vec<Value>; HOOKS.len()];

impl<'a> Builder<'a> {
    /// The hooks and the transitions of some boxes. Those in a box come before its arrows, and an `else` comes last.
    pub(super) fn behavior(&mut self, boxes: &[usize]) -> Result<Vec<Field>, Diagnostic> {
        let (mut hooks, mut transitions) = (Hooks::default(), Vec::new());
        for &node in boxes {
            for (line, span) in &self.nodes[node].lines {
                transitions.extend(self.line(node, line, span, &mut hooks)?);
            }
            for arrow in self.arrows_in_order(node) {
                let label = arrow.read_label()?;
                let effect = self.effect(arrow, label.manner)?;
                transitions.push(self.transition(node, &label, effect, &arrow.span)?);
            }
        }
        let mut fields = Vec::new();
        for ((key, _), actions) in HOOKS.iter().zip(hooks) {
            fields.extend(one_or_list(key, actions));
        }
        fields.extend(list("transitions", transitions));
        Ok(fields)
    }

    /// A line in a box adds to a hook, or gives an internal transition, or is only a description.
    fn line(
        &mut self,
        node: usize,
        line: &str,
        span: &Span,
        hooks: &mut Hooks,
    ) -> Result<Option<Value>, Diagnostic> {
        // Prose has slashes too, but seldom with spaces around them.
        let has_action = line.contains(" / ");
        let label = match Label::parse(line) {
            _ if line.starts_with('·') => return Ok(None),
            Ok(label) if !label.action.is_empty() => label,
            Err(problem) if has_action => return Err(error(span, problem, LABEL_HELP)),
            _ => return Ok(None),
        };
        self.labels.span = span.clone();
        match hook_named(label.trigger) {
            Some(_) if !label.guard.is_empty() => {
                let help = "use a transition, or put a signal's name in quotes";
                Err(error(span, "a hook takes no guard", help))
            }
            Some(hook) => {
                hooks[hook].extend(self.labels.actions(label.action));
                Ok(None)
            }
            None if !has_action && label.guard.is_empty() => Ok(None),
            None => {
                self.transition(node, &label, vec![Field::new("internal", true)], span).map(Some)
            }
        }
    }

    /// Those that leave a node and are transitions, with the fallbacks last.
    fn arrows_in_order(&self, node: usize) -> Vec<&'a Arrow> {
        let (mut arrows, mut fallbacks) = (Vec::new(), Vec::new());
        for &arrow in &self.leaving[node] {
            match arrow.read_label() {
                _ if self.marks_final(arrow) => {}
                Ok(label) if self.is_fallback(node, &label) => fallbacks.push(arrow),
                _ => arrows.push(arrow),
            }
        }
        arrows.append(&mut fallbacks);
        arrows
    }

    fn is_fallback(&self, node: usize, label: &Label<'_>) -> bool {
        let is_bare =
            label.guard.is_empty() && (label.trigger.is_empty() || is_else(label.trigger));
        is_else(label.guard) || is_bare && self.nodes[node].stereotype == Some(Stereotype::Choice)
    }

    fn transition(
        &mut self,
        from: usize,
        label: &Label<'_>,
        effect: Vec<Field>,
        span: &Span,
    ) -> Result<Value, Diagnostic> {
        let (node, completes) = (&self.nodes[from], self.can_end[from]);
        let mut conditions = vec!["child_ended", "children_ended"];
        if completes {
            conditions.push("done");
        }
        if node.keys.get("behavior").is_some() {
            conditions.extend_from_slice(&["success", "failure"]);
        }
        self.labels.span = span.clone();
        let source = Source {
            is_choice: node.stereotype == Some(Stereotype::Choice),
            conditions: &conditions,
        };
        let mut fields = self.labels.transition(label, source)?;
        if completes && label.trigger.is_empty() && label.guard.is_empty() {
            fields.insert(Field::new("condition", placed("done", span)));
        }
        if fields.iter().all(|it| ["action", "reset"].contains(&it.key.as_str())) {
            let help = "label it with a signal, as in `A --> B : open`, with `after 20`, with `[a guard]` or with `always`";
            return Err(error(span, "nothing says when this arrow is taken", help));
        }
        for Field { key, value, .. } in effect {
            fields.insert(Field::new(key, placed(value, span)));
        }
        Ok(placed(fields, span))
    }

    fn effect(&mut self, arrow: &Arrow, manner: Option<&str>) -> Result<Vec<Field>, Diagnostic> {
        if let Some(keys) =
            arrow.to.map(|it| &self.nodes[it].keys).filter(|it| it.get("choose").is_some())
        {
            self.budget
                .spend(keys.iter().map(|it| it.value.to_string().len() / 2).sum(), &arrow.span)?;
            return Ok(keys.iter().cloned().collect());
        }
        let flag = |key| Field::new(key, true);
        Ok(match manner {
            Some("pop") => vec![flag("pop")],
            Some("internal") if arrow.from == arrow.to => vec![flag("internal")],
            Some("push") => Vec::from_iter(one_or_list("push", self.targets(arrow)?)),
            _ => {
                let mut fields = Vec::from_iter(one_or_list("to", self.targets(arrow)?));
                fields.extend(manner.map(flag));
                fields
            }
        })
    }

    /// The names of the states that an arrow leads to, through a fork.
    pub(super) fn targets(&mut self, arrow: &Arrow) -> Result<Vec<Value>, Diagnostic> {
        let fork = arrow.to.filter(|&it| self.nodes[it].stereotype == Some(Stereotype::Fork));
        let last = fork.map_or_else(|| vec![arrow], |it| self.leaving[it].clone());
        self.budget.spend(last.len(), &arrow.span)?;
        let name = |it: &&Arrow| match it.to {
            _ if fork.is_some() && !it.label.is_empty() => Err(error(
                &it.span,
                "an arrow from a fork takes no label",
                "label the arrow into it, or use a `<<choice>>`",
            )),
            Some(to) if matches!(self.roles[to], Role::State | Role::History(_)) => {
                Ok(placed(self.names[to].as_str(), &it.span))
            }
            None if let Some(end) = self.end_of(it.place) => Ok(end.clone()),
            _ => Err(error(&it.span, "this arrow leads to no state", "lead it to one")),
        };
        last.iter().map(name).collect()
    }
}
