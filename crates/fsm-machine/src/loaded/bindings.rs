//! The Rust functions that a loaded template's commands and predicates stand for.

use std::fmt;
use std::fmt::Debug;
use std::sync::Arc;

use fsm_core::Progress;
use fsm_formats::files::Functions;
use fsm_template::ast::HookKind;
use fsm_template::binding::{ByKind, Kind, Names};
use fsm_template::vocabulary::undeclared;
use fsm_template::{Diagnostic, Rule, Span, Suggester};

use super::args::Args;
use super::cx::LoadedCx;
use super::result::CommandResult;
use crate::hook::context::{Context, Lent};
use crate::hook::entity::EntityKey;
use crate::hook::host::Host;
use crate::reading::Reading;

/// A function with its arguments, ready to call.
pub(crate) type Bound<F, E> =
    Box<dyn Fn(&mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>) -> Progress + Send + Sync>;

/// Parses the arguments for a function.
pub(crate) type Binder<F, E> = Arc<dyn Fn(&str) -> Result<Bound<F, E>, String> + Send + Sync>;

/// The Rust functions that a loaded template's commands and predicates stand for.
///
/// A command is a name, which may be several words, and then arguments. The longest name wins. Names
/// are looked up and arguments are parsed once, when a template is loaded, and whatever does not fit
/// is an error then. For functions that compiled machines share, declare a vocabulary with `fsm_vocabulary!`.
///
/// ```
/// use fsm_runtime::Bindings;
///
/// struct World {
///     health: u32,
/// }
///
/// let mut bindings = Bindings::<World>::new();
/// bindings
///     .command("rest", |cx| cx.health += 1)
///     .command_with("hurt", |cx, amount: &u32| cx.health -= amount)
///     .predicate_with("health below", |cx, limit: &u32| cx.health < *limit);
/// ```
pub struct Bindings<F: Context + ?Sized, E = ()> {
    pub(crate) tables: ByKind<Table<F, E>>,
    /// Whether they began as a vocabulary's, and so take only what a compiled machine would.
    pub(crate) has_vocabulary: bool,
    /// Whether `children` and `emit_owner` are run as commands.
    pub(super) mocks_family: bool,
    /// The newest comes last.
    pub(super) packs: Vec<Functions>,
}

pub(crate) struct Table<F: Context + ?Sized, E> {
    pub(crate) by_name: Names<Binder<F, E>>,
    /// Takes the whole text of what has no name here.
    pub(crate) others: Option<Binder<F, E>>,
}

impl<F: Context + ?Sized, E: EntityKey> Bindings<F, E> {
    /// No functions.
    #[must_use]
    pub fn new() -> Self {
        Self {
            tables: ByKind::default(),
            has_vocabulary: false,
            mocks_family: false,
            packs: Vec::new(),
        }
    }

    /// For playing a machine alone: `children` and `emit_owner` become commands that say what they would do.
    #[doc(hidden)]
    pub fn mock_family(&mut self) -> &mut Self {
        self.mocks_family = true;
        self
    }

    /// Hands all text to the context's [`Host`], except for names that are bound later.
    #[must_use]
    pub fn for_host() -> Self
    where
        for<'r, 'a, 'b> Lent<'r, 'a, 'b, F>: Host<E>,
    {
        let mut bindings = Self::new();
        bindings.other_commands(|cx, text| cx.fsm.context.command(text, &mut cx.fsm.caller));
        bindings.other_predicates(|cx, text| cx.fsm.context.predicate(text, &cx.fsm.caller));
        bindings
    }

