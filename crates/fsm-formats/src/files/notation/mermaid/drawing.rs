//! The boxes and arrows of a diagram, placed as Mermaid places them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use fsm_template::{
    Compound, Diagnostic, Diagnostics, MAX_NESTING, Rule, Source, Span, Value, snbt,
};

use super::budget::Budget;
use super::statement::{self, START_OR_END, Statement};
use super::text::decoded_lines;
use crate::files::lines::Lines;
use crate::files::notation::label::Label;
use crate::files::notation::placed::error;

/// The node of the diagram itself.
pub(super) const ROOT: usize = 0;

/// A state takes two levels of nesting, and its transitions a few more.
pub(super) const MAX_DEPTH: usize = MAX_NESTING / 2 - 4;

pub(super) const LABEL_HELP: &str = "a label reads `signal [guard] / action`";

/// About what a line comes to.
const VALUES_PER_LINE: usize = 4;

pub(super) struct Drawing<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    pub(super) arrows: Vec<Arrow>,
    by_id: HashMap<&'a str, usize>,
    /// The bodies that are open, innermost last.
    open: Vec<(Place, Span)>,
    /// The state that the line before has declared.
    declared: Option<usize>,
}

/// One region of a node's body.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) node: usize,
    pub(super) region: usize,
}

#[derive(Default)]
pub(super) struct Node<'a> {
    pub(super) id: &'a str,
    /// Where it is declared, or else first mentioned.
    pub(super) span: Span,
    is_declared: bool,
    /// The first line of its title.
    pub(super) title: Option<String>,
    /// The other lines of that, and its descriptions.
    pub(super) lines: Vec<(String, Span)>,
    pub(super) stereotype: Option<Stereotype>,
    pub(super) place: Place,
    /// How many regions its body has after the first.
    pub(super) dividers: usize,
    /// What comments give it.
    pub(super) keys: Compound,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stereotype {
    Choice,
    Fork,
}

/// An end that is `[*]` has no node.
pub(super) struct Arrow {
    pub(super) from: Option<usize>,
    pub(super) to: Option<usize>,
    pub(super) place: Place,
    pub(super) label: String,
    pub(super) span: Span,
}

impl Arrow {
    pub(super) fn read_label(&self) -> Result<Label<'_>, Diagnostic> {
        Label::parse(&self.label).map_err(|problem| error(&self.span, problem, LABEL_HELP))
    }
}

impl<'a> Drawing<'a> {
    /// Of the lines before the `header`, only comments are read.
    pub(super) fn read(
        source: &Arc<Source>,
        header: Range<usize>,
        mut lines: Lines<'a>,
        budget: &mut Budget,
        warnings: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let diagram = Node { span: source.span(header.clone()), ..Node::default() };
        let (arrows, by_id, open, declared) = Default::default();
        let (mut drawing, mut comments) =
            (Self { nodes: vec![diagram], arrows, by_id, open, declared }, Vec::new());
        while let Some((at, line)) = lines.next() {
            let span = source.span(at..at + line.len());
            if let Some((id, text)) = comment_with_keys(line) {
                let start = at + line.len() - text.len();
                let keys = snbt::parse_with(
                    text,
                    |it| source.span(start + it.start..start + it.end),
                    warnings,
                )?;
                budget.spend(text.len() / 2, &span)?;
                comments.push((id, keys, span));
            } else if at > header.start
                && let Some(end) = drawing.add(line, &span, budget)?
                && !lines.any(|(_, line)| line.ends_with(end))
            {
                return Err(error(&span, "this is never ended", &format!("end it with `{end}`")));
            }
        }
        if let Some((_, span)) = drawing.open.last() {
            return Err(error(span, "this `{` is never closed", "add a line with `}`"));
        }
        for (id, keys, span) in comments {
            drawing.add_keys(id, &keys, &span)?;
        }
        Ok(drawing)
    }

    /// Those of a comment. With no id, they are the diagram's own.
    fn add_keys(&mut self, id: &str, keys: &Value, span: &Span) -> Result<(), Diagnostic> {
        let Some(&node) = (if id.is_empty() { Some(&ROOT) } else { self.by_id.get(id) }) else {
            let message = format!("no state has the id `{id}`");
            return Err(error(span, message, "write the id that its arrows use"));
        };
        let Some(keys) = keys.as_compound() else {
            return Err(error(span, "this comment has no keys", "write `%% fsm: { key: value }`"));
        };
        for key in keys {
            self.nodes[node].keys.insert(key.clone());
        }
        Ok(())
    }

