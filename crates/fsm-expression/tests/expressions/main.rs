//! Expressions, against what the manual says of them.

mod bounds;
mod errors;
mod limits;
mod values;
mod world;
