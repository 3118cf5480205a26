//! The signal enum, or the wrapper around one of the user's.

use fsm_core::SignalId;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Fields, PathArguments};

use crate::expand::syntax::{code_span, documented};
use crate::expand::{Expander, Named, derives};
use crate::generics::{has_payload_lifetime, replace_payload_lifetime};

impl Expander<'_> {
    /// The enum that hooks see, with the payload lifetime.
    pub(in crate::expand) fn enum_type(&self) -> TokenStream {
        let existing = self.analysis.parsed.declarations.signal_enum.as_ref();
        existing.map_or_else(|| self.signal.to_token_stream(), ToTokens::to_token_stream)
    }

    /// The same, where payloads live for `static` or for `_`.
    pub(in crate::expand) fn enum_type_for(&self, lifetime: &str) -> TokenStream {
        replace_payload_lifetime(self.enum_type(), lifetime)
    }

    /// What comes before the name of a variant.
    pub(in crate::expand) fn enum_path(&self) -> TokenStream {
        let Some(existing) = &self.analysis.parsed.declarations.signal_enum else {
            return self.signal.name.to_token_stream();
        };
        let mut path = existing.path.clone();
        path.segments.iter_mut().for_each(|it| it.arguments = PathArguments::None);
        path.into_token_stream()
    }

    /// Whether `fsm!` declares the enum, and so knows all its variants.
    pub(in crate::expand) fn has_own_enum(&self) -> bool {
        self.analysis.parsed.declarations.signal_enum.is_none()
    }

    /// Matches a signal, whatever its payload.
    pub(in crate::expand) fn signal_pattern(&self, signal: SignalId) -> TokenStream {
        let variant = self.signal_variant(signal);
        let is_unit = self.has_own_enum() && matches!(self.analysis.fields(signal), Fields::Unit);
        if is_unit { variant } else { quote!(#variant { .. }) }
    }

    pub(in crate::expand) fn payloads_borrow(&self) -> bool {
        has_payload_lifetime(&self.enum_type())
    }

    fn wrapper(&self, existing: &syn::TypePath) -> TokenStream {
        let (header, common, Named { name, generics }) =
            (&self.analysis.header, &self.common, &self.signal);
        let (visibility, attributes, bounds) =
            (&header.visibility, &header.attributes.signal, &generics.where_clause);
        let docs = format!("A signal of [`{}`], as a runtime takes it.", header.name);
        quote!(#[doc = #docs] #common #(#[#attributes])* #visibility struct #name #generics (#[doc = "The signal."] pub #existing) #bounds;)
    }

    /// Its conversions, and a function for each variant that `signals` lists, by which the compiler checks its fields.
    fn wrapper_impls(&self, existing: &syn::TypePath) -> TokenStream {
        let (wrapper, (parameters, _, bounds)) =
            (&self.signal, self.signal.generics.split_for_impl());
        let checks = self.analysis.parsed.declarations.signals.iter().enumerate().map(|(index, declared)| {
            let (name, variant) = (format_ident!("__check{index}"), self.signal_variant(SignalId::new(index)));
            let (members, types) = (declared.fields.members(), declared.fields.iter().map(|it| &it.ty));
            let values = declared.fields.iter().enumerate().map(|(place, field)| {
                let at = crate::spans::generated_at(syn::spanned::Spanned::span(&field.ty));
format_ident!("__field{place}", span = at)
});
            let values: Vec<_> = values.collect();
quote!(fn #name((#(#values,)*): (#(#types,)*)) -> #existing { #variant { #(#members: #values),* } })
        });
        quote! {
            impl #parameters #wrapper #bounds { #(#checks)* }

            impl #parameters ::core::borrow::Borrow<#existing> for #wrapper #bounds {
                #[inline]
                fn borrow(&self) -> &#existing {
                    &self.0
                }
            }

            impl #parameters ::core::convert::From<#existing> for #wrapper #bounds {
                #[inline]
                fn from(__signal: #existing) -> Self {
                    Self(__signal)
                }
            }

            impl #parameters ::core::convert::From<#wrapper> for #existing #bounds {
                #[inline]
                fn from(__wrapper: #wrapper) -> Self {
                    __wrapper.0
                }
            }
        }
    }

    pub(in crate::expand) fn signal_enum(&self) -> TokenStream {
        if let Some(existing) = &self.analysis.parsed.declarations.signal_enum {
            return self.wrapper(existing);
        }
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

    pub(in crate::expand) fn signal_impls(&self) -> TokenStream {
        let (analysis, signal, ty) = (self.analysis, &self.signal, self.enum_type());
        let (parameters, _, bounds) = signal.generics.split_for_impl();
        let names: Vec<_> = analysis.template().signals.iter().map(|signal| &signal.text).collect();
        let ids = || (0..names.len()).map(SignalId::new);
        let patterns = ids().map(|id| self.signal_pattern(id));
        let bare = ids().filter(|&id| analysis.fields(id).is_empty());
        let (bare_names, bare): (Vec<_>, Vec<_>) =
            bare.map(|id| (names[id.index()], self.signal_variant(id))).unzip();
        let (debug, numbers, owned) = (self.signal_debug(), self.signal_numbers(), self.owned());
        let (copy, existing) = (self.copy(), analysis.parsed.declarations.signal_enum.as_ref());
        let (wrapper, others) = (
            existing.map(|it| self.wrapper_impls(it)),
            existing.map(|_| quote!(_ => "(unlisted)")),
        );
        let scenes = self.payloads_in_scenes();
        let text = quote!(&'static ::core::primitive::str);
        let arms = quote!(#(#patterns => #names,)* #others);
        // A wrapper cannot be made from a reference to its signal.
        let (body, name, of_wrapped) = if existing.is_some() {
            let of_wrapped = quote!(#[inline] const fn __name(__signal: &#ty) -> #text { match *__signal { #arms } });
            (quote!(Self::__name(&self.0)), quote!(Self::__name(__signal)), Some(of_wrapped))
        } else {
            (quote!(match *self { #arms }), quote!(Self::name(__signal)), None)
        };
        let has_payload = (existing.is_some() || self.has_payloads()).then(|| {
            quote! {
                const HAS_PAYLOADS: ::core::primitive::bool = true;

                #[inline]
                fn has_payload(__signal: &#ty) -> ::core::primitive::bool {
                    match *__signal { #(#bare { .. } => false,)* _ => true }
                }
            }
        });
        quote! {
            impl #parameters #signal #bounds {
                /// The signal's name, as written in the template.
                #[inline]
                #[must_use]
                pub const fn name(&self) -> #text {
                    #body
                }

                #of_wrapped
            }

            impl #parameters __fsm::Variant for #signal #bounds {
                type Enum = #ty;

                const NAMES: &'static [&'static ::core::primitive::str] = &[#(#names),*];

                #[inline]
                fn name(__signal: &#ty) -> #text {
                    #name
                }

                #has_payload
                #numbers
                #owned
                #copy
                #scenes

                #[inline]
                fn from_name(__name: &::core::primitive::str) -> ::core::option::Option<#ty> {
                    match __name {
                        #(#bare_names => ::core::option::Option::Some(#bare {}),)*
                        _ => ::core::option::Option::None,
                    }
                }
            }

            #wrapper
            #debug
        }
    }

    /// The items of `Variant` that are about the signals whose payloads hooks move or change.
    fn owned(&self) -> Option<TokenStream> {
        let variants: Vec<_> =
            self.owned_signals.iter().map(|&it| self.signal_variant(it)).collect();
        variants.first().map(|_| {
            quote! {
                const HAS_OWNED: ::core::primitive::bool = true;

                #[inline]
                fn is_owned(__signal: &Self::Enum) -> ::core::primitive::bool {
                    ::core::matches!(__signal, #(#variants { .. })|*)
                }
            }
        })
    }

    /// `Variant::copy`, if any payload is more than numbers.
    fn copy(&self) -> Option<TokenStream> {
        let is_opaque = |&it: &SignalId| {
            self.analysis.fields(it).len() > self.analysis.template().payload(it).len()
        };
        let copies = (0..self.analysis.signals.len()).map(SignalId::new).filter(is_opaque).map(|signal| {
            let (variant, members) = (self.signal_variant(signal), self.analysis.fields(signal).members());
            let (members, values): (Vec<_>, Vec<_>) = members.enumerate().map(|(place, it)| (it, format_ident!("__field{place}"))).unzip();
            quote! {
                #variant { #(#members: #values),* } => {
                    ::core::option::Option::Some(#variant { #(#members: __fsm::payload::Field(#values).copy()?),* })
                }
            }
        });
        let copies: Vec<_> = copies.collect();
        copies.first().map(|_| {
            quote! {
                #[inline]
                fn copy(__signal: &Self::Enum) -> ::core::option::Option<Self::Enum> {
                    use __fsm::payload::NotClone as _;
                    match __signal { #(#copies)* _ => <Self as __fsm::Variant>::copy_numbers(__signal) }
                }
            }
        })
    }

    /// Payloads get no bounds that the user did not ask for, so by default only the name is shown.
    fn signal_debug(&self) -> Option<TokenStream> {
        let attributes = &self.analysis.header.attributes.signal;
        let (signal, (parameters, _, bounds)) =
            (&self.signal, self.signal.generics.split_for_impl());
        let lacks_derive = !self.has_own_enum() || self.has_payloads() && !self.has_only_numbers();
        let may_be_derived =
            attributes.iter().any(|meta| meta.to_token_stream().to_string().contains("Debug"));
        (lacks_derive && !may_be_derived).then(|| {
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
