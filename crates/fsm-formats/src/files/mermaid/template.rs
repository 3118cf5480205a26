//! From a drawing to a template and its tree of states.

use std::collections::HashMap;

use fsm_template::sort::Arrange;
use fsm_template::{Compound, Diagnostic, Field, Value};

use super::drawing::{Arrow, Drawing, MAX_DEPTH, Node, Place, ROOT, too_deep};
use super::names::{Role, declared_names, identities};
use super::transitions::label_of;
use super::{Room, error};
use crate::files::label::{Labels, TICK_RATE};
use crate::files::placed::{list, one_or_list, placed};

pub(super) struct Builder<'a> {
    pub(super) nodes: &'a [Node<'a>],
    pub(super) roles: Vec<Role>,
    pub(super) names: Vec<String>,
    /// By node.
    pub(super) leaving: Vec<Vec<&'a Arrow>>,
    /// Whether a node has states inside it, and whether it can be `done`.
    has_states: Vec<bool>,
    pub(super) can_end: Vec<bool>,
    members: HashMap<Place, Vec<usize>>,
    starts: HashMap<Place, Vec<&'a Arrow>>,
    /// The final state that labelled arrows to `[*]` lead to.
    pub(super) ends: HashMap<Place, Value>,
    pub(super) labels: Labels,
    pub(super) room: &'a mut Room,
}

pub(super) fn build(drawing: &Drawing<'_>, room: &mut Room) -> Result<Value, Diagnostic> {
    let mut builder = Builder::new(drawing, room)?;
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
    fn new(drawing: &'a Drawing<'a>, room: &'a mut Room) -> Result<Self, Diagnostic> {
        let nodes = &drawing.nodes[..];
        let (mut roles, names) = identities(nodes);
        let (mut leaving, mut starts) =
            (vec![Vec::new(); nodes.len()], HashMap::<_, Vec<_>>::new());
        let (mut has_states, mut can_end) = (vec![false; nodes.len()], vec![false; nodes.len()]);
        for arrow in &drawing.arrows {
            if let Some(from) = arrow.from {
                leaving[from].push(arrow);
            } else {
                starts.entry(arrow.place).or_default().push(arrow);
                has_states[arrow.place.node] = true;
            }
            match arrow.to {
                Some(to)
                    if label_of(arrow)?.manner == Some("pop")
                        && nodes[to].title.as_deref() == Some("resume") =>
                {
                    roles[to] = Role::Marker;
                }
                Some(_) => {}
                None => can_end[arrow.place.node] = true,
            }
        }
        let mut members = HashMap::<_, Vec<_>>::new();
        let mut order: Vec<_> = (1..nodes.len())
            .filter(|&it| matches!(roles[it], Role::State | Role::History(_)))
            .collect();
        order.sort_by_key(|&it| nodes[it].span.range().start);
        for node in order {
            members.entry(nodes[node].place).or_default().push(node);
            has_states[nodes[node].place.node] = true;
            can_end[nodes[node].place.node] |= nodes[node].keys.get("final").is_some();
        }
        for mut node in (0..nodes.len()).filter(|&it| can_end[it]).collect::<Vec<_>>() {
            while let outer = nodes[node].place.node
                && (nodes[outer].dividers > 0 || nodes[outer].keys.get("parallel").is_some())
                && !std::mem::replace(&mut can_end[outer], true)
            {
                node = outer;
            }
        }
        let labels = Labels {
            declared: nodes.iter().flat_map(declared_names).collect(),
            ..Labels::default()
        };
        let mut builder = Self {
            nodes,
            roles,
            names,
            leaving,
            has_states,
            can_end,
            members,
            starts,
            ends: HashMap::new(),
            labels,
            room,
        };
        builder.add_ends(&drawing.arrows);
        Ok(builder)
    }

    /// Each is named `end`, after the state around it.
    fn add_ends(&mut self, arrows: &[Arrow]) {
        let mut taken: std::collections::HashSet<_> = self.names.iter().cloned().collect();
        for arrow in arrows.iter().filter(|it| it.to.is_none()) {
            if !self.marks_final(arrow) && !self.ends.contains_key(&arrow.place) {
                let outer = self.name_of(arrow.place);
                let mut name = if arrow.place.node == ROOT {
                    "end".to_owned()
                } else {
                    format!("{outer}.end")
                };
                while !taken.insert(name.clone()) {
                    name.push('_');
                }
                self.ends.insert(arrow.place, placed(name, &arrow.span));
            }
        }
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
        for member in self.members.get(&place).cloned().unwrap_or_default() {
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
        let mut initial = Vec::new();
        for arrow in self.starts.get(&place).cloned().unwrap_or_default() {
            let label = label_of(arrow)?;
            if arrow.to.is_none() || !label.guard.is_empty() || !label.action.is_empty() {
                let help = "lead it to a state, which may be a `<<choice>>`, and give that the guards and actions";
                return Err(error(
                    &arrow.span,
                    "an arrow from `[*]` only names the initial state",
                    help,
                ));
            }
            let around = std::iter::successors(arrow.to, |&it| {
                (it != ROOT).then(|| self.nodes[it].place.node)
            });
            if let Some(to) = arrow.to.filter(|&it| {
                self.roles[it] != Role::Marker && !around.skip(1).any(|it| it == place.node)
            }) {
                let message = format!(
                    "`{}` is mentioned in other braces later, which moves it there",
                    self.nodes[to].id
                );
                return Err(error(
                    &arrow.span,
                    message,
                    "give each of the two states an id of its own",
                ));
            }
            initial.extend(self.targets(arrow)?);
        }
        let first = self
            .members
            .get(&place)
            .into_iter()
            .flatten()
            .find(|&&it| self.roles[it] == Role::State);
        let is_parallel = self.nodes[place.node].keys.get("parallel").is_some();
        initial
            .extend(first.filter(|_| initial.is_empty() && !is_parallel).map(|&it| self.name(it)));
        states.extend(self.ends.get(&place).map(|name| {
            let fields =
                [Field::new("name", name.clone()), Field::new("final", placed(true, &name.span))];
            placed(Compound::from_iter(fields), &name.span)
        }));
        Ok([one_or_list("initial", initial), list("states", states)]
            .into_iter()
            .flatten()
            .collect())
    }

    /// A region that is just one state is that state.
    fn regions(&mut self, node: usize, depth: usize) -> Result<Vec<Field>, Diagnostic> {
        let (span, mut regions) = (&self.nodes[node].span, Vec::new());
        for place in (0..=self.nodes[node].dividers).map(|region| Place { node, region }) {
            let members = self.states(place, depth)?;
            let states = members.iter().filter(|it| it.get("history").is_none()).count();
            if states <= 1 && !self.starts.contains_key(&place) && !self.ends.contains_key(&place) {
                regions.extend(members);
            } else {
                let name = Field::new("name", placed(self.name_of(place), span));
                let fields = std::iter::once(name).chain(self.finish_body(place, members)?);
                regions.push(placed(fields.collect::<Compound>(), span));
            }
        }
        Ok(std::iter::once(Field::new("parallel", placed(true, span)))
            .chain(list("states", regions))
            .collect())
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
