//! What takes the place of the types that a mistake has left unknown.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Expander;

impl Expander<'_> {
    /// Aliases for a type that is missing from the module that holds the errors. The compiler does
    /// not report names that such a module lacks, nor any use of a type that it could not find.
    pub(super) fn stand_ins(&self, errors: &TokenStream, has_machine: bool) -> TokenStream {
        let (header, common) = (&self.analysis.header, &self.common);
        let (visibility, name, generics) = (&header.visibility, &header.name, &header.generics);
        let module = format_ident!("__errors_of_{}", name);
        let machine = (!has_machine).then(|| quote!(#name #generics));
        let listings =
            ["State", "Signal", "StateData"].map(|suffix| format_ident!("{}{suffix}", name));
        let aliases = machine.into_iter().chain(listings.iter().map(|listing| quote!(#listing)));
        quote! {
            #common mod #module { #errors }
            #(#common #visibility type #aliases = #module::Unknown;)*
        }
    }
}
