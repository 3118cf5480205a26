//! Finding the function of each of a template's hooks: a bound one, one of Bookshelf's calls, or one from a datapack.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use fsm_core::Progress;
use fsm_formats::bookshelf::{Bind, Call, Text, function_target};
use fsm_formats::files::{Function, Line};
use fsm_template::ast::{Hook, HookBody, HookKind};
use fsm_template::{Diagnostic, Diagnostics, Rule, Span, Suggester};

use super::bindings::{Bindings, Bound};
use crate::hook::caller::Caller;
use crate::hook::context::Context;
use crate::hook::entity::EntityKey;

/// The most commands that one call of a function runs, as in the game by default.
const MAX_COMMANDS: usize = 65_536;

/// The deepest that functions call each other.
const MAX_DEPTH: usize = 128;

/// Binds the hooks of one template, and each function that they reach once.
pub(super) struct Linker<'a, F: Context + ?Sized, E> {
    bindings: &'a Bindings<F, E>,
    diagnostics: &'a mut Diagnostics,
    suggester: Suggester,
    /// By function or tag. One whose error has been reported is `None`.
    linked: HashMap<String, Option<Linked<F, E>>>,
    /// The functions and tags that are being bound, outermost first.
    callers: Vec<String>,
}

struct Linked<F: Context + ?Sized, E> {
    steps: Arc<[Step<F, E>]>,
    commands: usize,
    depth: usize,
}

struct Step<F: Context + ?Sized, E> {
    run: Bound<F, E>,
    /// The commands that it runs, itself included.
    commands: usize,
    /// The levels of functions below it.
    depth: usize,
    /// Whether it ends its function, with its own success. For a tag's member, whether that has such a step.
    returns: bool,
}

/// What becomes of a command's result.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// Nothing, so a tag runs all its members.
    Ignored,
    /// It stands behind `return run`, as a condition does. A tag stops at its first member that returns, and a function that
    /// never returns fails.
    Returned,
    /// The same, but such a function has done its work, and succeeds.
    Action,
}

impl<F: Context + ?Sized, E: EntityKey> Step<F, E> {
    fn single(run: Bound<F, E>) -> Self {
        Self { run, commands: 1, depth: 0, returns: false }
    }

    fn calling(Linked { steps, commands, depth }: &Linked<F, E>, usage: Use) -> Self {
        let steps = Arc::clone(steps);
        let run: Bound<F, E> = Box::new(move |cx| {
            for step in &*steps {
                let succeeds = (step.run)(cx) == Progress::Success;
                if step.returns && usage != Use::Ignored {
                    return succeeds.into();
                }
            }
            (usage != Use::Returned).into()
        });
        Self { run, commands: commands + 1, depth: depth + 1, returns: false }
    }
}

impl<'a, F: Context + ?Sized, E: EntityKey> Linker<'a, F, E> {
    pub(super) fn new(bindings: &'a Bindings<F, E>, diagnostics: &'a mut Diagnostics) -> Self {
        let (suggester, linked, callers) = Default::default();
        Self { bindings, diagnostics, suggester, linked, callers }
    }

    /// It gives nothing only after an error has been reported.
    pub(super) fn hook(&mut self, hook: &Hook) -> Option<Bound<F, E>> {
        match &hook.body {
            HookBody::Text(text)
                if matches!(hook.kind, HookKind::Predicate | HookKind::Input | HookKind::Task) =>
            {
                self.host(hook.kind, text, &hook.span)
            }
            HookBody::Text(text) => {
                let usage =
                    if hook.kind == HookKind::Command { Use::Returned } else { Use::Action };
                self.command(Text::of_hook(text, &hook.span), usage, &hook.span).map(|it| it.run)
            }
            // The interpreter evaluates it, so this only keeps its place.
            HookBody::Expression(_) => Some(Box::new(|_| Progress::Success)),
            HookBody::Child { name, uses } if let HookBody::Text(uses) = &**uses => {
                let (name, uses) = (name.clone(), uses.clone());
                let text = format!("child {name}: {uses}");
                self.asking(&text, hook, move |caller| caller.init_child(&name, &uses))
            }
            HookBody::EmitOwner(signal) => {
                let (text, signal) = (format!("emit_owner {signal}"), signal.clone());
                self.asking(&text, hook, move |caller| caller.emit_owner(&signal))
            }
            HookBody::Code(_) | HookBody::Child { .. } => {
                self.refuse(Rule::UnboundCommand, &hook.span, "Rust code only runs inside `fsm!`")
            }
        }
    }

