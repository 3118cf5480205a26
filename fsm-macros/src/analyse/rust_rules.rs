//! The rules that only concern Rust.

use fsm_core::{SignalId, StateId};
use fsm_template::ast::{Action, HookBody, HookId, HookKind};
use fsm_template::{Diagnostic, Diagnostics, Rule, Span};
use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;

use super::Analysis;
use crate::parse::Expression;

impl Analysis {
    pub(crate) fn rust_problems(&self) -> Diagnostics {
        let mut problems = Diagnostics::default();
        problems.extend(self.raised_payloads());
        problems.extend(self.deferred_payloads());
        problems.extend(self.wrong_parameters());
        problems.extend(self.data_problems());
        problems.extend(self.surplus_results());
        problems.extend(self.uses_after_move());
        problems.extend(self.private_results());
        problems.extend((0..self.template().hooks.len()).filter_map(|id| self.refusal(HookId(id))));
        problems
    }

    fn raised_payloads(&self) -> impl Iterator<Item = Diagnostic> {
        self.template().actions().filter_map(|action| {
            let Action::Raise(signal, span) = action else { return None };
            let name = &self.template().signals[signal.index()].text;
            (!self.fields(*signal).is_empty()).then(|| {
                Diagnostic::new(
                    Rule::InvalidField,
                    span,
                    format!("`{name}` has a payload, which `raise` cannot give"),
                )
                .with_help("raise it from a closure, with `cx.fsm.raise(…)`")
            })
        })
    }

    fn deferred_payloads(&self) -> impl Iterator<Item = Diagnostic> {
        let template = self.template();
        let deferrals = template
            .deferrals
            .iter()
            .filter(|(it, _)| self.fields(it.signal).len() > template.payload(it.signal).len());
        deferrals.map(|(deferral, span)| {
            let message = format!(
                "the payload of `{}` cannot be kept",
                template.signals[deferral.signal.index()].text
            );
            Diagnostic::new(Rule::InvalidField, span, message)
                .with_help("give it only named fields that are numbers or bools")
        })
    }

    fn wrong_parameters(&self) -> impl Iterator<Item = Diagnostic> {
        self.template().hooks.iter().enumerate().filter_map(|(id, hook)| {
            let (rust, signal) = (self.rust_of(HookId(id))?, self.signal_for(HookId(id)));
            if signal.is_none() && rust.payloads() > 0 && self.is_future(HookId(id)) {
                let help = "keep it in the state's `data`, which a future can read, or which a transition's `data` can fill";
                return self.lowered.is_ok().then(|| self.ambiguous(hook.state, &hook.span).with_help(help));
            }
            self.misfit(rust, &hook.span, signal)
        })
    }

    fn is_future(&self, hook: HookId) -> bool {
        self.futures().any(|(_, future)| future.start == hook)
    }

    fn ambiguous(&self, state: StateId, span: &Span) -> Diagnostic {
        let name = self.template().name(state);
        Diagnostic::new(
            Rule::InvalidField,
            span,
            format!("this takes a payload, but not every way into `{name}` is one signal"),
        )
    }

    /// The prover never sends a private signal, and would take the state for a dead end.
    fn private_results(&self) -> impl Iterator<Item = Diagnostic> {
        let results = self.futures().flat_map(|(_, future)| &future.signals);
        results.filter(|(signal, _)| self.template().private.contains(signal)).map(|(_, span)| {
            Diagnostic::new(
                Rule::InvalidField,
                span,
                "a future's result comes from outside the chart, so its signal cannot be private",
            )
            .with_help("take it out of `private`")
        })
    }

    /// A mistake in a hook that the compiler would describe without naming the fix. Such a hook is not compiled.
    pub(crate) fn refusal(&self, id: HookId) -> Option<Diagnostic> {
        let (hook, rust) = (&self.template().hooks[id.0], self.rust_of(id)?);
        // These search the whole template, so they are only asked about the few hooks that are async.
        let is_data = || {
            self.template().transitions.iter().any(|it| it.handover.is_some_and(|it| it.hook == id))
        };
        let makes_future = || hook.kind == HookKind::Task || self.is_future(id);
        let (message, help) = if let Some(cx) = rust.borrowed_context().filter(|_| makes_future()) {
            (
                format!("this future outlives the call that makes it, so it cannot use `{cx}`"),
                format!(
                    "copy what it needs first: `|{cx}| {{ let goal = {cx}.goal; async move {{ … }} }}`"
                ),
            )
        } else if hook.kind == HookKind::Action && rust.is_async() && !makes_future() && !is_data()
        {
            (
                "a hook cannot wait, so this future would never run".to_owned(),
                "give the state `future: { start: |cx| …, done: Signal }`".to_owned(),
            )
        } else {
            let call =
                self.parsed.declarations.entity.is_none().then(|| rust.call_with_entity())??;
            // A template with commands has the entity `()`.
            self.template()
                .hooks
                .iter()
                .all(|it| !matches!(it.body, HookBody::Text(_)))
                .then_some(())?;
            (
                format!("`{call}` names an entity, but the template has no type for those"),
                "add `entity: YourType` to it".to_owned(),
            )
        };
        Some(Diagnostic::new(Rule::InvalidField, &hook.span, message).with_help(help))
    }

