//! Writes the batch of random charts that `compiled.rs` puts through `fsm!`.

mod chart;
mod generate;
mod print;

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=FSM_BATCH");
    // trybuild compiles its cases as another crate, which cannot reach these by a relative path.
    println!("cargo::rustc-env=FSM_UI_FILES={}/tests/ui/files", env::var("CARGO_MANIFEST_DIR")?);
    let range = env::var("FSM_BATCH").unwrap_or_else(|_| "0..40".into());
    let (start, end) = range.split_once("..").ok_or("FSM_BATCH is a range, such as 0..100")?;
    let mut batch = String::new();
    for seed in start.parse()?..end.parse()? {
        let text = generate::chart(seed).to_snbt();
        writeln!(batch, "case!(seed_{seed}, {seed}, r#\"{text}\"#);")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("batch.rs"), batch)?)
}
