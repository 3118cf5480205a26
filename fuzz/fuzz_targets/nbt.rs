//! Binary NBT, and the command storage files that are made of it.

#![no_main]

use fsm_formats::{export, nbt};
use fsm_fuzz::{assert_snbt_round_trip, read_and_play, show};
use fsm_template::{Rule, Value};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match nbt::parse("input.nbt", bytes) {
        Ok(value) => {
            assert_round_trip(&value);
            assert_snbt_round_trip(&value);
            read_and_play("command_storage_demo.dat", bytes);
        }
        Err(problem) => show(&[problem]),
    }
});

/// The texts are compared, because NaN does not equal itself.
fn assert_round_trip(value: &Value) {
    match export::to_nbt(value) {
        Ok(written) => {
            let read = nbt::parse("written.nbt", &written).expect("written NBT parses");
            assert_eq!(read.to_string(), value.to_string());
        }
        Err(problem) => assert_eq!(problem.rule, Rule::TooLarge, "{problem}"),
    }
}
