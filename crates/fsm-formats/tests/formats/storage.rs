//! Addresses, and the operations on storage.

use fsm_formats::{Address, Storage, StorageError};
use fsm_template::{MAX_NESTING, Value};

use crate::support::value;

fn address(text: &str) -> Address {
    text.parse().unwrap()
}

fn at(path: &str) -> Address {
    address(&format!("p:s {path}"))
}

fn storage(root: &str) -> Storage {
    let mut storage = Storage::default();
    storage.set(&at(""), value(root)).unwrap();
    storage
}

#[track_caller]
fn assert_holds(storage: &Storage, root: &str) {
    assert_eq!(storage.get(&at("")).unwrap().to_string(), value(root).to_string());
}

#[test]
fn addresses_have_a_canonical_form() {
    let cases = [
        (" fsm ", "minecraft:fsm"),
        ("p: a", "p: a"),
        ("p:a/b.c  'x'.\"y z\".é:1", "p:a/b.c x.\"y z\".é:1"),
        ("p:s a.[0][-1][].b", "p:s a[0][-1][].b"),
        ("p:s {k:1b}.a{z:1,y:'2'}[{n:x}]", r#"p:s {k: 1b}.a{y: "2", z: 1}[{n: "x"}]"#),
    ];
    for (text, canonical) in cases {
        assert_eq!(address(text).to_string(), canonical);
        assert_eq!(address(text), address(canonical));
    }
}

#[test]
fn a_bad_address_says_where_and_why() {
    let cases = [
        ("", 0, "expected a storage id"),
        ("my:Pack lamp", 3, "lower-case"),
        ("a/b:c", 1, "'/' cannot"),
        ("a:b:c", 3, "':' cannot"),
        ("p:s a b", 5, "unexpected space"),
        ("p:s a..b", 6, "expected a key"),
        ("p:s a..", 6, "expected a key"),
        ("p:s a[x]", 6, "expected an index"),
        ("p:s a[1", 7, "expected `]`"),
        ("p:s a[0]{k:1}", 8, "expected `.` or `[`"),
        ("p:s a{k:1", 5, "never closed"),
    ];
    for (text, offset, words) in cases {
        let error = text.parse::<Address>().unwrap_err();
        assert!(error.offset == offset && error.cause.contains(words), "{error}");
    }
}

#[test]
fn gets_every_match() {
    let storage = storage("{l: [{n: 1, t: [a, b]}, {n: 1b, t: []}, {n: 3}], u: [I; 7, 8]}");
    let cases = [
        ("l[].n", "1 1b 3"),
        ("l[-1].n", "3"),
        ("l[3]", ""),
        ("l[-4]", ""),
        ("l[{n: 1b}].t", "[]"),
        ("l[{t: [b]}].n", "1"),
        ("l[{t: []}].n", "1b"),
        ("{l: [{n: 3}]}.u[]", "7 8"),
        ("u[-1]", "8"),
        ("u{}", ""),
    ];
    for (path, expected) in cases {
        let found: Vec<_> = storage.get_all(&at(path)).iter().map(ToString::to_string).collect();
        assert_eq!(found.join(" "), expected, "{path}");
    }
    assert!(matches!(storage.get(&at("l[]")), Err(StorageError::Ambiguous { matches: 3, .. })));
}

#[test]
fn set_writes_every_match_and_creates_parents() {
    let cases = [
        ("{}", "a.b", "{a: {b: 9}}"),
        ("{}", "a[].b", "{a: [{b: 9}]}"),
        ("{}", "a{k: 1}.b", "{a: {k: 1, b: 9}}"),
        ("{a: [1, 2]}", "a[]", "{a: [9, 9]}"),
        ("{a: [{k: 1}]}", "a[{k: 2}].b", "{a: [{k: 1}, {k: 2, b: 9}]}"),
        ("{a: [{k: 1}, {k: 2}]}", "a[{k: 2}]", "{a: [{k: 1}, 9]}"),
        ("{a: [B; 1, 2]}", "a[-1]", "{a: [B; 1, 9]}"),
    ];
    for (before, path, after) in cases {
        let mut storage = storage(before);
        storage.set(&at(path), 9).unwrap();
        assert_holds(&storage, after);
    }
}

#[test]
fn merge_recurses_into_compounds_only() {
    let mut storage = storage("{a: {x: 1, l: [1, 2]}, b: 1}");
    storage.merge(&at(""), value("{a: {l: [3], y: 2}, b: {c: 1}}")).unwrap();
    storage.merge(&at("new"), value("{k: 1}")).unwrap();
    assert_holds(&storage, "{a: {x: 1, l: [3], y: 2}, b: {c: 1}, new: {k: 1}}");
}

#[test]
fn inserts_into_lists_and_arrays() {
    let mut storage = storage("{u: [I; 1]}");
    storage.append(&at("l"), [3.into(), 5.into()]).unwrap();
    storage.prepend(&at("l"), [1.into()]).unwrap();
    storage.insert(&at("l"), 1, [2.into()]).unwrap();
    storage.insert(&at("l"), -2, [4.into()]).unwrap();
    storage.append(&at("u"), [2.into()]).unwrap();
    assert_holds(&storage, "{u: [I; 1, 2], l: [1, 2, 3, 4, 5]}");
}

#[test]
fn removes_every_match() {
    let mut storage = storage("{l: [{k: 1}, {k: 2, x: 1}, {k: 1}, 4], c: {k: 1}, u: [L; 1, 2]}");
    let paths = ["l[{k: 1}]", "l[].x", "l[-1]", "c{k: 2}", "c{k: 1}", "u[0]", "no.such"];
    assert_eq!(paths.map(|path| storage.remove(&at(path))), [2, 1, 1, 0, 1, 1, 0]);
    assert_holds(&storage, "{l: [{k: 2}], u: [L; 2]}");
    assert_eq!(storage.remove(&at("")), 1);
    assert_eq!(storage.roots().count(), 0);
}

#[test]
fn a_failed_edit_changes_nothing() {
    let root = "{l: [[1], [], {}], u: [B; 1]}";
    let mut storage = storage(root);
    let errors = [
        storage.append(&at("l[]"), [0.into()]),
        storage.insert(&at("l[]"), 1, [0.into()]),
        storage.merge(&at("l[]"), value("{a: 1}")),
        storage.set(&at("new.list[0]"), 1),
        storage.set(&at("u[0]"), 300),
        storage.set(&at(""), 1),
        storage.set(&address("p:other a[0]"), 1),
    ];
    let expected = [
        "cannot edit `p:s l[]`: expected a list, found a compound",
        "cannot insert at 1 in `p:s l[]`, whose length is 0",
        "cannot edit `p:s l[]`: expected a compound, found a list",
        "there is nothing at `p:s new.list[0]`",
        "cannot edit `p:s u[0]`: expected an integer that fits a byte, found an integer",
        "cannot edit `p:s`: expected a compound, found an integer",
        "there is nothing at `p:other a[0]`",
    ];
    assert_eq!(errors.map(|error| error.unwrap_err().to_string()), expected);
    assert_holds(&storage, root);
    assert_eq!((storage.roots().count(), storage.revision(at("").id())), (1, 1));
}

#[test]
fn a_revision_is_never_used_twice() {
    let (mut storage, root) = (storage("{}"), at(""));
    storage.set(&address("p:other a"), 1).unwrap();
    storage.remove(&at("missing"));
    assert_eq!(storage.revision(root.id()), 1);
    storage.remove(&root);
    storage.set(&at("a"), 1).unwrap();
    assert_eq!(storage.revision(root.id()), 3);
}

#[test]
fn nesting_stops_at_the_limit() {
    let keys = |depth| vec!["a"; depth].join(".");
    let (mut storage, deepest) = (Storage::default(), at(&keys(MAX_NESTING)));
    assert_eq!(storage.set(&deepest, 1), Ok(1));
    assert_eq!(storage.set(&deepest, 2), Ok(1));
    let root = storage.get(&at("")).unwrap().into_owned();
    assert_eq!(storage.merge(&at(""), root.clone()), Ok(1));
    assert!(matches!(storage.set(&at("b"), root), Err(StorageError::TooDeep { .. })));
    assert!(matches!(storage.append(&deepest, []), Err(StorageError::TooDeep { .. })));
    assert_eq!(storage.templates(), []);
    assert_eq!(storage.remove(&deepest), 1);
    assert_eq!(storage.set(&at(&format!("l{}", "[]".repeat(MAX_NESTING - 1))), 1), Ok(1));
    assert!(format!("p:s {}", keys(MAX_NESTING + 1)).parse::<Address>().is_err());
    assert!(format!("p:s {}{{}}", keys(MAX_NESTING)).parse::<Address>().is_err());
}

#[test]
fn one_edit_cannot_multiply_without_bound() {
    let list = Value::from(vec![Value::from(0); 2000]);
    let mut storage = Storage::default();
    storage.set(&at("l"), list.clone()).unwrap();
    assert!(matches!(storage.set(&at("l[]"), list), Err(StorageError::TooLarge { .. })));
}

const TEMPLATES: &str = "{
    lamp: {initial: a, states: [{name: a, initial: b, states: [{name: b}]}]},
    'all mobs': [1, {guard: {states: [{name: a}]}}],
    block: {states: [1, 2]},
}";

#[test]
fn lists_templates_in_a_fixed_order() {
    let mut storage = storage(TEMPLATES);
    storage.set(&address("a:root"), value("{initial: a, states: []}")).unwrap();
    assert_eq!(storage.templates(), [address("a:root"), at("lamp"), at("'all mobs'[1].guard")]);
}

#[test]
fn suggests_the_nearest_address() {
    let storage = storage(TEMPLATES);
    let nearest = |text| match storage.get(&address(text)) {
        Err(StorageError::NotFound { nearest, .. }) => nearest,
        other => panic!("{other:?}"),
    };
    assert_eq!(nearest("p:z lmap.intial"), Some(at("lamp.initial")));
    assert_eq!(nearest("s lamp"), Some(at("lamp")));
    assert_eq!(nearest("p:s guard"), Some(at("'all mobs'[1].guard")));
    assert_eq!(nearest("p:s unheard_of"), None);
    let error = storage.get(&at("lmap")).unwrap_err();
    assert_eq!(error.to_string(), "there is nothing at `p:s lmap`; did you mean `p:s lamp`?");
}
