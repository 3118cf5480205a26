//! Makes `cargo test` compile and run the Rust in the README and the manual.

#![cfg_attr(doctest, doc = include_str!("../README.md"))]
#![cfg_attr(doctest, doc = include_str!("tutorial.md"))]
#![cfg_attr(doctest, doc = include_str!("variables.md"))]
#![cfg_attr(doctest, doc = include_str!("parts.md"))]
#![cfg_attr(doctest, doc = include_str!("macro.md"))]
#![cfg_attr(doctest, doc = include_str!("runtime.md"))]
#![cfg_attr(doctest, doc = include_str!("bookshelf.md"))]
#![cfg_attr(doctest, doc = include_str!("saves.md"))]
#![cfg_attr(doctest, doc = include_str!("proofs.md"))]
#![cfg_attr(doctest, doc = include_str!("behaviors.md"))]
#![cfg_attr(doctest, doc = include_str!("program.md"))]
#![cfg_attr(doctest, doc = include_str!("inspector.md"))]
