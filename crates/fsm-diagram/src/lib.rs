//! Pictures of a template, as Mermaid, DOT or SVG.
//!
//! ```
//! # use {fsm_diagram::Diagram, fsm_template::snbt};
//! let text = "{ initial: off, states: [
//!     { name: off, transitions: [{ on: flip, when: powered, to: on }] },
//!     { name: on, final: true },
//! ] }";
//! let diagram = Diagram::new(&snbt::parse("lamp.snbt", text)?)?;
//! assert!(diagram.to_mermaid().contains("s1 --> s2 : flip [powered]"));
//! assert!(diagram.to_svg()?.starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dot;
mod fold;
mod graph;
mod layout;
mod limits;
mod mermaid;
mod svg;
mod text;

use std::collections::HashSet;

use fsm_template::ast::Template;
use fsm_template::parts::write_out;
use fsm_template::{Diagnostic, Diagnostics, Dialect, Rule, Span, Value, check};

use self::fold::Foldable;
use self::graph::Graph;
use self::layout::Layout;

pub use self::fold::FoldError;
pub use self::limits::{MAX_SVG_BENDS, MAX_SVG_SHAPES};

/// A template's states and transitions, ready to be drawn. One template always gives one output.
///
/// ```
/// # use {fsm_diagram::Diagram, fsm_template::snbt};
/// let lamp = snbt::parse("lamp.snbt", "{ initial: off, states: [{ name: off, final: true }] }")?;
/// assert!(Diagram::new(&lamp)?.to_dot().starts_with("digraph"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Diagram {
    graph: Graph,
    foldable: Foldable,
    template: Template,
    /// Its value, with its parts written out.
    written: Value,
}

impl Diagram {
    /// Reads a template. One that breaks only policy rules can be drawn.
    ///
    /// # Errors
    ///
    /// All of the template's diagnostics, if it could not start.
    pub fn new(template: &Value) -> Result<Self, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        let checked = check(template, Dialect::default(), &mut diagnostics);
        if diagnostics.prevents_start() {
            return Err(diagnostics);
        }
        let written =
            Value { span: template.span.clone(), ..write_out(template).template.into_owned() };
        Ok(Self {
            graph: Graph::new(&checked),
            foldable: Foldable::new(&checked),
            template: checked,
            written,
        })
    }

    /// The SVG of a template that is being edited, unless its `problems` leave it without a sound tree of states.
    #[doc(hidden)]
    #[must_use]
    pub fn svg_of_draft(
        template: &Template,
        problems: &Diagnostics,
        folded: &[String],
    ) -> Option<Result<String, Diagnostic>> {
        let is_sound =
            !problems.iter().any(|it| matches!(it.rule, Rule::InvalidStructure | Rule::TooLarge));
        let root = template.states.first().filter(|root| is_sound && !root.children.is_empty())?;
        let is_folded = |&state: &usize| folded.contains(&template.states[state].name.text);
        let mut graph = Graph::new(template);
        graph.fold(&(1..template.states.len()).filter(is_folded).collect());
        Some(to_svg(&graph, &root.name.span))
    }

    /// Draws some states as one box each, without their hooks, their behavior or the states inside. A name is that of
    /// a state, or that of a part, which stands for each state that uses it. Transitions into and out of the inside
    /// attach to the box.
    ///
    /// # Errors
    ///
    /// A name is neither. Nothing is folded then.
    pub fn fold(&mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<(), FoldError> {
        let mut states = HashSet::new();
        for name in names {
            states.extend(self.foldable.states(name.as_ref())?);
        }
        self.graph.fold(&states);
        Ok(())
    }

    /// Lights these nodes of its behaviors, and no others. Each is the `index` of one of a machine's
    /// `running_nodes()`. The layout of the SVG stays as it is.
    pub fn set_running(&mut self, nodes: impl IntoIterator<Item = usize>) {
        let nodes: HashSet<_> = nodes.into_iter().collect();
        for branch in self.graph.nodes.iter_mut().flat_map(|node| &mut node.tree) {
            branch.is_running = branch.index.is_some_and(|index| nodes.contains(&index));
        }
    }

    /// A Mermaid state diagram, which `files::read` reads back as the template.
    #[must_use]
    pub fn to_mermaid(&self) -> String {
        mermaid::Mermaid::new(&self.graph, &self.template, &self.written).to_string()
    }

    /// A Graphviz graph, in linear time.
    #[must_use]
    pub fn to_dot(&self) -> String {
        dot::Dot(&self.graph).to_string()
    }

    /// A finished picture, which follows the viewer's light or dark theme.
    ///
    /// Each state's group has a `data-state` attribute with its place in document order, from 1,
    /// and each transition's has a `data-transition`, from 0. The line of each node of a behavior
    /// has a `data-node` with its index, and is lit by the class `running`.
    ///
    /// # Errors
    ///
    /// `too-large`, past [`MAX_SVG_SHAPES`] or [`MAX_SVG_BENDS`].
    pub fn to_svg(&self) -> Result<String, Diagnostic> {
        to_svg(&self.graph, &self.written.span)
    }
}

fn to_svg(graph: &Graph, span: &Span) -> Result<String, Diagnostic> {
    let too_large = |limit: String| {
        Diagnostic::new(Rule::TooLarge, span, format!("the SVG would have more than {limit}"))
            .with_help("DOT and Mermaid have no such limit")
    };
    if graph.nodes.len() + graph.edges.len() > MAX_SVG_SHAPES {
        return Err(too_large(format!("{MAX_SVG_SHAPES} boxes and arrows")));
    }
    let layout = Layout::new(graph)
        .ok_or_else(|| too_large(format!("{MAX_SVG_BENDS} bends in its arrows")))?;
    Ok(svg::Svg { graph, layout: &layout }.to_string())
}
