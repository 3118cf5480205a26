//! The state enum.

use proc_macro2::TokenStream;
use quote::quote;

use crate::expand::syntax::{code_span, documented};
use crate::expand::{Expander, derives};

impl Expander<'_> {
    pub(in crate::expand) fn state_enum(&self) -> TokenStream {
        let (analysis, common, name) = (self.analysis, &self.common, &self.state);
        let (visibility, attributes) =
            (&analysis.header.visibility, &analysis.header.attributes.state);
        let variants =
            analysis.template().states[1..].iter().zip(&analysis.states).map(|(state, variant)| {
                let attributes =
                    state.attributes.map(|id| &analysis.parsed.fragments.attributes[id]);
                let docs = documented(attributes, || {
                    format!("The state {}.", code_span(&state.name.text))
                });
                quote!(#docs #variant)
            });
        let docs = format!("The states of [`{}`], in document order.", analysis.header.name);
        let attributes = derives::for_bare_enum(attributes);
        quote!(#[doc = #docs] #common #attributes #visibility enum #name { #(#variants,)* })
    }

    pub(in crate::expand) fn state_impls(&self) -> TokenStream {
        let (runtime, name, variants) = (self.runtime, &self.state, &self.analysis.states);
        let names = self.analysis.template().states[1..].iter().map(|state| &state.name.text);
        quote! {
            impl #name {
                /// The state's name, as written in the template.
                #[inline]
                #[must_use]
                pub const fn name(self) -> &'static ::core::primitive::str {
                    <Self as #runtime::State>::NAMES[self as ::core::primitive::usize]
                }
            }

            impl __fsm::Generated for #name {}

            impl #runtime::State for #name {
                const ALL: &'static [Self] = &[#(Self::#variants),*];
                const NAMES: &'static [&'static ::core::primitive::str] = &[#(#names),*];

                #[inline]
                fn index(self) -> ::core::primitive::usize {
                    self as ::core::primitive::usize
                }
            }

            impl ::core::fmt::Display for #name {
                #[inline]
                fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __f.pad(self.name())
                }
            }
        }
    }
}
