//! From the arrows of a drawing, and the lines in its boxes, to transitions and hooks.

use fsm_template::keys::{HOOKS, hook_named};
use fsm_template::{Diagnostic, Field, Span, Value};

use super::drawing::{Arrow, Stereotype};
use super::error;
use super::names::Role;
use super::template::Builder;
use crate::files::label::{Label, Source, is_else};
use crate::files::placed::{list, one_or_list, placed};

const FORM: &str = "a label reads `signal [guard] / action`";

impl Builder<'_> {
    /// The hooks and the transitions of some boxes. Those in a box come before its arrows, and an `else` comes last.
    pub(super) fn behavior(&mut self, boxes: &[usize]) -> Result<Vec<Field>, Diagnostic> {
        let (mut hooks, mut transitions) = (HOOKS.map(|_| Vec::new()), Vec::new());
        for &node in boxes {
            for (line, span) in self.nodes[node].lines.iter().filter(|it| !it.0.starts_with('·')) {
                let label = match Label::parse(line) {
                    Ok(label) if !label.action.is_empty() => label,
                    Err(problem) if line.contains(" / ") => return Err(error(span, problem, FORM)),
                    _ => continue,
                };
                self.labels.span = span.clone();
                match hook_named(label.trigger) {
                    Some(_) if !label.guard.is_empty() => {
                        return Err(error(
                            span,
                            "a hook takes no guard",
                            "use a transition, or put a signal's name in quotes",
                        ));
                    }
                    Some(hook) => hooks[hook].extend(self.labels.actions(label.action)),
                    // Prose has slashes too, but seldom with spaces around them.
                    None if !line.contains(" / ") && label.guard.is_empty() => {}
                    None => transitions.push(self.transition(
                        node,
                        &label,
                        vec![Field::new("internal", true)],
                        span,
                    )?),
                }
            }
            let mut arrows = self.leaving[node].clone();
            arrows.retain(|it| !self.marks_final(it));
            arrows
                .sort_by_cached_key(|it| label_of(it).is_ok_and(|it| self.is_fallback(node, &it)));
            for arrow in arrows {
                let label = label_of(arrow)?;
                let effect = self.effect(arrow, label.manner)?;
                transitions.push(self.transition(node, &label, effect, &arrow.span)?);
            }
        }
        let hooks =
            HOOKS.iter().zip(hooks).filter_map(|(hook, actions)| one_or_list(hook.0, actions));
        Ok(hooks.chain(list("transitions", transitions)).collect())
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
        let has = |key| node.keys.get(key).is_some();
        let possible = [
            ("done", completes),
            ("success", has("behavior")),
            ("failure", has("behavior")),
            ("child_ended", true),
            ("children_ended", true),
        ];
        let conditions: Vec<_> = possible.iter().filter(|it| it.1).map(|it| it.0).collect();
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
            self.room
                .spend(keys.iter().map(|it| it.value.to_string().len() / 2).sum(), &arrow.span)?;
            return Ok(keys.iter().cloned().collect());
        }
        let flag = |key| Field::new(key, true);
        Ok(match manner {
            Some("pop") => vec![flag("pop")],
            Some("internal") if arrow.from == arrow.to => vec![flag("internal")],
            Some("push") => Vec::from_iter(one_or_list("push", self.targets(arrow)?)),
            _ => one_or_list("to", self.targets(arrow)?)
                .into_iter()
                .chain(manner.map(flag))
                .collect(),
        })
    }

    /// The names of the states that an arrow leads to, through a fork.
    pub(super) fn targets(&mut self, arrow: &Arrow) -> Result<Vec<Value>, Diagnostic> {
        let fork = arrow.to.filter(|&it| self.nodes[it].stereotype == Some(Stereotype::Fork));
        let last = fork.map_or_else(|| vec![arrow], |it| self.leaving[it].clone());
        self.room.spend(last.len(), &arrow.span)?;
        let name = |it: &&Arrow| match it.to {
            _ if fork.is_some() && !it.label.is_empty() => Err(error(
                &it.span,
                "an arrow from a fork takes no label",
                "label the arrow into it, or use a `<<choice>>`",
            )),
            Some(to) if matches!(self.roles[to], Role::State | Role::History(_)) => {
                Ok(placed(self.names[to].as_str(), &it.span))
            }
            None if let Some(end) = self.ends.get(&it.place) => Ok(end.clone()),
            _ => Err(error(&it.span, "this arrow leads to no state", "lead it to one")),
        };
        last.iter().map(name).collect()
    }
}

pub(super) fn label_of(arrow: &Arrow) -> Result<Label<'_>, Diagnostic> {
    Label::parse(&arrow.label).map_err(|problem| error(&arrow.span, problem, FORM))
}
