//! Templates as function files.

use fsm_template::{Diagnostic, Diagnostics, Rule, Value};

use super::{to_bookshelf, unwritable};
use crate::storage::{Address, Storage};

/// The longest command that the game reads from a function, in UTF-16 units.
const MAX_COMMAND_LENGTH: usize = 2_000_000;

/// A function file that stores a template at an address, rewritten by [`to_bookshelf`].
///
/// # Errors
///
/// As for [`to_bookshelf`], or one command cannot put a template at that address, or the command
/// would be longer than the game allows.
pub fn to_function(template: &Value, address: &Address) -> Result<String, Diagnostics> {
    let rewritten = to_bookshelf(template)?;
    if !is_settable(address) {
        let message = format!("`data modify … set` cannot store a template at `{address}`");
        let help = "give a storage id and a path of keys, such as `my_pack:fsm lamp`";
        return Err(unwritable(&template.span, message).with_help(help).into());
    }
    let command = format!("data modify storage {address} set value {rewritten:#}");
    let length: usize = command.lines().map(|line| line.trim().encode_utf16().count() + 1).sum();
    if length > MAX_COMMAND_LENGTH {
        let message = format!("the game reads no command of over {MAX_COMMAND_LENGTH} characters");
        return Err(Diagnostic::new(Rule::TooLarge, &template.span, message).into());
    }
    // Strings have their line breaks escaped, so each of these lies between two tokens.
    Ok(command.replace('\n', " \\\n") + "\n")
}

/// Whether a value that is set at an address in an empty storage is found there again.
fn is_settable(address: &Address) -> bool {
    let mut storage = Storage::default();
    storage.set(address, "template").is_ok() && storage.get_all(address).len() == 1
}
