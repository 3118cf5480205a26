//! The items of `Variant` by which a signal is taken apart into numbers and put together again.

use fsm_core::SignalId;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use crate::expand::Expander;
use crate::expand::syntax::variant_name;
use crate::payloads::readable;

impl Expander<'_> {
    pub(super) fn signal_numbers(&self) -> TokenStream {
        let template = self.analysis.template();
        let id = (!template.private.is_empty()).then(|| {
            let ids = (0..template.signals.len()).map(|index| self.signal_id(SignalId::new(index)));
            let count = template.signals.len();
            let variants = (0..count).map(|index| self.signal_variant(SignalId::new(index)));
            let others = self.analysis.parsed.declarations.signal_enum.as_ref().map(|_| quote!(_ => __fsm::SignalId::new(#count)));
            quote!(#[inline] fn id(__signal: &Self::Enum) -> __fsm::SignalId { match *__signal { #(#variants { .. } => #ids,)* #others } })
        });
        let fields =
            template.payloads.iter().any(|it| !it.is_empty()).then(|| self.signal_fields());
        quote!(#id #fields)
    }

    fn signal_fields(&self) -> TokenStream {
        let (mut tables, mut tellers, mut builders) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..self.analysis.template().payloads.len() {
            let variant = self.signal_variant(SignalId::new(index));
            let all = self.analysis.fields(SignalId::new(index));
            let (fields, types): (Vec<_>, Vec<_>) =
                readable(all).map(|(field, ty)| (field, variant_name(ty))).unzip();
            let names = fields.iter().map(|field| field.unraw().to_string());
            let places: Vec<_> = (0..fields.len()).collect();
            let values: Vec<_> =
                places.iter().map(|place| format_ident!("__field{place}")).collect();
            tables.push(quote!(&[#((#names, __fsm::Type::#types)),*]));
            tellers.extend(fields.first().map(|_| {
                quote! {
                    #variant { #(#fields: #values,)* .. } => {
                        #(__tell(#places, ::core::convert::Into::into(#values), __fsm::Primitive::bits(#values));)*
                    }
                }
            }));
            let name = &self.analysis.template().signals[index].text;
            builders.extend((!fields.is_empty() && fields.len() == all.len()).then(|| {
                quote!(#name => ::core::option::Option::Some(#variant { #(#fields: __fsm::Primitive::with_bits(__fields[#places])),* }),)
            }));
        }
        quote! {
            const FIELDS: &'static [&'static [(&'static ::core::primitive::str, __fsm::Type)]] = &[#(#tables),*];

            #[inline]
            fn each_field(__signal: &Self::Enum, __tell: &mut impl ::core::ops::FnMut(::core::primitive::usize, __fsm::Number, ::core::primitive::u64)) {
                match *__signal { #(#tellers)* _ => {} }
            }

            #[inline]
            fn from_fields(__signal: __fsm::SignalId, __fields: &__fsm::Fields) -> ::core::option::Option<Self::Enum> {
                match *<Self as __fsm::Variant>::NAMES.get(__signal.index())? {
                    #(#builders)*
                    __name => <Self as __fsm::Variant>::from_name(__name),
                }
            }
        }
    }
}
