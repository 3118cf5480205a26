//! From a drawing to a template.

use std::collections::HashMap;

use fsm_template::{Compound, Diagnostic, Field, Span, Value};

use super::drawing::{Arrow, Drawing, MAX_DEPTH, Node, Place, ROOT, Stereotype, too_deep};
use super::label::{Label, Labels, Source, is_else};
use super::text::unquoted;
use super::{Room, error};
use crate::files::placed::{list, one_or_list, placed};

const FORM: &str = "a label reads `signal [guard] / action`";

/// As in Minecraft, unless a comment gives another.
const TICK_RATE: i32 = 20;

/// The words before a `/` that make a line in a box a hook. `on` may come first, however it is joined.
const HOOKS: [(&str, &[&str]); 6] = [
    ("on_enter", &["enter", "entry"]),
    ("on_tick", &["tick", "do"]),
    ("on_exit", &["exit"]),
    ("on_pause", &["pause"]),
    ("on_resume", &["resume"]),
    ("on_cancel", &["cancel"]),
];

/// What a box stands for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    State,
    History(&'static str),
    /// The template itself.
    Any,
    /// Only a part of the arrows that lead to it.
    Marker,
}

struct Builder<'a> {
    nodes: &'a [Node<'a>],
    roles: Vec<Role>,
    names: Vec<String>,
    /// By node.
    leaving: Vec<Vec<&'a Arrow>>,
    /// Whether a node has states inside it, and whether it can be `done`.
    has_states: Vec<bool>,
    can_end: Vec<bool>,
    members: HashMap<Place, Vec<usize>>,
    starts: HashMap<Place, Vec<&'a Arrow>>,
    /// The final state that labelled arrows to `[*]` lead to.
    ends: HashMap<Place, Value>,
    labels: Labels,
    room: &'a mut Room,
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
    let Labels { declared, undeclared, has_seconds, .. } = builder.labels;
    fields.extend(has_seconds.then(|| Field::new("tick_rate", placed(TICK_RATE, &diagram.span))));
    let inputs =
        undeclared.into_iter().filter(|_| declared.is_empty()).map(|it| placed(it, &diagram.span));
    fields.extend(list("reads", inputs.collect()));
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
            match arrow.from {
                Some(from) => leaving[from].push(arrow),
                None => {
                    starts.entry(arrow.place).or_default().push(arrow);
                    has_states[arrow.place.node] = true;
                }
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
    fn marks_final(&self, arrow: &Arrow) -> bool {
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

    /// The hooks and the transitions of some boxes. Those in a box come before its arrows, and an `else` comes last.
    fn behavior(&mut self, boxes: &[usize]) -> Result<Vec<Field>, Diagnostic> {
        let (mut hooks, mut transitions) = (HOOKS.map(|_| Vec::new()), Vec::new());
        for &node in boxes {
            for (line, span) in self.nodes[node].lines.iter().filter(|it| !it.0.starts_with('·')) {
                let label = match Label::parse(line) {
                    Ok(label) if !label.action.is_empty() => label,
                    Err(problem) if line.contains(" / ") => return Err(error(span, problem, FORM)),
                    _ => continue,
                };
                let word = label.trigger.to_lowercase().replace([' ', '_', '-'], "");
                self.labels.span = span.clone();
                match HOOKS
                    .iter()
                    .position(|it| it.1.contains(&word.strip_prefix("on").unwrap_or(&word)))
                {
                    Some(_) if !label.guard.is_empty() => {
                        return Err(error(
                            span,
                            "a hook takes no guard",
                            "use a transition, or put a signal's name in quotes",
                        ));
                    }
                    Some(hook) => hooks[hook].extend(self.labels.actions(label.action)),
                    // Prose has slashes too, but seldom with spaces around them.
                    None if !line.contains(" / ") && label.guard.is_empty() => {}
                    None => transitions.push(self.transition(
                        node,
                        &label,
                        vec![Field::new("internal", true)],
                        span,
                    )?),
                }
            }
            let mut arrows = self.leaving[node].clone();
            arrows.retain(|it| !self.marks_final(it));
            arrows
                .sort_by_cached_key(|it| label_of(it).is_ok_and(|it| self.is_fallback(node, &it)));
            for arrow in arrows {
                let label = label_of(arrow)?;
                let effect = self.effect(arrow, label.manner)?;
                transitions.push(self.transition(node, &label, effect, &arrow.span)?);
            }
        }
        let hooks =
            HOOKS.iter().zip(hooks).filter_map(|(hook, actions)| one_or_list(hook.0, actions));
        Ok(hooks.chain(list("transitions", transitions)).collect())
    }

    fn is_fallback(&self, node: usize, label: &Label<'_>) -> bool {
        let is_bare =
            label.guard.is_empty() && (label.trigger.is_empty() || is_else(label.trigger));
        is_else(label.guard) || is_bare && self.nodes[node].stereotype == Some(Stereotype::Choice)
    }

    fn transition(
        &mut self,
        from: usize,
        label: &Label<'_>,
        effect: Vec<Field>,
        span: &Span,
    ) -> Result<Value, Diagnostic> {
        let (node, completes) = (&self.nodes[from], self.can_end[from]);
        let has = |key| node.keys.get(key).is_some();
        let possible = [
            ("done", completes),
            ("success", has("behavior")),
            ("failure", has("behavior")),
            ("child_ended", true),
            ("children_ended", true),
        ];
        let conditions: Vec<_> = possible.iter().filter(|it| it.1).map(|it| it.0).collect();
        self.labels.span = span.clone();
        let source = Source {
            is_choice: node.stereotype == Some(Stereotype::Choice),
            conditions: &conditions,
        };
        let mut fields = self.labels.transition(label, source)?;
        if completes && label.trigger.is_empty() && label.guard.is_empty() {
            fields.insert(Field::new("condition", placed("done", span)));
        }
        if fields.iter().all(|it| ["action", "reset"].contains(&it.key.as_str())) {
            let help = "label it with a signal, as in `A --> B : open`, with `after 20`, with `[a guard]` or with `always`";
            return Err(error(span, "nothing says when this arrow is taken", help));
        }
        for Field { key, value, .. } in effect {
            fields.insert(Field::new(key, placed(value, span)));
        }
        Ok(placed(fields, span))
    }

    fn effect(&mut self, arrow: &Arrow, manner: Option<&str>) -> Result<Vec<Field>, Diagnostic> {
        if let Some(keys) =
            arrow.to.map(|it| &self.nodes[it].keys).filter(|it| it.get("choose").is_some())
        {
            self.room
                .spend(keys.iter().map(|it| it.value.to_string().len() / 2).sum(), &arrow.span)?;
            return Ok(keys.iter().cloned().collect());
        }
        let flag = |key| Field::new(key, true);
        Ok(match manner {
            Some("pop") => vec![flag("pop")],
            Some("internal") if arrow.from == arrow.to => vec![flag("internal")],
            Some("push") => Vec::from_iter(one_or_list("push", self.targets(arrow)?)),
            _ => one_or_list("to", self.targets(arrow)?)
                .into_iter()
                .chain(manner.map(flag))
                .collect(),
        })
    }

    /// The names of the states that an arrow leads to, through a fork.
    fn targets(&mut self, arrow: &Arrow) -> Result<Vec<Value>, Diagnostic> {
        let fork = arrow.to.filter(|&it| self.nodes[it].stereotype == Some(Stereotype::Fork));
        let last = fork.map_or_else(|| vec![arrow], |it| self.leaving[it].clone());
        self.room.spend(last.len(), &arrow.span)?;
        let name = |it: &&Arrow| match it.to {
            _ if fork.is_some() && !it.label.is_empty() => Err(error(
                &it.span,
                "an arrow from a fork takes no label",
                "label the arrow into it, or use a `<<choice>>`",
            )),
            Some(to) if matches!(self.roles[to], Role::State | Role::History(_)) => {
                Ok(placed(self.names[to].as_str(), &it.span))
            }
            None if let Some(end) = self.ends.get(&it.place) => Ok(end.clone()),
            _ => Err(error(&it.span, "this arrow leads to no state", "lead it to one")),
        };
        last.iter().map(name).collect()
    }

    fn name(&self, node: usize) -> Value {
        placed(self.names[node].as_str(), &self.nodes[node].span)
    }
}

fn label_of(arrow: &Arrow) -> Result<Label<'_>, Diagnostic> {
    Label::parse(&arrow.label).map_err(|problem| error(&arrow.span, problem, FORM))
}

