//! The imports that are paths of Rust's. `carrier.rs` tells how their tokens get here.

use std::collections::{HashSet, VecDeque};

use fsm_template::{Data, Diagnostic, Rule, Value};
use proc_macro2::{TokenStream, TokenTree};

use super::Parsed;
use crate::carrier::{Carrier, Contents};

impl Parsed {
    /// Puts what was delivered in place of each path. The error is the first path that has yet to be asked.
    pub(super) fn add_delivered(
        &mut self,
        template: &mut Value,
        mut delivered: impl Iterator<Item = Carrier>,
    ) -> Result<(), TokenStream> {
        let Data::Compound(fields) = &mut template.data else { return Ok(()) };
        let Some(imports) = fields.get_mut("import") else { return Ok(()) };
        let (mut open, mut all) =
            (imports.one_or_many().iter().cloned().collect::<VecDeque<_>>(), Vec::new());
        let mut seen = HashSet::new();
        while let Some(import) = open.pop_front() {
            let Data::Code(code) = &import.data else {
                all.push(import);
                continue;
            };
            let path: TokenStream =
                self.fragments.expressions[code.id].tokens.iter().cloned().collect();
            if syn::parse2::<syn::Path>(path.clone()).is_err() {
                let problem =
                    Diagnostic::new(Rule::InvalidImport, &import.span, "this is no path of Rust's");
                self.diagnostics.push(problem.with_help("a file's path needs quotes"));
                continue;
            }
            let carrier = delivered.next().ok_or(path)?;
            if !carrier.holds(Contents::Parts) {
                let problem =
                    Diagnostic::new(Rule::InvalidImport, &import.span, "this holds no parts");
                self.diagnostics.push(problem.with_help("a vocabulary goes under `vocabulary`"));
                continue;
            }
            let Carrier { id, body } = carrier;
            if let Some(mut library) =
                seen.insert(id).then(|| self.value(&[body.into()], 0)).flatten()
                && let Data::Compound(fields) = &mut library.data
            {
                open.extend(
                    fields.remove("import").iter().flat_map(|it| it.value.one_or_many()).cloned(),
                );
                all.push(library);
            }
        }
        imports.data = Data::List(all);
        Ok(())
    }

    /// What `fsm_parts!` holds.
    pub(super) fn library(&mut self, body: TokenTree) -> Option<Value> {
        let library = self.value(&[body], 0)?;
        let others =
            library.fields().filter(|it| !["parts", "subtrees", "import"].contains(&&*it.key));
        self.diagnostics.extend(others.map(|it| {
            let problem = Diagnostic::new(
                Rule::UnknownKey,
                &it.key_span,
                format!("`fsm_parts!` has no key `{}`", it.key),
            );
            problem.with_help("its keys are `parts`, `subtrees` and `import`")
        }));
        let files = library
            .get("import")
            .map_or(&[][..], Value::one_or_many)
            .iter()
            .filter(|it| it.as_str().is_some());
        self.diagnostics.extend(files.map(|it| {
            let problem =
                Diagnostic::new(Rule::InvalidImport, &it.span, "`fsm_parts!` cannot import a file");
            problem.with_help("import it in the `fsm!` that uses these parts")
        }));
        Some(library)
    }
}
