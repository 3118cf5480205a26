//! What takes the place of the types that a mistake has left unknown.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Expander;

impl Expander<'_> {
    /// Aliases for a type that is missing from the module that holds the errors. The compiler does
    /// not report names that such a module lacks, nor any use of a type that it could not find. The editor
    /// is given what is known of them.
    pub(super) fn stand_ins(&self, errors: &TokenStream, has_machine: bool) -> TokenStream {
        let (header, common) = (&self.analysis.header, &self.common);
        let (visibility, name, generics) = (&header.visibility, &header.name, &header.generics);
        let module = format_ident!("__errors_of_{}", name);
        let machine = (!has_machine)
            .then(|| quote!(#common #visibility type #name #generics = #module::Unknown;));
        let listings = ["State", "Signal", "StateData"].map(|suffix| {
            let (alias, inner) = (format_ident!("{name}{suffix}"), format_ident!("{suffix}"));
            let (known, is_known) = (
                format_ident!("{name}Incomplete{suffix}"),
                has_machine && (suffix != "StateData" || self.state_data.is_some()),
            );
            (
                quote!(#common #visibility type #alias = #module::#inner;),
                is_known
                    .then(|| quote!(#[cfg(rust_analyzer)] pub(super) use super::#known as #inner;)),
            )
        });
        let (aliases, known): (Vec<_>, Vec<_>) = listings.into_iter().unzip();
        quote! {
            #common #[allow(unexpected_cfgs)] mod #module { #errors #(#known)* }
            #machine
            #(#aliases)*
        }
    }
}