/// A state is named by its title, unless it has none or another has the same.
fn identities(nodes: &[Node<'_>]) -> (Vec<Role>, Vec<String>) {
    let identity = |node: &Node<'_>| {
        let title = node.title.as_deref().unwrap_or_default();
        let (role, name) = match title.split_once(' ').unwrap_or((title, "")) {
            _ if node.stereotype == Some(Stereotype::Fork) || node.keys.get("choose").is_some() => {
                (Role::Marker, "")
            }
            ("any", "state") => (Role::Any, ""),
            ("H", name) => (Role::History("shallow"), name),
            ("H*", name) => (Role::History("deep"), name),
            _ => (Role::State, title),
        };
        (
            role,
            unquoted(name)
                .unwrap_or_else(|| if name.is_empty() { node.id } else { name }.to_owned()),
        )
    };
    let (roles, names): (Vec<_>, Vec<_>) = nodes.iter().map(identity).unzip();
    let mut counts = HashMap::<_, u32>::new();
    for (name, _) in
        names.iter().zip(&roles).skip(1).filter(|it| !matches!(it.1, Role::Any | Role::Marker))
    {
        *counts.entry(name).or_default() += 1;
    }
    let unique = |(name, node): (&String, &Node<'_>)| {
        if counts.get(name) > Some(&1) { node.id.to_owned() } else { name.clone() }
    };
    let names = names.iter().zip(nodes).map(unique).collect();
    (roles, names)
}

fn declared_names(node: &Node<'_>) -> Vec<String> {
    let signals = node.keys.get("signals").into_iter().flat_map(Value::fields).map(|it| &it.value);
    let owners = ["vars", "params"].into_iter().filter_map(|key| node.keys.get(key)).chain(signals);
    let inputs =
        node.keys.get("reads").into_iter().flat_map(Value::one_or_many).filter_map(Value::as_str);
    owners
        .flat_map(Value::fields)
        .map(|it| it.key.as_str())
        .chain(inputs)
        .map(str::to_owned)
        .collect()
}

/// What comments give wins.
fn with_keys(fields: Vec<Field>, node: &Node<'_>) -> Value {
    let mut fields = Compound::from_iter(fields);
    node.keys.iter().for_each(|it| fields.insert(it.clone()));
    placed(fields, &node.span)
}
