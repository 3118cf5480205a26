//! The program, from outside.

mod check;
mod run;
mod sandbox;
