//! How any owner runs a machine and asks about it.

#[cfg(feature = "std")]
mod ask;
#[cfg(feature = "std")]
pub(crate) mod children;
#[cfg(feature = "std")]
pub(crate) mod copier;
#[cfg(feature = "std")]
mod crossings;
#[cfg(feature = "std")]
pub(crate) mod driver;
#[cfg(feature = "std")]
pub(crate) mod engine;
pub(crate) mod readable;
#[cfg(feature = "std")]
mod requests;
pub(crate) mod view;
pub(crate) mod writable;

pub use self::readable::{ByName, Readable};
pub use self::view::StateView;
pub use self::writable::Writable;
#[cfg(feature = "std")]
pub use self::{
    children::{ChildGroup, Children},
    crossings::{Crossing, Crossings},
    driver::Driver,
    engine::{Engine, RunsWith},
    requests::{Addressee, Request, Requests},
};
