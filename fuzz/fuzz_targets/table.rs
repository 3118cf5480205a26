//! Transition tables, with any of their delimiters, or in Markdown.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fsm_fuzz::read_and_play("input.csv", bytes));
