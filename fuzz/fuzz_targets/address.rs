//! Addresses and NBT paths. Each line edits one storage, as in `+demo:fsm lamp.states=1`: a
//! character that picks the edit, an address, and a value after the last `=`.

#![no_main]

use std::hint::black_box;

use fsm_formats::{Address, Storage, StorageError};
use fsm_fuzz::assert_snbt_round_trip;
use fsm_template::{Compound, Value, snbt};

/// An edit can multiply the size of storage, and only `data` commands have a budget for that.
const MAX_MATCHES: usize = 64;
const MAX_LINES: usize = 16;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut storage = Storage::default();
    for line in text.lines().take(MAX_LINES) {
        run(&mut storage, line);
    }
    storage.roots().for_each(|(_, root)| assert_snbt_round_trip(root));
    for template in storage.templates() {
        assert!(storage.get(&template).is_ok(), "`{template}` is listed, but leads nowhere");
    }
});

fn run(storage: &mut Storage, line: &str) {
    let Some((kind, rest)) = line.split_at_checked(1) else { return };
    let (address, value) = rest.rsplit_once('=').unwrap_or((rest, ""));
    let Some(address) = parse(address) else { return };
    if storage.get_all(&address).len() > MAX_MATCHES {
        return;
    }
    let value = snbt::parse("value", value);
    let before = storage.clone();
    if let Err(error) = edit(storage, kind, &address, value.unwrap_or(Compound::default().into())) {
        assert!(storage.roots().eq(before.roots()), "a failed edit changed storage: {error}");
        black_box(error.to_string());
    }
}

fn parse(text: &str) -> Option<Address> {
    let address: Address = text.parse().map_err(|error| black_box(format!("{error}"))).ok()?;
    assert_eq!(address.to_string().parse().as_ref(), Ok(&address));
    assert_eq!(address.path().to_string().parse().as_ref(), Ok(address.path()));
    Some(address)
}

fn edit(
    storage: &mut Storage,
    kind: &str,
    at: &Address,
    value: Value,
) -> Result<usize, StorageError> {
    match kind {
        "?" => storage.get(at).map(|_| 1),
        "-" => Ok(storage.remove(at)),
        "&" => storage.merge(at, value),
        "+" => storage.append(at, [value]),
        _ => match kind.parse::<isize>() {
            Ok(digit) => storage.insert(at, digit - 5, [value]),
            Err(_) => storage.set(at, value),
        },
    }
}
