//! Reading and writing binary NBT.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use fsm_formats::{export, nbt};
use fsm_template::{Compound, Field, MAX_INPUT_BYTES, MAX_NESTING, MAX_VALUES, Rule, Value};

use crate::support::value;

/// `{z: [1b, "hi"], a: 258s}`
const MIXED: &[u8] = b"\x0a\0\0\
    \x09\0\x01z\x0a\0\0\0\x02\x01\0\0\x01\0\x08\0\0\0\x02hi\0\
    \x02\0\x01a\x01\x02\0";

fn single(key: &str, value: impl Into<Value>) -> Value {
    Compound::from_iter([Field::new(key, value)]).into()
}

fn zlib(raw: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(raw).unwrap();
    encoder.finish().unwrap()
}

fn error(bytes: &[u8]) -> String {
    nbt::parse("t", bytes).unwrap_err().to_string()
}

#[track_caller]
fn assert_round_trips(value: &Value) {
    assert!(nbt::parse("t", &export::to_nbt(value).unwrap()).unwrap() == *value);
}

#[test]
fn reads_raw_and_compressed_files_in_their_order() {
    let gzip = export::to_nbt(&value("{z: [1b, hi], a: 258s}")).unwrap();
    assert_eq!(gzip[..2], [0x1f, 0x8b]);
    for bytes in [MIXED, &zlib(MIXED), &gzip] {
        assert_eq!(nbt::parse("t", bytes).unwrap().to_string(), r#"{z: [1b, "hi"], a: 258s}"#);
    }
}

#[test]
fn values_are_placed_by_path() {
    let root = nbt::parse("t", MIXED).unwrap();
    let item = &root.get("z").unwrap().as_list().unwrap()[1];
    assert_eq!(item.span.location().unwrap().to_string(), "t, at z[1]");
}

#[test]
fn round_trips_every_type() {
    assert_round_trips(&value(
        r"{a: [1b, 2s, 3, 4L, .5f, .5, '\x00é😀', {k: 1}, [[], [1], [a, 1]]], b: [[B; 1], [I; 2], [L; 3]]}",
    ));
    assert_round_trips(&single("list", vec![single("", 1), single("", single("", 2))]));
}

#[test]
fn every_cut_is_reported_as_truncation() {
    let gzip = export::to_nbt(&value("{z: [1b, hi]}")).unwrap();
    for file in [MIXED, &gzip, &zlib(MIXED)] {
        for length in 2..file.len() {
            assert!(error(&file[..length]).contains("truncated"), "{length} of {file:?}");
        }
    }
    assert!(error(&MIXED[..15]).starts_with("t, at z[0]"));
}

#[test]
fn names_what_is_wrong_with_a_file() {
    let cases: [(&[u8], _); 8] = [
        (b"\x0a\0\0\x01\x01\0n\x07\0", "Bedrock"),
        (b"\x0a\0\0\0\x09\0\0\0\x0a\0\0\x01\x01\0n\x07\0", "Bedrock"),
        (b"{initial: off}", "not binary NBT"),
        (b"\x0a\0\0\0junk", "after the root"),
        (b"\x0a\0\0\x0d\0\x01n\0", "at n: error[syntax]: the file is damaged: 13"),
        (b"\x0a\0\0\x07\0\x01n\xff\xff\xff\xff\0", "negative"),
        (b"\x0a\0\0\x0c\0\x01n\x7f\xff\xff\xff\0", "truncated"),
        (b"\x0a\0\0\x08\0\x01n\0\x01\xff\0", "modified UTF-8"),
    ];
    for (bytes, words) in cases {
        assert!(error(bytes).contains(words), "{}", error(bytes));
    }
}

#[test]
fn any_changed_byte_is_refused_or_round_trips() {
    for at in 0..MIXED.len() {
        for byte in (0..=13).chain([0x7f, 0xff]) {
            let mut bytes = MIXED.to_vec();
            bytes[at] = byte;
            nbt::parse("t", &bytes).iter().for_each(assert_round_trips);
        }
    }
}

#[test]
fn nests_to_the_limit_on_an_ordinary_thread() {
    for (opener, closer) in [("[", "]"), ("{a:", "}")] {
        let depth = MAX_NESTING - 1;
        let root = value(&format!("{{a: {}1{}}}", opener.repeat(depth), closer.repeat(depth)));
        assert_round_trips(&root);
        assert_eq!(export::to_nbt(&single("a", root)).unwrap_err().rule, Rule::TooLarge);
    }
    assert!(error(&b"\x0a\0\0".repeat(MAX_NESTING + 1)).contains("nested more than 512"));
}

#[test]
fn refuses_a_small_file_that_would_fill_memory() {
    assert!(error(&zlib(&vec![0; MAX_INPUT_BYTES + 1])).contains("64 MiB"));
    let length = u32::try_from(MAX_VALUES).unwrap().to_be_bytes();
    let raw = [b"\x0a\0\0\x09\0\x01a\x0a", &length[..], &vec![0; MAX_VALUES + 1]].concat();
    assert_eq!(nbt::parse("t", &raw).unwrap_err().rule, Rule::TooLarge);
}

#[test]
fn refuses_to_write_what_the_format_cannot_hold() {
    assert!(export::to_nbt(&value("[1]")).unwrap_err().message.contains("not a list"));
    let long = export::to_nbt(&value(&format!("{{a: {}}}", "x".repeat(65_536)))).unwrap_err();
    assert_eq!((long.rule, long.span.range().start), (Rule::TooLarge, 4));
}
