//! Reconciles the user's derives with the traits that generated types have anyway.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Meta, MetaList, Token};

/// What the machine implements, with the module that each trait is in.
const MACHINE: [(&str, &str); 5] =
    [("clone", "Clone"), ("fmt", "Debug"), ("cmp", "PartialEq"), ("cmp", "Eq"), ("hash", "Hash")];

/// What an enum without payloads has besides.
const BARE_ENUM: [(&str, &str); 3] = [("marker", "Copy"), ("cmp", "PartialOrd"), ("cmp", "Ord")];

/// What the machine has with the feature `save`. No derive could give it these.
const SAVED: [(&str, &str); 2] = [("ser", "Serialize"), ("de", "Deserialize")];

/// The attributes of the machine's struct.
pub(super) fn for_machine(attributes: &[Meta]) -> TokenStream {
    let provided = [&MACHINE[..], &SAVED].concat();
    let attributes = attributes.iter().filter_map(|meta| without(meta, &provided));
    quote!(#(#[#attributes])*)
}

/// Where the machine is to derive one of those, whatever the features.
pub(super) fn saving(attributes: &[Meta]) -> Option<proc_macro2::Span> {
    let derived = attributes.iter().filter(|it| it.path().is_ident("derive")).flat_map(arguments);
    let mut saving = derived.filter(|it| SAVED.iter().any(|(_, name)| names(it, name)));
    Some(saving.next()?.path().segments.last()?.ident.span())
}

/// The attributes of an enum without payloads. Where the user always derives a trait, that derive
/// is the one that stays, since it may not be the standard one.
pub(super) fn for_bare_enum(attributes: &[Meta]) -> TokenStream {
    let is_derive = |meta: &&Meta| meta.path().is_ident("derive");
    let derived: Vec<_> = attributes.iter().filter(is_derive).flat_map(arguments).collect();
    let missing = MACHINE.into_iter().chain(BARE_ENUM);
    let missing: Vec<_> =
        missing.filter(|(_, name)| !derived.iter().any(|meta| names(meta, name))).collect();
    let modules = missing.iter().map(|(module, _)| format_ident!("{module}"));
    let traits = missing.iter().map(|(_, name)| format_ident!("{name}"));
    let attributes = attributes.iter().filter_map(|meta| without(meta, &missing));
    quote!(#[derive(#(::core::#modules::#traits),*)] #(#[#attributes])*)
}

/// What is left of an attribute when it does not derive these traits.
fn without(meta: &Meta, traits: &[(&str, &str)]) -> Option<Meta> {
    let (Meta::List(list), mut kept) = (meta, arguments(meta)) else { return Some(meta.clone()) };
    match list.path.get_ident().filter(|_| !kept.is_empty()) {
        Some(name) if name == "derive" => {
            kept.retain(|derived| !traits.iter().any(|(_, name)| names(derived, name)));
            kept.first()?;
        }
        Some(name) if name == "cfg_attr" => {
            let conditional = kept.split_off(1);
            kept.extend(conditional.iter().filter_map(|meta| without(meta, traits)));
            kept.get(1)?;
        }
        _ => return Some(meta.clone()),
    }
    let tokens = Punctuated::<_, Token![,]>::from_iter(kept).into_token_stream();
    Some(Meta::List(MetaList { tokens, ..list.clone() }))
}

fn arguments(meta: &Meta) -> Vec<Meta> {
    let parse =
        |list: &MetaList| list.parse_args_with(Punctuated::<_, Token![,]>::parse_terminated);
    meta.require_list().and_then(parse).into_iter().flatten().collect()
}

fn names(meta: &Meta, name: &str) -> bool {
    meta.path().segments.last().is_some_and(|last| last.ident == name)
}
