//! Reading one value as the type that its key asks for.

use fsm_value::{Code, Compound, Data, Diagnostic, Rule, Span, Value};

use super::reader::Reader;

pub(super) fn as_code(value: &Value) -> Option<&Code> {
    match &value.data {
        Data::Code(code) => Some(code),
        _ => None,
    }
}

/// A number of any type, as long as it is whole. Floats beyond 64 bits saturate.
#[expect(clippy::cast_possible_truncation, reason = "the float is whole")]
pub(super) fn as_whole(value: &Value) -> Option<i64> {
    let whole_float = || value.as_float().filter(|float| float.fract() == 0.0);
    value.as_integer().or_else(|| whole_float().map(|float| float as i64))
}

/// A finite number of any type.
pub(super) fn as_number(value: &Value) -> Option<f64> {
    let whole = || i32::try_from(as_whole(value)?).ok().map(f64::from);
    value.as_float().or_else(whole).filter(|number| number.is_finite())
}

impl<'a> Reader<'a> {
    pub(super) fn expected<T>(
        &mut self,
        value: &Value,
        subject: &str,
        expected: &str,
    ) -> Option<T> {
        self.fail(Diagnostic::mismatch(Rule::InvalidField, value, subject, expected))
    }

    pub(super) fn compound(&mut self, value: &'a Value, subject: &str) -> Option<&'a Compound> {
        value.as_compound().or_else(|| self.expected(value, subject, "a compound, `{ … }`"))
    }

    pub(super) fn list(&mut self, value: &'a Value, subject: &str) -> Option<&'a [Value]> {
        value.as_list().or_else(|| self.expected(value, subject, "a list, `[ … ]`"))
    }

    pub(super) fn name(&mut self, value: &'a Value, subject: &str) -> Option<&'a str> {
        let name = value.as_name();
        if name.is_none() {
            let problem = Diagnostic::mismatch(Rule::InvalidField, value, subject, "a name");
            self.report(match value.as_integer() {
                Some(_) => {
                    problem.with_help("put it in quotes to use a number or a boolean as a name")
                }
                None if as_code(value).is_some() => problem.with_help(
                    "write the bare name, with no path; a signal's fields are its closures' parameters",
                ),
                None => problem,
            });
        }
        name
    }

    /// The boolean under `key`, which is false if absent, and `None` if an error was reported.
    pub(super) fn flag(&mut self, fields: &Compound, key: &str) -> Option<bool> {
        let Some(value) = fields.get(key) else { return Some(false) };
        match value.as_integer() {
            Some(number @ (0 | 1)) => Some(number == 1),
            _ => self.expected(value, &format!("`{key}`"), "`true` or `false`, without quotes"),
        }
    }

    pub(super) fn ident(&mut self, fields: &'a Compound) -> Option<(String, Span)> {
        let value = fields.get("ident")?;
        Some((self.name(value, "`ident`")?.to_owned(), value.span.clone()))
    }
}
