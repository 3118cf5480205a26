//! Which hooks ask the same thing.

use std::collections::HashMap;

use fsm_template::ast::{HookBody, HookId, HookKind, Template};

/// The conditions of a template. Those with the same text are one.
pub(super) struct Conditions {
    /// By hook. An action has none.
    of_hooks: Box<[Option<usize>]>,
    pub(super) texts: Vec<String>,
    /// By hook, whether it is a command, which may change the world even as a condition.
    is_command: Box<[bool]>,
}

impl Conditions {
    pub(super) fn new(template: &Template) -> Self {
        let (mut by_text, mut texts) = (HashMap::new(), Vec::new());
        let of_hooks = template.hooks.iter().map(|hook| {
            let text = match (hook.kind, &hook.body) {
                (HookKind::Predicate | HookKind::Command, HookBody::Text(text)) => text,
                (HookKind::Predicate | HookKind::Command, &HookBody::Code(id)) => {
                    template.code.get(id)?
                }
                _ => return None,
            };
            // Rust that looks at its own state may differ from the same Rust in another.
            let is_local = matches!(hook.body, HookBody::Code(_)) && text.contains("state");
            Some(*by_text.entry((text, is_local.then_some(hook.state))).or_insert_with(|| {
                texts.push(text.clone());
                texts.len() - 1
            }))
        });
        let is_command = template.hooks.iter().map(|it| it.kind == HookKind::Command).collect();
        Self { of_hooks: of_hooks.collect(), texts, is_command }
    }

    pub(super) fn is_command(&self, HookId(hook): HookId) -> bool {
        self.is_command[hook]
    }

    pub(super) fn of(&self, HookId(hook): HookId) -> Option<usize> {
        self.of_hooks[hook]
    }
}
