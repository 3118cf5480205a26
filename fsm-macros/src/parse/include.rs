//! A template in another file.

use std::env;
use std::path::{Path, PathBuf};

use fsm_formats::files::{ImportedFiles, ReadError};
use fsm_formats::{Address, files, import};
use fsm_template::{Diagnostic, Rule, Value};
use proc_macro2::TokenTree;

use super::Parsed;
use super::scan::{text_of, unwrapped};

/// What a chain of imports calls a template that is written in `fsm!`.
const INLINE: &str = "the template";

const RELATIVE: &str = "the path is relative to the folder of the crate's `Cargo.toml`";

impl Parsed {
    pub(super) fn include(
        &mut self,
        path: &[TokenTree],
        uses: Option<&[TokenTree]>,
    ) -> Option<Value> {
        self.bindings.is_strict = true;
        self.text = path.first()?.span();
        let written = self.string(path, "`include` takes a path in quotes")?;
        let uses = match uses {
            Some(tokens) => Some(self.address(tokens)?),
            None => None,
        };
        let span = self.spans.add_tokens(path);
        let unreadable = |cause: String| Diagnostic::new(Rule::UnknownTemplate, &span, cause);
        let template = self.resolve(&written).map_err(unreadable).and_then(|path| {
            self.read(&path, uses.as_ref()).map_err(|error| match error {
                ReadError::Invalid(problem) => problem,
                ReadError::Io { .. } => unreadable(error.to_string()).with_help(RELATIVE),
            })
        });
        template.map_err(|problem| self.diagnostics.push(problem)).ok()
    }

    /// Brings in the files that a template imports, unless it was included with them. Paths are as for `include`.
    pub(super) fn with_imports(&mut self, mut template: Value) -> Option<Value> {
        let mut files = ImportedFiles::default();
        let outcome = import::resolve(&mut template, (INLINE, ""), &mut |importer, path, span| {
            if importer == INLINE {
                let path = self.resolve(path).map_err(|cause| import::unreadable(span, &cause))?;
                let explain =
                    |it: Diagnostic| if path.exists() { it } else { it.with_help(RELATIVE) };
                return files.fetch("", &path.to_string_lossy(), span).map(Some).map_err(explain);
            }
            files.fetch(importer, path, span).map(Some)
        });
        self.depend_on(&files.paths);
        self.diagnostics.extend(files.warnings);
        outcome.map(|()| template).map_err(|problem| self.diagnostics.push(problem)).ok()
    }

    fn depend_on(&mut self, paths: &[PathBuf]) {
        let files = paths.iter().filter(|path| path.is_file());
        self.dependencies.files.extend(files.filter_map(|path| Some(path.to_str()?.to_owned())));
    }

    fn read(&mut self, path: &Path, uses: Option<&Address>) -> Result<Value, ReadError> {
        let contents = files::read(path)?;
        self.depend_on(contents.paths());
        let template = contents.template(uses)?;
        self.diagnostics.extend(contents.diagnostics_for(uses));
        Ok(template)
    }

    /// A path starts at the crate, or at the folder in a variable, as in `$OUT_DIR/lamp.snbt`.
    fn resolve(&mut self, written: &str) -> Result<PathBuf, String> {
        let named = written.strip_prefix('$').and_then(|rest| rest.split_once('/'));
        self.dependencies.variables.extend(named.map(|(variable, _)| variable.to_owned()));
        let (variable, rest) = named.unwrap_or(("CARGO_MANIFEST_DIR", written));
        let base = env::var_os(variable).ok_or_else(|| format!("`{variable}` is not set"))?;
        std::path::absolute(Path::new(&base).join(rest)).map_err(|cause| cause.to_string())
    }

    fn address(&mut self, tokens: &[TokenTree]) -> Option<Address> {
        match self.string(tokens, "`uses` takes an address in quotes")?.parse::<Address>() {
            Ok(address) => Some(address),
            Err(error) => self.syntax(tokens, error.to_string()),
        }
    }

    fn string(&mut self, tokens: &[TokenTree], expected: &str) -> Option<String> {
        let text = match &unwrapped(tokens)[..] {
            [only @ TokenTree::Literal(_)] => text_of(only),
            _ => None,
        };
        text.or_else(|| self.syntax(tokens, expected))
    }
}
