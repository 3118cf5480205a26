//! A method for each command, predicate and piece of Rust, so that each is compiled once.

use fsm_core::{Node, SignalId, StateId};
use fsm_template::Chart;
use fsm_template::ast::{Hook, HookBody, HookId, HookKind};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Expander;
use crate::bind::Bound;
use crate::parse::{Binding, Data, Expression};
use crate::spans::generated_at;

/// Where a piece of Rust is called from.
struct Site {
    state: StateId,
    /// That of its state, unless it is the template's own.
    clock: Option<u32>,
    /// The value of `cx.fsm.state`, unless it is `()`.
    scope: Option<TokenStream>,
    signal: Option<SignalId>,
    is_mutable: bool,
}

impl Expander<'_> {
    /// The methods of the type that implements one call.
    pub(super) fn hook_methods(&self) -> TokenStream {
        let hooks = self
            .hooks()
            .filter(|(_, hook)| {
                hook.kind != HookKind::Constant && !matches!(hook.body, HookBody::Expression(_))
            })
            .map(|(id, hook)| {
                let at = self.place(hook);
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
                let (name, body) = (self.names.hook(id), self.hook_body(id, hook));
                let task = (hook.kind == HookKind::Task)
                    .then(|| quote!(, __task: ::core::primitive::usize));
                quote!(#[inline] fn #name(&mut self #task) #result { #body })
            });
        hooks
            .chain(self.analysis.states_with_data().map(|(state, data)| self.builder(state, data)))
            .collect()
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
            if let Some(rate) = rate {
                let ticks = quote_spanned! {generated_at(expression.span())=>
                    const {
                        let __seconds = (#(#tokens)*) as ::core::primitive::f64;
                        ::core::assert!(__seconds >= 0.0, "[invalid-condition] this delay is negative");
                        __fsm::seconds_to_ticks(__seconds, #rate)
                    }
                };
                return quote!(#[inline] const fn #name() -> ::core::primitive::u64 { #ticks });
            }
            let ticks = quote_spanned! {generated_at(expression.span())=>
                const {
                    let __delay = __fsm::integer(#(#tokens)*) as ::core::primitive::i128;
                    ::core::assert!(__delay >= 0, "[invalid-condition] this delay is negative");
                    if __delay == 0 { 1 } else { __delay as ::core::primitive::u64 }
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

    fn hook_body(&self, id: HookId, hook: &Hook) -> TokenStream {
        let (parts, clock) = (&self.analysis.parsed, self.clock_of(Chart::timed_state(hook)));
        let bound = self.analysis.bound.get(&id);
        let is_mutable = match hook.kind {
            // As in `Bindings`, a command may change the context even where it is a condition.
            HookKind::Command => bound.is_some(),
            kind => matches!(kind, HookKind::Action | HookKind::Leaf | HookKind::Task),
        };
        let scope =
            self.scope(if bound.is_some() { StateId::ROOT } else { hook.state }, &hook.span);
        let site = Site { state: hook.state, clock, scope, signal: hook.signal, is_mutable };
        let (function, then, call) = match (bound, &hook.body) {
            (Some(None), _) | (None, HookBody::Expression(_)) => {
                return quote!(::core::unreachable!());
            }
            (Some(Some(Bound::Own { binding, argument })), _) => {
                let Binding { function, then, .. } = &parts.bindings.all[*binding];
                let (cx, first) = self.first_parameter(function, &site);
                let (prelude, body) = applied(function, &cx, argument.as_ref());
                (function, then.as_ref(), Some((quote!(#first #prelude), body)))
            }
            (Some(Some(Bound::Term { term, arguments })), _) => {
                return self.term_call(hook, &site, *term, arguments);
            }
            (None, HookBody::Text(text)) => return self.host_call(hook, &site, text),
            (None, HookBody::Child { name, uses }) => {
                let (cx, uses) = (self.argument(&site), self.child_template(uses));
                return quote_spanned!(self.place(hook)=> #cx.fsm.init_child(#name, #uses););
            }
            (None, HookBody::EmitOwner(signal)) => {
                let cx = self.argument(&site);
                let result =
                    (hook.kind == HookKind::Leaf).then(|| quote!(__fsm::Progress::Success));
                return quote_spanned!(self.place(hook)=> #cx.fsm.emit_owner(#signal); #result);
            }
            (None, &HookBody::Code(code)) => {
                let rust = &parts.fragments.expressions;
                (&rust[code], hook.then.map(|then| &rust[then]), self.call(&rust[code], &site))
            }
        };
        let Some((prelude, body)) = call else { return quote!(::core::unreachable!()) };
        let at = generated_at(function.span());
        let value = match hook.kind {
            kind if kind == HookKind::Leaf
                || bound.is_some() && matches!(kind, HookKind::Action | HookKind::Command) =>
            {
                return reported(kind, &prelude, &body, at);
            }
            HookKind::Action if parts.declarations.error.is_some() => {
                let act = quote_spanned!(at=> __fsm::act(|| #body));
                return quote!(let __error = { #prelude #act }; self.run.report(__error););
            }
            HookKind::Task => {
                let start = quote_spanned!(at=> #prelude (|| #body)());
                return Self::task(&start, then, &self.argument(&site), at);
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
        let at = self.place(self.first_host_hook().unwrap_or(hook));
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
        let context = &self.analysis.header.context.named;
        let (method, task) = if hook.kind == HookKind::Task {
            (Ident::new("tick", at), quote!(__task))
        } else {
            (Ident::new("call", at), quote!())
        };
        let call = quote_spanned!(at=> __USE.#method::<_, #context>(#arguments, (#ticks, #listed), &mut self.run, #task));
        let body = match hook.kind {
            HookKind::Predicate | HookKind::Input => call,
            kind => reported(kind, &TokenStream::new(), &call, at),
        };
        quote!(static __USE: __fsm::TermUse<#path, #term> = __fsm::TermUse::new(); #body)
    }

    /// The `Cx` of a hook.
    fn argument(&self, site: &Site) -> TokenStream {
        if let (Some(clock), None) = (self.own_clock(site), &site.scope) {
            return quote!(self.cx(#clock));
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

    /// A name for a reference to that, and the statement which gives it one.
    fn first_parameter(&self, function: &Expression, site: &Site) -> (Ident, TokenStream) {
        let cx = Ident::new("__cx", Span::mixed_site().located_at(function.span()));
        let (borrow, argument) =
            (if site.is_mutable { quote!(&mut) } else { quote!(&) }, self.argument(site));
        let statement = quote!(let #cx = #borrow #argument;);
        (cx, statement)
    }

    fn place(&self, hook: &Hook) -> Span {
        let parts = &self.analysis.parsed;
        generated_at(parts.spans.get(&hook.span).map_or(parts.text, |(first, _)| first))
    }

    fn builder(&self, state: StateId, Data { ty, value, .. }: &Data) -> TokenStream {
        let body = match value {
            None => default_of(ty),
            Some(Expression { closure: None, tokens }) => as_tail(tokens.iter().cloned().collect()),
            Some(closure) => {
                let signal = (closure.payloads() > 0)
                    .then(|| self.analysis.entering_signal(state))
                    .flatten();
                let template = self.analysis.template();
                let scope =
                    self.scope(template.parent(state), &template.states[state.index()].name.span);
                let site = Site {
                    state,
                    clock: self.clock_of(Some(state)),
                    scope,
                    signal,
                    is_mutable: true,
                };
                let call = self
                    .call(closure, &site)
                    .map(|(prelude, body)| [prelude, as_tail(body)].into_iter().collect());
                call.unwrap_or_else(|| quote!(::core::unreachable!()))
            }
        };
        let (name, field) = (self.names.builder(state), self.data_field(state));
        quote! {
            #[inline]
            fn #name(&mut self) {
                if self.data.#field.is_none() {
                    let __data = (|| -> #ty { #body })();
                    self.data.#field = ::core::option::Option::Some(__data);
                }
            }
        }
    }

    /// The statements that bind a closure's parameters, and its return type and body. Binding them
    /// with `let`, instead of calling it, lets a parameter's type be the plain context.
    fn call(&self, expression: &Expression, site: &Site) -> Option<(TokenStream, TokenStream)> {
        let ((cx, prelude), tokens) = (self.first_parameter(expression, site), &expression.tokens);
        let Some(closure) = &expression.closure else {
            return Some((
                prelude,
                quote_spanned!(generated_at(expression.span())=> (#(#tokens)*)(#cx)),
            ));
        };
        let (first, payloads) = closure.parameters.split_at(closure.parameters.len().min(1));
        let first = first.iter().map(|parameter| bind(parameter, &cx));
        let payloads = match site.signal.filter(|_| !payloads.is_empty()) {
            _ if !self.analysis.fits(expression, site.signal) => return None,
            Some(signal) => self.bind_payload(signal, &cx, payloads),
            None => TokenStream::new(),
        };
        Some((quote!(#prelude #payloads #(#first)*), closure.body.iter().cloned().collect()))
    }

    fn bind_payload(
        &self,
        signal: SignalId,
        cx: &Ident,
        parameters: &[TokenStream],
    ) -> TokenStream {
        let (variant, members) =
            (self.signal_variant(signal), self.analysis.fields(signal).members());
        let values: Vec<_> = (0..parameters.len())
            .map(|index| format_ident!("__payload{index}", span = Span::mixed_site()))
            .collect();
        let bindings =
            parameters.iter().zip(&values).map(|(parameter, value)| bind(parameter, value));
        quote! {
            let ::core::option::Option::Some(#variant { #(#members: #values,)* .. }) = #cx.fsm.signal else {
                ::core::unreachable!()
            };
            #(#bindings)*
        }
    }

    /// The ticks that a hook is told it has spent in its state.
    fn ticks(&self, clock: Option<u32>) -> TokenStream {
        let clock = clock.map(|clock| self.clock(clock));
        clock.map_or_else(|| quote!(self.run.ticks_in_first_leaf()), |it| quote!(self.elapsed(#it)))
    }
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

/// The statements that bind the parameters of a named function's closure, and the expression that runs it.
pub(crate) fn applied(
    function: &Expression,
    cx: &Ident,
    argument: Option<&TokenStream>,
) -> (TokenStream, TokenStream) {
    let Some(closure) = &function.closure else {
        let (at, tokens) = (generated_at(function.span()), &function.tokens);
        return (TokenStream::new(), quote_spanned!(at=> (#(#tokens)*)(#cx, #argument)));
    };
    // A `let` of its own keeps the argument's temporary alive.
    let held = Ident::new("__argument", Span::mixed_site());
    let mut prelude: TokenStream = argument.map(|it| quote!(let #held = #it;)).unwrap_or_default();
    prelude.extend(closure.parameters.iter().zip([cx, &held]).map(|(it, value)| bind(it, value)));
    (prelude, closure.body.iter().cloned().collect())
}

/// Without a call, clippy takes a parameter such as `_cx` for a statement that does nothing. Other
/// parameters go without one, as it takes time to check.
pub(super) fn bind(parameter: &TokenStream, value: &Ident) -> TokenStream {
    match &parameter.clone().into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Ident(name)] if !name.to_string().starts_with('_') => {
            quote!(let #name = #value;)
        }
        _ => quote!(let #parameter = ::core::convert::identity(#value);),
    }
}

/// At the start of a statement, `match … {} && b` would end after its braces.
fn would_begin_a_statement(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        TokenTree::Ident(word) => {
            ["const", "if", "loop", "match", "unsafe"].iter().any(|keyword| word == keyword)
        }
        _ => false,
    }
}

/// A closure's body as the end of a function's. Its own braces would draw a warning there.
pub(crate) fn as_tail(body: TokenStream) -> TokenStream {
    match &body.clone().into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Group(block)] if block.delimiter() == Delimiter::Brace => block.stream(),
        [TokenTree::Punct(minus), TokenTree::Punct(arrow), ..]
            if (minus.as_char(), arrow.as_char()) == ('-', '>') =>
        {
            quote!((|| #body)())
        }
        [first, ..] if would_begin_a_statement(first) => quote!((#body)),
        _ => body,
    }
}

/// Every use has the type's place, so the compiler reports a missing `Default` only once.
pub(super) fn default_of(ty: &impl syn::spanned::Spanned) -> TokenStream {
    quote_spanned!(generated_at(ty.span())=> ::core::default::Default::default())
}
