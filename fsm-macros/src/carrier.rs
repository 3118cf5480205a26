//! How tokens reach an `fsm!` from another module or crate.
//!
//! One macro cannot read what another was given. So `fsm_parts!` and `fsm_vocabulary!` each define a carrier: a macro that
//! holds the tokens. An `fsm!` that names one expands to a call of it, which calls `fsm!` again with the tokens in front.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Visibility;

/// What a carrier holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Parts,
    Vocabulary,
}

/// A macro that holds tokens.
pub(crate) struct Carrier {
    /// Its hidden name, which tells what it holds and is the same wherever it is called.
    pub(crate) id: Ident,
    pub(crate) body: Group,
}

impl Contents {
    fn prefix(self) -> &'static str {
        match self {
            Self::Parts => "__fsm_parts_",
            Self::Vocabulary => "__fsm_vocabulary_",
        }
    }
}

impl Carrier {
    /// `input` is all that the defining macro was given.
    pub(crate) fn new(contents: Contents, input: &TokenStream, body: Group) -> Self {
        let mut hasher = DefaultHasher::new();
        input.to_string().hash(&mut hasher);
        Self { id: format_ident!("{}{:x}", contents.prefix(), hasher.finish()), body }
    }

    pub(crate) fn holds(&self, contents: Contents) -> bool {
        self.id.to_string().starts_with(contents.prefix())
    }

    /// The macro, under its hidden name.
    pub(crate) fn definition(&self, visibility: &Visibility) -> TokenStream {
        let Self { id, body } = self;
        let export = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[macro_export]));
        quote! {
            #[doc(hidden)]
            #export
            macro_rules! #id {
                ([$($fsm:tt)*] $($rest:tt)*) => { $($fsm)*! { @ #id #body $($rest)* } };
            }
        }
    }

    /// A call of the carrier at `path`, for an `fsm!` that was given `input`.
    pub(crate) fn call(
        path: &TokenStream,
        runtime: &TokenStream,
        input: &[TokenTree],
    ) -> TokenStream {
        quote!(#path! { [#runtime::fsm] #(#input)* })
    }

    /// Takes what has been put in front of an input, in the order that it was asked for.
    pub(crate) fn take_delivered(tokens: &mut Vec<TokenTree>) -> Vec<Self> {
        let mut delivered = Vec::new();
        while let [TokenTree::Punct(at), TokenTree::Ident(id), TokenTree::Group(body), ..] =
            &tokens[..]
            && at.as_char() == '@'
        {
            delivered.insert(0, Self { id: id.clone(), body: body.clone() });
            tokens.drain(..3);
        }
        delivered
    }
}
