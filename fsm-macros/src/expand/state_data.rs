//! The `data` of states: where it is kept, and which of it a hook can see.

use fsm_core::StateId;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::traits::Fields;
use super::{Expander, Named, code_span};

impl Expander<'_> {
    pub(super) fn data_field(&self, state: StateId) -> Ident {
        self.analysis.data_fields[&state].clone()
    }

    pub(super) fn state_data_struct(&self) -> TokenStream {
        let Some(Named { name, generics }) = &self.state_data else { return TokenStream::new() };
        let (analysis, common, bounds) = (self.analysis, &self.common, &generics.where_clause);
        let fields = analysis.states_with_data().map(|(state, data)| {
            let docs = format!(
                "The data of {}, while it is active or paused.",
                code_span(analysis.template().name(state))
            );
            let (field, ty) = (self.data_field(state), &data.ty);
            quote!(#[doc = #docs] pub #field: ::core::option::Option<#ty>)
        });
        let (docs, visibility) = (
            format!("The data of the states of [`{}`].", analysis.header.name),
            &analysis.header.visibility,
        );
        quote!(#[doc = #docs] #common #visibility struct #name #generics #bounds { #(#fields,)* })
    }

    pub(super) fn state_data_impls(&self) -> TokenStream {
        let Some(ty) = &self.state_data else { return TokenStream::new() };
        let each = self
            .analysis
            .states_with_data()
            .map(|(state, data)| (self.data_field(state), data.ty.to_token_stream()));
        let (names, contents): (Vec<_>, Vec<_>) = each.unzip();
        let (label, labels) = (ty.name.to_string(), names.iter().map(Ident::to_string));
        let debug = quote!(__f.debug_struct(#label)#(.field(#labels, &self.#names))*.finish());
        let (parameters, _, bounds) = ty.generics.split_for_impl();
        let default = quote! {
            impl #parameters ::core::default::Default for #ty #bounds {
                #[inline]
                fn default() -> Self {
                    Self { #(#names: ::core::option::Option::None),* }
                }
            }
        };
        let fields = Fields {
            ty: ty.to_token_stream(),
            generics: &ty.generics,
            names,
            contents,
            rest: quote!(),
        };
        let scopes = self.analysis.states_with_data().map(|(state, _)| self.scope_struct(state));
        [default, fields.structural(), fields.debug(&debug)].into_iter().chain(scopes).collect()
    }

    /// The states with data among `state` and its ancestors, from the inside out.
    fn owners(&self, state: StateId) -> Vec<StateId> {
        self.analysis
            .template()
            .tree()
            .path(state)
            .filter(|&state| self.analysis.data_of(state).is_some())
            .collect()
    }

    fn scope_struct(&self, owner: StateId) -> TokenStream {
        let fields: Vec<_> =
            self.owners(owner).into_iter().map(|state| self.data_field(state)).collect();
        let (name, types) = (
            self.scope_name(owner),
            (0..fields.len()).map(|index| format_ident!("T{index}")).collect::<Vec<_>>(),
        );
        quote!(struct #name<#(#types),*> { #(#fields: #types),* })
    }

    /// The value of `cx.fsm.state` for a hook on `state`, unless it is `()`.
    pub(super) fn scope(&self, state: StateId) -> Option<TokenStream> {
        let owners = self.owners(state);
        let (name, fields) =
            (self.scope_name(*owners.first()?), owners.iter().map(|&state| self.data_field(state)));
        Some(quote!(#name { #(#fields: __fsm::alive(self.data.#fields.as_mut())),* }))
    }

    pub(super) fn fit_data(&self) -> Option<TokenStream> {
        self.state_data.as_ref()?;
        let checks = self.analysis.states_with_data().map(|(state, data)| {
            let (field, id) = (self.data_field(state), self.state_id(state));
            let needs_signal = data.value.as_ref().is_some_and(|value| value.payloads() > 0);
            quote! {
                if !__is_active(#id) {
                    __data.#field = ::core::option::Option::None;
                } else if #needs_signal && __data.#field.is_none() {
                    return ::core::option::Option::Some(#id);
                }
            }
        });
        Some(quote! {
            #[inline]
            fn fit_data(
                __data: &mut Self::StateData,
                __is_active: &dyn ::core::ops::Fn(__fsm::StateId) -> ::core::primitive::bool,
            ) -> ::core::option::Option<__fsm::StateId> {
                #(#checks)*
                ::core::option::Option::None
            }
        })
    }

    fn scope_name(&self, owner: StateId) -> Ident {
        format_ident!("__{}Data", self.analysis.states[owner.index() - 1].to_string())
    }
}
