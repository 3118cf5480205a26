//! Giving a hook its context and its payload.
//!
//! A closure's parameters are bound with `let`, instead of calling it. That lets a parameter's type be the plain context.

use fsm_core::{SignalId, StateId};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use crate::expand::Expander;
use crate::expand::syntax::as_tail;
use crate::parse::{Expression, Passing};
use crate::spans::generated_at;

/// How many fields `Signature::call` takes.
const MOST_FIELDS: usize = 6;

/// Where a piece of Rust is called from.
pub(super) struct Site {
    pub(super) state: StateId,
    /// That of its state, unless it is the template's own.
    pub(super) clock: Option<u32>,
    /// The value of `cx.fsm.state`, unless it is `()`.
    pub(super) scope: Option<TokenStream>,
    pub(super) signal: Option<SignalId>,
    pub(super) access: CxAccess,
}

/// What a hook's first parameter is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CxAccess {
    /// `&Cx`.
    Condition,
    /// `&mut Cx`.
    Action,
    /// The `Cx` itself if the parameter is a plain name, so that data can be moved out of it.
    Owner,
}

/// The parts of a call to a piece of Rust.
pub(super) struct Call {
    pub(super) cx: Ident,
    /// The statements that give `cx` its value.
    pub(super) context: TokenStream,
    /// Those that bind a closure's parameters.
    pub(super) parameters: TokenStream,
    /// A closure's return type and body, or the call of a function.
    pub(super) body: TokenStream,
}

impl Call {
    /// The inside of a block that gives its result.
    pub(super) fn into_block(self) -> TokenStream {
        [self.context, self.parameters, as_tail(self.body)].into_iter().collect()
    }