    fn misfit(
        &self,
        rust: &Expression,
        span: &Span,
        signal: Option<SignalId>,
    ) -> Option<Diagnostic> {
        if self.fits(rust, signal) {
            self.misnamed(rust, span, signal?)
        } else {
            Some(self.too_many(span, signal))
        }
    }

    /// Parameters take fields in order, so one that has another field's name would mislead.
    fn misnamed(&self, rust: &Expression, span: &Span, signal: SignalId) -> Option<Diagnostic> {
        let fields = self.fields(signal).iter().filter_map(|field| field.ident.as_ref());
        let fields: Vec<_> = fields.map(|name| name.unraw().to_string()).collect();
        let names = rust.closure.as_ref()?.parameters.iter().skip(1).map(name_of);
        let (name, field) = names.zip(&fields).find_map(|(name, field)| {
            name.filter(|name| name != field && fields.contains(name)).zip(Some(field))
        })?;
        let message = format!("the parameter `{name}` would be given the field `{field}`");
        let help = format!("fields come in order, so write `|cx, {}|`", fields.join(", "));
        Some(Diagnostic::new(Rule::InvalidField, span, message).with_help(help))
    }

    fn surplus_results(&self) -> impl Iterator<Item = Diagnostic> {
        let (rust, hooks) = (&self.parsed.fragments.expressions, &self.template().hooks);
        let inline = hooks.iter().filter_map(|hook| Some((&rust[hook.then?], &hook.span)));
        let bound =
            self.parsed.bindings.all.iter().filter_map(|it| Some((it.then.as_ref()?, &it.span)));
        inline.chain(bound).filter_map(|(then, span)| surplus_result(then, span))
    }

    fn too_many(&self, span: &Span, signal: Option<SignalId>) -> Diagnostic {
        let (reason, help) = match signal {
            Some(signal) => {
                let (name, count) =
                    (&self.template().signals[signal.index()].text, self.fields(signal).len());
                (
                    format!("the payload of `{name}` has {count}"),
                    "declare its fields under `signals`",
                )
            }
            None => (
                "no signal gives it a payload".to_owned(),
                "only a closure on a signal's transition gets one",
            ),
        };
        let message = format!("this closure has too many parameters after its first: {reason}");
        Diagnostic::new(Rule::InvalidField, span, message).with_help(help)
    }

    fn data_problems(&self) -> impl Iterator<Item = Diagnostic> {
        let machine = self
            .parsed
            .declarations
            .data
            .iter()
            .filter(|data| data.value.as_ref().is_some_and(|value| value.closure.is_some()));
        let machine = machine.map(|data| {
            Diagnostic::new(
                Rule::InvalidField,
                &data.span,
                "a template's `data` takes a value, not a closure",
            )
            .with_help("to build it from the context, start the machine with `with_data`")
        });
        let states =
            self.states_with_data().filter(|_| self.lowered.is_ok()).filter_map(|(state, data)| {
                let value = data.value.as_ref().filter(|value| value.payloads() > 0)?;
                let Some(signal) = self.signal_for_data(state) else {
                    let help =
                        "match on `cx.fsm.signal` instead, or build it in each transition's `data`";
                    return Some(self.ambiguous(state, &data.span).with_help(help));
                };
                self.misfit(value, &data.span, Some(signal))
            });
        machine.chain(states)
    }
}

/// The name that a parameter such as `&damage` or `_damage: &u32` binds, without its underscore.
fn name_of(parameter: &TokenStream) -> Option<String> {
    let pattern = parameter
        .clone()
        .into_iter()
        .take_while(|token| !matches!(token, TokenTree::Punct(it) if it.as_char() == ':'));
    let TokenTree::Ident(name) = pattern.last()? else { return None };
    Some(name.unraw().to_string().trim_start_matches('_').to_owned())
}

/// The error for a closure that takes more than a task's result.
pub(crate) fn surplus_result(then: &Expression, span: &Span) -> Option<Diagnostic> {
    let message = "what takes this task's result has too many parameters";
    (then.payloads() > 1).then(|| {
        Diagnostic::new(Rule::InvalidField, span, message).with_help("write `|cx, result| …`")
    })
}
