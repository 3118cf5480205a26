//! Standard traits that a generated struct has exactly where the user's types do.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Generics;

/// A struct, and those of its fields that hold something.
pub(super) struct Struct<'a> {
    pub(super) ty: TokenStream,
    pub(super) generics: &'a Generics,
    pub(super) names: Vec<Ident>,
    /// The user's types in them.
    pub(super) contents: Vec<TokenStream>,
    /// How to fill in the other fields.
    pub(super) rest: TokenStream,
}

impl Struct<'_> {
    /// Implements a trait where the contents have it. The binder defers that question: without it,
    /// a bound that names no parameter and does not hold is an error.
    pub(super) fn implement(&self, name: &TokenStream, body: &TokenStream) -> TokenStream {
        self.implement_given(name, &vec![name.clone(); self.contents.len()], body)
    }

    /// The same, where each of the contents has another trait.
    pub(super) fn implement_given(
        &self,
        name: &TokenStream,
        bound: &[TokenStream],
        body: &TokenStream,
    ) -> TokenStream {
        let Self { ty, contents, .. } = self;
        let (parameters, _, bounds) = self.generics.split_for_impl();
        let bounds = bounds.into_iter().flat_map(|clause| &clause.predicates);
        quote!(impl #parameters #name for #ty where #(#bounds,)* #(for<'__any> #contents: #bound,)* { #body })
    }

    /// `Clone`, `PartialEq`, `Eq` and `Hash`.
    pub(super) fn structural(&self) -> TokenStream {
        let Self { names, rest, .. } = self;
        let clone = quote! {
            #[inline]
            fn clone(&self) -> Self {
                Self { #(#names: ::core::clone::Clone::clone(&self.#names),)* #rest }
            }

            #[inline]
            fn clone_from(&mut self, __source: &Self) {
                #(::core::clone::Clone::clone_from(&mut self.#names, &__source.#names);)*
            }
        };
        let eq = quote! {
            #[inline]
            fn eq(&self, __other: &Self) -> ::core::primitive::bool {
                #(self.#names == __other.#names)&&*
            }
        };
        let hash = quote! {
            fn hash<__H: ::core::hash::Hasher>(&self, __hasher: &mut __H) {
                #(::core::hash::Hash::hash(&self.#names, __hasher);)*
            }
        };
        [
            self.implement(&quote!(::core::clone::Clone), &clone),
            self.implement(&quote!(::core::cmp::PartialEq), &eq),
            self.implement(&quote!(::core::cmp::Eq), &quote!()),
            self.implement(&quote!(::core::hash::Hash), &hash),
        ]
        .into_iter()
        .collect()
    }

    pub(super) fn debug(&self, body: &TokenStream) -> TokenStream {
        let fmt = quote!(#[inline] fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #body });
        self.implement(&quote!(::core::fmt::Debug), &fmt)
    }
}
