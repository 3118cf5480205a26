//! Writes the batches of random charts that `compiled.rs`, here and in `tests/behaviors/random`, puts through `fsm!`.

mod chart;
mod generate;
mod numbers;
mod print;

#[path = "../behaviors/random"]
mod behaviors {
    mod chart;
    pub(crate) mod generate;
    mod print;
}

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=FSM_BATCH");
    // trybuild compiles its cases as another crate, which cannot reach these by a relative path.
    println!("cargo::rustc-env=FSM_UI_FILES={}/tests/ui/files", env::var("CARGO_MANIFEST_DIR")?);
    write_batch("batch.rs", ("case", "seed"), "0..40", |seed| generate::chart(seed).to_snbt())?;
    write_batch("numbers.rs", ("case_with_numbers", "numbers"), "0..16", |seed| {
        numbers::chart(seed).to_snbt()
    })?;
    write_batch("trees.rs", ("case", "seed"), "0..6", |seed| {
        behaviors::generate::chart(seed).to_snbt()
    })
}

fn write_batch(
    file: &str,
    (case, module): (&str, &str),
    seeds: &str,
    text: fn(u64) -> String,
) -> Result<(), Box<dyn Error>> {
    let range = env::var("FSM_BATCH").unwrap_or_else(|_| seeds.into());
    let (start, end) = range.split_once("..").ok_or("FSM_BATCH is a range, such as 0..100")?;
    let mut batch = String::new();
    for seed in start.parse()?..end.parse()? {
        writeln!(batch, "{case}!({module}_{seed}, {seed}, r#\"{}\"#);", text(seed))?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(file), batch)?)
}
