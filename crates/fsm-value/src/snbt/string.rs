//! Quoted strings and their escapes.

use super::cursor::Cursor;
use super::mistake::{Mistake, excerpt};
use crate::diagnostic::Diagnostic;

/// Reads the string whose opening quote is at the cursor.
pub(super) fn read(cursor: &mut Cursor<'_>) -> Result<String, Diagnostic> {
    let start = cursor.at;
    let quote = if cursor.bump() == Some('"') { '"' } else { '\'' };
    let mut text = String::new();
    loop {
        text.push_str(cursor.take_while(|c| c != quote && c != '\\' && c != '\r'));
        if cursor.eat_continuation() {
            continue;
        }
        let at = cursor.at;
        match cursor.bump() {
            Some('\r') if cursor.peek() == Some('\n') => {}
            Some('\r') => text.push('\r'),
            Some('\\') => text.push(escape(cursor).map_err(|bad| bad.at(cursor, at..cursor.at))?),
            Some(_) => return Ok(text),
            None => return Err(Mistake::unclosed_string(quote).at(cursor, start..start + 1)),
        }
    }
}

/// Reads what follows a backslash.
fn escape(cursor: &mut Cursor<'_>) -> Result<char, Mistake> {
    match cursor.bump() {
        Some('b') => Ok('\u{8}'),
        Some('s') => Ok(' '),
        Some('t') => Ok('\t'),
        Some('n') => Ok('\n'),
        Some('f') => Ok('\u{c}'),
        Some('r') => Ok('\r'),
        Some(literal @ ('\\' | '\'' | '"')) => Ok(literal),
        Some('x') => character(hex(cursor, 2)?),
        Some('u') => utf16(cursor),
        Some('U') => character(hex(cursor, 8)?),
        Some('N') => Err(Mistake::new(
            "the game takes a character by name with `\\N{…}`, but fsm has no list of Unicode's names",
            "write the character itself, or its code as `\\uHHHH` or `\\UHHHHHHHH`; the game takes those too",
        )),
        other => Err(Mistake::new(
            format!("unknown escape `\\{}`", excerpt(&String::from_iter(other))),
            "write `\\\\` for a backslash",
        )),
    }
}

fn utf16(cursor: &mut Cursor<'_>) -> Result<char, Mistake> {
    let first = hex(cursor, 4)?;
    if (0xD800..0xDC00).contains(&first)
        && cursor.eat('\\')
        && cursor.eat('u')
        && let second @ 0xDC00..0xE000 = hex(cursor, 4)?
    {
        return character(0x1_0000 + ((first - 0xD800) << 10) + (second - 0xDC00));
    }
    character(first)
}

fn hex(cursor: &mut Cursor<'_>, digits: usize) -> Result<u32, Mistake> {
    let code = (0..digits).try_fold(0, |code, _| {
        let digit = cursor.peek()?.to_digit(16)?;
        cursor.bump();
        Some(code * 16 + digit)
    });
    code.ok_or_else(|| {
        let message = format!("this escape needs {digits} hexadecimal digits");
        Mistake::new(message, "write it like `\\xe9`, `\\u00e9` or `\\U000000e9`")
    })
}

fn character(code: u32) -> Result<char, Mistake> {
    char::from_u32(code).ok_or_else(|| {
        let help = match code {
            0xD800..0xE000 => "write both halves of the surrogate pair, like `\\ud83d\\ude00`",
            _ => "the last character is `\\U0010ffff`",
        };
        Mistake::new(format!("U+{code:04X} is not a character"), help)
    })
}
