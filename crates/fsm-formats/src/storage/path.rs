//! The syntax of NBT paths.

use std::fmt;
use std::fmt::Write;
use std::str::FromStr;
use std::sync::Arc;

use fsm_template::snbt::Quoted;
use fsm_template::sort::Arrange;
use fsm_template::{Data, Diagnostics, MAX_NESTING, Span, Value, snbt};

use super::address_error::AddressError;
use super::size::Size;

/// A path into a compound, such as `states[{name: "off"}].transitions[-1]`. The empty path, which
/// is the default, is the root.
// Only the canonical text is kept. It gives equality, order and hashing, which filters lack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NbtPath(Arc<str>);

/// One step of a path.
pub(super) enum Node {
    /// `key`
    Key(String),
    /// `{filter}`, which tests the current value and goes no deeper. `[{filter}]` is
    /// [`Items::All`] followed by this.
    Filter(Value),
    /// `[…]`
    Items(Items),
}

#[derive(Clone, Copy)]
pub(super) enum Items {
    All,
    At(isize),
}

impl NbtPath {
    /// Whether the path is empty.
    #[must_use]
    pub(crate) fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The plain keys that start the path, and whether they are all of it.
    pub(crate) fn leading_keys(&self) -> (Vec<String>, bool) {
        let nodes = self.nodes();
        let length = nodes.len();
        let key = |node| if let Node::Key(key) = node { Some(key) } else { None };
        let keys: Vec<_> = nodes.into_iter().map_while(key).collect();
        let is_whole = keys.len() == length;
        (keys, is_whole)
    }

    pub(super) fn from_nodes(nodes: &[Node]) -> Self {
        let mut text = String::new();
        let mut nodes = nodes.iter().peekable();
        while let Some(node) = nodes.next() {
            let dot = if text.is_empty() { "" } else { "." };
            let _ = match node {
                Node::Key(key) if key.is_empty() || !key.chars().all(is_bare) => {
                    write!(text, "{dot}{}", Quoted(key))
                }
                Node::Key(key) => write!(text, "{dot}{key}"),
                Node::Filter(filter) => write!(text, "{filter}"),
                Node::Items(Items::At(index)) => write!(text, "[{index}]"),
                Node::Items(Items::All) => match nodes.next_if(|next| !next.descends()) {
                    Some(Node::Filter(filter)) => write!(text, "[{filter}]"),
                    _ => write!(text, "[]"),
                },
            };
        }
        Self(text.into())
    }

    pub(super) fn nodes(&self) -> Vec<Node> {
        Reader::read(&self.0).expect("the canonical form of a path parses")
    }
}

impl Node {
    pub(super) fn descends(&self) -> bool {
        !matches!(self, Self::Filter(_))
    }
}

impl FromStr for NbtPath {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        Ok(Self::from_nodes(&Reader::read(text)?))
    }
}

impl fmt::Display for NbtPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The game forbids only the plain space, but trimming an address would eat the other kinds too.
fn is_bare(c: char) -> bool {
    !(c.is_whitespace() || c.is_control() || "\"'[].{}".contains(c))
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    nodes: Vec<Node>,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn read(text: &'a str) -> Result<Vec<Node>, AddressError> {
        let mut reader = Self { text, rest: text, nodes: Vec::new(), depth: 0 };
        reader.filter()?;
        while !reader.rest.is_empty() {
            reader.step()?;
        }
        Ok(reader.nodes)
    }

    fn step(&mut self) -> Result<(), AddressError> {
        let is_separated = self.nodes.is_empty() || self.eat('.');
        if self.eat('[') {
            self.items()
        } else if self.rest.is_empty() {
            // The game lets a path end in a dot.
            Ok(())
        } else if is_separated {
            self.key()
        } else if self.rest.starts_with(char::is_whitespace) {
            Err(self.error("unexpected space; join keys with `.`, and quote one that has spaces"))
        } else {
            Err(self.error("expected `.` or `[`"))
        }
    }

    fn key(&mut self) -> Result<(), AddressError> {
        let key = if self.rest.starts_with(['"', '\'']) {
            self.snbt()?.as_str().unwrap_or_default().to_owned()
        } else if self.rest.starts_with(is_bare) {
            self.take_while(is_bare).to_owned()
        } else {
            return Err(self.error("expected a key"));
        };
        self.push(Node::Key(key))?;
        self.filter()
    }

    fn items(&mut self) -> Result<(), AddressError> {
        if self.rest.starts_with([']', '{']) {
            self.push(Node::Items(Items::All))?;
            self.filter()?;
        } else {
            let index = self.index()?;
            self.push(Node::Items(Items::At(index)))?;
        }
        if self.eat(']') { Ok(()) } else { Err(self.error("expected `]`")) }
    }

    fn index(&mut self) -> Result<isize, AddressError> {
        let start = self.offset();
        self.take_while(|c| c == '-' || c.is_ascii_digit()).parse().map_err(|_| {
            AddressError::new(self.text, start, "expected an index, a `{filter}` or `]`")
        })
    }

    /// Reads a filter, if there is one.
    fn filter(&mut self) -> Result<(), AddressError> {
        if !self.rest.starts_with('{') {
            return Ok(());
        }
        let mut filter = self.snbt()?;
        sort_keys(&mut filter);
        self.push(Node::Filter(filter))
    }

    /// An edit may create all that a path describes, so the path itself must be within the limit.
    fn push(&mut self, node: Node) -> Result<(), AddressError> {
        let below = match &node {
            Node::Filter(filter) => Size::of(filter).depth,
            Node::Key(_) | Node::Items(_) => 1,
        };
        if self.depth + below > MAX_NESTING {
            return Err(self.error(format!("the path goes more than {MAX_NESTING} deep")));
        }
        self.depth += usize::from(node.descends());
        self.nodes.push(node);
        Ok(())
    }

    fn snbt(&mut self) -> Result<Value, AddressError> {
        let parsed = snbt::parse_prefix(self.rest, Span::detached, &mut Diagnostics::default());
        let (value, end) = parsed.map_err(|error| {
            let help = error.help.map(|help| format!("; {help}")).unwrap_or_default();
            let offset = self.offset() + error.span.range().start;
            AddressError::new(self.text, offset, error.message + &help)
        })?;
        self.rest = &self.rest[end..];
        Ok(value)
    }

    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn error(&self, cause: impl Into<String>) -> AddressError {
        AddressError::new(self.text, self.offset(), cause)
    }
}

fn sort_keys(filter: &mut Value) {
    match &mut filter.data {
        Data::List(items) => items.iter_mut().for_each(sort_keys),
        Data::Compound(compound) => {
            compound.fields_mut().arrange_by(|a, b| a.key.cmp(&b.key));
            compound.fields_mut().iter_mut().for_each(|field| sort_keys(&mut field.value));
        }
        _ => {}
    }
}
