//! Rebuilding when an included file changes.

use proc_macro2::TokenStream;
use quote::quote;

/// What an included template was read from.
#[derive(Default)]
pub(crate) struct Dependencies {
    pub(super) files: Vec<String>,
    pub(super) variables: Vec<String>,
}

impl Dependencies {
    /// An item that makes Cargo build again when one of these changes. On stable Rust a macro can
    /// only say so through the built-in macros that read them.
    pub(crate) fn item(&self) -> Option<TokenStream> {
        let (files, variable) = (&self.files, &self.variables);
        (!files.is_empty()).then(|| {
            quote! {
                const _: () = {
                    #(_ = ::core::include_bytes!(#files);)*
                    #(_ = ::core::env!(#variable);)*
                };
            }
        })
    }
}
