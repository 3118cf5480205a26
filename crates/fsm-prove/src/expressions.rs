//! What can be known of a template's expressions.
//!
//! Most searches keep no variables, and guess each expression that its ranges do not settle. That finds all that can
//! happen and more, so it can prove, but what it finds by a guess may not be real. A search that follows variables has
//! fewer guesses to make, and more configurations.

use fsm_expression::{Expression, Kind, Source, Sources};
use fsm_template::ast::behavior::Node;
use fsm_template::ast::{
    Action, Condition, Delay, Formula, HookId, HookKind, Template, Transition, Variable,
};

use crate::ranges::settled;

/// What a condition with `if` says, to a search that does not have its variables.
#[derive(Clone, Copy)]
pub(super) enum Verdict {
    /// Its ranges settle it.
    Always(bool),
    /// It reads only inputs and fields, and says this in a script, where those are 0.
    InScript(bool),
    Unknown,
}

pub(super) struct Expressions {
    /// By hook.
    verdicts: Box<[Option<Verdict>]>,
    /// By variable, whether a condition depends on it and every value that it gets can be worked out.
    pub(super) followed: Box<[bool]>,
    /// Whether any delay is an expression.
    has_delays: bool,
    /// Whether any has a say in a behavior or a `choose`, whose outlines leave it out.
    #[cfg_attr(not(feature = "behavior"), expect(dead_code))]
    pub(super) has_outlined: bool,
}

impl Expressions {
    pub(super) fn new(template: &Template) -> Self {
        let verdicts = template.hooks.iter().map(|hook| {
            let formula = template.formula_of(hook).filter(|_| hook.kind == HookKind::Predicate)?;
            Some(Verdict::of(&formula.expression, &template.variables))
        });
        let (mut has_delays, mut has_outlined) = (false, false);
        let (mut tests, mut sets, mut is_hidden) =
            (Vec::new(), Vec::new(), vec![false; template.variables.len()]);
        for (hook, is_plain) in template.hooks.iter().zip(plain_hooks(template)) {
            let Some(formula) = template.formula_of(hook) else { continue };
            match formula.target {
                Some(_) if is_plain => sets.push(formula),
                Some(variable) => is_hidden[variable] = true,
                None if !is_plain => has_outlined = true,
                None if hook.kind != HookKind::Predicate => has_delays = true,
                None if settled(&formula.expression, &template.variables).is_some() => {}
                None => tests.push(formula),
            }
        }
        let followed = needed(&tests, &sets, &knowable(&sets, &is_hidden));
        Self { verdicts: verdicts.collect(), followed, has_delays, has_outlined }
    }

    /// Nothing, unless the hook is a condition with `if`.
    pub(super) fn verdict(&self, HookId(hook): HookId) -> Option<Verdict> {
        self.verdicts[hook]
    }

    /// Whether following variables would spare any guess.
    pub(super) fn can_follow(&self) -> bool {
        self.followed.contains(&true)
    }

    /// Whether a delay of this length stands for one that may be an expression.
    pub(super) fn may_compute(&self, wait: u64) -> bool {
        self.has_delays && wait == u64::MAX
    }
}

impl Verdict {
    fn of(expression: &Expression, variables: &[Variable]) -> Self {
        let is_inner = |kind: &Kind| {
            matches!(kind, Kind::Random(_) | Kind::Read(Source::Variable(_) | Source::Ticks))
        };
        match settled(expression, variables) {
            Some(answer) => Self::Always(answer),
            None if expression.mentions(is_inner) => Self::Unknown,
            None => Self::InScript(holds(expression, |_| 0)),
        }
    }
}

/// Whether a condition that draws nothing holds, given the bits of what it reads.
pub(super) fn holds(expression: &Expression, read: impl Fn(Source) -> u64) -> bool {
    struct Given<F>(F);

    impl<F: Fn(Source) -> u64> Sources for Given<F> {
        fn read(&mut self, source: Source) -> u64 {
            self.0(source)
        }

        fn random(&mut self, low: i64, _: i64) -> i64 {
            low
        }
    }

    expression.evaluate(&mut Given(read)) != 0
}

/// By hook, whether it belongs to a state, a transition or `never`, rather than to a behavior or a score.
fn plain_hooks(template: &Template) -> Vec<bool> {
    let mut is_plain = vec![false; template.hooks.len()];
    let conditions = template.transitions.iter().flat_map(Transition::conditions);
    for condition in conditions.chain(template.never.iter().map(|it| &it.condition)) {
        condition.for_each_atom(&mut |atom| {
            if let &Condition::Hook(HookId(hook)) = atom {
                is_plain[hook] = true;
            }
        });
    }
    for transition in &template.transitions {
        if let Some(Delay::Computed(HookId(hook))) = transition.delay() {
            is_plain[hook] = true;
        }
    }
    let of_nodes = template.behaviors.nodes.iter().flat_map(Node::actions);
    for (action, value) in
        template.actions().map(|it| (it, true)).chain(of_nodes.map(|it| (it, false)))
    {
        if let &Action::Set(HookId(hook)) = action {
            is_plain[hook] = value;
        }
    }
    is_plain
}

/// By variable, whether all its values come from constants and from others of which that is true.
fn knowable(sets: &[&Formula], is_hidden: &[bool]) -> Vec<bool> {
    let mut readers = vec![Vec::new(); is_hidden.len()];
    let mut open: Vec<_> = (0..is_hidden.len()).filter(|&it| is_hidden[it]).collect();
    let mut is_known = vec![true; is_hidden.len()];
    for set in sets {
        open.extend(set.target.filter(|_| !set.is_exact(&is_known)));
        set.expression.for_each_variable(&mut |read| readers[read].extend(set.target));
    }
    while let Some(variable) = open.pop() {
        is_known[variable] = false;
        open.append(&mut readers[variable]);
    }
    is_known
}

/// By variable, whether a test that can be worked out depends on it. A score that only goes up would otherwise make
/// the configurations endless.
fn needed(tests: &[&Formula], sets: &[&Formula], is_known: &[bool]) -> Box<[bool]> {
    let (mut sources, mut open) = (vec![Vec::new(); is_known.len()], Vec::new());
    for set in sets {
        if let Some(target) = set.target {
            set.expression.for_each_variable(&mut |read| sources[target].push(read));
        }
    }
    for test in tests.iter().filter(|it| it.is_exact(is_known)) {
        test.expression.for_each_variable(&mut |read| open.push(read));
    }
    let mut is_needed = vec![false; is_known.len()];
    while let Some(variable) = open.pop() {
        is_needed[variable] = true;
        open.append(&mut sources[variable]);
    }
    is_needed.into()
}
