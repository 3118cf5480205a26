//! The text of an expression in a part, which arguments have been pasted into.

use std::ops::Range;

use fsm_expression::is_in_name;
use fsm_value::Span;
use fsm_value::sort::Arrange;

/// An expression's text, with each argument that is an expression itself in parentheses.
pub(super) struct Grouped<'a> {
    pub(super) text: String,
    span: &'a Span,
    /// Where those parentheses are.
    added: Vec<usize>,
}

impl<'a> Grouped<'a> {
    pub(super) fn new(written: &str, span: &'a Span) -> Self {
        let mut parentheses = Vec::new();
        for argument in span.pasted().iter().filter(|it| is_operand(written, &it.bytes)) {
            parentheses.extend([(argument.bytes.start, '('), (argument.bytes.end, ')')]);
        }
        parentheses.arrange();
        let (mut text, mut added, mut copied) = (String::new(), Vec::new(), 0);
        for (place, parenthesis) in parentheses {
            text.push_str(&written[std::mem::replace(&mut copied, place)..place]);
            added.push(text.len());
            text.push(parenthesis);
        }
        Self { text: text + &written[copied..], span, added }
    }

    /// Where some bytes were written, which tells what a name there means.
    pub(super) fn place(&self, bytes: Range<usize>) -> Span {
        let [start, end] = [bytes.start, bytes.end]
            .map(|place| place - self.added.partition_point(|&added| added < place));
        let mut innermost_first = self.span.pasted().iter().rev();
        match innermost_first.find(|it| it.bytes.start <= start && end <= it.bytes.end) {
            Some(argument) => argument.span.clone(),
            None => self.span.part(&self.text, bytes),
        }
    }
}

/// Whether these bytes are more than one name or number, and stand where one could. An argument may also be an operator, or
/// a piece of a name.
fn is_operand(text: &str, bytes: &Range<usize>) -> bool {
    let ends_operand = |text: &str| text.trim_end().ends_with(|it| is_in_name(it) || it == ')');
    let begins_operand =
        |text: &str| text.trim_start().starts_with(|it| is_in_name(it) || it == '(');
    let argument = text[bytes.clone()].trim();
    argument.contains(|it| !is_in_name(it) && it != '.')
        && begins_operand(argument.trim_start_matches(['!', '-']))
        && ends_operand(argument)
        && !ends_operand(&text[..bytes.start])
        && !begins_operand(&text[bytes.end..])
}
