//! `fsm schema`.

use std::path::PathBuf;

use clap::Args;
use fsm_template::binding::Kind;
use fsm_template::vocabulary::{Parameter, Term, Vocabulary};
use serde_json::{Value, json};

use crate::outcome::{Error, Outcome};
use crate::output;
use crate::vocabulary::VocabularyOption;

/// Where in the schema a string names something of the game's. A place comes before those that hold it.
const NAMING: [(Kind, &str); 10] = [
    (Kind::Command, "/definitions/action"),
    (Kind::Command, "/definitions/node"),
    (Kind::Command, "/definitions/condition/properties/command"),
    (Kind::Command, "/definitions/wait/else/properties/wait"),
    (Kind::Predicate, "/definitions/wait/else/properties/wait"),
    (Kind::Predicate, "/definitions/condition"),
    (Kind::Input, "/definitions/consideration/properties/input"),
    (Kind::Input, "/definitions/consideration"),
    (Kind::Input, "/properties/reads/items"),
    (Kind::Task, "/definitions/branch/properties/task"),
];

#[derive(Args)]
pub(crate) struct Schema {
    #[command(flatten)]
    vocabulary: VocabularyOption,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Schema {
    pub(super) fn execute(&self) -> Result<Outcome, Error> {
        let mut schema = fsm_formats::schema();
        if let Some(vocabulary) = self.vocabulary.read()? {
            schema = format!("{:#}\n", with_names(&schema, &vocabulary));
        }
        output::write(self.output.as_deref(), schema.as_bytes()).map(|()| Outcome::Passed)
    }
}

/// Editors complete the constants in an `anyOf`. Its last member takes all else, since arguments follow a name.
fn with_names(schema: &str, vocabulary: &Vocabulary) -> Value {
    let mut schema: Value = serde_json::from_str(schema).expect("the schema is JSON");
    for kind in Kind::ALL {
        let terms = vocabulary.terms().iter().filter(|term| term.kind == kind);
        let choices: Value = terms.flat_map(completions).chain([json!({})]).collect();
        schema["definitions"][kind.key()] = json!({ "anyOf": choices });
    }
    for (kind, pointer) in NAMING {
        let place = schema.pointer_mut(pointer).expect("the schema has each of these places");
        let names = json!({ "$ref": format!("#/definitions/{}", kind.key()) });
        *place = json!({ "allOf": [place.take(), names] });
    }
    schema
}

/// Its name, and that with each word that its first argument can be.
fn completions(Term { name, parameters, doc, .. }: &Term) -> Vec<Value> {
    let description = format!("{name}{parameters}\n\n{doc}");
    let words = match parameters.each() {
        [Parameter::Words(own), ..] => &own.words[..],
        _ => &[],
    };
    let with_word = |word: &String| {
        let quote = if word.contains(char::is_whitespace) { "\"" } else { "" };
        format!("{name} {quote}{word}{quote}")
    };
    let texts = [name.clone()].into_iter().chain(words.iter().map(with_word));
    texts.map(|text| json!({ "const": text, "description": description.trim_end() })).collect()
}
