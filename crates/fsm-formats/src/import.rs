//! Replacing each `import` by the parts and subtrees that it brings in. A template then holds all that it needs.

use std::collections::HashSet;

use fsm_template::parts::lost_on_import;
use fsm_template::{Compound, Data, Diagnostic, Field, Rule, Span, Value};

use crate::storage::{Address, Storage};

/// The most files or addresses that one template imports, directly or through others.
pub const MAX_IMPORTS: usize = 256;

/// What an import has led to.
#[derive(Debug)]
pub struct Imported {
    /// What diagnostics call it, and what its own imports are relative to.
    pub name: String,
    /// What tells it from all others, however it was spelt.
    pub id: String,
    /// What it holds.
    pub value: Value,
}

/// Gives what an import leads to, by the name of its importer and its own text. It may leave one to somebody else.
pub type Fetch<'a> = dyn FnMut(&str, &str, &Span) -> Result<Option<Imported>, Diagnostic> + 'a;

/// Whether a template names anything that is yet to be brought in.
#[must_use]
pub fn has_imports(template: &Value) -> bool {
    imports_of(template).iter().any(|it| it.as_str().is_some())
}

/// Brings in the imports of a template that goes by a name and an id, and theirs in turn.
///
/// # Errors
///
/// One cannot be fetched, or leads back to its importer. The message has the chain that led there, and the template is
/// unchanged.
pub fn resolve(
    template: &mut Value,
    (name, id): (&str, &str),
    fetch: &mut Fetch<'_>,
) -> Result<(), Diagnostic> {
    if !has_imports(template) {
        return Ok(());
    }
    let mut resolver = Resolver {
        fetch,
        chain: vec![(name.into(), id.into())],
        seen: HashSet::new(),
        all: Vec::new(),
    };
    resolver.add_imports_of(template)?;
    if let Data::Compound(fields) = &mut template.data
        && let Some(imports) = fields.get_mut("import")
    {
        imports.data = Data::List(resolver.all);
    }
    Ok(())
}

/// The address that an import is, unless it is a path.
pub(crate) fn as_address(import: &str) -> Option<Address> {
    let is_drive = import.get(1..3).is_some_and(|it| it == ":/" || it == ":\\");
    import.parse().ok().filter(|_| import.contains(':') && !is_drive)
}

/// A problem with the import at `span`.
#[must_use]
pub fn unreadable(span: &Span, cause: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Rule::InvalidImport, span, format!("this cannot be imported: {cause}"))
}

impl Storage {
    /// Brings in what a template imports from other addresses here.
    ///
    /// # Errors
    ///
    /// As for [`resolve`].
    #[doc(hidden)]
    pub fn resolve_imports(
        &self,
        template: &mut Value,
        address: &Address,
    ) -> Result<(), Diagnostic> {
        let name = address.to_string();
        resolve(template, (&name, &name), &mut |_, text, span| {
            as_address(text).map(|it| self.imported(&it, span)).transpose()
        })
    }

    pub(crate) fn imported(&self, address: &Address, span: &Span) -> Result<Imported, Diagnostic> {
        let value = self.get(address).map_err(|cause| unreadable(span, &cause))?.into_owned();
        Ok(Imported { name: address.to_string(), id: address.to_string(), value })
    }
}

fn imports_of(value: &Value) -> &[Value] {
    value.get("import").map_or(&[], Value::one_or_many)
}

struct Resolver<'a, 'f> {
    fetch: &'a mut Fetch<'f>,
    /// The name and the id of each importer that is open, the template first.
    chain: Vec<(String, String)>,
    seen: HashSet<String>,
    /// What takes the place of the template's imports.
    all: Vec<Value>,
}

impl Resolver<'_, '_> {
    fn add_imports_of(&mut self, importer: &Value) -> Result<(), Diagnostic> {
        for import in imports_of(importer) {
            let name = self.chain.last().map(|(name, _)| name.clone()).unwrap_or_default();
            let fetched =
                import.as_str().map_or(Ok(None), |text| (self.fetch)(&name, text, &import.span));
            match fetched.map_err(|problem| self.with_chain(problem))? {
                Some(found) => self.add(found, &import.span)?,
                None => self.all.push(import.clone()),
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        Imported { name, id, value }: Imported,
        span: &Span,
    ) -> Result<(), Diagnostic> {
        let problem = |rule, message: String| Diagnostic::new(rule, span, message);
        if self.chain.iter().any(|(_, open)| *open == id) {
            let message =
                format!("this would never end: {} imports `{name}`", self.chain_in_words());
            return Err(problem(Rule::InvalidImport, message)
                .with_help("move what both need to a third file"));
        } else if !self.seen.insert(id.clone()) {
            return Ok(());
        } else if self.seen.len() > MAX_IMPORTS {
            return Err(problem(
                Rule::TooLarge,
                format!("the template has more than {MAX_IMPORTS} imports"),
            ));
        }
        let is_shared = |field: &&Field| ["parts", "subtrees"].contains(&field.key.as_str());
        let shared: Compound = value.fields().filter(is_shared).cloned().collect();
        if shared.is_empty() && value.get("import").is_none() {
            return Err(self.with_chain(unreadable(
                span,
                &format_args!("`{name}` has no `parts` and no `subtrees`"),
            )));
        }
        if let Some(problem) = lost_on_import(&value) {
            return Err(self.with_chain(problem));
        }
        self.all.push(Value { data: Data::Compound(shared), span: span.clone() });
        self.chain.push((name, id));
        self.add_imports_of(&value)?;
        self.chain.pop();
        Ok(())
    }

    fn chain_in_words(&self) -> String {
        self.chain.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(" imports ")
    }

    fn with_chain(&self, mut problem: Diagnostic) -> Diagnostic {
        if self.chain.len() > 1 {
            problem.message = format!("{} ({})", problem.message, self.chain_in_words());
        }
        problem
    }
}
