//! `fsm graph`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use fsm_diagram::Diagram;
use fsm_formats::Address;
use fsm_template::Diagnostics;

use crate::outcome::{Error, Outcome};
use crate::report::Format;
use crate::{input, output};

#[derive(Args)]
pub(crate) struct Graph {
    /// Where the template is; `-` is standard input
    file: PathBuf,
    /// Draw the template at this address, such as `my_pack:fsm lamp`
    #[arg(long, value_name = "ADDRESS")]
    uses: Option<Address>,
    /// What to write [default: by the output's extension, or mermaid if there is none]
    #[arg(long, visible_alias = "format", value_enum, value_name = "FORMAT")]
    to: Option<Picture>,
    /// Draw this state, or each state that uses this part, as one box; may be given several times
    #[arg(long, value_name = "NAME")]
    fold: Vec<String>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Picture {
    /// A state diagram for Markdown pages
    #[value(alias = "mmd")]
    Mermaid,
    /// For Graphviz
    #[value(alias = "gv")]
    Dot,
    /// A finished picture
    Svg,
}

impl Graph {
    pub(super) fn execute(&self) -> Result<Outcome, Error> {
        let picture = self.picture()?;
        let (template, diagnostics) = input::read(&self.file, self.uses.as_ref())?.only()?;
        let template = template.filter(|_| !diagnostics.prevents_start());
        let mut diagram = template.ok_or(diagnostics).and_then(|template| Diagram::new(&template));
        if let Ok(diagram) = &mut diagram {
            diagram.fold(&self.fold).map_err(|unknown| Error::Usage(unknown.to_string()))?;
        }
        match diagram.and_then(|diagram| picture.draw(&diagram)) {
            Ok(text) => {
                output::write(self.output.as_deref(), text.as_bytes()).map(|()| Outcome::Passed)
            }
            Err(problems) => {
                output::diagnostics(&problems, Format::Human).map(|()| Outcome::Failed)
            }
        }
    }

    fn picture(&self) -> Result<Picture, Error> {
        let extension = self.output.as_ref().and_then(|path| path.extension());
        let (None, Some(extension)) = (self.to, extension) else {
            return Ok(self.to.unwrap_or(Picture::Mermaid));
        };
        let extension = extension.to_string_lossy();
        Picture::from_str(&extension, true).map_err(|_| {
            let formats = "mermaid (`.mmd`), dot (`.dot`, `.gv`) and svg (`.svg`)";
            Error::Usage(format!("cannot draw `.{extension}`; the formats are {formats}, chosen by extension or `--to`"))
        })
    }
}

impl Picture {
    fn draw(self, diagram: &Diagram) -> Result<String, Diagnostics> {
        Ok(match self {
            Self::Mermaid => diagram.to_mermaid(),
            Self::Dot => diagram.to_dot(),
            Self::Svg => diagram.to_svg()?,
        })
    }
}
