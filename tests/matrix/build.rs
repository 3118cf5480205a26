//! Writes a machine for each pair of a type of data and a type of payload. The contexts go round, so that each of them
//! meets each of those too.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// The machine's generics, a type, and a value of it. `local` is a `u32` on the test's stack.
const DATA: [(&str, &str, &str); 9] = [
    ("", "&'static str", r#""a""#),
    ("", "Label", r#""a""#),
    ("", "Option<&'static [u8]>", "None"),
    ("", "Cow<'static, str>", r#"Cow::Borrowed("a")"#),
    ("", "Rc<Bare>", "Rc::new(Bare)"),
    ("'a", "&'a u32", "&local"),
    ("'a", "Cell<&'a u32>", "Cell::new(&local)"),
    ("'a, T: ?Sized", "&'a T", "&[local][..]"),
    ("T, const N: usize", "[T; N]", "[Bare, Bare]"),
];

const PAYLOADS: [(&str, &str); 5] = [
    ("u32", "local"),
    ("Bare", "Bare"),
    ("&'static str", r#""a""#),
    ("&u32", "&(local + 1)"),
    ("&mut [Bare]", "&mut [Bare]"),
];

/// Each has the method `count`.
const CONTEXTS: [(&str, &str); 5] = [
    ("Counter", "Counter(counted.clone())"),
    ("&Counter", "&Counter(counted.clone())"),
    ("dyn Counts", "Counter(counted.clone())"),
    ("Frame<'_, '_, '_>", "Frame(&mut &Counter(counted.clone()), &local)"),
    ("Box<Counter>", "Box::new(Counter(counted.clone()))"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut cases = String::new();
    for (row, (generics, data, value)) in DATA.into_iter().enumerate() {
        for (column, (payload, sent)) in PAYLOADS.into_iter().enumerate() {
            let (context, made) = CONTEXTS[(row + column) % CONTEXTS.len()];
            writeln!(
                cases,
                "case!(data_{row}_payload_{column}, [{generics}], {data}, [{payload}], [{context}], \
                 |local, counted| ({value}, {sent}, {made}));"
            )?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("cases.rs"), cases)?)
}
