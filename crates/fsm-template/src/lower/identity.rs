//! What each timer, sample and node is known by, so that a save finds it again after an edit.
//!
//! Saves hold these hashes. Whatever changes one makes older saves lose what they kept under it.

use std::collections::HashMap;

use fsm_core::{Identity, StateId, mix};
use fsm_value::sort::Arrange;

use crate::ast::behavior::{Kind, Node};
use crate::ast::{Action, Condition, Delay, HookBody, HookId, Template, Transition, Trigger};

/// The hashes of something as it is written, and of the same without its numbers and the states
/// that its conditions name, which a patch may rename.
#[derive(Clone, Copy, Default)]
struct Digest {
    exact: u64,
    without_numbers: u64,
}

/// Something that a state has several of, before it is told apart from its equals.
struct Item<'a> {
    name: Option<&'a str>,
    whole: Digest,
    core: u64,
    /// Whether it still has the same core once an equal has been added or removed.
    survives_equals: bool,
}

/// Those of a state's transitions, in the order of their ids.
pub(super) fn of_transitions(template: &Template, state: StateId) -> Vec<Identity> {
    let mut ids = template.state(state).transitions.clone();
    ids.arrange();
    let items = ids.into_iter().map(|id| {
        let transition = template.transition(id);
        let trigger = Digest::default().trigger(template, transition);
        let whole = trigger.effect(template, transition);
        Item { name: transition.name.as_deref(), whole, core: trigger.exact, survives_equals: true }
    });
    identities(&items.collect::<Vec<_>>())
}

/// That of all of a state's `done` transitions together.
pub(super) fn of_done(template: &Template, state: StateId) -> Identity {
    let dones =
        template.transitions_of(state).filter(|(_, it)| matches!(it.trigger, Trigger::Done));
    let whole = dones
        .fold(Digest::default(), |all, (_, it)| all.trigger(template, it).effect(template, it));
    identities(&[Item { name: None, whole, core: 0, survives_equals: true }])[0]
}

/// Those of a state's nodes, in order.
pub(super) fn of_nodes(template: &Template, state: StateId) -> Vec<Identity> {
    let nodes: Vec<_> = template.behaviors.of(state).collect();
    let mut items = Vec::<Item<'_>>::with_capacity(nodes.len());
    // Children come after their parent, so this meets them first.
    for &(id, node) in nodes.iter().rev() {
        let own = Digest::default().node(template, node);
        let place = |child: fsm_core::NodeId| items.len() + id.index() - child.index();
        let whole = node.on_interrupt().iter().fold(own, |all, it| all.action(template, it));
        let whole = node.children.iter().fold(whole, |all, &it| all.join(items[place(it)].whole));
        let survives_equals = node.children.is_empty();
        items.push(Item { name: node.name.as_deref(), whole, core: own.exact, survives_equals });
    }
    items.reverse();
    identities(&items)
}

