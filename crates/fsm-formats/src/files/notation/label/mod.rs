//! Labels, which read `trigger [guard] / action`, as the keys of a transition.

pub(super) mod text;

use std::collections::HashSet;

use fsm_template::{Compound, Diagnostic, Field, Rule, Span, Value};

use self::text::{after_word, bracketed, split, unquoted, unquoted_chars};
use super::placed::{error, one_or_list, placed};

/// The ticks in a second, as in Minecraft, unless a file gives another number.
pub(super) const TICK_RATE: i32 = 20;

/// The deepest that conditions nest.
const MAX_DEPTH: usize = 100;

/// Comparisons as a word processor writes them.
const MATH_SIGNS: [char; 3] = ['≤', '≥', '≠'];

pub(super) const OR: [&str; 3] = [" or ", " OR ", "||"];
pub(super) const AND: [&str; 3] = [" and ", " AND ", "&&"];

/// The parts of a label, without their marks.
#[derive(Default)]
pub(super) struct Label<'a> {
    pub(super) trigger: &'a str,
    pub(super) guard: &'a str,
    pub(super) action: &'a str,
    /// `push`, `pop` or `internal`.
    pub(super) manner: Option<&'static str>,
}

impl<'a> Label<'a> {
    /// The error is what is wrong with it.
    pub(super) fn parse(text: &'a str) -> Result<Self, &'static str> {
        let ends_in = |word| {
            Some((text.strip_suffix(')')?.strip_suffix(word)?.strip_suffix('(')?, Some(word)))
        };
        let (text, manner) =
            ["push", "pop", "internal"].into_iter().find_map(ends_in).unwrap_or((text, None));
        let end = unquoted_chars(text).find(|&(_, c, depth)| depth == 0 && "[/".contains(c));
        let (trigger, rest) = text.split_at(end.map_or(text.len(), |it| it.0));
        let (guard, rest) = if rest.starts_with('[') {
            bracketed(rest, ['[', ']']).ok_or("this guard's `[` is never closed")?
        } else {
            ("", rest)
        };
        let action = rest.strip_prefix('/').or(rest.is_empty().then_some(""));
        let action = action.ok_or("only `/` and an action can follow a guard")?;
        // In `hp / max < 0.5`, the slash divides.
        if guard.is_empty()
            && is_comparison(without_if(text.trim()))
            && is_comparison(action)
            && !is_assignment(action.trim())
        {
            return Ok(Self { guard: text.trim(), manner, ..Self::default() });
        }
        Ok(Self { trigger: trigger.trim(), guard, action: action.trim(), manner })
    }
}

/// What the words of a label can mean on the state that it leaves.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) is_choice: bool,
    /// The conditions, such as `done`, that it can have. On any other state those are signals.
    pub(super) conditions: &'a [&'a str],
}

type TextTest = Box<dyn Fn(&str) -> bool>;

/// Reads the labels of one diagram or table.
#[derive(Default)]
pub(super) struct Labels {
    /// The variables, parameters, inputs and fields that are declared.
    pub(super) declared: HashSet<String>,
    /// The other names that comparisons read, once for each time.
    pub(super) undeclared: Vec<String>,
    pub(super) has_seconds: bool,
    /// Tells the text that is one predicate, whatever it would otherwise read as.
    pub(super) is_predicate: Option<TextTest>,
    /// That of the label that is being read.
    pub(super) span: Span,
}

impl Labels {
    /// All the keys but those for its target. It has no trigger if the label names none.
    pub(super) fn transition(
        &mut self,
        label: &Label<'_>,
        source: Source<'_>,
    ) -> Result<Compound, Diagnostic> {
        let (mut fields, mut guards) = (Compound::default(), Vec::new());
        if let Some((key, value)) = self.trigger(label.trigger, source, &mut guards)? {
            fields.insert(Field::new(key, value));
        }
        guards.push(label.guard);
        if let Some(guard) = self.all_of(&guards)? {
            fields.insert(Field::new("when", guard));
        }
        let mut actions = Vec::new();
        for action in self.actions(label.action) {
            match action.fields().find(|it| it.key == "reset") {
                Some(reset) => fields.insert(reset.clone()),
                None => actions.push(action),
            }
        }
        if let Some(actions) = one_or_list("action", actions) {
            fields.insert(actions);
        }
        Ok(fields)
    }

