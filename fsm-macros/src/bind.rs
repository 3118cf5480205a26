//! Finding the bound function for each quoted command, predicate, input and task.

use std::collections::{HashMap, HashSet};

use fsm_template::ast::{Hook, HookBody, HookId, HookKind, Template};
use fsm_template::binding::exactly;
use fsm_template::{Diagnostic, Diagnostics, Rule, Suggester};
use proc_macro2::TokenStream;

use crate::parse::Bindings;

/// A call of a bound function.
pub(crate) struct Bound {
    /// An index into [`Bindings::all`].
    pub(crate) binding: usize,
    pub(crate) argument: Option<TokenStream>,
}

/// The hooks that are not the host's. Those with an error have no call.
pub(crate) type BoundHooks = HashMap<HookId, Option<Bound>>;

pub(crate) fn bind(
    template: &Template,
    bindings: &Bindings,
    diagnostics: &mut Diagnostics,
) -> BoundHooks {
    let is_complete = !template.states.is_empty() && !diagnostics.prevents_start();
    let mut binder = Binder { bindings, suggester: Suggester::default(), meant: HashSet::new() };
    let mut hooks = BoundHooks::new();
    for (id, hook) in template.hooks.iter().enumerate() {
        if let Some(bound) = binder.hook(hook) {
            hooks.insert(HookId(id), bound.map_err(|problem| diagnostics.push(problem)).ok());
        }
    }
    let declared = template.inputs.iter().filter_map(|name| bindings.inputs.find(&name.text));
    binder.meant.extend(declared.map(|(_, &binding, _)| binding));
    if is_complete && !template.allow.contains(&Rule::UnusedBinding) {
        diagnostics.extend(binder.unused());
    }
    hooks
}

struct Binder<'a> {
    bindings: &'a Bindings,
    suggester: Suggester,
    /// The bindings that some text names, or misspells.
    meant: HashSet<usize>,
}

impl Binder<'_> {
    fn hook(&mut self, hook: &Hook) -> Option<Result<Bound, Diagnostic>> {
        let HookBody::Text(text) = &hook.body else { return None };
        let (names, noun) = match hook.kind {
            HookKind::Predicate => (&self.bindings.predicates, "predicate"),
            HookKind::Input => (&self.bindings.inputs, "input"),
            HookKind::Task => (&self.bindings.tasks, "task"),
            _ => (&self.bindings.commands, "command"),
        };
        let problem = |message| Diagnostic::new(Rule::UnboundCommand, &hook.span, message);
        if let Some((name, &binding, rest)) = names.find(text) {
            self.meant.insert(binding);
            let call = self.call(binding, rest);
            return Some(
                call.map_err(|why| problem(format!("the {noun} `{name}` cannot run: {why}"))),
            );
        }
        let suits_a_host = !matches!(hook.kind, HookKind::Input | HookKind::Task);
        if suits_a_host && (self.bindings.has_host || !self.bindings.is_strict) {
            return None;
        }
        let nearest = names.nearest(text, &mut self.suggester);
        self.meant
            .extend(nearest.and_then(|name| names.find(name)).map(|(_, &binding, _)| binding));
        let or_host = if suits_a_host { ", or add `others: Host`" } else { "" };
        let help = format!("bind it under `{noun}s`{or_host}");
        let problem = problem(format!("nothing is bound to the {noun} `{text}`"));
        Some(Err(problem.with_help(help).with_suggestion(nearest)))
    }

    fn call(&self, binding: usize, text: &str) -> Result<Bound, String> {
        let argument = if let Some(arguments) = &self.bindings.all[binding].arguments {
            Some(arguments.read(text)?)
        } else {
            exactly(0, text)
                .map_err(|why| why + "; give their type after the name, as in `(str)`")?;
            None
        };
        Ok(Bound { binding, argument })
    }

    fn unused(&self) -> impl Iterator<Item = Diagnostic> {
        let all = self.bindings.all.iter().enumerate();
        all.filter(|(index, _)| !self.meant.contains(index)).map(|(_, binding)| {
            let message = format!("the template never uses `{}`", binding.name);
            Diagnostic::new(Rule::UnusedBinding, &binding.span, message)
        })
    }
}
