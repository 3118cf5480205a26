//! The state enum and the signal enum.

use fsm_core::SignalId;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Fields;

use super::{Expander, Named, code_span, derives};

impl Expander<'_> {
    pub(super) fn state_enum(&self) -> TokenStream {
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

    pub(super) fn state_impls(&self) -> TokenStream {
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

    pub(super) fn signal_enum(&self) -> TokenStream {
        let (analysis, common, Named { name, generics }) =
            (self.analysis, &self.common, &self.signal);
        let (visibility, attributes) =
            (&analysis.header.visibility, &analysis.header.attributes.signal);
        let variants = analysis.template().signals.iter().zip(&analysis.signals).enumerate();
        let variants = variants.map(|(index, (signal, variant))| {
            let declared = analysis.parsed.declarations.signals.get(index);
            let docs = documented(declared.map(|signal| &signal.attributes), || {
                format!("The signal {}.", code_span(&signal.text))
            });
            let fields = documented_fields(analysis.fields(SignalId::new(index)));
            quote!(#docs #variant #fields)
        });
        let docs = format!("The signals of [`{}`].", analysis.header.name);
        let attributes = if self.has_only_numbers() {
            quote!(#[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)])
        } else if self.has_payloads() {
            quote!(#(#[#attributes])*)
        } else {
            derives::for_bare_enum(attributes)
        };
        let bounds = &generics.where_clause;
        quote! {
            #[doc = #docs] #common #attributes
            #visibility enum #name #generics #bounds { #(#variants,)* }
        }
    }

    pub(super) fn signal_impls(&self) -> TokenStream {
        let (analysis, signal, variants) = (self.analysis, &self.signal, &self.analysis.signals);
        let (parameters, _, bounds) = signal.generics.split_for_impl();
        let names: Vec<_> = analysis.template().signals.iter().map(|signal| &signal.text).collect();
        let has_no_payload = |&index: &usize| analysis.fields(SignalId::new(index)).is_empty();
        let (bare, carrying): (Vec<_>, Vec<_>) = (0..names.len()).partition(has_no_payload);
        let (bare_names, bare): (Vec<_>, Vec<_>) =
            bare.into_iter().map(|index| (names[index], &variants[index])).unzip();
        let carrying = carrying.into_iter().map(|index| &variants[index]);
        let (debug, numbers) = (self.signal_debug(), self.signal_numbers());
        quote! {
            impl #parameters #signal #bounds {
                /// The signal's name, as written in the template.
                #[inline]
                #[must_use]
                pub const fn name(&self) -> &'static ::core::primitive::str {
                    match *self { #(Self::#variants { .. } => #names,)* }
                }
            }

            impl #parameters __fsm::Variant for #signal #bounds {
                const NAMES: &'static [&'static ::core::primitive::str] = &[#(#names),*];

                #[inline]
                fn name(&self) -> &'static ::core::primitive::str {
                    Self::name(self)
                }

                #[inline]
                fn has_payload(&self) -> ::core::primitive::bool {
                    match *self { #(Self::#carrying { .. } => true,)* _ => false }
                }

                #numbers

                #[inline]
                fn from_name(__name: &::core::primitive::str) -> ::core::option::Option<Self> {
                    match __name {
                        #(#bare_names => ::core::option::Option::Some(Self::#bare {}),)*
                        _ => ::core::option::Option::None,
                    }
                }
            }

            #debug
        }
    }

    /// Payloads get no bounds that the user did not ask for, so by default only the name is shown.
    fn signal_debug(&self) -> Option<TokenStream> {
        let attributes = &self.analysis.header.attributes.signal;
        let (signal, (parameters, _, bounds)) =
            (&self.signal, self.signal.generics.split_for_impl());
        let may_be_derived =
            attributes.iter().any(|meta| meta.to_token_stream().to_string().contains("Debug"));
        (self.has_payloads() && !self.has_only_numbers() && !may_be_derived).then(|| {
            quote! {
                impl #parameters ::core::fmt::Debug for #signal #bounds {
                    #[inline]
                    fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        __f.pad(self.name())
                    }
                }
            }
        })
    }

    fn has_payloads(&self) -> bool {
        (0..self.analysis.signals.len())
            .any(|index| !self.analysis.fields(SignalId::new(index)).is_empty())
    }

    /// Whether it has payloads, and Rust has no say in those or in what the enum derives.
    fn has_only_numbers(&self) -> bool {
        let is_in_rust = self
            .analysis
            .parsed
            .declarations
            .signals
            .iter()
            .any(|signal| !signal.fields.is_empty());
        self.has_payloads() && !is_in_rust && self.analysis.header.attributes.signal.is_empty()
    }
}

/// The user's attributes, with a doc comment if they have none.
fn documented(attributes: Option<&TokenStream>, docs: impl FnOnce() -> String) -> TokenStream {
    let is_doc = |token: proc_macro2::TokenTree| match token {
        proc_macro2::TokenTree::Group(group) => group.stream().to_string().starts_with("doc"),
        _ => false,
    };
    let docs = (!attributes.into_iter().cloned().flatten().any(is_doc)).then(docs).into_iter();
    quote!(#(#[doc = #docs])* #attributes)
}

fn documented_fields(fields: &Fields) -> Fields {
    let mut fields = fields.clone();
    for field in fields
        .iter_mut()
        .filter(|field| !field.attrs.iter().any(|attribute| attribute.path().is_ident("doc")))
    {
        field.attrs.push(syn::parse_quote!(#[doc = "Part of the payload."]));
    }
    fields
}