    /// `text` is the command that a mock gets in place of the request.
    fn asking(
        &mut self,
        text: &str,
        hook: &Hook,
        ask: impl Fn(&mut Caller<'_, E>) + Send + Sync + 'static,
    ) -> Option<Bound<F, E>> {
        if self.bindings.mocks_family {
            return self.host(HookKind::Action, text, &hook.span);
        }
        Some(Box::new(move |cx| {
            ask(&mut cx.fsm);
            Progress::Success
        }))
    }

    fn command(&mut self, command: Text<'_>, usage: Use, span: &Span) -> Option<Step<F, E>> {
        let text = command.as_str();
        match function_target(command).filter(|_| !self.bindings.names_function(text)) {
            Some(_) if Call::is_meant(command) => self.request(command, span).map(Step::single),
            Some((target, _)) if self.is_in_pack(target) => self.call(target, usage, span),
            _ => self.host(HookKind::Action, text, span).map(Step::single),
        }
    }

    fn host(&mut self, kind: HookKind, text: &str, span: &Span) -> Option<Bound<F, E>> {
        let bound = self.bindings.bind(kind, text, span, &mut self.suggester);
        bound.map_err(|problem| self.diagnostics.push(problem)).ok()
    }

    /// A machine on its own has no registries, so there the call is the host's, if it takes it.
    fn request(&mut self, command: Text<'_>, span: &Span) -> Option<Bound<F, E>> {
        let call = Call::parse(command, self.diagnostics)?;
        let host =
            self.bindings.bind(HookKind::Action, command.as_str(), span, &mut self.suggester);
        let host = host.ok();
        if matches!(call, Call::Indirect) {
            let message = "only the game can read arguments from `with`; write them in braces";
            return self.refuse(Rule::InvalidCall, span, message);
        }
        Some(Box::new(move |cx| match &host {
            Some(host) if !cx.fsm.in_runtime() => host(cx),
            _ => {
                ask(&call, &mut cx.fsm);
                Progress::Success
            }
        }))
    }

    fn is_in_pack(&self, target: &str) -> bool {
        self.linked.contains_key(target)
            || self.function(target).is_some()
            || target.starts_with('#')
                && self.bindings.packs.iter().any(|it| it.tag(target).is_some())
    }

    fn function(&self, id: &str) -> Option<&'a Function> {
        self.bindings.packs.iter().rev().find_map(|pack| pack.get(id))
    }

    fn call(&mut self, target: &str, usage: Use, span: &Span) -> Option<Step<F, E>> {
        if let Some(first) = self.callers.iter().position(|caller| caller == target) {
            let cycle = self.callers[first..].join("` calls `");
            let message = format!("this would never end: `{cycle}` calls `{target}`");
            return self.refuse(Rule::InvalidCall, span, message);
        }
        if !self.linked.contains_key(target) {
            let linked = self.link(target, span);
            self.linked.insert(target.to_owned(), linked);
        }
        self.linked.get(target)?.as_ref().map(|linked| Step::calling(linked, usage))
    }

    fn link(&mut self, target: &str, span: &Span) -> Option<Linked<F, E>> {
        let too_deep = || format!("functions call each other more than {MAX_DEPTH} levels deep");
        if self.callers.len() >= MAX_DEPTH {
            return self.refuse(Rule::TooLarge, span, too_deep());
        }
        self.callers.push(target.to_owned());
        let steps = match self.function(target) {
            Some(function) => self.lines(function),
            None => self.members(target, span),
        };
        self.callers.pop();
        let steps: Arc<[_]> = steps.into_iter().collect::<Option<_>>()?;
        let commands = steps.iter().fold(0, |sum, step| step.commands.saturating_add(sum));
        let depth = steps.iter().map(|step| step.depth).max().unwrap_or(0);
        if commands > MAX_COMMANDS {
            let message = format!("`{target}` would run more than {MAX_COMMANDS} commands");
            return self.refuse(Rule::TooLarge, span, message);
        }
        if depth >= MAX_DEPTH {
            return self.refuse(Rule::TooLarge, span, too_deep());
        }
        Some(Linked { steps, commands, depth })
    }

