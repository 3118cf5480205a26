//! What lets a machine be copied and saved, where its data allows that.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::expand::Expander;
use crate::expand::syntax::{as_tail, default_of};
use crate::expand::traits::Struct;
use crate::generics::{has_lifetime, used_by};
use crate::parse::{Data, Expression};

fn probe(constant: &TokenStream) -> TokenStream {
    quote!({ use __fsm::probe::*; Probe::<Self>::#constant })
}

impl Expander<'_> {
    /// The items of `Compiled` that tell a runtime what it can do with the machine.
    pub(super) fn abilities(&self) -> TokenStream {
        let (runtime, copier, codec) =
            (self.runtime, probe(&quote!(COPIER)), probe(&quote!(CODEC)));
        let cloner = probe(&quote!(CLONER));
        let (types, borrows): (Vec<_>, Vec<_>) = self.held_types().into_iter().unzip();
        let unsavable = (!types.is_empty()).then(|| {
            quote! {
                fn unsavable_data() -> ::core::option::Option<&'static ::core::primitive::str> {
                    use __fsm::probe::*;
                    ::core::option::Option::None #(.or_else(DataProbe::<#types, #borrows>::unsavable))*
                }
            }
        });
        quote! {
            #runtime::__if_registry! { const COPIER: ::core::option::Option<__fsm::Copier<Self>> = #copier; const CLONER: ::core::option::Option<fn(&Self) -> Self> = #cloner; }
            #runtime::__if_save! { const CODEC: ::core::option::Option<__fsm::Codec<Self>> = #codec; #unsavable }
        }
    }

    /// The types of all `data` and futures, each with whether it may borrow.
    fn held_types(&self) -> Vec<(TokenStream, TokenStream)> {
        let own = self.analysis.parsed.declarations.data.iter();
        let data = own.chain(self.analysis.states_with_data().map(|(_, data)| data));
        let data = data.map(|it| (it.ty.to_token_stream(), self.borrows(&it.ty)));
        data.chain(self.future_fields().map(|(_, ty)| (ty, quote!(false)))).collect()
    }

    /// A constant for whether a type may borrow. Only the compiler can see through an alias, and only in a constant that
    /// mentions no parameter.
    fn borrows(&self, ty: &syn::Type) -> TokenStream {
        let ty = ty.to_token_stream();
        let is_written = has_lifetime(ty.clone());
        if is_written || !used_by(&self.analysis.header.generics, &ty).params.is_empty() {
            return quote!(#is_written);
        }
        quote!({ use __fsm::probe::*; AliasProbe::<#ty>::BORROWS })
    }

    /// What says which feature is missing, where the compiler would only miss a name.
    pub(in crate::expand) fn feature_checks(&self) -> TokenStream {
        let (analysis, runtime, machine) = (self.analysis, self.runtime, &self.machine);
        let (parameters, _, bounds) = analysis.header.generics.split_for_impl();
        let needs = |feature: &str, subject: &str, span| {
            let message = format!(
                "{subject} needs the feature `{feature}`; turn it on for `fsm-runtime`, in `Cargo.toml`"
            );
            quote::quote_spanned!(span=> ::core::compile_error!(#message);)
        };
        let derive = crate::expand::derives::saving(&analysis.header.attributes.machine)
            .map(|at| needs("save", "saving a machine", at));
        let future = analysis.futures().next().map(|(_, it)| {
            needs("registry", "a `future`", self.place(&analysis.template().hooks[it.start.0].span))
        });
        let future = future.map(|error| quote!(#runtime::__unless_registry! { #error }));
        quote! {
            #future
            #runtime::__unless_save! {
                #derive
                impl #parameters #machine #bounds {
                    #[doc(hidden)]
                    #[inline]
                    pub fn snapshot(&self) -> ::core::result::Result<(), #runtime::Fault> where for<'__any> Self: __fsm::SaveFeature {
                        ::core::unreachable!()
                    }
                }
            }
        }
    }

    pub(in crate::expand) fn persist_impls(&self) -> TokenStream {
        let (analysis, runtime, machine) = (self.analysis, self.runtime, &self.machine);
        let (contents, borrows): (_, Vec<_>) = self.held_types().into_iter().unzip();
        let fields = Struct {
            ty: machine.clone(),
            generics: &analysis.header.generics,
            names: Vec::new(),
            contents,
            rest: quote!(),
        };
        let bound: Vec<_> = borrows.iter().map(|it| quote!(__fsm::Portable<#it>)).collect();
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
        let fields = Struct { generics: &generics, ..fields };
        let deserialize =
            fields.implement_given(&quote!(__fsm::Deserialize<'__de>), &bound, &deserialize);
        quote!(#runtime::__if_save! { #persist #serialize #deserialize })
    }

    fn persist_items(&self) -> TokenStream {
        let (runtime, has_data) = (self.runtime, self.analysis.parsed.declarations.data.is_some());
        let each = || self.analysis.states_with_data();
        let fields: Vec<_> = each().map(|(state, _)| self.data_field(state)).collect();
        let ids: Vec<_> = each().map(|(state, _)| self.state_id(state)).collect();
        let fresh = each().map(|(state, data)| {
            if self.analysis.is_only_handed_data(state) {
                quote!(::core::option::Option::None)
            } else {
                fresh(data)
            }
        });
        let borrows: Vec<_> = each().map(|(_, data)| self.borrows(&data.ty)).collect();
        let own = self.analysis.parsed.declarations.data.as_ref();
        let own = own.map_or_else(|| quote!(false), |it| self.borrows(&it.ty));
        let (default, result) = (probe(&quote!(DEFAULT_DATA)), quote!(::core::result::Result));
        let error = quote!(#runtime::save::SaveError);
        quote! {
            fn write_data(
                __data: &Self::Data,
                __states: &Self::StateData,
                __out: &mut impl __fsm::DataSink,
            ) -> #result<(), #error> {
                #(__out.put_state::<#borrows>(#ids.0, __states.#fields.as_ref())?;)*
                __out.put::<#own>(::core::primitive::bool::then_some(#has_data, __data))
            }

            fn read_data(
                __states: &mut Self::StateData,
                __input: &mut __fsm::DataSource<'_>,
            ) -> #result<Self::Data, #error> {
                #(__states.#fields = __input.take_state::<#borrows, _>(#ids.0, #fresh)?;)*
                __input.take::<#own, _>(#default)
            }
        }
    }
}

/// How to build a state's data without running a hook, if there is a way.
fn fresh(Data { ty, value, .. }: &Data) -> TokenStream {
    match value {
        None => {
            let value = default_of(ty);
            quote!(::core::option::Option::Some(|| #value))
        }
        Some(Expression { closure: None, tokens }) => {
            let value = as_tail(tokens.iter().cloned().collect());
            quote!(::core::option::Option::Some(|| -> #ty { #value }))
        }
        Some(_) => quote!(::core::option::Option::None),
    }
}
