//! The `fsm!` macro. Use it through `fsm-runtime`, which documents it.

mod analyse;
mod arguments;
mod carrier;
mod expand;
mod generics;
mod idents;
mod parse;
mod payloads;
mod report;
#[cfg(test)]
mod robustness;
mod shared_parts;
mod spans;
mod vocabulary;

use proc_macro2::TokenStream;

use self::parse::Unfinished;

/// Compiles a template into an enum-based state machine, and reports its mistakes as build errors.
#[proc_macro]
pub fn fsm(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    compile(input.into()).into()
}

/// Names some parts and subtrees, which an `fsm!` in any module or crate can then `import`.
#[proc_macro]
pub fn fsm_parts(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    shared_parts::define(&input.into()).into()
}

/// Declares a game's commands, predicates, inputs and tasks once, for loaded templates and for any `fsm!`.
#[proc_macro]
pub fn fsm_vocabulary(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    vocabulary::define(&input.into()).into()
}

fn compile(tokens: TokenStream) -> TokenStream {
    match parse::parse(tokens) {
        Ok(input) => expand::expand(&analyse::analyse(input)),
        Err(Unfinished::BrokenHeader(error)) => report::header_error(&error),
        Err(Unfinished::CallsAgain(call)) => call,
    }
}

#[cfg(test)]
mod tests {
    use quote::quote;

    #[test]
    fn doc_comments_reach_the_generated_items() {
        let output = super::compile(quote! {
            #[doc = "A door."]
            Door for () {
                initial: Shut,
                signals: [#[doc = "A shove."] Push],
                states: [#[doc = "No way through."] { name: Shut, final: true }],
            }
        });
        for expected in [
            quote!(#[doc = "A door."] #[doc = ""]),
            quote!(
                #[doc = "A shove."]
                Push
            ),
            quote!(
                #[doc = "No way through."]
                Shut
            ),
        ] {
            assert!(output.to_string().contains(&expected.to_string()), "{expected}");
        }
    }
}