    /// The key and the value of a trigger. What the text says of conditions is added to `guards`.
    fn trigger<'t>(
        &mut self,
        text: &'t str,
        source: Source<'_>,
        guards: &mut Vec<&'t str>,
    ) -> Result<Option<(&'static str, Value)>, Diagnostic> {
        let word = text.to_lowercase();
        Ok(if source.is_choice {
            guards.push(text);
            Some(("condition", self.text("always")))
        } else if let Some(signal) = unquoted(text) {
            Some(("on", self.text(signal)))
        } else if word == "always" || source.conditions.contains(&word.as_str()) {
            Some(("condition", self.text(word)))
        } else if text == "condition done" {
            Some(("condition", self.text("done")))
        } else if let Some(delay) = self.timer(text)? {
            Some(delay)
        } else if let Some(condition) = after_word(text, "becomes") {
            Some(("becomes", self.condition(condition, 0)?))
        } else if text.is_empty() || without_if(text) != text || is_comparison(text) {
            guards.push(text);
            None
        } else if is_else(text) {
            None
        } else {
            let parts = split(text, &[" if ", " when "]);
            guards.extend_from_slice(&parts[1..]);
            Some(("on", self.signal(parts[0])?))
        })
    }

    /// One condition for some guards, unless each is empty or an `else`.
    fn all_of(&mut self, guards: &[&str]) -> Result<Option<Value>, Diagnostic> {
        let mut all = Vec::new();
        for guard in guards {
            if !guard.is_empty() && !is_else(guard) {
                all.push(self.guard(guard)?);
            }
        }
        Ok(if all.len() > 1 { Some(self.one("all", all)) } else { all.pop() })
    }

    pub(super) fn guard(&mut self, text: &str) -> Result<Value, Diagnostic> {
        self.condition(if self.is_predicate(text) { text } else { without_if(text) }, 0)
    }

    fn is_predicate(&self, text: &str) -> bool {
        self.is_predicate.as_ref().is_some_and(|test| test(text))
    }

    /// Commands, assignments and raises, with `;` between them.
    pub(super) fn actions(&self, text: &str) -> Vec<Value> {
        let action = |text: &str| {
            let keyed = |key| Some(self.one(key, literal(after_word(text, key)?)));
            let counted = |sign| {
                text.strip_suffix(sign)
                    .filter(|it: &&str| !it.is_empty() && it.chars().all(is_in_word))
            };
            match ["raise", "emit_owner", "reset"].into_iter().find_map(keyed) {
                Some(action) if text.starts_with(char::is_lowercase) => action,
                _ if is_assignment(text) => self.one("set", text),
                _ if let Some(name) = counted("++") => self.one("set", format!("{name} += 1")),
                _ if let Some(name) = counted("--") => self.one("set", format!("{name} -= 1")),
                _ => self.text(literal(text)),
            }
        };
        split(text, &[";"]).into_iter().filter(|it| !it.is_empty()).map(action).collect()
    }

    fn signal(&mut self, name: &str) -> Result<Value, Diagnostic> {
        let last = name.rfind(|c: char| c.is_ascii_digit()).and_then(|at| name[..at].rfind(' '));
        let has_unit = name.ends_with(char::is_alphabetic);
        if has_unit && last.is_some_and(|at| self.time(name[at..].trim()).is_some())
            || name.contains(MATH_SIGNS)
        {
            let help = "write such as `after 5s` or `[health <= 0]`, or put the name of a signal in quotes";
            return Err(error(
                &self.span,
                format!("`{name}` does not read as the name of a signal"),
                help,
            ));
        }
        Ok(self.text(name))
    }

    /// `after …`, `every …`, or a bare time such as `30s`.
    fn timer(&mut self, text: &str) -> Result<Option<(&'static str, Value)>, Diagnostic> {
        let keyed = |key| Some((key, after_word(text, key)?));
        let Some((key, written)) = ["after", "every"].into_iter().find_map(keyed) else {
            let has_unit = text.ends_with(char::is_alphabetic);
            return Ok(has_unit.then(|| self.time(text)).flatten().map(|it| ("after", it)));
        };
        let (amount, unit) = bracketed(written, ['(', ')']).unwrap_or((written, ""));
        let is_computed =
            is_expression(amount) && names(amount).all(|it| self.declared.contains(it));
        let delay = match (self.time(&format!("{amount}{unit}")), unit) {
            (Some(time), _) => time,
            (None, "") if is_computed => self.text(amount),
            (None, "seconds") if is_computed => {
                self.has_seconds = true;
                self.one("seconds", amount)
            }
            _ if written.starts_with(char::is_alphabetic)
                && !written.contains(|c: char| c.is_ascii_digit()) =>
            {
                return Ok(None);
            }
            _ => {
                let help = "write such as `after 20`, for ticks, or add `ms`, `s` or `min`; put the name of a signal in quotes";
                return Err(error(&self.span, format!("`{written}` is no delay"), help));
            }
        };
        Ok(Some((key, delay)))
    }

    fn time(&mut self, text: &str) -> Option<Value> {
        let (number, unit) = text
            .split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        let seconds = match unit.trim().to_lowercase().as_str() {
            "" | "t" | "tick" | "ticks" => {
                return Some(placed(Value::of_integer(number.parse().ok()?), &self.span));
            }
            "ms" | "millisecond" | "milliseconds" => number.parse::<f64>().ok()? / 1000.0,
            "s" | "sec" | "secs" | "second" | "seconds" => number.parse().ok()?,
            "min" | "minute" | "minutes" => number.parse::<f64>().ok()? * 60.0,
            _ => return None,
        };
        self.has_seconds = true;
        Some(self.one("seconds", seconds))
    }

    fn condition(&mut self, text: &str, depth: usize) -> Result<Value, Diagnostic> {
        if depth > MAX_DEPTH {
            return Err(Diagnostic::new(
                Rule::TooLarge,
                &self.span,
                "this condition is nested too deeply",
            ));
        }
        if self.is_predicate(text) {
            return Ok(self.text(text));
        }
        if let Some((inner, "")) = bracketed(text, ['(', ')']) {
            return self.condition(inner, depth + 1);
        }
        if is_expression(text) && names(text).all(|it| self.declared.contains(it)) {
            return Ok(self.one("if", text));
        }
        for (key, separators) in [("any", OR), ("all", AND)] {
            let parts = split(text, &separators);
            if parts.len() > 1 {
                let mut conditions = Vec::new();
                for part in parts {
                    conditions.push(self.condition(part, depth + 1)?);
                }
                return Ok(self.one(key, conditions));
            }
        }
        if let Some(inner) = after_word(text, "not").or_else(|| text.strip_prefix('!')) {
            return self.condition(inner.trim(), depth + 1).map(|it| self.one("not", it));
        }
        if is_comparison(text) {
            self.undeclared.extend(names(text).map(str::to_owned));
            return Ok(self.one("if", text));
        }
        self.test(text)
    }

    fn test(&self, text: &str) -> Result<Value, Diagnostic> {
        let keyed = |key: &str| {
            Some(self.one(key, literal(text.strip_prefix(key)?.strip_prefix(' ')?.trim())))
        };
        let chance = || Some(self.one("chance", after_word(text, "chance")?.parse::<f64>().ok()?));
        Ok(match text {
            "" => {
                return Err(error(
                    &self.span,
                    "a part of this condition is missing",
                    "write such as `[near and not hurt]`",
                ));
            }
            _ if unquoted_chars(text).any(|it| MATH_SIGNS.contains(&it.1)) => {
                let help = "write `<=`, `>=` or `!=`, or put the name of a predicate in quotes";
                return Err(error(
                    &self.span,
                    format!("`{text}` has a sign that no expression has"),
                    help,
                ));
            }
            "always" => self.one("all", Vec::<Value>::new()),
            "never" => self.one("any", Vec::<Value>::new()),
            _ => ["in", "tag", "command"]
                .into_iter()
                .find_map(keyed)
                .or_else(chance)
                .unwrap_or_else(|| self.text(literal(text))),
        })
    }

    fn text(&self, text: impl Into<String>) -> Value {
        placed(text.into(), &self.span)
    }

    /// A compound with one key.
    pub(super) fn one(&self, key: &str, value: impl Into<Value>) -> Value {
        placed(Compound::from_iter([Field::new(key, placed(value, &self.span))]), &self.span)
    }
}

