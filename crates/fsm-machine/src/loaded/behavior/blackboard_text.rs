//! What a template can say about a blackboard, parsed once when it is loaded.

use std::cmp::Ordering;

use fsm_template::binding::{exactly, words};

use crate::behavior::blackboard::{Blackboard, FromNote, Note};
use crate::loaded::args::Args;

/// A command.
pub(super) enum Edit {
    Set(String, Note),
    Add(String, Note),
    Remove(String),
}

/// A predicate: a key, and perhaps which orders pass against which value.
pub(super) struct Question(String, Option<(&'static [Ordering], Note)>);

/// An input.
pub(super) struct Key(String);

/// `word` is the last of `text`. In quotes it is text, whatever it looks like.
fn note(word: &str, text: &str) -> Note {
    let number = || word.parse().ok().filter(|it: &f64| it.is_finite()).map(Note::Float);
    let plain = word
        .parse()
        .map(Note::Bool)
        .ok()
        .or_else(|| word.parse().map(Note::Int).ok())
        .or_else(number);
    plain.filter(|_| !text.ends_with('"')).unwrap_or_else(|| word.into())
}

impl Args for Edit {
    fn parse(text: &str) -> Result<Self, String> {
        match words(text)?[..] {
            ["set", key, value] => Ok(Self::Set(key.into(), note(value, text))),
            ["add", key, value] => match note(value, text) {
                number @ (Note::Int(_) | Note::Float(_)) => Ok(Self::Add(key.into(), number)),
                _ => Err(format!("`{value}` is not a number")),
            },
            ["remove", key] => Ok(Self::Remove(key.into())),
            _ => Err("it takes `set KEY VALUE`, `add KEY NUMBER` or `remove KEY`".into()),
        }
    }
}

impl Edit {
    /// Only removing what is not there fails.
    pub(super) fn apply(&self, board: &mut Blackboard) -> Result<bool, String> {
        match self {
            Self::Set(key, value) => board.set(key, value.clone()),
            Self::Remove(key) => return Ok(board.remove(key).is_some()),
            Self::Add(key, amount) => {
                let before = board.get(key).unwrap_or(&Note::Int(0));
                let sum = match (before, amount) {
                    (Note::Int(before), Note::Int(amount)) => {
                        before.checked_add(*amount).map(Note::Int)
                    }
                    _ => number(before).zip(number(amount)).map(|(a, b)| Note::Float(a + b)),
                };
                board.set(
                    key,
                    sum.ok_or_else(|| {
                        format!("cannot add {amount:?} to `{key}`, which is {before:?}")
                    })?,
                );
            }
        }
        Ok(true)
    }
}

impl Args for Question {
    fn parse(text: &str) -> Result<Self, String> {
        use Ordering::{Equal, Greater, Less};
        let (key, operator, value) = match words(text)?[..] {
            [key] => return Ok(Self(key.into(), None)),
            [key, operator, value] => (key, operator, value),
            _ => return Err("it takes `KEY`, or a comparison such as `KEY > 0`".into()),
        };
        let passing: &[_] = match operator {
            "==" => &[Equal],
            "!=" => &[Less, Greater],
            "<" => &[Less],
            "<=" => &[Less, Equal],
            ">" => &[Greater],
            ">=" => &[Greater, Equal],
            _ => {
                return Err(format!("`{operator}` is none of `==`, `!=`, `<`, `<=`, `>` and `>=`"));
            }
        };
        Ok(Self(key.into(), Some((passing, note(value, text)))))
    }
}

impl Question {
    pub(super) fn holds(&self, board: &Blackboard) -> bool {
        board.get(&self.0).is_some_and(|found: &Note| match &self.1 {
            None => *found != Note::Bool(false),
            Some((passing, value)) => compare(found, value).is_some_and(|it| passing.contains(&it)),
        })
    }
}

impl Args for Key {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(Self(exactly(1, text)?[0].into()))
    }
}

impl Key {
    pub(super) fn read(&self, board: &Blackboard) -> f64 {
        board.get(&self.0).unwrap_or_else(|| board.get::<bool>(&self.0).unwrap_or(false).into())
    }
}

fn number(note: &Note) -> Option<f64> {
    f64::from_note(note)
}

fn compare(found: &Note, value: &Note) -> Option<Ordering> {
    match (found, value) {
        (Note::Bool(a), Note::Bool(b)) => Some(a.cmp(b)),
        (Note::Int(a), Note::Int(b)) => Some(a.cmp(b)),
        (Note::Text(a), Note::Text(b)) => Some(a.cmp(b)),
        _ => number(found)?.partial_cmp(&number(value)?),
    }
}
