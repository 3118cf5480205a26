//! Where a value was written.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fsm_core::Number;

/// One input: a file, a string, or a tree that has no text.
pub struct Source {
    name: String,
    body: Body,
}

enum Body {
    Text { text: String, marks: OnceLock<Vec<Mark>> },
    Tree(Vec<PathStep>),
}

/// The last step of the path to a value in a tree, after the step numbered `parent`.
#[doc(hidden)]
#[derive(Debug)]
pub enum PathStep {
    Root,
    Key { parent: usize, key: Box<str> },
    Index { parent: usize, index: usize },
}

impl Source {
    /// A text, with the name that diagnostics give it.
    #[doc(hidden)]
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let body = Body::Text { text: text.into(), marks: OnceLock::new() };
        Arc::new(Self { name: name.into(), body })
    }

    #[doc(hidden)]
    #[must_use]
    pub fn tree(name: String, steps: Vec<PathStep>) -> Arc<Self> {
        Arc::new(Self { name, body: Body::Tree(steps) })
    }

    /// The name that diagnostics give this input, usually a file's path.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text, unless the input is binary or was built in Rust.
    #[must_use]
    pub fn contents(&self) -> Option<&str> {
        match &self.body {
            Body::Text { text, .. } => Some(text),
            Body::Tree(_) => None,
        }
    }

    /// The span of these bytes of the text.
    #[must_use]
    #[doc(hidden)]
    pub fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        Span { source: Some(Arc::clone(self)), ..Span::detached(bytes) }
    }

    fn locate(&self, offset: usize) -> Location {
        let file = self.name.clone();
        match &self.body {
            Body::Text { text, marks } => {
                let (marks, offset) =
                    (marks.get_or_init(|| mark(text)), text.floor_char_boundary(offset));
                let block = offset / BLOCK;
                let Mark { line, column } =
                    marks[block].after(&text.as_bytes()[block * BLOCK..offset]);
                Location::Text { file, line, column }
            }
            Body::Tree(steps) => Location::Path { file, path: spell_path(steps, offset) },
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A text is marked every this many bytes, so a place is found in constant time on any line.
const BLOCK: usize = 256;

#[derive(Clone, Copy)]
struct Mark {
    line: usize,
    column: usize,
}

impl Mark {
    fn after(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |mark, byte| match byte {
            b'\n' => Self { line: mark.line + 1, column: 1 },
            // The rest of a character that has been counted.
            0x80..0xC0 => mark,
            _ => Self { column: mark.column + 1, ..mark },
        })
    }
}

fn mark(text: &str) -> Vec<Mark> {
    let mut marks = vec![Mark { line: 1, column: 1 }];
    for (index, block) in text.as_bytes().chunks(BLOCK).enumerate() {
        marks.push(marks[index].after(block));
    }
    marks
}

fn spell_path(steps: &[PathStep], last: usize) -> String {
    let chain = std::iter::successors(steps.get(last), |step| match step {
        PathStep::Root => None,
        PathStep::Key { parent, .. } | PathStep::Index { parent, .. } => steps.get(*parent),
    });
    let mut path = String::new();
    for step in chain.collect::<Vec<_>>().into_iter().rev() {
        let dot = if path.is_empty() { "" } else { "." };
        let _ = match step {
            PathStep::Root => Ok(()),
            PathStep::Key { key, .. } if needs_quotes(key) => write!(path, "{dot}{key:?}"),
            PathStep::Key { key, .. } => write!(path, "{dot}{key}"),
            PathStep::Index { index, .. } => write!(path, "[{index}]"),
        };
    }
    path
}

fn needs_quotes(key: &str) -> bool {
    key.is_empty() || key.contains(|c: char| c.is_control() || " \"'[].{}".contains(c))
}

/// A place in a [`Source`]. It keeps its source alive, so values from many files can be mixed.
#[derive(Clone, Default)]
pub struct Span {
    source: Option<Arc<Source>>,
    start: u32,
    end: u32,
    origin: Option<Arc<Origin>>,
}

/// How a value that is a copy came about.
#[doc(hidden)]
#[derive(Debug)]
pub enum Origin {
    Use(Use),
    /// A text at a place, with arguments in it. Each comes before those that were pasted into it in turn.
    Pasting(Span, Vec<Pasted>),
}

/// An argument within a longer text.
#[doc(hidden)]
#[derive(Debug)]
pub struct Pasted {
    pub bytes: Range<usize>,
    /// Where the argument was written.
    pub span: Span,
}

/// One use of a part or a subtree: what the names in its copy mean.
#[doc(hidden)]
#[derive(Debug)]
pub struct Use {
    /// `use` or `subtree`, and the name under that key.
    pub name: (&'static str, String),
    /// Where that key is.
    pub span: Span,
    /// What a diagnostic says of it.
    pub label: String,
    /// What the names of its states begin with.
    pub prefix: String,
    #[doc(hidden)]
    pub constants: Vec<Constant>,
}

/// A parameter that expressions can name.
#[doc(hidden)]
#[derive(Debug)]
pub struct Constant {
    pub name: String,
    pub span: Span,
    pub value: Number,
}

impl Span {
    /// That of an argument which is not known, because nothing uses its part.
    #[doc(hidden)]
    pub const UNKNOWN: Self = Self { source: None, start: u32::MAX, end: u32::MAX, origin: None };

    #[must_use]
    #[doc(hidden)]
    pub fn is_unknown(&self) -> bool {
        self.start == u32::MAX
    }

    /// The same place, in the copy for a use.
    #[must_use]
    #[doc(hidden)]
    pub fn copied_for(&self, origin: Option<Arc<Origin>>) -> Self {
        Self { source: self.source.clone(), origin, ..*self }
    }

    /// The same place, for a text with these arguments in it.
    #[must_use]
    #[doc(hidden)]
    pub fn with_pasted(self, pasted: Vec<Pasted>) -> Self {
        if pasted.is_empty() {
            return self;
        }
        self.copied_for(Some(Arc::new(Origin::Pasting(self.clone(), pasted))))
    }

    /// The same place, for a value that stands in for the text which was there.
    #[must_use]
    #[doc(hidden)]
    pub fn without_pasted(&self) -> Self {
        match self.origin.as_deref() {
            Some(Origin::Pasting(place, _)) => place.without_pasted(),
            _ => self.clone(),
        }
    }

    #[must_use]
    #[doc(hidden)]
    pub fn pasted(&self) -> &[Pasted] {
        match self.origin.as_deref() {
            Some(Origin::Pasting(_, pasted)) => pasted,
            _ => &[],
        }
    }

    #[must_use]
    #[doc(hidden)]
    pub fn within(&self) -> Option<&Use> {
        match self.origin.as_deref()? {
            Origin::Use(within) => Some(within),
            Origin::Pasting(place, _) => place.within(),
        }
    }

    /// The uses that lead here, innermost first.
    #[doc(hidden)]
    pub fn uses(&self) -> impl Iterator<Item = &Use> {
        std::iter::successors(self.within(), |inner| inner.span.within())
    }

    /// What the names of states that are written here begin with: in a part, that of the state which uses it and a dot.
    #[must_use]
    #[doc(hidden)]
    pub fn prefix(&self) -> &str {
        self.within().map_or("", |it| &it.prefix)
    }

    /// The name of the part or the subtree that this is in.
    #[must_use]
    #[doc(hidden)]
    pub fn part_name(&self) -> Option<&str> {
        Some(&self.within()?.name.1)
    }

    /// The full name of a state that is named here.
    #[must_use]
    #[doc(hidden)]
    pub fn qualify<'a>(&self, name: &'a str) -> Cow<'a, str> {
        match self.prefix() {
            "" => name.into(),
            prefix => format!("{prefix}{name}").into(),
        }
    }

    /// The parameters of the part that this is in, as far as they are numbers or bools.
    #[must_use]
    #[doc(hidden)]
    pub fn constants(&self) -> &[Constant] {
        self.within().map_or(&[], |it| &it.constants)
    }

    /// The value of such a parameter, by a name in a text that is here or has been pasted in.
    #[must_use]
    #[doc(hidden)]
    pub fn parameter(&self, name: &str) -> Option<Number> {
        let mut places = std::iter::once(self).chain(self.pasted().iter().map(|it| &it.span));
        places.find_map(|it| Some(it.constant(name)?.value))
    }

    #[must_use]
    #[doc(hidden)]
    pub fn constant(&self, name: &str) -> Option<&Constant> {
        self.constants().iter().find(|it| it.name == name)
    }

    /// A span with no source, whose range means something only to its maker. `fsm!` numbers its
    /// tokens this way.
    #[must_use]
    #[doc(hidden)]
    pub fn detached(range: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(range.start), end: narrow(range.end), ..Self::default() }
    }

    /// The span of some bytes of a string that this is the span of. It is the whole if the string is not there as it is, say
    /// because it has escapes. Without a source, a range as long as the string has a number for each byte.
    #[must_use]
    #[doc(hidden)]
    pub fn part(&self, string: &str, bytes: Range<usize>) -> Self {
        let start = match &self.source {
            Some(source) => source.contents().and_then(|text| text.get(self.range())?.find(string)),
            None => (self.range().len() == string.len()).then_some(0),
        };
        let Some(start) = start.map(|it| it + self.range().start).filter(|_| !bytes.is_empty())
        else {
            return self.clone();
        };
        Self {
            source: self.source.clone(),
            origin: self.origin.clone(),
            ..Self::detached(start + bytes.start..start + bytes.end)
        }
    }

    /// The input that this span lies in.
    #[must_use]
    pub fn source(&self) -> Option<&Arc<Source>> {
        self.source.as_ref()
    }

    /// In a text, the bytes that the span covers.
    #[must_use]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The start of the span, as a person would look it up.
    #[must_use]
    pub fn location(&self) -> Option<Location> {
        Some(self.source.as_ref()?.locate(self.range().start))
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location() {
            Some(location) => write!(f, "{location}"),
            None => write!(f, "{:?}", self.range()),
        }
    }
}

/// The start of a [`Span`], as a person would look it up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// A place in a text.
    Text {
        /// The name of the source.
        file: String,
        /// The line, from 1.
        line: usize,
        /// The column in characters, from 1.
        column: usize,
    },
    /// A value in binary NBT, or in a template that was built in Rust.
    Path {
        /// The name of the source.
        file: String,
        /// An NBT path such as `states[2].transitions[0].to`. It is empty for the root.
        path: String,
    },
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text { file, line, column } => write!(f, "{file}:{line}:{column}"),
            Self::Path { file, path } if path.is_empty() => f.write_str(file),
            Self::Path { file, path } => write!(f, "{file}, at {path}"),
        }
    }
}
