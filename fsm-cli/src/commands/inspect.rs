//! `fsm inspect`.

use std::io;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use fsm_formats::Address;
use fsm_inspector::Inspector;

use crate::outcome::{Error, Outcome};
use crate::play::Sandbox;
use crate::report::Format;
use crate::{input, output};

#[derive(Args)]
pub(crate) struct Inspect {
    /// A template file, a datapack or a world; SNBT and JSON files can be edited
    file: PathBuf,
    /// Open the template at this address, such as `my_pack:fsm lamp`
    #[arg(long, value_name = "ADDRESS")]
    uses: Option<Address>,
    /// The port of the loopback address to listen on [default: any that is free]
    #[arg(long)]
    port: Option<u16>,
    /// The seed of the generator that `chance` draws from
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Inspect {
    pub(super) fn execute(&self) -> Result<Outcome, Error> {
        let input = input::read(&self.file, self.uses.as_ref())?;
        let has_parsed = input.contents.is_some();
        let sandbox = Box::new(Sandbox { functions: input.functions(), seed: self.seed });
        let (template, diagnostics) = input.only()?;
        let inspector = Inspector::default().port(self.port.unwrap_or(0));
        // Otherwise the page would edit whichever template the file does have.
        let is_misaddressed = has_parsed && self.uses.is_some() && template.is_none();
        let server = if is_misaddressed {
            Ok(None)
        } else {
            inspector.open(&self.file, self.uses.clone(), template, sandbox)
        };
        let Some(server) = server.map_err(Error::Listen)? else {
            return output::diagnostics(&diagnostics, Format::Human).map(|()| Outcome::Failed);
        };
        writeln!(io::stdout(), "{}", server.url()).map_err(Error::Write)?;
        eprintln!("Open that address in a browser. Ctrl+C stops the inspector.");
        loop {
            std::thread::park();
        }
    }
}
