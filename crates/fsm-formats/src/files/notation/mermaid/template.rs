//! From a drawing to a template and its tree of states.

use std::collections::{HashMap, HashSet};

use fsm_template::sort::Arrange;
use fsm_template::{Compound, Diagnostic, Field, Value};

use super::budget::Budget;
use super::drawing::{Arrow, Drawing, MAX_DEPTH, Node, Place, ROOT, too_deep};
use super::names::{Role, declared_names, identities};
use crate::files::notation::label::{Labels, TICK_RATE};
use crate::files::notation::placed::{error, list, one_or_list, placed};

pub(super) struct Builder<'a> {
    pub(super) nodes: &'a [Node<'a>],
    pub(super) roles: Vec<Role>,
    pub(super) names: Vec<String>,
    /// By node.
    pub(super) leaving: Vec<Vec<&'a Arrow>>,
    /// Whether a node has states inside it, and whether it can be `done`.
    has_states: Vec<bool>,
    pub(super) can_end: Vec<bool>,
    bodies: HashMap<Place, Body<'a>>,
    pub(super) labels: Labels,
    pub(super) budget: &'a mut Budget,
}

/// What is drawn in one place.
#[derive(Clone, Default)]
struct Body<'a> {
    /// Its states, in the order of their lines.
    members: Vec<usize>,
    /// The arrows from `[*]`.
    starts: Vec<&'a Arrow>,
    /// The name of the final state that labelled arrows to `[*]` lead to.
    end: Option<Value>,
}

pub(super) fn build(drawing: &Drawing<'_>, budget: &mut Budget) -> Result<Value, Diagnostic> {
    let mut builder = Builder::new(drawing, budget)?;
    let diagram = &drawing.nodes[ROOT];
    let mut fields = builder.body(Place::default(), 0)?;
    let states = fields.iter().find(|it| it.key == "states");
    let states = states.ok_or_else(|| {
        error(&diagram.span, "the diagram has no states", "draw such as `[*] --> Idle`")
    })?;
    if !states.value.items().any(|it| it.get("final").is_some()) {
        fields.push(Field::new("endless", placed(true, &diagram.span)));
    }
    let any =
        (0..drawing.nodes.len()).filter(|&it| builder.roles[it] == Role::Any).collect::<Vec<_>>();
    fields.extend(builder.behavior(&any)?);
    let Labels { declared, mut undeclared, has_seconds, .. } = builder.labels;
    fields.extend(has_seconds.then(|| Field::new("tick_rate", placed(TICK_RATE, &diagram.span))));
    if declared.is_empty() {
        undeclared.arrange();
        undeclared.dedup();
        let inputs = undeclared.iter().map(|it| placed(it.as_str(), &diagram.span));
        fields.extend(list("reads", inputs.collect()));
    }
    Ok(with_keys(fields, diagram))
}

impl<'a> Builder<'a> {
    fn new(drawing: &'a Drawing<'a>, budget: &'a mut Budget) -> Result<Self, Diagnostic> {
        let nodes = &drawing.nodes[..];
        let (roles, names) = identities(nodes);
        let mut builder = Self {
            nodes,
            roles,
            names,
            leaving: vec![Vec::new(); nodes.len()],
            has_states: vec![false; nodes.len()],
            can_end: vec![false; nodes.len()],
            bodies: HashMap::new(),
            labels: Labels { declared: declared_names(nodes), ..Labels::default() },
            budget,
        };
        for arrow in &drawing.arrows {
            builder.add_arrow(arrow)?;
        }
        builder.add_members();
        builder.mark_parallel_ends();
        builder.add_ends(&drawing.arrows);
        Ok(builder)
    }

    fn add_arrow(&mut self, arrow: &'a Arrow) -> Result<(), Diagnostic> {
        if let Some(from) = arrow.from {
            self.leaving[from].push(arrow);
        } else {
            self.bodies.entry(arrow.place).or_default().starts.push(arrow);
            self.has_states[arrow.place.node] = true;
        }
        let Some(to) = arrow.to else {
            self.can_end[arrow.place.node] = true;
            return Ok(());
        };
        if arrow.read_label()?.manner == Some("pop")
            && self.nodes[to].title.as_deref() == Some("resume")
        {
            self.roles[to] = Role::Marker;
        }
        Ok(())
    }