    /// The lines up to the first `return`, after which none runs.
    fn lines(&mut self, function: &Function) -> Vec<Option<Step<F, E>>> {
        let returns = |line: &Line| Text::of_line(line).split_word().0 == "return";
        let lines = function.lines();
        let end = lines.iter().position(returns).map_or(lines.len(), |last| last + 1);
        lines[..end].iter().map(|line| self.line(line)).collect()
    }

    fn members(&mut self, tag: &str, span: &Span) -> Vec<Option<Step<F, E>>> {
        let (bindings, mut seen) = (self.bindings, HashSet::new());
        let ids = bindings.packs.iter().filter_map(|pack| pack.tag(tag)).flatten();
        let ids: Vec<_> = ids.filter(|id| seen.insert(*id)).collect();
        let member = |(place, id): (usize, &&str)| {
            let command = format!("function {id}");
            let step = self.command(Text::of_hook(&command, span), Use::Action, span)?;
            // Nobody knows whether one of the host's returns, so it only decides if it is the last.
            let returns = match self.linked.get(*id) {
                Some(Some(linked)) => linked.steps.last().is_some_and(|it| it.returns),
                _ => place + 1 == ids.len(),
            };
            Some(Step { returns, ..step })
        };
        ids.iter().enumerate().map(member).collect()
    }

    fn line(&mut self, line: &Line) -> Option<Step<F, E>> {
        let (mut command, mut returns, span) = (Text::of_line(line), false, line.whole_span());
        if line.is_macro() {
            return self.needs_game(&span, "only the game can fill in a macro line");
        }
        while let ("return", rest) = command.split_word() {
            let (word, rest) = rest.split_word();
            if word != "run" {
                return self.return_value(word, &span);
            }
            (command, returns) = (rest, true);
        }
        if !returns && may_return(command) {
            return self.needs_game(&span, "only the game can decide a `return` behind `execute`");
        }
        let usage = if returns { Use::Returned } else { Use::Ignored };
        Some(Step { returns, ..self.command(command, usage, &span)? })
    }

    fn return_value(&mut self, word: &str, span: &Span) -> Option<Step<F, E>> {
        let succeeds = word.parse::<i32>().is_ok();
        if !succeeds && word != "fail" {
            return self.refuse(Rule::Syntax, span, "`return` takes a number, `fail` or `run …`");
        }
        Some(Step { returns: true, ..Step::single(Box::new(move |_| succeeds.into())) })
    }

    fn needs_game<T>(&mut self, span: &Span, message: &str) -> Option<T> {
        let function = self.callers.last().map_or("", String::as_str);
        let help = format!("bind `function {function}` to Rust with `Bindings::command`");
        self.diagnostics.push(Diagnostic::new(Rule::InvalidCall, span, message).with_help(help));
        None
    }

    fn refuse<T>(&mut self, rule: Rule, span: &Span, message: impl Into<String>) -> Option<T> {
        self.diagnostics.push(Diagnostic::new(rule, span, message));
        None
    }
}

/// Whether a command is `execute … run return …`.
fn may_return(command: Text<'_>) -> bool {
    let (whole, innermost) = (command.as_str(), command.innermost().as_str());
    let leading = &whole[..whole.len() - innermost.len()];
    let mut words = leading.split_whitespace().chain(innermost.split_whitespace().take(1));
    let mut previous = "";
    words.any(|word| std::mem::replace(&mut previous, word) == "run" && word == "return")
}

fn ask<E>(call: &Call, caller: &mut Caller<'_, E>) {
    match call {
        Call::Init { name, uses, bind: Bind::Global } => caller.init(name, &uses.value.to_string()),
        Call::Init { name, uses, .. } => caller.init_local(name, &uses.value.to_string()),
        Call::Emit { name, signal, bind: Bind::Global } => {
            caller.emit(name.as_str(), &signal.value);
        }
        Call::Emit { name, signal, .. } => caller.emit_local(name, &signal.value),
        Call::Cancel { name, bind: Bind::Global } => caller.cancel(name.as_str()),
        Call::Cancel { name, .. } => caller.cancel_local(name),
        Call::Validate { .. } | Call::Indirect => {}
    }
}
