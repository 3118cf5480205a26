//! `fsm schema`.

use std::path::PathBuf;

use clap::Args;
use fsm_template::Rule;
use serde_json::Value;

use crate::outcome::{Error, Outcome};
use crate::output;

/// The schema, with a gap for the rule ids.
const SCHEMA: &str = include_str!("schema.json");
const GAP: &str = r#"["RULE_IDS"]"#;

#[derive(Args)]
pub(crate) struct Schema {
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Schema {
    pub(super) fn execute(&self) -> Result<Outcome, Error> {
        let ids: Value = Rule::ALL.iter().map(|rule| rule.id()).collect();
        let schema = SCHEMA.replace(GAP, &ids.to_string());
        output::write(self.output.as_deref(), schema.as_bytes()).map(|()| Outcome::Passed)
    }
}
