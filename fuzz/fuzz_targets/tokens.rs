//! The input of `fsm!`, through to its expansion.
//!
//! A procedural macro crate can export nothing else, so its modules are compiled again here.

#![no_main]

extern crate proc_macro;

#[path = "../../fsm-macros/src/analyse/mod.rs"]
mod analyse;
#[path = "../../fsm-macros/src/arguments.rs"]
mod arguments;
#[path = "../../fsm-macros/src/carrier.rs"]
mod carrier;
#[path = "../../fsm-macros/src/expand/mod.rs"]
mod expand;
#[path = "../../fsm-macros/src/generics.rs"]
mod generics;
#[path = "../../fsm-macros/src/idents.rs"]
mod idents;
#[path = "../../fsm-macros/src/parse/mod.rs"]
mod parse;
#[path = "../../fsm-macros/src/payloads.rs"]
mod payloads;
#[path = "../../fsm-macros/src/report.rs"]
mod report;
#[path = "../../fsm-macros/src/shared_parts.rs"]
mod shared_parts;
#[path = "../../fsm-macros/src/spans.rs"]
mod spans;
#[path = "../../fsm-macros/src/vocabulary.rs"]
mod vocabulary;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(tokens) = text.parse::<proc_macro2::TokenStream>() else { return };
    assert!(!shared_parts::define(&tokens).is_empty());
    assert!(!vocabulary::define(&tokens).is_empty());
    let output = match parse::parse(tokens) {
        Ok(input) => expand::expand(&analyse::analyse(input)),
        Err(parse::Unfinished::BrokenHeader(error)) => report::header_error(&error),
        Err(parse::Unfinished::CallsAgain(call)) => call,
    };
    assert!(!output.is_empty(), "there are neither items nor errors");
});
