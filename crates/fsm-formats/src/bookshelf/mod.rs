//! Calls of Bookshelf's `bs.fsm` module, such as `function #bs.fsm:emit { … }`.

#[doc(hidden)]
mod call;
mod check;

#[doc(hidden)]
pub use self::call::{Bind, Call, Text, Written, function_target};
pub use self::check::check;
