//! The struct of the template's `vars`, and the tables of variables, tags and deferred signals.

use fsm_core::{CellKind, Deferral, KeptCells, Number, Shape, SignalId, StateId, Type, Variable};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::formulas::literal;
use super::numbers::{Kind, Number as Index};
use super::{Expander, code_span, number};
use crate::idents::as_written;
use crate::payloads::rust_name;
use crate::spans::generated_at;

impl Expander<'_> {
    /// The name of the struct, if the template has variables of its own.
    fn vars_name(&self) -> Option<Ident> {
        let name = &self.analysis.header.name;
        let has_any = self.analysis.template().variables_of(StateId::ROOT).next().is_some();
        has_any.then(|| format_ident!("{name}Vars", span = generated_at(name.span())))
    }

    pub(super) fn vars_type(&self) -> TokenStream {
        self.vars_name().map_or_else(|| quote!(()), |name| quote!(#name))
    }

    pub(super) fn vars_struct(&self) -> Option<TokenStream> {
        let (name, header, common) = (self.vars_name()?, &self.analysis.header, &self.common);
        let fields = self.analysis.template().variables_of(StateId::ROOT).map(|(_, variable)| {
            let range = variable
                .range
                .map(|(low, high)| format!(", and stays from {low} to {high}"))
                .unwrap_or_default();
            let docs = format!(
                "The variable {}. It starts as {}{range}.",
                code_span(&variable.name.text),
                variable.start
            );
            let (field, ty) = (
                as_written(&variable.name.text),
                format_ident!("{}", rust_name(variable.start.ty())),
            );
            quote!(#[doc = #docs] pub #field: ::core::primitive::#ty)
        });
        let (docs, visibility) = (
            format!("The variables of [`{}`]. The default is their start values.", header.name),
            &header.visibility,
        );
        Some(quote! {
            #[doc = #docs] #common
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)]
            #visibility struct #name { #(#fields,)* }
        })
    }

    pub(super) fn vars_impls(&self) -> Option<TokenStream> {
        let (name, all) = (self.vars_name()?, self.analysis.template().variables_of(StateId::ROOT));
        let (indexes, fields): (Vec<_>, Vec<_>) =
            all.clone().map(|(index, it)| (index, as_written(&it.name.text))).unzip();
        let starts = all.map(|(_, it)| literal(it.start));
        let index = quote!(::core::primitive::usize);
        Some(quote! {
            impl ::core::default::Default for #name {
                #[inline]
                fn default() -> Self {
                    Self { #(#fields: #starts),* }
                }
            }

            impl __fsm::Variables for #name {
                #[inline]
                fn from_bits(__bits: impl ::core::ops::Fn(#index) -> ::core::primitive::u64) -> Self {
                    Self { #(#fields: __fsm::Primitive::with_bits(__bits(#indexes))),* }
                }

                #[inline]
                fn get(&self, __index: #index) -> ::core::option::Option<__fsm::Number> {
                    match __index {
                        #(#indexes => ::core::option::Option::Some(::core::convert::Into::into(self.#fields)),)*
                        _ => ::core::option::Option::None,
                    }
                }
            }
        })
    }

    /// The machine's public methods for its variables, if it has any.
    pub(super) fn vars_access(&self) -> Option<TokenStream> {
        let runtime = self.runtime;
        self.analysis.template().variables.first()?;
        let own = self.vars_name().map(|name| {
            quote! {
                /// The template's `vars`.
                #[inline]
                #[must_use]
                pub fn vars(&self) -> #name {
                    #runtime::MachineRef::standalone(self).vars()
                }

                /// Sets the template's `vars`, each within its range. The next call begins by trying `always`.
                #[inline]
                pub fn set_vars(&mut self, vars: #name) {
                    __fsm::set_vars(self, vars);
                }
            }
        });
        Some(quote! {
            #own

            /// A variable of the template or of an active state.
            #[inline]
            #[must_use]
            pub fn var(&self, name: &::core::primitive::str) -> ::core::option::Option<#runtime::Number> {
                #runtime::MachineRef::standalone(self).var(name)
            }
        })
    }

    /// The items of `Compiled` that name variables and tags, if there are any.
    pub(super) fn variable_and_tag_names(&self) -> TokenStream {
        let (template, text) = (self.analysis.template(), quote!(&'static ::core::primitive::str));
        let names = template.variables.iter().map(|it| &it.name.text);
        let variables = template
            .variables
            .first()
            .map(|_| quote!(const VARIABLE_NAMES: &'static [#text] = &[#(#names),*];));
        let tags = template.tags.iter().map(|(tag, states)| {
            let states = states.iter().map(|&state| self.state_id(state));
            quote!((#tag, &[#(#states),*]))
        });
        let tags = (!template.tags.is_empty()).then(
            || quote!(const TAGS: &'static [(#text, &'static [__fsm::StateId])] = &[#(#tags),*];),
        );
        quote!(#variables #tags)
    }

    /// Those fields of the shape that only some charts have.
    pub(super) fn optional_tables(
        &self,
        Shape { variables, unsettled, deferrals, kept, private, .. }: Shape<'_>,
    ) -> TokenStream {
        let root = StateId::ROOT;
        let variables = list(&quote!(variables), variables.iter().map(|it| self.variable(it)));
        let unsettled = unsettled.map(|flag| {
            let flag = self.cell_in_shape(CellKind::Flag, flag, root);
            quote!(unsettled: ::core::option::Option::Some(#flag),)
        });
        let deferrals = list(&quote!(deferrals), deferrals.iter().map(|it| self.deferral(it)));
        let kept = (kept.places > 0).then(|| {
            let KeptCells { places, fields, word, clock } = kept;
            let (places, fields) = (number(places), number(fields));
            let (word, clock) = (self.cell_in_shape(CellKind::Word, word, root), self.cell_in_shape(CellKind::Clock, clock, root));
            quote!(kept: __fsm::KeptCells { places: #places, fields: #fields, word: #word, clock: #clock },)
        });
        let private = list(&quote!(private), private.iter().map(|&it| self.signal_id(it)));
        let fields = [variables, unsettled, deferrals, kept, private];
        let rest = fields.iter().any(Option::is_none).then(|| quote!(..Shape::EMPTY));
        quote!(#(#fields)* #rest)
    }

    pub(super) fn signal_id(&self, signal: SignalId) -> TokenStream {
        let signal = self.constant(Index(Kind::Signal, signal.0), StateId::ROOT);
        quote!(__fsm::SignalId(__fsm::narrow(#signal)))
    }

    fn variable(&self, &Variable { owner, cell, start, range }: &Variable) -> TokenStream {
        let (cell, owner, start) = (
            self.cell_in_shape(start.ty().cell_kind(), cell, owner),
            self.state_id(owner),
            value(start),
        );
        let range = range
            .map(|(low, high)| [low, high].map(value))
            .map_or_else(|| quote!(None), |[low, high]| quote!(Some((#low, #high))));
        quote!(__fsm::Variable { owner: #owner, cell: #cell, start: #start, range: ::core::option::Option::#range })
    }

    fn deferral(&self, &Deferral { state, signal, expiry, room }: &Deferral) -> TokenStream {
        let (state, signal, expiry, room) =
            (self.state_id(state), self.signal_id(signal), number(expiry), number(room));
        quote!(__fsm::Deferral { state: #state, signal: #signal, expiry: #expiry, room: #room })
    }
}

/// A field of a struct, unless its list is empty.
fn list(
    field: &TokenStream,
    items: impl ExactSizeIterator<Item = TokenStream>,
) -> Option<TokenStream> {
    (items.len() > 0).then(|| quote!(#field: &[#(#items),*],))
}

pub(super) fn type_variant(ty: Type) -> Ident {
    format_ident!("{}", format!("{ty:?}"))
}

fn value(number: Number) -> TokenStream {
    let (variant, value) = (type_variant(number.ty()), literal(number));
    quote!(__fsm::Number::#variant(#value))
}
