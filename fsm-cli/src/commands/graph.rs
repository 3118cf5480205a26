//! `fsm graph`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use fsm_runtime::template::diagram::Diagram;
use fsm_template::{Address, Diagnostics, Value};

use crate::outcome::{Error, Outcome, ignore_closed_pipe};
use crate::{input, output, report};

#[derive(Args)]
pub(crate) struct Graph {
    /// Where the template is; `-` is standard input
    file: PathBuf,
    /// Draw the template at this address, such as `my_pack:fsm lamp`
    #[arg(long, value_name = "ADDRESS")]
    uses: Option<Address>,
    /// What to write [default: by the output's extension, or else mermaid]
    #[arg(long, visible_alias = "format", value_enum, value_name = "FORMAT")]
    to: Option<Picture>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Picture {
    /// A state diagram for Markdown pages
    Mermaid,
    /// For Graphviz
    #[value(alias = "gv")]
    Dot,
    /// A finished picture
    Svg,
}

impl Graph {
    pub(super) fn execute(&self) -> Result<Outcome, Error> {
        let (template, diagnostics) = input::read(&self.file, self.uses.as_ref())?.only()?;
        let template = template.filter(|_| !diagnostics.prevents_start());
        match template.ok_or(diagnostics).and_then(|template| self.draw(&template)) {
            Ok(text) => {
                output::write(self.output.as_deref(), text.as_bytes()).map(|()| Outcome::Passed)
            }
            Err(diagnostics) => {
                let printed = report::human::write(anstream::stderr().lock(), &diagnostics);
                ignore_closed_pipe(printed.map_err(Error::Write)).map(|()| Outcome::Failed)
            }
        }
    }

    fn draw(&self, template: &Value) -> Result<String, Diagnostics> {
        let diagram = Diagram::new(template)?;
        Ok(match self.to.or_else(|| self.by_extension()).unwrap_or(Picture::Mermaid) {
            Picture::Mermaid => diagram.to_mermaid(),
            Picture::Dot => diagram.to_dot(),
            Picture::Svg => diagram.to_svg()?,
        })
    }

    fn by_extension(&self) -> Option<Picture> {
        Picture::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok()
    }
}
