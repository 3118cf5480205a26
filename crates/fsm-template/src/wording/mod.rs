//! How states and transitions are put into words, in diagrams and in generated docs.

mod behavior;

use fsm_core::{Progress, StateId};
use fsm_value::Span;
use fsm_value::visible::{MAX_CHARS, visible_within};

use crate::ast::{
    Action, Actions, Condition, Delay, Effect, Hook, HookBody, HookId, State, Template, Transition,
    Trigger,
};
use crate::keys::HOOKS;

pub use fsm_value::visible::visible;

pub use self::behavior::TreeLine;

/// Describes the parts of a template. Every text is one line of bounded length.
#[derive(Clone, Copy, Debug)]
pub struct Wording<'a> {
    /// What is described.
    pub template: &'a Template,
    most_chars: usize,
}

impl<'a> Wording<'a> {
    /// For a diagram or a message.
    #[must_use]
    pub fn brief(template: &'a Template) -> Self {
        Self { template, most_chars: MAX_CHARS }
    }

    /// For where there is room for all that anyone writes.
    #[must_use]
    pub fn whole(template: &'a Template) -> Self {
        Self { template, most_chars: 100 * MAX_CHARS }
    }

    fn visible(self, text: &str) -> String {
        visible_within(text, self.most_chars)
    }

    /// Each condition in `never`.
    pub fn invariants(self) -> impl Iterator<Item = String> {
        self.template.never.iter().map(move |it| match &it.name {
            Some(name) => self.visible(name),
            None => self.condition(&it.condition),
        })
    }

    /// A state's name.
    #[must_use]
    pub fn name(self, state: StateId) -> String {
        self.visible(self.template.name(state))
    }

    /// Those of `trigger`, `[guard]` and `/ action` that a transition has.
    #[must_use]
    pub fn label(self, transition: &Transition) -> Vec<String> {
        let (trigger, guard) = (self.trigger(transition), transition.guard.as_ref());
        let guard = guard.map(|guard| format!("[{}]", self.visible(&self.condition(guard))));
        let reset = transition.reset.map(|state| format!("reset {}", self.name(state)));
        let effects = reset.into_iter().chain(self.actions(&transition.action));
        let action = effects.reduce(|reset, action| format!("{reset}; {action}"));
        [trigger, guard, action.map(|it| format!("/ {it}"))].into_iter().flatten().collect()
    }

    /// What a state declares, and its hooks, each as `enter / action`.
    #[must_use]
    pub fn hooks(self, id: StateId) -> Vec<String> {
        let line = |(word, actions)| Some(format!("{word} / {}", self.actions(actions)?));
        self.declarations(id).chain(hooks_of(self.template, id).filter_map(line)).collect()
    }

    /// A state's tags, variables and deferred signals, a line for each kind that it has.
    pub fn declarations(self, id: StateId) -> impl Iterator<Item = String> {
        let template = self.template;
        let tags = template.state(id).tags.clone();
        let variables =
            template.variables_of(id).map(|(_, it)| format!("{} = {}", it.name.text, it.start));
        let deferred = template.deferrals_of(id).map(|(_, it)| {
            let expiry = if it.expiry > 0 { format!(" for {}", it.expiry) } else { String::new() };
            format!("{}{expiry}", template.signals[it.signal.index()].text)
        });
        let lines = [
            ("tags", tags),
            ("vars", variables.take(self.most_chars).collect()),
            ("defer", deferred.take(self.most_chars).collect()),
        ];
        lines
            .into_iter()
            .filter(|(_, all)| !all.is_empty())
            .map(move |(key, all)| format!("{key} {}", self.visible(&all.join(", "))))
    }

