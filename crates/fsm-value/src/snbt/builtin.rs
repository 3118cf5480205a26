//! `bool(…)` and `uuid(…)`.

use super::mistake::{Mistake, excerpt};
use crate::value::{Data, Value};

type Function = fn(&Value) -> Result<Data, Mistake>;

pub(super) fn find(name: &str) -> Result<Function, Mistake> {
    match name {
        "bool" => Ok(boolean),
        "uuid" => Ok(uuid),
        _ => Err(Mistake::new(
            format!("there is no operation `{}`, only `bool` and `uuid`", excerpt(name)),
            "text with parentheses needs quotes",
        )),
    }
}

fn boolean(argument: &Value) -> Result<Data, Mistake> {
    let truth = argument.as_integer().map(|number| number != 0);
    let truth = truth.or_else(|| argument.as_float().map(|number| number != 0.0));
    truth.map(|truth| Data::Byte(truth.into())).ok_or_else(|| {
        let message = format!("`bool` cannot convert {}", argument.type_name());
        Mistake::new(message, "give it a number, `true` or `false`")
    })
}

fn uuid(argument: &Value) -> Result<Data, Mistake> {
    let Some(bits) = argument.as_str().and_then(uuid_bits) else {
        return Err(Mistake::new(
            "`uuid` takes a string of five hexadecimal groups",
            "write it like `uuid(\"f81d4fae-7dec-11d0-a765-00a0c91e6bf6\")`",
        ));
    };
    let bytes = bits.to_be_bytes();
    Ok(Data::IntArray(bytes.as_chunks().0.iter().copied().map(i32::from_be_bytes).collect()))
}

/// As in Java, a group may leave out its leading zeros.
fn uuid_bits(text: &str) -> Option<u128> {
    let mut groups = text.split('-');
    let bits = [8, 4, 4, 4, 12].into_iter().try_fold(0, |bits: u128, digits| {
        let group = groups.next().filter(|group| group.len() <= digits && !group.contains('+'))?;
        Some(bits << (4 * digits) | u128::from_str_radix(group, 16).ok()?)
    })?;
    groups.next().is_none().then_some(bits)
}