pub(super) fn is_else(text: &str) -> bool {
    ["else", "otherwise"].iter().any(|it| text.eq_ignore_ascii_case(it))
}

fn without_if(text: &str) -> &str {
    after_word(text, "if").or_else(|| after_word(text, "when")).unwrap_or(text)
}

pub(super) fn literal(text: &str) -> String {
    unquoted(text).unwrap_or_else(|| text.to_owned())
}

pub(super) fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_.".contains(c)
}

/// Whether it has only what an expression has, and never two words in a row.
fn is_expression(text: &str) -> bool {
    let words = text.split_whitespace();
    !text.is_empty()
        && !words.clone().any(|it| ["and", "or", "not"].contains(&it))
        && text.chars().all(|c| is_in_word(c) || c.is_whitespace() || "+-*/%<>=!&|(),".contains(c))
        && !words
            .clone()
            .zip(words.skip(1))
            .any(|(a, b)| a.ends_with(is_in_word) && b.starts_with(is_in_word))
}

pub(super) fn is_comparison(text: &str) -> bool {
    is_expression(text) && text.contains(['<', '>', '='])
}

pub(super) fn is_assignment(text: &str) -> bool {
    let operator = text
        .trim_start_matches(is_in_word)
        .trim_start()
        .trim_start_matches(['+', '-', '*', '/', '%']);
    text.starts_with(is_in_word) && operator.starts_with('=') && !operator.starts_with("==")
}

/// The names that an expression reads and that need declaring. One that is called with no arguments is no function of ours.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    let starts = text
        .char_indices()
        .filter(|&(at, c)| (c.is_alphabetic() || c == '_') && !text[..at].ends_with(is_in_word));
    starts.filter_map(|(at, _)| {
        let rest = text[at..].trim_start_matches(is_in_word);
        let (name, rest) = (&text[at..text.len() - rest.len()], rest.trim_start());
        let is_function = rest.starts_with('(') && !rest.starts_with("()");
        (!is_function && !["true", "false", "ticks"].contains(&name)).then_some(name)
    })
}
