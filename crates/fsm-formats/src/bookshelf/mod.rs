//! Calls of Bookshelf's `bs.fsm` module, such as `function #bs.fsm:emit { … }`.

#[doc(hidden)]
mod call;
mod check;
mod differences;

#[doc(hidden)]
pub use self::call::{Bind, Call, Text, Written, function_target};
pub use self::check::check;
#[doc(hidden)]
pub use self::differences::{leading_slashes, missing_final_state};