    /// Binds a command that has no arguments.
    pub fn command<R: CommandResult>(
        &mut self,
        name: &str,
        run: impl Fn(&mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        self.command_with(name, move |cx, (): &()| run(cx))
    }

    /// Binds a command that has arguments.
    pub fn command_with<A: Args, R: CommandResult>(
        &mut self,
        name: &str,
        run: impl Fn(&mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>, &A) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        self.tables[Kind::Command].by_name.insert(name, binder::<F, E, A, R>(run));
        self
    }

    /// Binds a predicate that has no arguments.
    pub fn predicate(
        &mut self,
        name: &str,
        holds: impl Fn(&LoadedCx<'_, Lent<'_, '_, '_, F>, E>) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        self.predicate_with(name, move |cx, (): &()| holds(cx))
    }

    /// Binds a predicate that has arguments.
    pub fn predicate_with<A: Args>(
        &mut self,
        name: &str,
        holds: impl Fn(&LoadedCx<'_, Lent<'_, '_, '_, F>, E>, &A) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        self.tables[Kind::Predicate]
            .by_name
            .insert(name, binder::<F, E, A, bool>(move |cx, args| holds(cx, args)));
        self
    }

    /// Binds an input that has no arguments: a name in `reads`, or the `input` of a score.
    pub fn input<R: Reading>(
        &mut self,
        name: &str,
        read: impl Fn(&LoadedCx<'_, Lent<'_, '_, '_, F>, E>) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        self.input_with(name, move |cx, (): &()| read(cx))
    }

    /// Binds an input of a score that has arguments.
    pub fn input_with<A: Args, R: Reading>(
        &mut self,
        name: &str,
        read: impl Fn(&LoadedCx<'_, Lent<'_, '_, '_, F>, E>, &A) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        let note =
            binder::<F, E, A, ()>(move |cx, args| cx.fsm.reading = read(cx, args).into_reading());
        self.tables[Kind::Input].by_name.insert(name, note);
        self
    }

    /// Takes the raw text of every input that is not bound by name.
    pub fn other_inputs<R: Reading>(
        &mut self,
        read: impl Fn(&LoadedCx<'_, Lent<'_, '_, '_, F>, E>, &str) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        let note = binder::<F, E, String, ()>(move |cx, text| {
            cx.fsm.reading = read(cx, text).into_reading();
        });
        self.tables[Kind::Input].others = Some(note);
        self
    }

    /// Takes the raw text of every command that is not bound by name.
    pub fn other_commands<R: CommandResult>(
        &mut self,
        run: impl Fn(&mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>, &str) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        self.tables[Kind::Command].others =
            Some(binder::<F, E, String, R>(move |cx, text| run(cx, text)));
        self
    }

    /// Takes the raw text of every predicate that is not bound by name.
    pub fn other_predicates(
        &mut self,
        holds: impl Fn(&LoadedCx<'_, Lent<'_, '_, '_, F>, E>, &str) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        self.tables[Kind::Predicate].others =
            Some(binder::<F, E, String, bool>(move |cx, text| holds(cx, text)));
        self
    }

    /// Lets `function` commands run the functions of a datapack. They replace earlier ones with the
    /// same ids.
    pub fn functions(&mut self, pack: &Functions) -> &mut Self {
        self.packs.retain(|older| older.iter().any(|function| pack.get(function.id()).is_none()));
        self.packs.extend(pack.iter().next().map(|_| pack.clone()));
        self
    }

    /// Whether [`functions`](Self::functions) would change nothing.
    #[doc(hidden)]
    #[must_use]
    pub fn has_functions(&self, pack: &Functions) -> bool {
        pack.iter().next().is_none() || self.packs.iter().any(|it| it.runs_like(pack))
    }

    /// Whether a `function` command is one like any other: there is a vocabulary, or a name includes its target.
    pub(super) fn names_function(&self, text: &str) -> bool {
        let named = self.tables[Kind::Command].by_name.find(text);
        self.has_vocabulary || named.is_some_and(|(name, ..)| name != "function")
    }

    pub(super) fn bind(
        &self,
        kind: HookKind,
        text: &str,
        span: &Span,
        suggester: &mut Suggester,
    ) -> Result<Bound<F, E>, Diagnostic> {
        let kind = Kind::of(kind);
        let table = &self.tables[kind];
        let Some((name, binder, args)) = table.find(text) else {
            let nearest = table.by_name.nearest(text, suggester);
            let find = |other| Some(self.tables[other].by_name.find(text)?.0);
            return Err(kind.advise(self.unbound(kind, text, span), nearest, find));
        };
        binder(args).map_err(|reason| kind.misfit(name, &reason, (text, span)))
    }

    fn unbound(&self, kind: Kind, text: &str, span: &Span) -> Diagnostic {
        if self.has_vocabulary {
            return undeclared(kind, text, span);
        }
        Diagnostic::new(Rule::UnboundCommand, span, format!("the host has no {kind} `{text}`"))
            .with_help(format!("bind it with `Bindings::{kind}`"))
    }
}

impl<F: Context + ?Sized, E> Table<F, E> {
    /// The name that a text begins with, its binder, and the rest of the text.
    fn find<'t>(&self, text: &'t str) -> Option<(&'t str, &Binder<F, E>, &'t str)> {
        self.by_name.find(text).or_else(|| Some((text, self.others.as_ref()?, text)))
    }
}

pub(crate) fn binder<F: Context + ?Sized, E: EntityKey, A: Args, R: CommandResult>(
    run: impl Fn(&mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>, &A) -> R + Send + Sync + 'static,
) -> Binder<F, E> {
    let run = Arc::new(run);
    Arc::new(move |text| {
        let (run, args) = (Arc::clone(&run), A::parse(text)?);
        Ok(Box::new(move |cx| {
            let result = run(cx, &args);
            cx.fsm.progress_of(result)
        }))
    })
}

impl<F: Context + ?Sized, E: EntityKey> Default for Bindings<F, E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<F: Context + ?Sized, E> Default for Table<F, E> {
    fn default() -> Self {
        Self { by_name: Names::default(), others: None }
    }
}

impl<F: Context + ?Sized, E> Clone for Table<F, E> {
    fn clone(&self) -> Self {
        Self { by_name: self.by_name.clone(), others: self.others.clone() }
    }
}

impl<F: Context + ?Sized, E> Clone for Bindings<F, E> {
    fn clone(&self) -> Self {
        Self {
            tables: self.tables.clone(),
            has_vocabulary: self.has_vocabulary,
            mocks_family: self.mocks_family,
            packs: self.packs.clone(),
        }
    }
}

impl<F: Context + ?Sized, E> Debug for Bindings<F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |kind| self.tables[kind].by_name.names().collect::<Vec<_>>();
        f.debug_struct("Bindings")
            .field("commands", &names(Kind::Command))
            .field("predicates", &names(Kind::Predicate))
            .finish_non_exhaustive()
    }
}