    /// The keyword that sets a transition apart from a plain `to`.
    #[must_use]
    pub fn manner(transition: &Transition) -> Option<&'static str> {
        match transition.effect {
            Effect::Push(_) => Some("push"),
            Effect::Pop => Some("pop"),
            Effect::Stay => Some("internal"),
            Effect::Go { domain, .. } if domain == transition.source && domain != StateId::ROOT => {
                Some("internal")
            }
            Effect::Go { .. } | Effect::Broken => None,
        }
    }

    fn trigger(self, transition: &Transition) -> Option<String> {
        Some(match &transition.trigger {
            Trigger::Signal(signal) => self.visible(&self.template.signals[signal.index()].text),
            Trigger::Done => "done".into(),
            Trigger::Always => "always".into(),
            Trigger::Outcome(Progress::Success) => "success".into(),
            Trigger::Outcome(_) => "failure".into(),
            Trigger::After(delay) => format!("after {}", self.delay(*delay)),
            Trigger::Every(delay) => format!("every {}", self.delay(*delay)),
            Trigger::Becomes(it) => format!("becomes {}", self.visible(&self.condition(it))),
            Trigger::Tick | Trigger::Broken => return None,
        })
    }

    fn delay(self, delay: Delay) -> String {
        match delay {
            Delay::Fixed(ticks) => ticks.to_string(),
            Delay::Constant(hook) | Delay::Computed(hook) => {
                let unit = if self.template.hooks[hook.0].in_seconds { " seconds" } else { "" };
                self.hook(hook) + unit
            }
        }
    }

    /// Such as `in Dead and not near`.
    #[must_use]
    pub fn condition(self, condition: &Condition) -> String {
        match condition {
            Condition::Hook(hook) => self.hook(*hook),
            Condition::Not(inner) => format!("not {}", self.operand(inner)),
            Condition::All(parts) => self.joined(parts, " and ", "always"),
            Condition::Any(parts) => self.joined(parts, " or ", "never"),
            Condition::In(state) => format!("in {}", self.name(*state)),
            Condition::Tag(tag, _) => format!("tag {}", self.visible(tag)),
            Condition::Chance(probability) => format!("chance {probability}"),
            Condition::Chosen(option) => {
                format!("picked by {}", self.score(option.choice, option.place))
            }
            Condition::Broken => "?".into(),
        }
    }

    fn joined(self, parts: &[Condition], word: &str, if_empty: &str) -> String {
        let parts: Vec<_> =
            parts.iter().take(self.most_chars).map(|part| self.operand(part)).collect();
        if parts.is_empty() { if_empty.into() } else { self.visible(&parts.join(word)) }
    }

    fn operand(self, condition: &Condition) -> String {
        let text = self.condition(condition);
        match condition {
            Condition::All(parts) | Condition::Any(parts) if parts.len() > 1 => format!("({text})"),
            &Condition::Hook(hook)
                if self.template.formula(hook).is_some() && text.contains(['&', '|']) =>
            {
                format!("({text})")
            }
            _ => text,
        }
    }

    fn actions(self, actions: &Actions) -> Option<String> {
        let words: Vec<_> =
            actions.list.iter().take(self.most_chars).map(|it| self.action(it)).collect();
        (!words.is_empty()).then(|| self.visible(&words.join("; ")))
    }

    fn action(self, action: &Action) -> String {
        match action {
            Action::Run(hook) | Action::Set(hook) => self.hook(*hook),
            Action::Raise(signal, _) => {
                format!("raise {}", self.visible(&self.template.signals[signal.index()].text))
            }
        }
    }

    /// A command, a predicate, an expression or a piece of Rust.
    #[must_use]
    pub fn hook(self, hook: HookId) -> String {
        let Hook { body, span, .. } = &self.template.hooks[hook.0];
        self.body(body, span)
    }

    /// Rust whose source the template lacks is shown as the text under its span.
    fn body(self, body: &HookBody, span: &Span) -> String {
        let written = || span.source()?.contents()?.get(span.range());
        self.visible(match body {
            HookBody::Text(text) => text,
            HookBody::Expression(index) => &self.template.formulas[*index].text,
            HookBody::Code(id) => {
                self.template.code.get(*id).map(String::as_str).or_else(written).unwrap_or("…")
            }
            HookBody::Child { name, uses } => {
                return format!("child {}: {}", self.visible(name), self.body(uses, span));
            }
            HookBody::EmitOwner(signal) => return format!("emit_owner {}", self.visible(signal)),
        })
    }
}

/// The actions of each of a state's hooks, with the word for that hook.
pub fn hooks_of(
    template: &Template,
    id: StateId,
) -> impl Iterator<Item = (&'static str, &Actions)> {
    let State { on_enter, on_tick, on_exit, on_pause, on_resume, .. } = template.state(id);
    let on_cancel = (id == StateId::ROOT).then_some(&template.on_cancel);
    let actions: [_; HOOKS.len()] =
        [Some(on_enter), Some(on_tick), Some(on_exit), Some(on_pause), Some(on_resume), on_cancel];
    HOOKS.into_iter().zip(actions).filter_map(|((_, words), actions)| Some((words[0], actions?)))
}
