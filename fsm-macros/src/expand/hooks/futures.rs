//! The futures of states and of tasks. A state's is kept beside the states' `data`, and lives as long as that.

use fsm_core::{SignalId, StateId};
use fsm_template::ast::StateFuture;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::parameters::bind;
use crate::expand::Expander;
use crate::parse::Expression;
use crate::spans::generated_at;

impl Expander<'_> {
    pub(in crate::expand) fn future_field(&self, state: StateId) -> Ident {
        format_ident!("__future_of_{}", self.data_field(state))
    }

    pub(in crate::expand) fn future_type(&self, future: &StateFuture) -> TokenStream {
        let (runtime, signal) = (self.runtime, self.enum_type_for("static"));
        let name = if future.is_local { quote!(LocalFuture) } else { quote!(SentFuture) };
        quote!(#runtime::__private::#name<#signal>)
    }

    /// The statement that gives a state the future which `make` is the block for, unless it has one.
    pub(super) fn start_future(
        &self,
        state: StateId,
        future: &StateFuture,
        make: &TokenStream,
        at: Span,
    ) -> TokenStream {
        let (field, ty) = (self.future_field(state), self.future_type(future));
        let arms = match &future.signals[..] {
            [ok, err] => vec![self.result_arm(ok, Some("Ok")), self.result_arm(err, Some("Err"))],
            only => only.iter().map(|it| self.result_arm(it, None)).collect(),
        };
        let new = Ident::new(if future.is_local { "local" } else { "sent" }, at);
        let future =
            quote_spanned!(at=> <#ty>::#new({ #make }, |__output| match __output { #(#arms)* }));
        quote! {
            if self.data.#field.is_none() {
                let __future = #future;
                self.data.#field = ::core::option::Option::Some(__future);
            }
        }
    }

    /// A signal with one field takes the value, and one with several a tuple of them.
    fn result_arm(
        &self,
        (signal, span): &(SignalId, fsm_template::Span),
        variant: Option<&str>,
    ) -> TokenStream {
        let at = self.place(span);
        let members: Vec<_> = self.analysis.fields(*signal).members().collect();
        let values: Vec<_> =
            (0..members.len()).map(|place| format_ident!("__value{place}", span = at)).collect();
        let mut pattern = match &values[..] {
            [] => quote_spanned!(at=> _),
            [only] => quote!(#only),
            several => quote_spanned!(at=> (#(#several),*)),
        };
        if let Some(variant) = variant.map(|it| Ident::new(it, at)) {
            pattern = quote_spanned!(at=> ::core::result::Result::#variant(#pattern));
        }
        let signal = self.signal_variant(*signal);
        quote!(#pattern => #signal { #(#members: #values),* },)
    }

    /// The body of a task's method. `start` makes its future, and `argument` is that of its hooks.
    pub(in crate::expand) fn task(
        start: &TokenStream,
        then: Option<&Expression>,
        argument: &TokenStream,
        at: Span,
    ) -> TokenStream {
        let (cx, output) =
            (Ident::new("__cx", Span::mixed_site()), Ident::new("__output", Span::mixed_site()));
        let finish = then.map_or_else(
            || quote_spanned!(at=> __fsm::command(|| #output)),
            |then| {
                let (at, tokens) = (generated_at(then.span()), &then.tokens);
                let Some(closure) = &then.closure else {
                    return quote_spanned!(at=> __fsm::command(|| (#(#tokens)*)(&mut #argument, #output)));
                };
                let parameters = closure.parameters.iter().zip([&cx, &output]).map(|(it, value)| bind(it, value));
                let body = &closure.body;
                quote_spanned!(at=> let #cx = &mut #argument; #(#parameters)* __fsm::command(|| #(#body)*))
            },
        );
        let task = quote!(__task);
        let poll = quote_spanned!(at=> self.run.poll(#task, __future));
        quote! {
            let __future = if self.run.has_task(#task) { ::core::option::Option::None } else { ::core::option::Option::Some({ #start }) };
            let ::core::option::Option::Some(#output) = #poll else { return __fsm::Progress::Running };
            let __outcome = { #finish };
            self.run.report(__outcome.1);
            __outcome.0
        }
    }

    /// The items of `Compiled` that are about futures, if the template has any.
    pub(in crate::expand) fn future_items(&self) -> Option<TokenStream> {
        let each = self
            .analysis
            .futures()
            .map(|(state, _)| (self.state_id(state), self.future_field(state)));
        let (states, fields): (Vec<_>, Vec<_>) = each.unzip();
        let places = 0..states.first().map(|_| states.len())?;
        Some(quote! {
            const FUTURES: &'static [__fsm::StateId] = &[#(#states),*];

            #[inline]
            fn future(
                __data: &Self::StateData,
                __place: ::core::primitive::usize,
            ) -> ::core::option::Option<&dyn __fsm::Awaited<Self::Signal>> {
                match __place {
                    #(#places => ::core::option::Option::Some(__data.#fields.as_ref()?),)*
                    _ => ::core::option::Option::None,
                }
            }
        })
    }

    /// What a tick begins with, so that a result is handled before anything that could leave its state.
    pub(in crate::expand) fn poll_futures(&self) -> Option<TokenStream> {
        let machine = &self.machine;
        self.analysis.futures().next().map(|_| {
            quote! {
                if let ::core::option::Option::Some(__result) = __fsm::next_result::<#machine>(self.run.cells, self.data) {
                    self.run.frame.buffers.queue.push_from_hook(__result);
                }
            }
        })
    }
}
