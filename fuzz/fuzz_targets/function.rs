//! Function files, with their `data` commands and `function #bs.fsm:…` calls.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fsm_fuzz::read_and_play("input.mcfunction", bytes));
