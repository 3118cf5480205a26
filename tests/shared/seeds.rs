//! The seeds of a random test.

use std::ops::Range;

/// The range in `FSM_SEEDS`, or else `default`.
pub(crate) fn seeds(default: Range<u64>) -> Range<u64> {
    let Ok(range) = std::env::var("FSM_SEEDS") else { return default };
    let parse = |(start, end): (&str, &str)| Some(start.parse().ok()?..end.parse().ok()?);
    range.split_once("..").and_then(parse).expect("FSM_SEEDS is a range, such as 0..1000")
}
