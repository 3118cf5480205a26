//! What an owner that maps entities, such as Bevy, needs to put a waiting signal in a scene.

use fsm_core::SignalId;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use crate::expand::Expander;

impl Expander<'_> {
    /// The items of `Variant` that map, write and read payloads.
    pub(super) fn payloads_in_scenes(&self) -> Option<TokenStream> {
        let (analysis, runtime) = (self.analysis, self.runtime);
        let map = analysis.header.attributes.map_entities.as_ref()?;
        let (mut maps, mut writes, mut reads) = (Vec::new(), Vec::new(), Vec::new());
        for (index, signal) in analysis.template().signals.iter().enumerate() {
            let (id, name) = (SignalId::new(index), &signal.text);
            let (variant, fields) = (self.signal_variant(id), analysis.fields(id));
            if fields.is_empty() {
                continue;
            }
            let members: Vec<_> = fields.members().collect();
            let keys: Vec<_> = members.iter().map(|it| it.to_token_stream().to_string()).collect();
            let types: Vec<_> = fields.iter().map(|it| &it.ty).collect();
            let values: Vec<_> = (0..fields.len()).map(|it| format_ident!("__field{it}")).collect();
            let pattern = quote!(#variant { #(#members: #values),* });
            maps.push(quote!(#pattern => { #(#map!(#values, __map);)* }));
            writes.push(quote!(#pattern => { #(__fsm::FieldCodec::<#types>::write(#keys, #values, __out)?;)* true }));
            reads.push(quote! {
                #name => ::core::option::Option::Some(#variant { #(#members: __fsm::FieldCodec::<#types>::read(#keys, __input)?),* }),
            });
        }
        let (result, text) = (quote!(::core::result::Result), quote!(::std::string::String));
        maps.first().map(|_| {
            quote! {
                fn map_entities(__signal: &mut Self::Enum, __map: &mut dyn ::core::ops::FnMut(::core::primitive::u64) -> ::core::primitive::u64) {
                    match __signal { #(#maps)* _ => {} }
                }

                #runtime::__if_save! {
                    fn write_payload(__signal: &Self::Enum, __out: &mut __fsm::PayloadData) -> #result<::core::primitive::bool, #text> {
                        use __fsm::UnsavableField as _;
                        #result::Ok(match __signal { #(#writes)* _ => false })
                    }

                    fn read_payload(__name: &::core::primitive::str, __input: &__fsm::PayloadData) -> #result<::core::option::Option<Self::Enum>, #text> {
                        use __fsm::UnsavableField as _;
                        #result::Ok(match __name { #(#reads)* _ => ::core::option::Option::None })
                    }
                }
            }
        })
    }
}
