//! Decoding text files.

use fsm_value::{MAX_INPUT_BYTES, Rule, text};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn reads_text_however_it_was_saved() {
    let saved = "\u{feff}é\r\n😀\rz";
    let files = [
        saved.into(),
        "é\n😀\nz".into(),
        utf16(saved, u16::to_le_bytes),
        utf16(saved, u16::to_be_bytes),
    ];
    for bytes in files {
        assert_eq!(text::decode("t", &bytes).unwrap(), "é\n😀\nz");
    }
}

#[test]
fn places_bytes_that_are_not_text() {
    let cases: [(&[u8], _, _); 4] = [
        (b"a\r\ncaf\xe9!", "t:2:4", "not valid UTF-8"),
        (b"\xff\xfea\0\x00\xd8b\0", "t:1:2", "not valid UTF-16"),
        (b"\xff\xfea\0b", "t:1:2", "not valid UTF-16"),
        (b"{\0}\0", "t:1:2", "zero byte"),
    ];
    for (bytes, place, words) in cases {
        let error = text::decode("t", bytes).unwrap_err();
        assert_eq!(error.location().unwrap().to_string(), place);
        assert!(error.message.contains(words), "{error}");
    }
}

#[test]
fn refuses_a_huge_file() {
    assert_eq!(text::decode("t", &vec![0; MAX_INPUT_BYTES + 1]).unwrap_err().rule, Rule::TooLarge);
}
