//! A named constant for each number that lowering has given out, such as `__clock::in_legs`.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use fsm_core::{CellKind, Extra, Node, NodeId, NodeKind, Role, Shape, StateId};
use fsm_template::Chart;
use fsm_template::ast::HookId;
use fsm_template::ir::Mark;
use fsm_template::sort::Arrange;
use heck::ToSnakeCase;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::names::{Names, Unique};
use super::numbers::{Kind, Number};
use super::syntax::Member;
use crate::analyse::Analysis;

/// What a cell holds while a state is active.
struct Meaning {
    state: StateId,
    /// The state's own clock has none, as that would take a constant for every state.
    name: Option<String>,
}

pub(super) struct Constants<'a> {
    analysis: &'a Analysis,
    /// States that exclude each other share cells, so each has a list of these, in document order.
    meanings: HashMap<Number, Vec<Meaning>>,
    /// By noun. Only the constants that are used are declared.
    modules: RefCell<BTreeMap<&'static str, Module>>,
}

#[derive(Default)]
struct Module {
    taken: Unique,
    constants: BTreeMap<(u32, String), Ident>,
}

impl<'a> Constants<'a> {
    pub(super) fn new(analysis: &'a Analysis, names: &Names) -> Self {
        let mut this = Self { analysis, meanings: HashMap::new(), modules: RefCell::default() };
        let shape = analysis.chart().map_or(Shape::EMPTY, Chart::shape);
        for (state, node) in (0..).map(StateId).zip(shape.nodes) {
            this.add_state(state, node, names);
        }
        for extra in shape.extras {
            this.add_extra(extra, names);
        }
        this.add_variables_and_kept(shape);
        for node in shape.trees.ids() {
            this.add_node(node, shape, names);
        }
        for meanings in this.meanings.values_mut() {
            meanings.arrange_by_key(|meaning| meaning.state);
            meanings.dedup_by_key(|meaning| meaning.state);
        }
        this
    }

    fn add(&mut self, kind: CellKind, cell: u32, state: StateId, name: Option<String>) {
        let meanings = self.meanings.entry(Number(Kind::Cell(kind), cell)).or_default();
        meanings.push(Meaning { state, name });
    }

    fn add_state(&mut self, state: StateId, node: &Node, names: &Names) {
        let is_region = self.analysis.template().is_region(state);
        if state == StateId::ROOT || is_region && node.kind == NodeKind::Compound {
            self.add(CellKind::Lane, node.lane, state, Some(names.state(state).to_owned()));
        }
        if node.clock != Node::NO_CLOCK && !is_region {
            self.add(CellKind::Clock, node.clock, state, None);
        }
    }

    fn add_extra(&mut self, &Extra { owner, role, cell, .. }: &Extra, names: &Names) {
        let state =
            if role == Role::Completes { self.analysis.template().parent(owner) } else { owner };
        let of_state = |suffix: &str| format!("{}_{suffix}", names.state(state));
        let of = |transition, suffix| names.of_transition(transition, suffix);
        let name = match role {
            Role::Spent { transition, .. } => of(transition, "spent"),
            Role::Repeat { transition, .. } => of(transition, "repeat"),
            Role::Computed(transition) => of(transition, "delay"),
            Role::Sample(transition) => of(transition, "sample"),
            Role::Ending(said) => of_state(&format!("{said:?}").to_lowercase()),
            Role::Memory(_) => of_state("history"),
            Role::Completes => of_state("complete"),
            Role::OwesDone { .. } => of_state("owes_done"),
            Role::Paused => of_state("paused"),
            Role::Stack if state == StateId::ROOT => "top_of_stack".into(),
            Role::Stack => format!("under_{}", names.state(state)),
            Role::Random => "random".into(),
        };
        self.add(role.kind(), cell, state, Some(name));
    }

    fn add_variables_and_kept(&mut self, shape: Shape<'_>) {
        let (root, kept) = (StateId::ROOT, shape.kept);
        for (cells, written) in shape.variables.iter().zip(&self.analysis.template().variables) {
            self.add(
                cells.ty().cell_kind(),
                cells.cell,
                cells.owner,
                Some(written.name.text.clone()),
            );
        }
        shape
            .unsettled
            .inspect(|&flag| self.add(CellKind::Flag, flag, root, Some("set_by_host".into())));
        for place in 0..kept.places {
            self.add(CellKind::Word, kept.word_at(place), root, Some("kept".into()));
            self.add(CellKind::Clock, kept.clock + place, root, Some("kept".into()));
        }
    }

