//! JSON, with a place for every value. Comments and trailing commas are allowed.

use std::sync::Arc;

use fsm_template::snbt::Linter;
use fsm_template::{
    Compound, Diagnostic, Diagnostics, Field, MAX_NESTING, MAX_VALUES, Rule, SCHEMA_KEY, Source,
    Span, Value, text,
};
use jsonc_parser::ast::ObjectProp;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast, parse_to_ast};

use super::notation::markdown::unfenced;

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    let source = Source::text(name, unfenced(text::decode(name, bytes)?));
    let text = source.contents().unwrap_or_default();
    check_limits(&source, text)?;
    let parsed = parse_to_ast(text, &CollectOptions::default(), &OPTIONS);
    let root = parsed.map_err(|error| syntax(&source, &error))?.value;
    let root =
        root.ok_or_else(|| Diagnostic::new(Rule::Syntax, &source.span(0..0), "the file is empty"))?;
    Converter { source: &source, linter: Linter::new(warnings) }.value(root)
}

/// Counts tokens before any tree is built. Mistakes are left for the parser to describe.
fn check_limits(source: &Arc<Source>, text: &str) -> Result<(), Diagnostic> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut depth, mut values) = (0_usize, 1);
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::OpenBrace | Token::OpenBracket => (depth, values) = (depth + 1, values + 1),
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            Token::Comma => values += 1,
            _ => continue,
        }
        let message = if depth > MAX_NESTING {
            format!("values are nested more than {MAX_NESTING} deep")
        } else if values > MAX_VALUES {
            format!("there are more than {MAX_VALUES} values")
        } else {
            continue;
        };
        let span = source.span(scanner.token_start()..scanner.token_end());
        return Err(Diagnostic::new(Rule::TooLarge, &span, message));
    }
    Ok(())
}

fn syntax(source: &Arc<Source>, error: &ParseError) -> Diagnostic {
    let span = source.span(error.range().start..error.range().end);
    let mut message = error.kind().to_string();
    message.get_mut(..1).map(str::make_ascii_lowercase);
    let problem = Diagnostic::new(Rule::Syntax, &span, message);
    match error.kind() {
        ParseErrorKind::UnexpectedWord
        | ParseErrorKind::ExpectedStringObjectProperty
        | ParseErrorKind::SingleQuotedStringsNotAllowed => {
            problem.with_help("in JSON, keys and text need double quotes")
        }
        ParseErrorKind::NestingDepthExceeded => problem.with_rule(Rule::TooLarge),
        _ => problem,
    }
}

struct Converter<'a> {
    source: &'a Arc<Source>,
    linter: Linter<'a>,
}

impl Converter<'_> {
    fn value(&mut self, node: ast::Value<'_>) -> Result<Value, Diagnostic> {
        let span = self.span(&node);
        let value = match node {
            ast::Value::StringLit(text) => text.value.into_owned().into(),
            ast::Value::BooleanLit(flag) => flag.value.into(),
            ast::Value::NumberLit(digits) => number(digits.value, &span)?,
            ast::Value::Array(array) => self.list(array.elements)?,
            ast::Value::Object(object) => self.compound(object.properties)?,
            ast::Value::NullKeyword(_) => return Err(null(&span)),
        };
        Ok(Value { span, ..value })
    }

    fn list(&mut self, elements: Vec<ast::Value<'_>>) -> Result<Value, Diagnostic> {
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            items.push(self.value(element)?);
        }
        Ok(items.into())
    }

    /// A key whose value is `null` counts as left out.
    fn compound(&mut self, properties: Vec<ObjectProp<'_>>) -> Result<Value, Diagnostic> {
        let mut fields = Vec::with_capacity(properties.len());
        for ObjectProp { name, value, .. } in properties {
            if name.as_str() != SCHEMA_KEY && !matches!(value, ast::Value::NullKeyword(_)) {
                let key_span = self.span(&name);
                fields.push(Field { key: name.into_string(), key_span, value: self.value(value)? });
            }
        }
        let (compound, replaced) = Compound::from_fields(fields);
        self.linter.repeated_keys(&compound, &replaced);
        Ok(compound.into())
    }

    fn span(&self, node: &impl Ranged) -> Span {
        self.source.span(node.start()..node.end())
    }
}

fn number(digits: &str, span: &Span) -> Result<Value, Diagnostic> {
    let value = if digits.contains(['.', 'e', 'E']) {
        digits.parse::<f64>().ok().filter(|float| float.is_finite()).map(Value::from)
    } else {
        digits.parse().ok().map(Value::of_integer)
    };
    value.ok_or_else(|| Diagnostic::new(Rule::Syntax, span, "this number is out of range"))
}

fn null(span: &Span) -> Diagnostic {
    Diagnostic::new(Rule::Syntax, span, "`null` can only be the value of a key")
        .with_help("remove it")
}
