//! The `data` of states: where it is kept, and which of it a hook can see.

use std::collections::HashSet;

use fsm_core::StateId;
use fsm_template::Span;
use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::expand::syntax::code_span;
use crate::expand::traits::Struct;
use crate::expand::{Expander, Named};
use crate::idents::to_ident;

impl Expander<'_> {
    pub(in crate::expand) fn data_field(&self, state: StateId) -> Ident {
        self.analysis.data_fields[&state].clone()
    }

    /// The fields for a state's future and for its `data`, as far as it has those.
    pub(in crate::expand) fn held_fields(&self, state: StateId) -> impl Iterator<Item = Ident> {
        let future =
            self.analysis.template().state(state).future.as_ref().map(|_| self.future_field(state));
        future.into_iter().chain(self.analysis.data_of(state).map(|_| self.data_field(state)))
    }

    /// The field for each future, with its type.
    pub(in crate::expand) fn future_fields(&self) -> impl Iterator<Item = (Ident, TokenStream)> {
        self.analysis
            .futures()
            .map(|(state, future)| (self.future_field(state), self.future_type(future)))
    }

    pub(in crate::expand) fn state_data_struct(&self) -> TokenStream {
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
        let futures = self
            .future_fields()
            .map(|(field, ty)| quote!(#[doc(hidden)] pub #field: ::core::option::Option<#ty>));
        quote!(#[doc = #docs] #common #visibility struct #name #generics #bounds { #(#futures,)* #(#fields,)* })
    }

    pub(in crate::expand) fn state_data_impls(&self) -> TokenStream {
        let Some(ty) = &self.state_data else { return TokenStream::new() };
        let each = self
            .analysis
            .states_with_data()
            .map(|(state, data)| (self.data_field(state), data.ty.to_token_stream()));
        let (names, contents): (Vec<_>, Vec<_>) = each.chain(self.future_fields()).unzip();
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
        let fields = Struct {
            ty: ty.to_token_stream(),
            generics: &ty.generics,
            names,
            contents,
            rest: quote!(),
        };
        [default, fields.structural(), fields.debug(&debug)].into_iter().collect()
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

    /// The value of `cx.fsm.state` for Rust on `state` that is written at `span`, unless it is `()`. It owns the data of the
    /// states inside `emptied`.
    pub(in crate::expand) fn scope(
        &self,
        state: StateId,
        span: &Span,
        emptied: Option<StateId>,
    ) -> Option<TokenStream> {
        let owners = self.owners(state);
        let name = format_ident!("__{}Data", self.variant_text(*owners.first()?));
        let mut taken = HashSet::new();
        let fields = owners.into_iter().map(|owner| {
            let (field, is_left) = (
                self.data_field(owner),
                emptied.is_some_and(|it| self.analysis.template().is_inside(owner, it)),
            );
            (
                self.name_in_scope(owner, span),
                if is_left { quote!(#field.take()) } else { quote!(#field.as_mut()) },
            )
        });
        let (names, fields): (Vec<_>, Vec<_>) =
            fields.filter(|it| taken.insert(it.0.clone())).unzip();
        let types: Vec<_> = (0..names.len()).map(|index| format_ident!("T{index}")).collect();
        Some(quote!({
            struct #name<#(#types),*> { #(#names: #types),* }
            #name { #(#names: __fsm::alive(self.data.#fields)),* }
        }))
    }

    /// A part knows its states by their own names, and the state that uses it by the part's.
    fn name_in_scope(&self, owner: StateId, span: &Span) -> Ident {
        let template = self.analysis.template();
        let is_user = |&it: &StateId| span.prefix().strip_suffix('.') == Some(template.name(it));
        let Some((user, part)) = template.tree().path(owner).find(is_user).zip(span.part_name())
        else {
            return self.data_field(owner);
        };
        let variant = self.variant_text(owner);
        let own = variant.strip_prefix(&self.variant_text(user)).filter(|_| owner != user);
        Ident::new(&to_ident(&own.unwrap_or(part).to_snake_case()), self.data_field(owner).span())
    }

    pub(in crate::expand) fn fit_data(&self) -> Option<TokenStream> {
        self.state_data.as_ref()?;
        let checks = self.analysis.states_with_data().map(|(state, _)| {
            let (field, id) = (self.data_field(state), self.state_id(state));
            let needs_signal = self.analysis.data_needs_transition(state);
            quote! {
                if !__is_active(#id) {
                    __data.#field = ::core::option::Option::None;
                } else if #needs_signal && __data.#field.is_none() {
                    return ::core::option::Option::Some(#id);
                }
            }
        });
        let needy = self
            .analysis
            .futures()
            .filter(|&(state, _)| self.analysis.future_needs_transition(state));
        let needy = needy.map(|(state, _)| self.state_id(state));
        Some(quote! {
            #[inline]
            fn fit_data(
                __data: &mut Self::StateData,
                __is_active: &dyn ::core::ops::Fn(__fsm::StateId) -> ::core::primitive::bool,
            ) -> ::core::option::Option<__fsm::StateId> {
                #(#checks)*
                #(if __is_active(#needy) { return ::core::option::Option::Some(#needy); })*
                ::core::option::Option::None
            }
        })
    }

    /// Gives each piece of `data` to the macro that an owner such as Bevy has named.
    pub(in crate::expand) fn map_entities(&self) -> Option<TokenStream> {
        let map = self.analysis.header.attributes.map_entities.as_ref()?;
        let fields = self.analysis.states_with_data().map(|(state, _)| self.data_field(state));
        Some(quote! {
            #[inline]
            fn map_entities(&mut self, __map: &mut dyn ::core::ops::FnMut(::core::primitive::u64) -> ::core::primitive::u64) {
                #map!(&mut self.instance.data, __map);
                #(if let ::core::option::Option::Some(__data) = &mut self.instance.state_data.#fields { #map!(__data, __map); })*
            }
        })
    }

    fn variant_text(&self, state: StateId) -> String {
        self.analysis.states[state.index() - 1].to_string()
    }
}
