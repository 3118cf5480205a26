//! Finding the function for each quoted command, predicate, input and task.

use std::collections::{HashMap, HashSet};

use fsm_template::ast::{Hook, HookBody, HookId, Template};
use fsm_template::binding::{ByKind, Kind, Names, exactly};
use fsm_template::vocabulary::{Term, undeclared};
use fsm_template::{Diagnostic, Diagnostics, Rule, Span, Suggester};
use proc_macro2::TokenStream;

use crate::arguments::constants;
use crate::parse::Bindings;

/// A call of a function by its name.
pub(crate) enum Bound {
    /// One beside the template, by its index in [`Bindings::all`].
    Own { binding: usize, argument: Option<TokenStream> },
    /// One of the vocabulary, by its place there.
    Term { term: usize, arguments: TokenStream },
}

/// The hooks that are not the host's. Those with an error have no call.
pub(crate) type BoundHooks = HashMap<HookId, Option<Bound>>;

pub(crate) fn bind(
    template: &Template,
    bindings: &Bindings,
    diagnostics: &mut Diagnostics,
) -> BoundHooks {
    let is_complete = !template.states.is_empty() && !diagnostics.prevents_start();
    let names = &names(bindings);
    let mut binder =
        Binder { bindings, names, suggester: Suggester::default(), meant: HashSet::new() };
    let mut hooks = BoundHooks::new();
    for (id, hook) in template.hooks.iter().enumerate() {
        if let Some(bound) = binder.hook(hook) {
            hooks.insert(HookId(id), bound.map_err(|problem| diagnostics.push(problem)).ok());
        }
    }
    template.inputs.iter().for_each(|name| binder.note(Kind::Input, &name.text));
    if is_complete && !template.allow.contains(&Rule::UnusedBinding) {
        diagnostics.extend(binder.unused());
    }
    hooks
}

/// What a name stands for, as in [`Bound`].
#[derive(Clone, Copy)]
enum Function<'a> {
    Own(usize),
    Term(usize, &'a Term),
}

/// A machine's own names replace the vocabulary's, as later ones do in the runtime's `Bindings`.
fn names(bindings: &Bindings) -> ByKind<Names<Function<'_>>> {
    let mut names = ByKind::<Names<_>>::default();
    for (index, term) in bindings.vocabulary.iter().flat_map(|it| it.terms.terms()).enumerate() {
        names[term.kind].insert(&term.name, Function::Term(index, term));
    }
    for (index, binding) in bindings.all.iter().enumerate() {
        names[binding.kind].insert(&binding.name, Function::Own(index));
    }
    names
}

struct Binder<'a> {
    bindings: &'a Bindings,
    names: &'a ByKind<Names<Function<'a>>>,
    suggester: Suggester,
    /// The machine's own bindings that some text names, or misspells.
    meant: HashSet<usize>,
}

impl Binder<'_> {
    fn hook(&mut self, hook: &Hook) -> Option<Result<Bound, Diagnostic>> {
        let HookBody::Text(text) = &hook.body else { return None };
        let kind = Kind::of(hook.kind);
        if let Some((name, &function, rest)) = self.names[kind].find(text) {
            self.note(kind, name);
            return Some(
                self.call(function, rest)
                    .map_err(|why| kind.misfit(name, &why, (text, &hook.span))),
            );
        }
        if suits_a_host(kind) && (self.bindings.has_host || !self.bindings.is_strict) {
            return None;
        }
        let nearest = self.names[kind].nearest(text, &mut self.suggester);
        if let Some(name) = nearest {
            self.note(kind, name);
        }
        let find = |other| Some(self.names[other].find(text)?.0);
        Some(Err(kind.advise(self.unbound(kind, text, &hook.span), nearest, find)))
    }

    /// Counts a name as used.
    fn note(&mut self, kind: Kind, name: &str) {
        if let Some((_, &Function::Own(binding), _)) = self.names[kind].find(name) {
            self.meant.insert(binding);
        }
    }

    fn call(&self, function: Function<'_>, text: &str) -> Result<Bound, String> {
        let binding = match function {
            Function::Own(binding) => binding,
            Function::Term(term, Term { parameters, .. }) => {
                return Ok(Bound::Term { term, arguments: constants(parameters.read(text)?) });
            }
        };
        let argument = if let Some(arguments) = &self.bindings.all[binding].arguments {
            Some(arguments.read(text)?)
        } else {
            exactly(0, text)
                .map_err(|why| why + "; give their type after the name, as in `(str)`")?;
            None
        };
        Ok(Bound::Own { binding, argument })
    }

    fn unbound(&self, kind: Kind, text: &str, span: &Span) -> Diagnostic {
        if self.bindings.vocabulary.is_some() {
            return undeclared(kind, text, span);
        }
        let or_host = if suits_a_host(kind) { ", or add `others: Host`" } else { "" };
        Diagnostic::new(
            Rule::UnboundCommand,
            span,
            format!("nothing is bound to the {kind} `{text}`"),
        )
        .with_help(format!("bind it under `{}`{or_host}", kind.key()))
    }

    fn unused(&self) -> impl Iterator<Item = Diagnostic> {
        let all = self.bindings.all.iter().enumerate();
        all.filter(|(index, _)| !self.meant.contains(index)).map(|(_, binding)| {
            let message = format!("the template never uses `{}`", binding.name);
            Diagnostic::new(Rule::UnusedBinding, &binding.span, message)
        })
    }
}

fn suits_a_host(kind: Kind) -> bool {
    matches!(kind, Kind::Command | Kind::Predicate)
}
