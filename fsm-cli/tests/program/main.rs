//! The program, from outside.

mod behaviors;
mod check;
mod convert;
mod explain;
mod graph;
mod inspect;
mod paths;
mod proofs;
mod run;
mod sandbox;
mod schema;
mod tables;
mod tooling;
mod vocabulary;
