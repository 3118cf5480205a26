//! The inspector, through the requests that its page makes.

mod charts;
mod client;
mod edits;
mod forms;
mod generate;
mod layout;
mod live;
mod model;
mod random;
mod safety;
mod saving;
mod why;