    fn add_members(&mut self) {
        let mut order: Vec<_> = (1..self.nodes.len()).collect();
        order.arrange_by_key(|&it| self.nodes[it].span.range().start);
        for node in order {
            if matches!(self.roles[node], Role::State | Role::History(_)) {
                let Node { place, keys, .. } = &self.nodes[node];
                self.bodies.entry(*place).or_default().members.push(node);
                self.has_states[place.node] = true;
                self.can_end[place.node] |= keys.get("final").is_some();
            }
        }
    }

    /// A parallel state can be `done` if one of its regions can.
    fn mark_parallel_ends(&mut self) {
        for mut node in 0..self.nodes.len() {
            while self.can_end[node]
                && let outer = self.nodes[node].place.node
                && (self.nodes[outer].dividers > 0
                    || self.nodes[outer].keys.get("parallel").is_some())
                && !std::mem::replace(&mut self.can_end[outer], true)
            {
                node = outer;
            }
        }
    }

    /// Each is named `end`, after the state around it.
    fn add_ends(&mut self, arrows: &[Arrow]) {
        let mut taken: HashSet<_> = self.names.iter().cloned().collect();
        for arrow in arrows {
            if arrow.to.is_none() && !self.marks_final(arrow) && self.end_of(arrow.place).is_none()
            {
                let outer = self.name_of(arrow.place);
                let mut name = if arrow.place.node == ROOT {
                    "end".to_owned()
                } else {
                    format!("{outer}.end")
                };
                while !taken.insert(name.clone()) {
                    name.push('_');
                }
                self.bodies.entry(arrow.place).or_default().end = Some(placed(name, &arrow.span));
            }
        }
    }

    pub(super) fn end_of(&self, place: Place) -> Option<&Value> {
        self.bodies.get(&place)?.end.as_ref()
    }

    /// Whether an arrow to `[*]` only says that its state is final.
    pub(super) fn marks_final(&self, arrow: &Arrow) -> bool {
        let is_plain = |from: usize| {
            let node = &self.nodes[from];
            node.keys.get("final").is_some() || node.stereotype.is_none() && !self.can_end[from]
        };
        arrow.to.is_none() && arrow.label.is_empty() && arrow.from.is_some_and(is_plain)
    }

    /// A region that is not one state is named after its number.
    fn name_of(&self, Place { node, region }: Place) -> String {
        let name = &self.names[node];
        if self.nodes[node].dividers == 0 { name.clone() } else { format!("{name}.{}", region + 1) }
    }

    /// `initial` and `states`. What calls itself does little else, because a debug build gives each temporary its own room on
    /// the stack.
    fn body(&mut self, place: Place, depth: usize) -> Result<Vec<Field>, Diagnostic> {
        let states = self.states(place, depth)?;
        self.finish_body(place, states)
    }

    fn states(&mut self, place: Place, depth: usize) -> Result<Vec<Value>, Diagnostic> {
        let mut states = Vec::new();
        for member in self.bodies.get(&place).map(|it| it.members.clone()).unwrap_or_default() {
            let inside = self.inside(member, depth + 1)?;
            states.push(self.state(member, inside)?);
        }
        Ok(states)
    }

    fn inside(&mut self, node: usize, depth: usize) -> Result<Vec<Field>, Diagnostic> {
        match self.nodes[node].dividers {
            _ if depth > MAX_DEPTH => Err(too_deep(&self.nodes[node].span)),
            0 if self.has_states[node] => self.body(Place { node, region: 0 }, depth),
            0 => Ok(Vec::new()),
            _ => self.regions(node, depth + 1),
        }
    }

