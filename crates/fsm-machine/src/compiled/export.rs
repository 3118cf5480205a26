//! A compiled machine's template as a value.

use fsm_formats::read_embedded;
use fsm_template::{Diagnostic, Rule, Span, Value, snbt};

use super::template::TemplateOf;
use super::traits::Compiled;

impl<M: Compiled> TemplateOf<M> {
    /// The template, for exporting or loading.
    ///
    /// ```
    /// # use fsm_runtime::{fsm, template::export};
    /// fsm! { Fuse for () { initial: Out, states: [{ name: Out, final: true }] } }
    ///
    /// let function = export::to_function(&Fuse::TEMPLATE.to_value()?, &"tnt:fsm fuse".parse()?)?;
    /// assert!(function.starts_with(r#"data modify storage tnt:fsm fuse set value {initial: "Out""#));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The template has Rust in it. The error names the first such hook.
    pub fn to_value(self) -> Result<Value, Diagnostic> {
        if let Some(rust) = M::FIRST_RUST {
            let message = format!("`{}` cannot be exported: {rust} is Rust", M::NAME);
            let problem = Diagnostic::new(Rule::CannotExport, &Span::default(), message);
            return Err(problem.with_help("only quoted commands and predicates can leave Rust"));
        }
        snbt::parse(M::NAME, M::SOURCE)
    }

    /// The template with its Rust as source text, for diagrams. It passes the same rules, but is
    /// not for running.
    #[must_use]
    pub fn to_sketch(self) -> Value {
        read_embedded(M::NAME, M::SOURCE)
    }
}
