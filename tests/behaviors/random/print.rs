//! A chart as SNBT.

use super::chart::{Chart, Choice, Effect, FACTS, Id, Kind, Node, Step, Trigger};

const ALLOWED: &str = "[unreachable-branch, unreachable-state, unused-hook, unused-binding, \
    unheard-signal, deadlock, dead-transition, signal-loop, flicker, unproven]";

impl Chart {
    pub(crate) fn to_snbt(&self) -> String {
        format!(
            "{{ allow: {ALLOWED}, endless: true, on_cancel: \"note cancel\", subtrees: {},\n\
            transitions: [{{ on: pause, push: menu }}], initial: flat, states: {} }}",
            list(&self.subtrees, definition),
            list(self.children(None), |id| self.state(id)),
        )
    }

    fn state(&self, id: Id) -> String {
        let (state, name) = (&self.states[id], self.states[id].name);
        let hooks = ["enter", "tick", "exit", "pause", "resume"];
        let mut fields = hooks.map(|hook| format!("on_{hook}: \"note {hook} {name}\"")).to_vec();
        if let Some(first) = self.children(Some(id)).next() {
            let initial = format!("initial: {}", self.states[first].name);
            fields.push(if state.is_parallel { "parallel: true".into() } else { initial });
            fields.push(format!("states: {}", list(self.children(Some(id)), |it| self.state(it))));
        }
        fields.extend(state.behavior.iter().map(|root| format!("\n  behavior: {}", node(root))));
        let transitions = list(&state.transitions, |it| self.transition(it));
        format!("\n{{ name: {name}, transitions: {transitions}, {} }}", fields.join(", "))
    }

    fn transition(&self, (trigger, effect): &(Trigger, Effect)) -> String {
        let trigger = match trigger {
            Trigger::On(signal) => format!("on: {signal}"),
            Trigger::Success => "condition: success".into(),
            Trigger::Failure => "condition: failure".into(),
        };
        let to = |&id: &Id| format!("to: {}", self.states[id].name);
        let effect = match effect {
            Effect::To(target) => to(target),
            Effect::Choose(it, targets) => {
                format!("choose: {}", choice(it, targets.iter().map(to)))
            }
            Effect::Stay => "internal: true".into(),
            Effect::Pop => "pop: true".into(),
        };
        format!("{{ {trigger}, {effect}, action: \"note move\" }}")
    }
}

fn node(it: &Node) -> String {
    if it.is_subtree { format!("{{ subtree: n{} }}", it.number) } else { definition(it) }
}

fn definition(Node { number, kind, children, .. }: &Node) -> String {
    let (all, only) = (|| list(children, node), || node(&children[0]));
    let bodies = children.iter().map(|child| format!("do: {}", node(child)));
    let fields = match kind {
        Kind::Action => format!("action: \"act {number}\", on_interrupt: \"note stop {number}\""),
        Kind::Alarm => format!("action: \"act {number}\", on_interrupt: {{ raise: ping }}"),
        Kind::Raise => "action: { raise: ping }".into(),
        Kind::Condition => format!("condition: \"is {number}\""),
        Kind::Chance => "condition: { chance: 0.5 }".into(),
        Kind::Wait(ticks) => format!("wait: {ticks}"),
        Kind::Sequence { is_reactive } => format!("sequence: {}, reactive: {is_reactive}", all()),
        Kind::Selector { is_reactive } => format!("selector: {}, reactive: {is_reactive}", all()),
        Kind::Parallel(needs) if *needs == children.len() => format!("parallel: {}", all()),
        Kind::Parallel(needs) => format!("parallel: {}, needs: {needs}", all()),
        Kind::Invert => format!("invert: {}", only()),
        Kind::Repeat(None) => format!("repeat: forever, do: {}", only()),
        Kind::Repeat(Some(times)) => format!("repeat: {times}, do: {}", only()),
        Kind::UntilFail => format!("until_fail: {}", only()),
        Kind::Timeout(ticks) => format!("timeout: {ticks}, do: {}", only()),
        Kind::Cooldown(ticks) => format!("cooldown: {ticks}, do: {}", only()),
        Kind::Utility(it, margin, commits) => {
            let option = |(place, body)| format!("{body}, commit: {}", commits >> place & 1 == 1);
            format!("margin: {margin:?}, utility: {}", choice(it, bodies.enumerate().map(option)))
        }
        Kind::Plan(steps, goals) => format!(
            "plan: {}, facts: {}, goals: {}",
            list(steps.iter().zip(bodies), step),
            list(0..FACTS, |fact| format!("{{ name: f{fact}, when: \"is {}\" }}", number + fact)),
            list(goals, |goal| format!("f{goal}")),
        ),
    };
    format!("{{ name: n{number}, {fields} }}")
}

fn step((Step { needs, gives, cost }, body): (&Step, String)) -> String {
    let needs = list(needs, |fact| format!("f{fact}"));
    format!("{{ needs: {needs}, gives: f{gives}, cost: {cost}, {body} }}")
}

fn choice(Choice { scores, among }: &Choice, bodies: impl Iterator<Item = String>) -> String {
    let options = list(scores.iter().zip(bodies), |((weight, inputs), body)| {
        let inputs = list(inputs, |input| format!("\"read {input}\""));
        format!("{{ weight: {weight:?}, score: {inputs}, {body} }}")
    });
    among.iter().fold(options, |options, among| format!("{options}, among: {among}"))
}

pub(crate) fn list<T>(
    items: impl IntoIterator<Item = T>,
    print: impl FnMut(T) -> String,
) -> String {
    format!("[{}]", items.into_iter().map(print).collect::<Vec<_>>().join(", "))
}
