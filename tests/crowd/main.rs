//! The scheduler, on crowds of machines.

mod allocations;
mod groups;
mod hashing;
mod long_runs;
mod many_names;
mod many_regions;
mod observed;
mod parallel;
mod period;
mod property;
mod rollback;
mod sleepers;

use fsm_runtime::template::{Value, snbt};

fn parse(text: &str) -> Value {
    snbt::parse("test.snbt", text).unwrap()
}