    /// Gives the end of the passage that the line begins, if it does.
    fn add(
        &mut self,
        mut line: &'a str,
        span: &Span,
        budget: &mut Budget,
    ) -> Result<Option<&'static str>, Diagnostic> {
        let mut closes = 0;
        while !line.is_empty() {
            let statement = statement::parse(line)
                .map_err(|help| error(span, "this line cannot be understood", help))?;
            let declared = self.declared.take();
            budget.spend(VALUES_PER_LINE + line.len() / 16, span)?;
            line = "";
            match statement {
                Statement::Arrow { from, to, label } => {
                    let mut end =
                        |id| (id != START_OR_END).then(|| self.mention(id, span)).transpose();
                    let (from, to, label) = (end(from)?, end(to)?, decoded_lines(label).join(" "));
                    self.arrows.push(Arrow {
                        from,
                        to,
                        place: self.place(),
                        label,
                        span: span.clone(),
                    });
                }
                Statement::Mention { id, text } => {
                    let node = self.mention(id, span)?;
                    self.describe(node, decoded_lines(text), span);
                }
                Statement::State { id, title, stereotype, text, body } => {
                    let node = self.declare(id, title, stereotype, span)?;
                    self.describe(node, decoded_lines(text), span);
                    self.declared = body.is_none().then_some(node);
                    if let Some(body) = body {
                        self.open.push((Place { node, region: 0 }, span.clone()));
                        line = body
                            .strip_suffix('}')
                            .inspect(|_| closes += 1)
                            .unwrap_or(body)
                            .trim_end();
                    }
                }
                Statement::Open => {
                    let node = declared.ok_or_else(|| {
                        error(span, "this `{` belongs to no state", "write `state A {`")
                    })?;
                    self.open.push((Place { node, region: 0 }, span.clone()));
                }
                Statement::Close => closes += 1,
                Statement::NextRegion => self.next_region(span)?,
                Statement::Passage(end) => return Ok(Some(end)),
                Statement::Nothing => {}
            }
        }
        let left = self.open.len().checked_sub(closes);
        self.open
            .truncate(left.ok_or_else(|| error(span, "this `}` closes nothing", "remove it"))?);
        Ok(None)
    }

    fn place(&self) -> Place {
        self.open.last().map(|it| it.0).unwrap_or_default()
    }

    fn next_region(&mut self, span: &Span) -> Result<(), Diagnostic> {
        let outside =
            || error(span, "regions need a state around them", "put them in `state Active { … }`");
        let (place, _) = self.open.last_mut().ok_or_else(outside)?;
        place.region += 1;
        self.nodes[place.node].dividers = self.nodes[place.node].dividers.max(place.region);
        Ok(())
    }

    /// A state belongs to the last body that mentions it, unless that lies inside it.
    fn mention(&mut self, id: &'a str, span: &Span) -> Result<usize, Diagnostic> {
        if id == START_OR_END {
            return Err(error(span, "`[*]` is no state", "use it only at an end of an arrow"));
        }
        if id.contains(['[', ']']) {
            let help =
                "for a history state, write `state \"H\" as h` inside the state that it remembers";
            return Err(error(span, format!("`{id}` is no id"), help));
        }
        let node = *self.by_id.entry(id).or_insert(self.nodes.len());
        if node == self.nodes.len() {
            self.nodes.push(Node { id, span: span.clone(), ..Node::default() });
        }
        let place = self.place();
        let mut around =
            std::iter::successors(Some(place.node), |&it| Some(self.nodes[it].place.node));
        match around.by_ref().take(MAX_DEPTH).find(|it| [ROOT, node].contains(it)) {
            Some(ROOT) if place.node != ROOT => self.nodes[node].place = place,
            Some(_) => {}
            None => return Err(too_deep(span)),
        }
        Ok(node)
    }

    fn declare(
        &mut self,
        id: &'a str,
        title: Option<&str>,
        stereotype: Option<&str>,
        span: &Span,
    ) -> Result<usize, Diagnostic> {
        let index = self.mention(id, span)?;
        let (node, mut lines) =
            (&mut self.nodes[index], decoded_lines(title.unwrap_or_default()).into_iter());
        if !std::mem::replace(&mut node.is_declared, true) {
            node.span = span.clone();
        }
        node.title = lines.next().or(node.title.take());
        node.stereotype = match stereotype.map(str::to_lowercase).as_deref() {
            None => node.stereotype,
            Some("choice") => Some(Stereotype::Choice),
            Some("fork") => Some(Stereotype::Fork),
            Some("join") => {
                let help = "end each region in `[*]`, and draw an arrow labelled `done` from the state around them";
                return Err(error(span, "a join cannot be run", help));
            }
            Some(other) => {
                return Err(error(
                    span,
                    format!("no state is a `{other}`"),
                    "write `<<choice>>` or `<<fork>>`",
                ));
            }
        };
        self.describe(index, lines.collect(), span);
        Ok(index)
    }

    fn describe(&mut self, node: usize, lines: Vec<String>, span: &Span) {
        self.nodes[node].lines.extend(lines.into_iter().map(|line| (line, span.clone())));
    }
}

pub(super) fn too_deep(span: &Span) -> Diagnostic {
    Diagnostic::new(Rule::TooLarge, span, format!("states are nested more than {MAX_DEPTH} deep"))
}

/// The id, which may be empty, and the SNBT of `%% fsm id: { … }`.
fn comment_with_keys(line: &str) -> Option<(&str, &str)> {
    let (head, keys) = line.split_at(line.find('{')?);
    let mut words = head
        .strip_prefix("%%")?
        .split(|c: char| c.is_whitespace() || c == ':')
        .filter(|it| !it.is_empty());
    let (word, id) = (words.next()?, words.next().unwrap_or_default());
    (word.eq_ignore_ascii_case("fsm") && words.next().is_none()).then_some((id, keys))
}