    fn add_node(&mut self, id: NodeId, shape: Shape<'_>, names: &Names) {
        let node = shape.trees.get(id);
        let mut add = |kind, cell, suffix| {
            self.add(kind, cell, node.owner, Some(format!("{}_{suffix}", names.node(id))));
        };
        let cooling = node.timer.filter(|_| node.is_lasting()).map(|(flag, _)| flag);
        for (flag, suffix) in [(node.running, "running"), (node.told, "told"), (cooling, "cooling")]
        {
            flag.inspect(|&flag| add(CellKind::Flag, flag, suffix));
        }
        node.timer.inspect(|&(_, clock)| add(CellKind::Clock, clock, "timer"));
        (node.words.0..node.words.1).for_each(|word| add(CellKind::Word, word, "memory"));
    }

    /// What a number is called in code that runs while `active` is.
    pub(super) fn name(
        &self,
        number @ Number(kind, value): Number,
        active: StateId,
        names: &Names,
    ) -> String {
        match kind {
            Kind::Cell(_) => self.cell_name(number, active, names),
            Kind::Mark => self.mark_name(value, names),
            Kind::Node => names.node(NodeId(value)).to_owned(),
            Kind::Signal => self.analysis.signals[value as usize].to_string().to_snake_case(),
            Kind::Deferral => {
                let (deferral, _) = self.analysis.template().deferrals[value as usize];
                format!(
                    "{}_in_{}",
                    self.name(Number(Kind::Signal, deferral.signal.0), active, names),
                    names.state(deferral.state)
                )
            }
            Kind::Task => names.hook(HookId(value as usize)).to_string(),
        }
    }

    /// A shared cell goes by what it holds there, and failing that by the state that all its users are in.
    fn cell_name(&self, cell: Number, active: StateId, names: &Names) -> String {
        let (tree, all) = (self.analysis.template().tree(), self.meanings.get(&cell));
        let (first, last, all) = match all.map_or(&[][..], Vec::as_slice) {
            [] => return names.state(StateId::ROOT).to_owned(),
            [Meaning { state, name }] => {
                return name.as_deref().unwrap_or(names.state(*state)).to_owned();
            }
            all @ [first, .., last] => (first.state, last.state, all),
        };
        let before = all[..all.partition_point(|it| it.state <= active)].last();
        let known =
            before.filter(|it| tree.covers(it.state, active)).and_then(|it| it.name.clone());
        known.unwrap_or_else(|| {
            let common = tree.path(first).find(|&state| tree.covers(state, last));
            format!("in_{}", names.state(common.unwrap_or_default()))
        })
    }

    fn mark_name(&self, mark: u32, names: &Names) -> String {
        let marks = self.analysis.chart().map_or(&[][..], |chart| &chart.routines().marks);
        let of = |state, suffix: &str| format!("{}_{suffix}", names.state(state));
        match marks[mark as usize] {
            Mark::Fresh(state) => of(state, "just_entered"),
            Mark::Moving(state) => of(state, "moving"),
            Mark::Moved(state) => of(state, "moved"),
            Mark::Asked(state) => of(state, "asked"),
            Mark::Ended(state, said) => of(state, &format!("{said:?}").to_lowercase()),
            Mark::Sampled(transition) => names.of_transition(transition, "was_true"),
            Mark::Resuming => "resuming".into(),
            Mark::Option(place) => format!("option_{}", place + 1),
            Mark::NoneEnded(node) => format!("{}_none_ended", names.node(node)),
        }
    }

    /// The path of a constant, which is a `usize`.
    pub(super) fn constant(&self, Number(kind, value): Number, name: String) -> Member {
        let mut modules = self.modules.borrow_mut();
        let Module { taken, constants } = modules.entry(kind.noun()).or_default();
        let name =
            constants.entry((value, name)).or_insert_with_key(|(_, name)| taken.ident(name, "_"));
        Member(format_ident!("__{}", kind.noun()), name.clone())
    }

    /// Declares the constants that have been asked for.
    pub(super) fn modules(&self) -> TokenStream {
        let modules = self.modules.take().into_iter().map(|(noun, Module { constants, .. })| {
            let module = format_ident!("__{noun}");
            let values = constants.keys().map(|(value, _)| Literal::u32_unsuffixed(*value));
            let names = constants.values();
            quote!(mod #module { #(pub const #names: ::core::primitive::usize = #values;)* })
        });
        modules.collect()
    }
}