    /// With no arrow from `[*]`, the first state is the initial one.
    fn finish_body(
        &mut self,
        place: Place,
        mut states: Vec<Value>,
    ) -> Result<Vec<Field>, Diagnostic> {
        let Body { members, starts, end } = self.bodies.get(&place).cloned().unwrap_or_default();
        let mut initial = Vec::new();
        for arrow in starts {
            self.check_start(arrow)?;
            initial.extend(self.targets(arrow)?);
        }
        if initial.is_empty() && self.nodes[place.node].keys.get("parallel").is_none() {
            let first = members.iter().find(|&&it| self.roles[it] == Role::State);
            initial.extend(first.map(|&it| self.name(it)));
        }
        if let Some(name) = end {
            let span = name.span.clone();
            let fields = vec![Field::new("name", name), Field::new("final", placed(true, &span))];
            states.push(placed(Compound::from_iter(fields), &span));
        }
        let mut fields = Vec::from_iter(one_or_list("initial", initial));
        fields.extend(list("states", states));
        Ok(fields)
    }

    fn check_start(&self, arrow: &Arrow) -> Result<(), Diagnostic> {
        let label = arrow.read_label()?;
        let Some(to) = arrow.to.filter(|_| label.guard.is_empty() && label.action.is_empty())
        else {
            let help = "lead it to a state, which may be a `<<choice>>`, and give that the guards and actions";
            return Err(error(
                &arrow.span,
                "an arrow from `[*]` only names the initial state",
                help,
            ));
        };
        if self.roles[to] == Role::Marker || self.is_inside(to, arrow.place.node) {
            return Ok(());
        }
        let id = self.nodes[to].id;
        let message = format!("`{id}` is mentioned in other braces later, which moves it there");
        Err(error(&arrow.span, message, "give each of the two states an id of its own"))
    }

    fn is_inside(&self, mut node: usize, outer: usize) -> bool {
        while node != ROOT {
            node = self.nodes[node].place.node;
            if node == outer {
                return true;
            }
        }
        false
    }

    /// A region that is just one state is that state.
    fn regions(&mut self, node: usize, depth: usize) -> Result<Vec<Field>, Diagnostic> {
        let (span, mut regions) = (&self.nodes[node].span, Vec::new());
        for place in (0..=self.nodes[node].dividers).map(|region| Place { node, region }) {
            let members = self.states(place, depth)?;
            let states = members.iter().filter(|it| it.get("history").is_none()).count();
            let has_no_dots = |it: &Body<'_>| it.starts.is_empty() && it.end.is_none();
            if states <= 1 && self.bodies.get(&place).is_none_or(has_no_dots) {
                regions.extend(members);
            } else {
                let mut fields = vec![Field::new("name", placed(self.name_of(place), span))];
                fields.extend(self.finish_body(place, members)?);
                regions.push(placed(Compound::from_iter(fields), span));
            }
        }
        let mut fields = vec![Field::new("parallel", placed(true, span))];
        fields.extend(list("states", regions));
        Ok(fields)
    }

    fn state(&mut self, index: usize, inside: Vec<Field>) -> Result<Value, Diagnostic> {
        let (node, mut fields) = (&self.nodes[index], vec![Field::new("name", self.name(index))]);
        if let Role::History(kind) = self.roles[index] {
            let mut defaults = Vec::new();
            for arrow in self.leaving[index].clone() {
                if !arrow.label.is_empty() {
                    return Err(error(
                        &arrow.span,
                        "an arrow from a history state only names its default",
                        "remove the label",
                    ));
                }
                defaults.extend(self.targets(arrow)?);
            }
            fields.push(Field::new("history", placed(kind, &node.span)));
            fields.extend(one_or_list("initial", defaults));
        } else {
            fields.extend(self.behavior(&[index])?);
            let end = self.leaving[index].iter().find(|it| self.marks_final(it));
            fields.extend(end.map(|it| Field::new("final", placed(true, &it.span))));
        }
        fields.extend(inside);
        Ok(with_keys(fields, node))
    }

    fn name(&self, node: usize) -> Value {
        placed(self.names[node].as_str(), &self.nodes[node].span)
    }
}

/// What comments give wins.
fn with_keys(fields: Vec<Field>, node: &Node<'_>) -> Value {
    let mut fields = Compound::from_iter(fields);
    node.keys.iter().for_each(|it| fields.insert(it.clone()));
    placed(fields, &node.span)
}
