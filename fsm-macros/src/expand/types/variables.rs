//! The struct of the template's `vars`, and the names of variables and tags.

use fsm_core::StateId;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::expand::Expander;
use crate::expand::syntax::{code_span, literal};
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

    pub(in crate::expand) fn vars_type(&self) -> TokenStream {
        self.vars_name().map_or_else(|| quote!(()), |name| quote!(#name))
    }

    pub(in crate::expand) fn vars_struct(&self) -> Option<TokenStream> {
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

    pub(in crate::expand) fn vars_impls(&self) -> Option<TokenStream> {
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
    pub(in crate::expand) fn vars_access(&self) -> Option<TokenStream> {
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
    pub(in crate::expand) fn variable_and_tag_names(&self) -> TokenStream {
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
}
