//! The one spelling of a template's name.

use fsm_formats::Address;

/// One spelling for all those of an address. Any other name stays as it is.
pub(crate) fn canonical(name: &str) -> String {
    name.parse::<Address>().map_or_else(|_| name.into(), |it| it.to_string())
}
