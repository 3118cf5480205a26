//! The `fsm!` macro.

/// Compiles a template.
#[proc_macro]
pub fn fsm(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    input
}
