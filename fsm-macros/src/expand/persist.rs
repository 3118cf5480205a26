//! What lets a machine be copied and saved, where its data allows that.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Expander;
use super::traits::Fields;
use crate::parse::{Data, Expression};

fn probe(constant: &TokenStream) -> TokenStream {
    quote!({ use __fsm::probe::*; Probe::<Self>::#constant })
}

impl Expander<'_> {
    /// The items of `Compiled` that tell a runtime what it can do with the machine.
    pub(super) fn abilities(&self) -> TokenStream {
        let (runtime, copier, codec) =
            (self.runtime, probe(&quote!(COPIER)), probe(&quote!(CODEC)));
        let types: Vec<_> = self.all_data().map(|data| &data.ty).collect();
        let unsavable = (!types.is_empty()).then(|| {
            quote! {
                fn unsavable_data() -> ::core::option::Option<&'static ::core::primitive::str> {
                    use __fsm::probe::*;
                    ::core::option::Option::None #(.or_else(DataProbe::<#types>::unsavable))*
                }
            }
        });
        quote! {
            #runtime::__if_registry! { const COPIER: ::core::option::Option<__fsm::Copier<Self>> = #copier; }
            #runtime::__if_save! { const CODEC: ::core::option::Option<__fsm::Codec<Self>> = #codec; #unsavable }
        }
    }

    fn all_data(&self) -> impl Iterator<Item = &Data> {
        let own = self.analysis.parsed.declarations.data.iter();
        own.chain(self.analysis.states_with_data().map(|(_, data)| data))
    }

    pub(super) fn persist_impls(&self) -> TokenStream {
        let (analysis, runtime, machine) = (self.analysis, self.runtime, &self.machine);
        let fields = Fields {
            ty: machine.clone(),
            generics: &analysis.header.generics,
            names: Vec::new(),
            contents: self.all_data().map(|data| data.ty.to_token_stream()).collect(),
            rest: quote!(),
        };
        let bound = quote!(__fsm::Portable);
        let persist =
            fields.implement_given(&quote!(__fsm::Persist), &bound, &self.persist_items());
        let serialize = quote! {
            fn serialize<__S: __fsm::Serializer>(&self, __out: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                __fsm::serialize(self, __out)
            }
        };
        let serialize = fields.implement_given(&quote!(__fsm::Serialize), &bound, &serialize);
        let lifetime = syn::parse_quote!('__de);
        let generics = crate::generics::with_lifetimes(fields.generics, [&lifetime]);
        let deserialize = quote! {
            fn deserialize<__D: __fsm::Deserializer<'__de>>(__input: __D) -> ::core::result::Result<Self, __D::Error> {
                __fsm::deserialize(__input)
            }
        };
        let fields = Fields { generics: &generics, ..fields };
        let deserialize =
            fields.implement_given(&quote!(__fsm::Deserialize<'__de>), &bound, &deserialize);
        quote!(#runtime::__if_save! { #persist #serialize #deserialize })
    }

    fn persist_items(&self) -> TokenStream {
        let (runtime, has_data) = (self.runtime, self.analysis.parsed.declarations.data.is_some());
        let each = || self.analysis.states_with_data();
        let fields: Vec<_> = each().map(|(state, _)| self.data_field(state)).collect();
        let ids: Vec<_> = each().map(|(state, _)| self.state_id(state)).collect();
        let fresh = each().map(|(_, data)| fresh(data));
        let (default, result) = (probe(&quote!(DEFAULT_DATA)), quote!(::core::result::Result));
        let error = quote!(#runtime::save::SaveError);
        quote! {
            fn write_data(
                __data: &Self::Data,
                __states: &Self::StateData,
                __out: &mut impl __fsm::DataSink,
            ) -> #result<(), #error> {
                #(__out.put_state(#ids.0, __states.#fields.as_ref())?;)*
                __out.put(::core::primitive::bool::then_some(#has_data, __data))
            }

            fn read_data(
                __states: &mut Self::StateData,
                __input: &mut __fsm::DataSource<'_>,
            ) -> #result<Self::Data, #error> {
                #(__states.#fields = __input.take_state(#ids.0, #fresh)?;)*
                __input.take(#default)
            }
        }
    }
}

/// How to build a state's data without running a hook, if there is a way.
fn fresh(Data { ty, value, .. }: &Data) -> TokenStream {
    match value {
        None => {
            let value = super::hooks::default_of(ty);
            quote!(::core::option::Option::Some(|| #value))
        }
        Some(Expression { closure: None, tokens }) => {
            let value = super::hooks::as_tail(tokens.iter().cloned().collect());
            quote!(::core::option::Option::Some(|| -> #ty { #value }))
        }
        Some(_) => quote!(::core::option::Option::None),
    }
}
