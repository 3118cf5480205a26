//! The cells that hold numbers.

use fsm_template::{Diagnostic, Field, Value};

use super::columns::{Cell, invalid};
use crate::files::notation::placed::placed;

/// What looks like a number, such as `1,000` or `20 ticks`, is not taken for an expression.
pub(super) fn delay(cell: Cell) -> Result<Field, Diagnostic> {
    let is_expression = cell.text.starts_with(|c: char| c.is_alphabetic() || "_(".contains(c))
        || cell.text.chars().skip(1).any(|c| "+-*/%".contains(c))
            && cell.text.contains(char::is_alphabetic);
    match number("after", &cell) {
        Err(_) if is_expression => Ok(Field::new("after", placed(cell.text, &cell.span))),
        number => number,
    }
}

/// `20.0`, `20,00` and `2E+01` are 20, but `1,000` and `1.000` depend on the country.
pub(super) fn number(key: &str, cell: &Cell) -> Result<Field, Diagnostic> {
    let (whole, decimals) = cell.text.split_once(['.', ',']).unwrap_or((&cell.text, ""));
    let is_whole = decimals.len() != 3 && decimals.bytes().all(|digit| digit == b'0');
    let scientific = || {
        let float = cell.text.replace(',', ".").parse::<f64>().ok()?;
        float.to_string().parse().ok().filter(|_| cell.text.contains(['e', 'E']))
    };
    let number = whole.parse().ok().filter(|_| is_whole).or_else(scientific).ok_or_else(|| {
        invalid(cell, &format!("`{key}` must be a whole number, but this is `{}`", cell.text))
            .with_help("write plain digits, with no separator or unit; a second is 20 ticks")
    })?;
    Ok(Field::new(key, placed(Value::of_integer(number), &cell.span)))
}
