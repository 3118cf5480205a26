//! SNBT and JSON, which overlap, so each input is read as both.

#![no_main]

use fsm_formats::{export, files};
use fsm_fuzz::{assert_snbt_round_trip, read_and_play};
use fsm_template::{Value, snbt};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(value) = snbt::parse("", String::from_utf8_lossy(bytes)) {
        assert_snbt_round_trip(&value);
    }
    if let Some(value) = json(bytes) {
        assert_json_round_trip(&value);
    }
    read_and_play("no extension", bytes);
});

fn json(bytes: &[u8]) -> Option<Value> {
    // The space keeps the start from being taken for the signature of a binary format.
    files::parse("input.json", &[b" ", bytes].concat()).ok()?.value(None).ok()
}

/// The texts are compared, because `true` comes back as an int and not as a byte.
fn assert_json_round_trip(value: &Value) {
    let written = export::to_json(value).expect("JSON holds what was read from JSON");
    let read = json(written.as_bytes()).expect("written JSON parses");
    assert_eq!(export::to_json(&read).ok(), Some(written));
}
