//! Integers and floats.

use super::mistake::{Mistake, excerpt};
use crate::value::{Data, Value};

/// The size of an integer, in bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Width {
    Byte = 8,
    Short = 16,
    Int = 32,
    Long = 64,
}

impl Width {
    fn of_suffix(letter: &str) -> Option<Self> {
        match letter {
            "b" => Some(Self::Byte),
            "s" => Some(Self::Short),
            "i" => Some(Self::Int),
            "l" => Some(Self::Long),
            _ => None,
        }
    }

    pub(super) fn of_array(letter: &str) -> Result<Self, Mistake> {
        match letter {
            "B" => Ok(Self::Byte),
            "I" => Ok(Self::Int),
            "L" => Ok(Self::Long),
            _ => Err(Mistake::new(
                format!("there is no array type `{letter}`"),
                "write `[B; …]`, `[I; …]`, `[L; …]` or a plain list",
            )),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Byte => "a byte",
            Self::Short => "a short",
            Self::Int => "an int",
            Self::Long => "a long",
        }
    }

    /// The least and the greatest value.
    fn bounds(self, is_signed: bool) -> (i128, i128) {
        let count = 1 << self as u32;
        if is_signed { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    #[expect(clippy::cast_possible_truncation, reason = "unsigned values wrap: `240ub` is -16")]
    fn wrap(self, number: i128) -> Data {
        match self {
            Self::Byte => Data::Byte(number as i8),
            Self::Short => Data::Short(number as i16),
            Self::Int => Data::Int(number as i32),
            Self::Long => Data::Long(number as i64),
        }
    }

    /// The value of an item in an array of this width.
    pub(super) fn widen(self, item: &Value) -> Result<i64, Mistake> {
        match item.data {
            Data::Byte(number) => Ok(number.into()),
            Data::Short(number) if self >= Self::Short => Ok(number.into()),
            Data::Int(number) if self >= Self::Int => Ok(number.into()),
            Data::Long(number) if self >= Self::Long => Ok(number),
            _ => Err(Mistake::new(
                format!("an item of this array must be an integer no wider than {}", self.name()),
                "change the item, or write a plain list",
            )),
        }
    }

    #[expect(clippy::cast_possible_truncation, reason = "the numbers come from `widen`")]
    pub(super) fn array(self, numbers: Vec<i64>) -> Data {
        match self {
            Self::Byte => Data::ByteArray(numbers.iter().map(|&number| number as i8).collect()),
            Self::Short | Self::Int => {
                Data::IntArray(numbers.iter().map(|&number| number as i32).collect())
            }
            Self::Long => Data::LongArray(numbers),
        }
    }
}

/// Reads a bare word as a number, unless it is clearly none, like `off`, `1st` or `1.2.3`. An
/// integer with no suffix gets the width `plain`.
pub(super) fn read(word: &str, plain: Width) -> Option<Result<Data, Mistake>> {
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    if !unsigned.strip_prefix('.').unwrap_or(unsigned).starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let lower = unsigned.to_ascii_lowercase();
    let literal = Literal::split(word, &lower);
    let is_whole = literal.radix != 10 || !literal.digits.contains(['.', 'e']);
    Some(match literal.suffix {
        "" if is_whole => literal.integer(plain, literal.radix == 10),
        "" | "f" | "d" if literal.radix == 10 => literal.float(),
        "u" => Err(literal.malformed("follow `u` with `b`, `s`, `i` or `l`")),
        suffix => {
            let (sign, letter) = suffix.split_at(suffix.len() - 1);
            let is_signed = match sign {
                "" => literal.radix == 10,
                "s" | "u" => sign == "s",
                _ => return None,
            };
            literal.integer(Width::of_suffix(letter)?, is_signed)
        }
    })
}

/// A word that starts like a number.
struct Literal<'a> {
    word: &'a str,
    radix: u32,
    /// With any underscores, point and exponent.
    digits: &'a str,
    suffix: &'a str,
}

impl<'a> Literal<'a> {
    /// `lower` is `word` in lower case, without its sign.
    fn split(word: &'a str, lower: &'a str) -> Self {
        let (radix, body) = match lower.as_bytes() {
            [b'0', b'x', ..] => (16, &lower[2..]),
            [b'0', b'b', b'0'..=b'9', ..] => (2, &lower[2..]),
            _ => (10, lower),
        };
        // Binary takes decimal digits too, so that `0b102` is an error instead of a string.
        let mut suffix = skip_digits(body, radix.max(10));
        if radix == 10 {
            if let Some(fraction) = suffix.strip_prefix('.') {
                suffix = skip_digits(fraction, 10);
            }
            if let Some(exponent) = suffix.strip_prefix('e') {
                suffix = skip_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent), 10);
            }
        }
        Self { word, radix, digits: &body[..body.len() - suffix.len()], suffix }
    }

    fn integer(&self, width: Width, is_signed: bool) -> Result<Data, Mistake> {
        let digits = self.without_underscores()?;
        if digits.is_empty() || !digits.chars().all(|c| c.is_digit(self.radix)) {
            return Err(self.malformed(match self.radix {
                2 => "use only the digits 0 and 1 after `0b`",
                10 => "remove the integer suffix",
                _ => "add digits after `0x`",
            }));
        }
        if self.radix == 10 && digits.len() > 1 && digits.starts_with('0') {
            return Err(self.malformed("remove the leading zero"));
        }
        let magnitude = i128::from_str_radix(&digits, self.radix).unwrap_or(i128::MAX);
        let number = if self.is_negative() { -magnitude } else { magnitude };
        let (least, greatest) = width.bounds(is_signed);
        if !(least..=greatest).contains(&number) {
            return Err(self.out_of_range(width, is_signed));
        }
        Ok(width.wrap(number))
    }

    fn float(&self) -> Result<Data, Mistake> {
        let sign = if self.is_negative() { "-" } else { "" };
        let text = format!("{sign}{}", self.without_underscores()?);
        let data = match self.suffix {
            "f" => text.parse().map(Data::Float),
            _ => text.parse().map(Data::Double),
        };
        match data {
            Ok(Data::Float(number)) if number.is_finite() => Ok(Data::Float(number)),
            Ok(Data::Double(number)) if number.is_finite() => Ok(Data::Double(number)),
            Ok(_) => Err(self.malformed("use a number small enough for its type")),
            Err(_) => Err(self.malformed("add digits to the exponent")),
        }
    }

    fn is_negative(&self) -> bool {
        self.word.starts_with('-')
    }

    fn without_underscores(&self) -> Result<String, Mistake> {
        let mut runs = self.digits.split(|c: char| c != '_' && !c.is_digit(self.radix.max(10)));
        if runs.any(|run| run.starts_with('_') || run.ends_with('_')) {
            return Err(self.malformed("put underscores only between digits"));
        }
        Ok(self.digits.replace('_', ""))
    }

    fn malformed(&self, fix: &str) -> Mistake {
        let message = format!("`{}` is not a valid number", excerpt(self.word));
        Mistake::new(message, format!("{fix}, or add quotes if it is text"))
    }

    fn out_of_range(&self, width: Width, is_signed: bool) -> Mistake {
        let (word, name) = (excerpt(self.word), width.name());
        let (least, greatest) = width.bounds(is_signed);
        let help = match width {
            _ if self.is_negative() && !is_signed => "give it a signed suffix, such as `si`",
            Width::Long => "add quotes if it is text",
            _ => "use a wider type, such as a long with the suffix `L`",
        };
        Mistake::new(format!("`{word}` is out of range for {name} ({least} to {greatest})"), help)
    }
}

fn skip_digits(text: &str, radix: u32) -> &str {
    text.trim_start_matches(|c: char| c == '_' || c.is_digit(radix))
}
