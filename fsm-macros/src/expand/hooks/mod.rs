//! A method for each command, predicate and piece of Rust, so that each is compiled once. The leaves share one for `on_enter`.

mod futures;
mod parameters;

use std::collections::HashSet;

use fsm_core::{Node, StateId};
use fsm_template::Chart;
use fsm_template::ast::{Effect, Hook, HookBody, HookId, HookKind};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

pub(crate) use self::parameters::applied;
use self::parameters::{Call, CxAccess, Site};
use super::Expander;
use super::shorthands::Shorthand;
use super::syntax::{as_tail, default_of};
use crate::analyse::Bound;
use crate::parse::{Binding, Data, Expression};
use crate::spans::generated_at;

impl Expander<'_> {
    /// The methods of the type that implements one call, for all hooks but those that are `written_out` elsewhere.
    pub(super) fn hook_methods(&self, written_out: &HashSet<HookId>) -> TokenStream {
        let hooks = self
            .hooks()
            .filter(|(id, hook)| has_code(hook) && !written_out.contains(id))
            .map(|(id, hook)| {
                let at = self.place(&hook.span);
                let result = match hook.kind {
                    HookKind::Action => quote_spanned!(at=> -> ()),
                    HookKind::Predicate | HookKind::Command => {
                        quote_spanned!(at=> -> ::core::primitive::bool)
                    }
                    HookKind::Leaf | HookKind::Task => quote_spanned!(at=> -> __fsm::Progress),
                    HookKind::Input => quote_spanned!(at=> -> ::core::primitive::f64),
                    HookKind::Delay | HookKind::Constant => {
                        quote_spanned!(at=> -> ::core::primitive::u64)
                    }
                };
                let (name, body) = (self.names.hook(id), self.method_body(id));
                let task = (hook.kind == HookKind::Task)
                    .then(|| quote!(, __task: ::core::primitive::usize));
                quote!(#[inline] fn #name(&mut self #task) #result { #body })
            });
        hooks
            .chain(self.analysis.states_with_data().map(|(state, data)| self.builder(state, data)))
            .collect()
    }

    pub(super) fn method_body(&self, id: HookId) -> TokenStream {
        let hook = &self.analysis.template().hooks[id.0];
        let rust = self.analysis.rust_of(id).filter(|_| hook.kind == HookKind::Action);
        self.lending_payload(rust, self.analysis.signal_for(id), self.hook_body(id, hook))
    }

    pub(super) fn call_of(&self, hook: HookId) -> TokenStream {
        self.called_hooks[self.copies.hooks[hook.0]].set(true);
        let name = self.names.hook(hook);
        quote!(self.#name())
    }

    /// Whether a hook would have a method that nothing has called so far.
    pub(super) fn is_never_called(&self, HookId(hook): HookId) -> bool {
        has_code(&self.analysis.template().hooks[hook]) && !self.called_hooks[hook].get()
    }

    /// The machine's functions for its constant delays.
    pub(super) fn constant_delays(&self) -> TokenStream {
        let constants = self.hooks().filter_map(|(id, hook)| match (hook.kind, &hook.body) {
            (HookKind::Constant, &HookBody::Code(code)) => {
                Some((id, self.rate_of(hook), &self.analysis.parsed.fragments.expressions[code]))
            }
            _ => None,
        });
        let functions = constants.map(|(id, rate, expression)| {
            let (name, tokens) = (self.names.constant(id), &expression.tokens);
            let at = generated_at(expression.span());
            let ticks = if let Some(rate) = rate {
                quote_spanned! {at=>
                    const {
                        let __seconds = (#(#tokens)*) as ::core::primitive::f64;
                        ::core::assert!(__seconds >= 0.0, "[invalid-condition] this delay is negative");
                        __fsm::seconds_to_ticks(__seconds, #rate)
                    }
                }
            } else {
                quote_spanned! {at=>
                    const {
                        let __delay = __fsm::integer(#(#tokens)*) as ::core::primitive::i128;
                        ::core::assert!(__delay >= 0, "[invalid-condition] this delay is negative");
                        if __delay == 0 { 1 } else { __delay as ::core::primitive::u64 }
                    }
                }
            };
            quote!(#[inline] const fn #name() -> ::core::primitive::u64 { #ticks })
        });
        functions.collect()
    }

    /// The ticks of a transition whose delay is a constant.
    pub(super) fn constant_of(&self, transition: fsm_core::TransitionId) -> TokenStream {
        let Some(fsm_template::ast::Delay::Constant(hook)) =
            self.analysis.template().transition(transition).delay()
        else {
            return quote!(1);
        };
        let name = self.names.constant(hook);
        quote!(Self::#name())
    }

    /// The ticks in a second, for a delay that gives seconds.
    fn rate_of(&self, hook: &Hook) -> Option<f64> {
        self.analysis.template().tick_rate.filter(|_| hook.in_seconds)
    }

    /// Without those that are copies of another.
    fn hooks(&self) -> impl Iterator<Item = (HookId, &Hook)> {
        let all = self.analysis.template().hooks.iter().enumerate();
        all.filter(|&(id, _)| self.copies.hooks[id] == id).map(|(id, hook)| (HookId(id), hook))
    }

    fn clock_of(&self, state: Option<StateId>) -> Option<u32> {
        Some(self.analysis.chart()?.shape().node(state?).clock).filter(|&it| it != Node::NO_CLOCK)
    }

    fn site_of(&self, id: HookId, hook: &Hook) -> Site {
        let is_bound = self.analysis.bound.contains_key(&id);
        let access = match hook.kind {
            HookKind::Action | HookKind::Leaf | HookKind::Task => CxAccess::Action,
            // As in `Bindings`, a command may change the context even where it is a condition.
            HookKind::Command if is_bound => CxAccess::Action,
            _ => CxAccess::Condition,
        };
        Site {
            state: hook.state,
            clock: self.clock_of(Chart::timed_state(hook)),
            scope: self.scope(if is_bound { StateId::ROOT } else { hook.state }, &hook.span, None),
            signal: self.analysis.signal_for(id),
            access,
        }
    }

    fn hook_body(&self, id: HookId, hook: &Hook) -> TokenStream {
        if self.analysis.refusal(id).is_some() {
            return quote!(::core::unreachable!());
        }
        let (parsed, bound) = (&self.analysis.parsed, self.analysis.bound.get(&id));
        let site = self.site_of(id, hook);
        if let Some(body) = self.holder_body(id, hook, &site) {
            return body;
        }
        let (function, then, call) = match (bound, &hook.body) {
            (Some(None), _) | (None, HookBody::Expression(_)) => {
                return quote!(::core::unreachable!());
            }
            (Some(Some(Bound::Own { binding, argument })), _) => {
                let Binding { function, then, .. } = &parsed.bindings.all[*binding];
                let (cx, first) = self.first_parameter(function, &site);
                let (prelude, body) = applied(function, &cx, argument.as_ref());
                (
                    function,
                    then.as_ref(),
                    Some(Call { cx, context: first, parameters: prelude, body }),
                )
            }
            (Some(Some(Bound::Term { term, arguments })), _) => {
                return self.term_call(hook, &site, *term, arguments);
            }
            (None, HookBody::Text(text)) => return self.host_call(hook, &site, text),
            (None, HookBody::Child { name, uses }) => {
                let (cx, uses) = (self.argument(&site), self.child_template(uses));
                return quote_spanned!(self.place(&hook.span)=> #cx.fsm.init_child(#name, #uses););
            }
            (None, HookBody::EmitOwner(signal)) => {
                let cx = self.argument(&site);
                let result =
                    (hook.kind == HookKind::Leaf).then(|| quote!(__fsm::Progress::Success));
                return quote_spanned!(self.place(&hook.span)=> #cx.fsm.emit_owner(#signal); #result);
            }
            (None, &HookBody::Code(code)) => {
                let rust = &parsed.fragments.expressions;
                (&rust[code], hook.then.map(|then| &rust[then]), self.call(&rust[code], &site))
            }
        };
        let Some(call) = call else { return quote!(::core::unreachable!()) };
        let at = generated_at(function.span());
        if hook.kind == HookKind::Task {
            return Self::task(&call.into_future(at), then, &self.argument(&site), at);
        }
        self.with_result(hook, bound.is_some(), call, at)
    }

    /// The statements that make a call, and turn what it gives into what the hook's method returns.
    fn with_result(&self, hook: &Hook, is_bound: bool, call: Call, at: Span) -> TokenStream {
        let (prelude, body) = ([call.context, call.parameters].into_iter().collect(), call.body);
        let value = match hook.kind {
            kind if kind == HookKind::Leaf
                || is_bound && matches!(kind, HookKind::Action | HookKind::Command) =>
            {
                return reported(kind, &prelude, &body, at);
            }
            HookKind::Action if self.analysis.parsed.declarations.error.is_some() => {
                let act = quote_spanned!(at=> __fsm::act(|| #body));
                return quote!(let __error = { #prelude #act }; self.run.report(__error););
            }
            HookKind::Input => quote_spanned!(at=> __fsm::read(|| #body)),
            HookKind::Delay => self.rate_of(hook).map_or_else(
                || quote_spanned!(at=> __fsm::ticks(|| #body)),
                |rate| quote_spanned!(at=> __fsm::seconds(|| #body, #rate)),
            ),
            _ => as_tail(body),
        };
        quote!(#prelude #value)
    }

    /// The name of a machine stands for its template.
    fn child_template(&self, uses: &HookBody) -> TokenStream {
        let tokens: TokenStream = match uses {
            &HookBody::Code(id) => {
                self.analysis.parsed.fragments.expressions[id].tokens.iter().cloned().collect()
            }
            HookBody::Text(address) => return quote!(#address),
            _ => return quote!(::core::unreachable!()),
        };
        let last = syn::parse2::<syn::Path>(tokens.clone())
            .ok()
            .and_then(|it| it.segments.into_iter().last());
        match last.filter(|it| it.ident.to_string().contains(char::is_lowercase)) {
            Some(machine) => quote_spanned!(generated_at(machine.ident.span())=> #tokens::TEMPLATE),
            None => tokens,
        }
    }

    /// Every call is placed at the first quoted text, so that the compiler reports a context that
    /// is no host only once.
    fn host_call(&self, hook: &Hook, site: &Site, text: &str) -> TokenStream {
        let at = self.place(&self.first_host_hook().unwrap_or(hook).span);
        let kind =
            if hook.kind == HookKind::Predicate { quote!(Predicate) } else { quote!(Command) };
        let end = match hook.kind {
            HookKind::Action => quote!(;),
            HookKind::Leaf => quote!(.into()),
            _ => quote!(),
        };
        let (ticks, listed) = (self.ticks(site.clock), self.listed_on(site));
        quote_spanned!(at=> self.run.host(#ticks, #listed, __fsm::Quoted::#kind(#text)) #end)
    }

    pub(super) fn first_host_hook(&self) -> Option<&Hook> {
        let mut unbound = self.hooks().filter(|(id, _)| !self.analysis.bound.contains_key(id));
        unbound.find(|(_, hook)| matches!(hook.body, HookBody::Text(_))).map(|(_, hook)| hook)
    }

    /// Every call is placed at the vocabulary's path, so that the compiler reports a wrong context only once.
    fn term_call(
        &self,
        hook: &Hook,
        site: &Site,
        term: usize,
        arguments: &TokenStream,
    ) -> TokenStream {
        let path = self.analysis.parsed.bindings.vocabulary.as_ref().map(|it| &it.path);
        let (at, ticks) =
            (generated_at(syn::spanned::Spanned::span(&path)), self.ticks(site.clock));
        let listed = self.listed_on(site);
        let (context, variants) = (&self.analysis.header.context.named, &self.signal);
        let (method, task) = if hook.kind == HookKind::Task {
            (Ident::new("tick", at), quote!(__task))
        } else {
            (Ident::new("call", at), quote!())
        };
        let call = quote_spanned!(at=> __USE.#method::<_, #context, #variants>(#arguments, (#ticks, #listed), &mut self.run, #task));
        let body = match hook.kind {
            HookKind::Predicate | HookKind::Input => call,
            kind => reported(kind, &TokenStream::new(), &call, at),
        };
        quote!(static __USE: __fsm::TermUse<#path, #term> = __fsm::TermUse::new(); #body)
    }

    /// The `Cx` of a hook.
    fn argument(&self, site: &Site) -> TokenStream {
        if let (Some(clock), None) = (self.own_clock(site), &site.scope) {
            let cx = self.shorthand(Shorthand::Cx);
            return quote!(self.#cx(#clock));
        }
        let (ticks, listed) = (self.ticks(site.clock), self.listed_on(site));
        let scope = site.scope.clone().unwrap_or_else(|| quote!(()));
        quote!(self.run.cx(#ticks, #listed, #scope))
    }

    /// The clock by which the hook's state can be found. A region only has its parent's.
    fn own_clock(&self, site: &Site) -> Option<TokenStream> {
        let clock = site.clock.filter(|_| !self.analysis.template().is_region(site.state));
        clock.map(|clock| self.clock(clock).into_token_stream())
    }

    fn listed_on(&self, site: &Site) -> TokenStream {
        let by_id = || {
            let id = site.state.0;
            quote!(__fsm::ListedOn::State(__fsm::StateId(#id)))
        };
        self.own_clock(site).map_or_else(by_id, |clock| quote!(__fsm::ListedOn::Clock(#clock)))
    }

    fn builder(&self, state: StateId, Data { ty, value, .. }: &Data) -> TokenStream {
        let template = self.analysis.template();
        let signal = self.analysis.signal_for_data(state);
        let body = match value {
            None if self.analysis.is_only_handed_data(state) => quote!(::core::unreachable!()),
            None => default_of(ty),
            Some(Expression { closure: None, tokens }) => as_tail(tokens.iter().cloned().collect()),
            Some(closure) => {
                let scope = self.scope(
                    template.parent(state),
                    &template.states[state.index()].name.span,
                    None,
                );
                let site = Site {
                    state,
                    clock: self.clock_of(Some(state)),
                    scope,
                    signal,
                    access: CxAccess::Action,
                };
                self.call(closure, &site)
                    .map_or_else(|| quote!(::core::unreachable!()), Call::into_block)
            }
        };
        let (name, field) = (self.names.builder(state), self.data_field(state));
        let build = quote! {
            let __data = (|| -> #ty { #body })();
            self.data.#field = ::core::option::Option::Some(__data);
        };
        let build = self.lending_payload(value.as_ref(), signal, build);
        let handed = self.analysis.is_handed_data(state).then(
            || quote!(self.data.#field = self.handed.#field.take().or(self.data.#field.take());),
        );
        quote! {
            #[inline]
            fn #name(&mut self) {
                #handed
                if self.data.#field.is_none() { #build }
            }
        }
    }

    /// The body of a hook that makes a state's future, or that is a transition's `data`.
    fn holder_body(&self, id: HookId, hook: &Hook, site: &Site) -> Option<TokenStream> {
        let (template, rust) = (self.analysis.template(), self.analysis.rust_of(id)?);
        if let Some(future) = template.state(hook.state).future.as_ref().filter(|it| it.start == id)
        {
            let make = self.call(rust, site)?.into_future(self.place(&hook.span));
            return Some(self.start_future(hook.state, future, &make, self.place(&hook.span)));
        }
        let (transition, handover) = template
            .transitions_of(hook.state)
            .find_map(|(_, it)| Some((it, it.handover.filter(|it| it.hook == id)?)))?;
        let emptied =
            transition.domain().filter(|_| matches!(transition.effect, Effect::Go { .. }));
        let site = Site {
            scope: self.scope(hook.state, &hook.span, emptied),
            access: CxAccess::Owner,
            ..*site
        };
        let (ty, field) = (&self.analysis.data_of(handover.to)?.ty, self.data_field(handover.to));
        let body = self.call(rust, &site)?.into_block();
        Some(quote! {
            let __data = (|| -> #ty { #body })();
            self.handed.#field = ::core::option::Option::Some(__data);
        })
    }

    /// The ticks that a hook is told it has spent in its state.
    fn ticks(&self, clock: Option<u32>) -> TokenStream {
        let Some(clock) = clock else { return quote!(self.run.ticks_in_first_leaf()) };
        let (elapsed, clock) = (self.shorthand(Shorthand::Elapsed), self.clock(clock));
        quote!(self.#elapsed(#clock))
    }
}

/// Constants and expressions are printed where they are used.
fn has_code(hook: &Hook) -> bool {
    hook.kind != HookKind::Constant && !matches!(hook.body, HookBody::Expression(_))
}

/// The statements that run a command, report its error, and give what a hook of this kind returns.
fn reported(kind: HookKind, prelude: &TokenStream, call: &TokenStream, at: Span) -> TokenStream {
    let run = quote_spanned!(at=> __fsm::command(|| #call));
    let result = match kind {
        HookKind::Action => quote!(),
        HookKind::Command => quote!(::core::matches!(__outcome.0, __fsm::Progress::Success)),
        _ => quote!(__outcome.0),
    };
    quote!(let __outcome = { #prelude #run }; self.run.report(__outcome.1); #result)
}
