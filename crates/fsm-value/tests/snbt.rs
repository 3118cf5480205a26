//! Reading and writing SNBT.

use fsm_value::{
    Data, Diagnostic, Diagnostics, MAX_NESTING, MAX_VALUES, Rule, Source, Span, Value, snbt,
};

fn try_parse(text: &str) -> Result<Value, Diagnostic> {
    snbt::parse("t", text)
}

fn parse(text: &str) -> Value {
    try_parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn warnings(text: &str) -> Diagnostics {
    let mut warnings = Diagnostics::default();
    snbt::parse_and_lint("t", text, &mut warnings).unwrap();
    warnings
}

#[track_caller]
fn assert_refused(text: &str, place: &str, words: &str) {
    let error = try_parse(text).expect_err(text).to_string();
    assert!(error.starts_with(&format!("t:{place}: error[syntax]")), "{text}: {error}");
    assert!(error.contains(words), "{text}: {error}");
}

#[test]
fn reads_numbers() {
    let cases = [
        ("0", Data::Int(0)),
        ("+1_000", Data::Int(1000)),
        ("-128b", Data::Byte(-128)),
        ("0b", Data::Byte(0)),
        ("0b101", Data::Int(5)),
        ("0b11b", Data::Byte(3)),
        ("240ub", Data::Byte(-16)),
        ("-16SB", Data::Byte(-16)),
        ("20s", Data::Short(20)),
        ("65535us", Data::Short(-1)),
        ("7i", Data::Int(7)),
        ("0xFFFFFFFF", Data::Int(-1)),
        ("0xFFb", Data::Int(4091)),
        ("0xFFub", Data::Byte(-1)),
        ("0x1e_f", Data::Int(0x1ef)),
        ("-0x10si", Data::Int(-16)),
        ("-9223372036854775808L", Data::Long(i64::MIN)),
        ("18446744073709551615ul", Data::Long(-1)),
        ("1.", Data::Double(1.0)),
        ("-.5", Data::Double(-0.5)),
        ("1e3", Data::Double(1000.0)),
        ("2_5.0E-1f", Data::Float(2.5)),
        ("3D", Data::Double(3.0)),
        ("TRUE", Data::Byte(1)),
        ("false", Data::Byte(0)),
    ];
    for (text, data) in cases {
        assert_eq!(parse(text).data, data, "{text}");
    }
}

#[test]
fn a_word_that_is_clearly_no_number_is_a_string() {
    for word in ["off", "1st", "1.2.3", "-", ".", "-x", "20t", "2-3", "3east", "NaN", "a.b+c"] {
        assert_eq!(parse(word).as_str(), Some(word));
    }
    assert_eq!(parse("'true'").as_str(), Some("true"));
}

#[test]
fn refuses_broken_numbers() {
    let cases = [
        ("007", "leading zero"),
        ("300b", "out of range for a byte (-128 to 127)"),
        ("2147483648", "suffix `L`"),
        ("9999999999999999999999999999999999999999999L", "out of range"),
        ("-1ub", "(0 to 255)"),
        ("-0x10", "signed suffix"),
        ("1_", "underscores"),
        ("1._5", "underscores"),
        ("0x", "add digits"),
        ("0b102", "0 and 1"),
        ("1.5b", "integer suffix"),
        ("1e+", "exponent"),
        ("1e39f", "small enough"),
        ("20u", "follow `u`"),
    ];
    for (text, words) in cases {
        assert_refused(text, "1:1", words);
    }
}

#[test]
fn reads_escapes() {
    let text = r#""\b\s\t\n\f\r\\\'\"\xe9\u00e9\ud83d\ude00\U0001F600'""#;
    assert_eq!(parse(text).as_str(), Some("\u{8} \t\n\u{c}\r\\'\"éé😀😀'"));
    assert_refused(r#""a\qb""#, "1:3", r"unknown escape `\q`");
    assert_refused(r#""\u12""#, "1:2", "4 hexadecimal digits");
    assert_refused(r#""\ud83d""#, "1:2", "both halves");
    assert_refused(r#""\U00110000""#, "1:2", "not a character");
    assert_refused(r#""\N{Snowman}""#, "1:2", "by name");
}

#[test]
fn reads_arrays_and_operations() {
    assert_eq!(parse("[B; 1b, -2, true,]").data, Data::ByteArray(vec![1, -2, 1]));
    assert_eq!(parse("[I;]").data, Data::IntArray(vec![]));
    assert_eq!(parse("[L; 1b, 2s, 9999999999]").data, Data::LongArray(vec![1, 2, 9_999_999_999]));
    assert_eq!(parse("[B, bool(5), bool(0.0)]").to_string(), r#"["B", 1b, 0b]"#);
    assert_eq!(
        parse("uuid('f81d4fae-7dec-11d0-a765-00a0c91e6bf6')").data,
        Data::IntArray(vec![-132_296_786, 2_112_623_056, -1_486_552_928, -920_753_162])
    );
    assert_refused("[I; 1L]", "1:5", "no wider than an int");
    assert_refused("[B; 'a']", "1:5", "expected an integer");
    assert_refused("[S; 1]", "1:1", "no array type");
    assert_refused("bool('yes')", "1:1", "cannot convert a string");
    assert_refused("uuid('1-2')", "1:1", "five hexadecimal groups");
}

#[test]
fn reads_what_was_pasted_from_a_function_file() {
    let text = "\u{feff}# lamp\r\n{ \\\r\n a: \"say \\ \r\n   hi # //\", // why\r\n b: 2#c\n} \\";
    assert_eq!(parse(text).to_string(), r#"{a: "say hi # //", b: 2}"#);
}

#[test]
fn names_the_cause_and_the_fix() {
    let cases = [
        ("{a: 'x'\n b: 2}", "2:2", "add the missing comma"),
        ("{é: 1}", "1:2", "needs quotes"),
        ("{'é': minecraft:stone}", "1:7", r#"write `"minecraft:stone"`"#),
        ("{a: #minecraft:logs,\n b}", "1:5", "`#minecraft:logs` needs quotes"),
        ("[a#b,\n c]", "1:2", "`a#b` needs quotes"),
        ("{a: say hi}", "1:9", "quotes around text that has spaces"),
        ("{a: [1,\n 2", "1:5", "this `[` is never closed"),
        ("{a: [1}", "1:7", "expected `]`, found `}`"),
        ("{a: \"x,\n b: \"y\"}", "1:5", "not closed on its line"),
        ("{a: 'x}", "1:5", "never closed"),
        (r#"{a: "say "hi""}"#, "1:11", "backslash before a quote"),
        ("{a: “x”}", "1:5", "straight quotes"),
        ("{a = 1}", "1:4", "write `key: value`"),
        ("{a:\n b: 1}", "2:2", "found the key `b`"),
        ("{'': 1}", "1:2", "cannot be empty"),
        ("[1,,]", "1:4", "remove this comma"),
        ("{} x", "1:4", "after the end"),
        ("# nothing", "1:10", "empty"),
    ];
    for (text, place, words) in cases {
        assert_refused(text, place, words);
    }
}

#[test]
fn every_key_and_value_has_its_span() {
    let text = "{ 'é': [ 1b , {k: v} ] }";
    let root = parse(text);
    let field = root.as_compound().unwrap().field("é").unwrap();
    let items = field.value.as_list().unwrap();
    let spans = [&root.span, &field.key_span, &field.value.span, &items[0].span, &items[1].span];
    let written = spans.map(|span| &text[span.range()]);
    assert_eq!(written, [text, "'é'", "[ 1b , {k: v} ]", "1b", "{k: v}"]);
}

#[test]
fn the_last_of_a_repeated_key_wins_with_a_warning() {
    let text = "{a: 1, b: 2, a: 3}";
    assert_eq!(parse(text).to_string(), "{b: 2, a: 3}");
    let found = warnings(text);
    let [warning] = &*found else { panic!("expected one warning") };
    assert_eq!((warning.rule, warning.span.range()), (Rule::DuplicateKey, 13..14));
}

#[test]
fn warns_of_a_delay_that_reads_as_seconds() {
    let found = warnings("{after: 20s, every: 2d, wait: 3S, priority: 4s}");
    assert_eq!(found.iter().map(|it| it.rule).collect::<Vec<_>>(), [Rule::DelaySuffix; 2]);
    assert_eq!(found[0].help.as_deref(), Some("write `400` for seconds, or `20` for ticks"));
}

#[test]
fn a_prefix_is_placed_by_its_caller() {
    let file = Source::text("f", "\nset {a: 1} # no");
    let locate = |bytes: std::ops::Range<usize>| file.span(bytes.start + 5..bytes.end + 5);
    let warnings = &mut Diagnostics::default();
    let (value, end) = snbt::parse_prefix("{a: 1} # no", locate, warnings).unwrap();
    assert_eq!(value.get("a").unwrap().span.location().unwrap().to_string(), "f:2:9");
    assert_eq!(end, 6);
    assert!(snbt::parse_prefix("[1, # no\n]", Span::detached, warnings).is_err());
}

const EVERY_TYPE: &str = r#"{a: [1b, 2s, 3, 4L, 0.1f, 1e300d, -0.0d], "k y": ['"', "'\"\\\n\x00é", "1", "true"], c: [[B; 1b], [I;], [L; 1L, 2L], [], {}]}"#;

#[test]
fn what_is_written_reads_back() {
    let value = parse(EVERY_TYPE);
    assert_eq!(value.to_string(), EVERY_TYPE);
    assert_eq!(parse(&format!("{value:#}")), value);
    assert!(try_parse(&Value::from(f64::NAN).to_string()).is_err());
}

#[test]
fn the_indented_form_breaks_only_what_is_long() {
    let state = format!("{{name: \"{}\"}}", "x".repeat(50));
    let value = parse(&format!("{{tags: [1, 2], states: [{state}, {state}]}}"));
    let expected = format!("{{\n  tags: [1, 2],\n  states: [\n    {state},\n    {state}\n  ]\n}}");
    assert_eq!(format!("{value:#}"), expected);
}

#[test]
fn any_edit_of_one_character_is_refused_or_round_trips() {
    for (at, old) in EVERY_TYPE.char_indices() {
        let (before, after) = (&EVERY_TYPE[..at], &EVERY_TYPE[at + old.len_utf8()..]);
        assert!(try_parse(before).is_err());
        for new in "{}[]():;,\"'\\#/\n _-.0bexu😀".chars() {
            match try_parse(&format!("{before}{new}{after}")) {
                Ok(value) => assert_eq!(parse(&value.to_string()), value),
                Err(error) => assert!(error.location().is_some()),
            }
        }
    }
}

#[test]
fn nests_to_the_limit_on_an_ordinary_thread() {
    for (opener, closer) in [("[", "]"), ("{a:", "}"), ("bool(", ")")] {
        let nested = |depth| format!("{}1{}", opener.repeat(depth), closer.repeat(depth));
        let value = parse(&nested(MAX_NESTING));
        assert_eq!(parse(&format!("{value:#}")), value);
        assert_eq!(try_parse(&nested(MAX_NESTING + 1)).unwrap_err().rule, Rule::TooLarge);
    }
}

#[test]
fn refuses_too_many_values() {
    let text = format!("[{}]", "'',".repeat(MAX_VALUES));
    assert_eq!(try_parse(&text).unwrap_err().rule, Rule::TooLarge);
}
