//! The `fsm!` macro. Use it through `fsm-runtime`, which documents it.

mod analyse;
mod expand;
mod generics;
mod idents;
mod parse;
mod report;
#[cfg(test)]
mod robustness;
mod spans;

use proc_macro2::TokenStream;

/// Compiles a template into an enum-based state machine, and reports its mistakes as build errors.
#[proc_macro]
pub fn fsm(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    compile(input.into()).into()
}

fn compile(tokens: TokenStream) -> TokenStream {
    match parse::parse(tokens) {
        Ok(input) => expand::expand(&analyse::analyse(input)),
        Err(error) => report::header_error(&error),
    }
}