    /// The same where that is a future.
    pub(super) fn into_future(self, at: Span) -> TokenStream {
        let Self { cx, context, parameters, body } = self;
        let (body, future) =
            (as_tail(body), Ident::new("__future", Span::mixed_site().located_at(at)));
        let make = quote_spanned! {at=>
            __fsm::make_future(#cx, |#cx| { #parameters let #future = { #body }; __fsm::CopyWhatTheFutureNeedsOutOfCx(#future) })
        };
        quote!(#context #make)
    }
}

impl Expander<'_> {
    /// A name for a reference to a hook's `Cx`, and the statement which gives it one.
    pub(super) fn first_parameter(
        &self,
        function: &Expression,
        site: &Site,
    ) -> (Ident, TokenStream) {
        let cx = context_name(function);
        let statement = self.bind_context(&cx, function, site);
        (cx, statement)
    }

    fn bind_context(&self, cx: &Ident, function: &Expression, site: &Site) -> TokenStream {
        let argument = self.argument(site);
        match site.access {
            CxAccess::Condition => quote!(let #cx = &#argument;),
            CxAccess::Owner if owner_name(function).is_some() => quote!(let #cx = #argument;),
            CxAccess::Action | CxAccess::Owner => quote!(let #cx = &mut #argument;),
        }
    }

    /// Nothing, if a closure has too many parameters.
    pub(super) fn call(&self, rust: &Expression, site: &Site) -> Option<Call> {
        let Some(closure) = &rust.closure else {
            let (cx, context) = self.first_parameter(rust, site);
            return Some(self.call_named(rust, site, cx, context));
        };
        self.analysis.fits(rust, site.signal).then_some(())?;
        let body = closure.body.iter().cloned().collect();
        if let [only] = &closure.parameters[..]
            && let Some(cx) = plain_name(only).filter(|_| site.access != CxAccess::Owner)
        {
            let context = self.bind_context(&cx, rust, site);
            return Some(Call { cx, context, parameters: TokenStream::new(), body });
        }
        let (cx, context) = self.first_parameter(rust, site);
        let first = match owner_name(rust).filter(|_| site.access == CxAccess::Owner) {
            Some(name) => Some(quote!(#[allow(unused_mut)] let mut #name = #cx;)),
            None => closure.parameters.first().map(|parameter| bind(parameter, &cx)),
        };
        let payload = site.signal.filter(|_| rust.payloads() > 0);
        let [taken, fields] = payload
            .map(|it| self.bind_payload(rust, it, site.access != CxAccess::Condition, &cx))
            .unwrap_or_default();
        Some(Call {
            cx,
            context: quote!(#taken #context),
            parameters: quote!(#fields #first),
            body,
        })
    }

    fn call_named(
        &self,
        function: &Expression,
        site: &Site,
        cx: Ident,
        context: TokenStream,
    ) -> Call {
        let (at, tokens) = (generated_at(function.span()), &function.tokens);
        let Some(signal) = site.signal.filter(|&it| !self.analysis.fields(it).is_empty()) else {
            let body = quote_spanned!(at=> (#(#tokens)*)(#cx));
            return Call { cx, context, parameters: TokenStream::new(), body };
        };
        let values = value_names(self.analysis.fields(signal).len().min(MOST_FIELDS));
        let (pattern, rest) =
            (self.payload_pattern(signal, &values, None), values.len()..MOST_FIELDS);
        let rest = rest.map(|_| quote_spanned!(at=> &__fsm::payload::NoField));
        let body = quote_spanned!(at=> __fsm::payload::signature(#(#tokens)*).call(#cx, (#(#values,)* #(#rest,)*)));
        let parameters = quote!(let #pattern = #cx.fsm.signal else { ::core::unreachable!() };);
        Call { cx, context, parameters, body }
    }

    fn payload_pattern(
        &self,
        signal: SignalId,
        values: &[Ident],
        mode: Option<&TokenStream>,
    ) -> TokenStream {
        let (variant, members) =
            (self.signal_variant(signal), self.analysis.fields(signal).members());
        quote!(::core::option::Option::Some(#variant { #(#members: #mode #values,)* .. }))
    }

    /// The statements before the `Cx` is made, and those after. A payload that is moved is taken out of the call before that
    /// is borrowed.
    fn bind_payload(
        &self,
        rust: &Expression,
        signal: SignalId,
        may_own: bool,
        cx: &Ident,
    ) -> [TokenStream; 2] {
        let passings = self.analysis.passings(rust, signal, may_own);
        let (values, most) = (value_names(passings.len()), passings.iter().map(|it| it.0).max());
        let is_moved = most == Some(Passing::Value);
        let pattern = self.payload_pattern(signal, &values, is_moved.then(|| quote!(mut)).as_ref());
        let otherwise = quote!(else { ::core::unreachable!() });
        let [before, after] = match most {
            Some(Passing::Value) => [
                quote!(#[allow(unused_mut)] let #pattern = self.run.take_signal() #otherwise;),
                quote!(),
            ],
            Some(Passing::Mutable) => [quote!(), quote!(let #pattern = &mut __signal #otherwise;)],
            _ => [quote!(), quote!(let #pattern = #cx.fsm.signal #otherwise;)],
        };
        let parameters = rust.closure.iter().flat_map(|it| &it.parameters).skip(1);
        let bindings = parameters.zip(values).zip(passings).map(
            |((parameter, value), (passing, is_copied))| {
                let at = generated_at(
                    parameter.clone().into_iter().next().map_or(value.span(), |it| it.span()),
                );
                let value = Ident::new(&value.to_string(), value.span().located_at(at));
                let place = if is_moved { quote!(#value) } else { quote_spanned!(at=> *#value) };
                match passing {
                    Passing::Shared if most == Some(Passing::Shared) && !is_copied => {
                        bind(parameter, &value)
                    }
                    Passing::Shared if !is_copied => bind(parameter, &quote_spanned!(at=> &#place)),
                    Passing::Mutable => bind(parameter, &quote_spanned!(at=> &mut #place)),
                    Passing::Shared | Passing::Value => bind(parameter, &place),
                }
            },
        );
        [before, quote!(#after #(#bindings)*)]
    }

    /// The statements of a hook, and around them what lends it the payload if it changes that.
    pub(super) fn lending_payload(
        &self,
        rust: Option<&Expression>,
        signal: Option<SignalId>,
        statements: TokenStream,
    ) -> TokenStream {
        if rust.and_then(|it| self.analysis.passing(it, signal)) != Some(Passing::Mutable) {
            return statements;
        }
        quote! {
            let mut __signal = self.run.take_signal();
            (|| { #statements })();
            self.run.return_signal(__signal);
        }
    }
}

fn context_name(function: &Expression) -> Ident {
    Ident::new("__cx", Span::mixed_site().located_at(function.span()))
}

/// A closure's first parameter, if that is only a name.
fn owner_name(function: &Expression) -> Option<Ident> {
    syn::parse2(function.closure.as_ref()?.parameters.first()?.clone()).ok()
}

fn value_names(count: usize) -> Vec<Ident> {
    (0..count).map(|index| format_ident!("__payload{index}", span = Span::mixed_site())).collect()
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
pub(super) fn bind(parameter: &TokenStream, value: &impl quote::ToTokens) -> TokenStream {
    if let Some(name) = plain_name(parameter) {
        quote!(let #name = #value;)
    } else {
        quote!(let #parameter = ::core::convert::identity(#value);)
    }
}

/// A parameter that is only a name, which does not begin with `_`.
fn plain_name(parameter: &TokenStream) -> Option<Ident> {
    let mut tokens = parameter.clone().into_iter();
    match (tokens.next(), tokens.next()) {
        (Some(TokenTree::Ident(name)), None) if !name.to_string().starts_with('_') => Some(name),
        _ => None,
    }
}