/// Equals are told apart by their order. A name that several have tells nothing.
fn identities(items: &[Item<'_>]) -> Vec<Identity> {
    let names = ranks(items, |it| it.name.map_or(0, |name| Digest::default().name(name).exact));
    let exact = ranks(items, |it| it.whole.exact);
    let without_numbers = ranks(items, |it| it.whole.without_numbers);
    let core = ranks(items, |it| it.core);
    let identity = |(index, item): (usize, &Item<'_>)| {
        let is_named = item.name.is_some() && names[index].count == 1;
        let core =
            if item.survives_equals { Rank { count: 0, ..core[index] } } else { core[index] };
        let name = if is_named { names[index].key() } else { 0 };
        Identity::new([name, exact[index].key(), without_numbers[index].key(), core.key()])
    };
    items.iter().enumerate().map(identity).collect()
}

/// A hash, its place among those that equal it, and their number.
#[derive(Clone, Copy)]
struct Rank {
    hash: u64,
    place: u64,
    count: u64,
}

impl Rank {
    #[expect(clippy::cast_possible_truncation, reason = "it is a hash")]
    fn key(self) -> u32 {
        (mix(mix(self.hash, self.place), self.count) as u32).max(1)
    }
}

fn ranks(items: &[Item<'_>], hash_of: fn(&Item<'_>) -> u64) -> Vec<Rank> {
    let mut counts = HashMap::<u64, u64>::new();
    let place = |hash| (hash, *counts.entry(hash).and_modify(|count| *count += 1).or_insert(1));
    let places: Vec<_> = items.iter().map(hash_of).map(place).collect();
    places.into_iter().map(|(hash, place)| Rank { hash, place, count: counts[&hash] }).collect()
}

impl Digest {
    fn join(self, other: Self) -> Self {
        Self {
            exact: mix(self.exact ^ other.exact, 1),
            without_numbers: mix(self.without_numbers ^ other.without_numbers, 1),
        }
    }

    fn tag(self, tag: u64) -> Self {
        self.join(Self { exact: tag, without_numbers: tag })
    }

    fn number(self, number: u64) -> Self {
        Self { exact: mix(self.exact ^ number, 1), ..self }
    }

    fn name(self, name: &str) -> Self {
        name.bytes().fold(self, |all, byte| all.tag(byte.into())).tag(0)
    }

    /// Spaces are left out, because compilers differ in how they print tokens. A number that is part
    /// of a word, as in `wave2`, is no number.
    fn text(mut self, text: &str) -> Self {
        let mut is_in_word = false;
        for letter in text.chars() {
            let is_numeric = !is_in_word && (letter.is_ascii_digit() || "._-".contains(letter));
            is_in_word = !is_numeric && (letter.is_alphanumeric() || letter == '_');
            self = match letter {
                _ if letter.is_whitespace() => self,
                _ if is_numeric || letter == '.' || letter == '-' => self.number(letter.into()),
                _ => self.tag(letter.into()),
            };
        }
        self.tag(0)
    }

    fn hook(self, template: &Template, HookId(hook): HookId) -> Self {
        self.body(template, &template.hooks[hook].body)
    }

    fn body(self, template: &Template, body: &HookBody) -> Self {
        match body {
            HookBody::Child { name, uses } => self.name(name).body(template, uses),
            HookBody::EmitOwner(signal) => self.tag(2).name(signal),
            HookBody::Text(text) => self.text(text),
            &HookBody::Expression(index) => self.text(&template.formulas[index].text),
            &HookBody::Code(id) => self.text(template.code.get(id).map_or("", String::as_str)),
        }
    }

    fn delay(self, template: &Template, delay: Delay) -> Self {
        match delay {
            Delay::Fixed(ticks) => self.number(ticks),
            Delay::Constant(hook) | Delay::Computed(hook) => self.hook(template, hook),
        }
    }

    fn action(self, template: &Template, action: &Action) -> Self {
        match *action {
            Action::Run(hook) | Action::Set(hook) => self.hook(template, hook),
            Action::Raise(signal, _) => self.tag(1).name(&template.signals[signal.index()].text),
        }
    }

    fn condition(self, template: &Template, condition: &Condition) -> Self {
        let each = |tag, parts: &[Condition]| {
            parts.iter().fold(self.tag(tag), |all, part| all.condition(template, part)).tag(0)
        };
        match condition {
            &Condition::Hook(hook) => self.hook(template, hook),
            Condition::Not(inner) => self.tag(1).condition(template, inner),
            Condition::All(parts) => each(2, parts),
            Condition::Any(parts) => each(3, parts),
            &Condition::In(state) => {
                self.tag(4).number(Self::default().name(template.name(state)).exact)
            }
            Condition::Tag(tag, _) => self.tag(7).name(tag),
            Condition::Chance(probability) => self.tag(5).number(probability.to_bits()),
            Condition::Chosen(_) | Condition::Broken => self.tag(6),
        }
    }

    fn trigger(self, template: &Template, transition: &Transition) -> Self {
        match &transition.trigger {
            &Trigger::After(delay) => self.tag(1).delay(template, delay),
            &Trigger::Every(delay) => self.tag(2).delay(template, delay),
            Trigger::Becomes(condition) => self.tag(3).condition(template, condition),
            _ => self,
        }
    }

    fn effect(self, template: &Template, transition: &Transition) -> Self {
        let all = transition.guard.iter().fold(self, |all, it| all.condition(template, it));
        let all =
            transition.action.list.iter().fold(all.tag(0), |all, it| all.action(template, it));
        transition.targets().iter().fold(all.tag(0), |all, &it| all.name(template.name(it)))
    }

    /// Without its children and its `on_interrupt`.
    fn node(self, template: &Template, node: &Node) -> Self {
        let kind = self.tag(node.kind.tag() as u64);
        match (&node.kind, node.delay()) {
            (_, Some(delay)) => kind.delay(template, delay),
            (&(Kind::Parallel(count) | Kind::Repeat(Some(count))), _) => kind.number(count),
            (Kind::Condition(condition), _) => kind.condition(template, condition),
            (Kind::Action(action, _), _) => kind.action(template, action),
            _ => kind,
        }
    }
}
