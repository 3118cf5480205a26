//! The id and level of every diagnostic.

use std::fmt;

/// How serious it is to break a [`Rule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// The template has no meaning and cannot start.
    Error,
    /// An error for `fsm!`, `validate` and `fsm check`, although a loaded template still starts.
    /// `allow` silences it.
    Policy,
    /// Probably a mistake. `allow` silences it.
    Warning,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Policy => "policy",
            Self::Warning => "warning",
        })
    }
}

macro_rules! rules {
    ($($(#[$doc:meta])* $variant:ident = $id:literal, $level:ident;)*) => {
        /// A rule of the template language.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[$doc])* $variant,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The id that diagnostics show and `allow` takes.
            #[must_use]
            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)*
                }
            }

            /// How serious it is to break this rule.
            #[must_use]
            pub fn level(self) -> Level {
                match self {
                    $(Self::$variant => Level::$level,)*
                }
            }
        }
    };
}

rules! {
    /// The input does not parse.
    Syntax = "syntax", Error;
    /// The input is past one of the stated limits.
    TooLarge = "too-large", Error;
    /// A `uses` address names no template.
    UnknownTemplate = "unknown-template", Error;
    /// A value has the wrong type, or a required key is missing.
    InvalidField = "invalid-field", Error;
    /// The template, or a state with children, has no `initial`.
    MissingInitial = "missing-initial", Error;
    /// An `initial` names no descendant.
    UnknownInitial = "unknown-initial", Error;
    /// Two states have one name.
    DuplicateState = "duplicate-state", Error;
    /// In `fsm!`, two names give one enum variant.
    DuplicateIdent = "duplicate-ident", Error;
    /// A transition does not say where it goes.
    MissingTarget = "missing-target", Error;
    /// `to`, `push`, `reset` or `in` names no state.
    UnknownTarget = "unknown-target", Error;
    /// A trigger or a condition is missing or malformed.
    InvalidCondition = "invalid-condition", Error;
    /// A manual transition has no name.
    UnnamedSignal = "unnamed-signal", Error;
    /// States or transitions are combined in a way that has no meaning.
    InvalidStructure = "invalid-structure", Error;
    /// An expression does not parse, or sets what is no variable.
    InvalidExpression = "invalid-expression", Error;
    /// An expression, a `tag` or `private` names nothing that is declared.
    UnknownName = "unknown-name", Error;
    /// One state could see two variables, parameters, inputs or fields with one name.
    DuplicateName = "duplicate-name", Error;
    /// A value in an expression has the wrong type.
    TypeMismatch = "type-mismatch", Error;
    /// A divisor of ints can be 0.
    DivisionByZero = "division-by-zero", Error;
    /// A node of a behavior, or an option of a choice, is malformed.
    InvalidNode = "invalid-node", Error;
    /// A node has no children, or a choice no options.
    EmptyComposite = "empty-composite", Error;
    /// `subtree` names none of the template's `subtrees`.
    UnknownSubtree = "unknown-subtree", Error;
    /// A subtree uses itself, directly or through others.
    RecursiveSubtree = "recursive-subtree", Error;
    /// A curve is unknown, or its numbers give it no shape.
    InvalidCurve = "invalid-curve", Error;
    /// A goal, a precondition or an effect names none of its planner's `facts`.
    UnknownFact = "unknown-fact", Error;
    /// `use` names no part.
    UnknownPart = "unknown-part", Error;
    /// An argument is missing, or is for no parameter.
    InvalidArgument = "invalid-argument", Error;
    /// A part uses itself, directly or through others.
    RecursivePart = "recursive-part", Error;
    /// An `import` cannot be read, or leads back to itself.
    InvalidImport = "invalid-import", Error;
    /// The host has no function for a command or predicate, or refuses its arguments.
    UnboundCommand = "unbound-command", Error;
    /// A `function` command is malformed, or cannot run outside the game.
    InvalidCall = "invalid-call", Error;
    /// The format that was asked for cannot hold a value or a feature.
    CannotExport = "cannot-export", Error;
    /// A condition in `never` can hold. Only exploring finds this, so the template still loads.
    InvariantViolated = "invariant-violated", Error;
    /// No top-level state is final.
    NoFinalState = "no-final-state", Policy;
    /// A final state has transitions.
    FinalHasTransitions = "final-has-transitions", Policy;
    /// A state cannot reach a final state.
    NoPathToFinal = "no-path-to-final", Policy;
    /// In an endless template, a state that ends the machine is not marked final.
    DeadEnd = "dead-end", Policy;
    /// No steps of a planner can bring about one of its goals.
    UnreachableGoal = "unreachable-goal", Policy;
    /// A transition restarts a whole parallel state, but has a target in only some of its regions.
    ResetsSiblingRegion = "resets-sibling-region", Policy;
    /// The budget ran out before a condition in `never` was decided, or that depends on an unknown value.
    Unproven = "unproven", Policy;
    /// A part of a behavior, or an option of a choice, can never run.
    UnreachableBranch = "unreachable-branch", Warning;
    /// Nothing leads to a state.
    UnreachableState = "unreachable-state", Warning;
    /// Another transition always wins.
    ShadowedTransition = "shadowed-transition", Warning;
    /// A hook can never run.
    UnusedHook = "unused-hook", Warning;
    /// A pack emits a signal that none of its templates listens to, a table's event may be meant for a hook, or an `on` is nearly a declared signal.
    UnknownSignal = "unknown-signal", Warning;
    /// `fsm!` binds a name that the template never uses, or no transition takes a declared signal.
    UnusedBinding = "unused-binding", Warning;
    /// A condition sends a state into its own descendant on every tick.
    RefiringTransition = "refiring-transition", Warning;
    /// A raised or deferred signal is one that no transition takes.
    UnheardSignal = "unheard-signal", Warning;
    /// Another region takes a signal that a state defers, so it is not kept.
    UnkeptSignal = "unkept-signal", Warning;
    /// In a part, `$(…)` names no parameter.
    UnknownParameter = "unknown-parameter", Warning;
    /// A parameter's name is written as plain text, and its argument is never used.
    UnusedParameter = "unused-parameter", Warning;
    /// A quotient of ints, which has no fraction, meets a float.
    IntegerDivision = "integer-division", Warning;
    /// The machine can get where nothing moves it on, or from where it cannot end.
    Deadlock = "deadlock", Warning;
    /// A transition cannot fire in any configuration that the machine can get into.
    DeadTransition = "dead-transition", Warning;
    /// Raised signals never settle.
    SignalLoop = "signal-loop", Warning;
    /// Two states swap on every tick while one condition stays as it is.
    Flicker = "flicker", Warning;
    /// A key, or a rule id in `allow`, means nothing. An error inside `fsm!`, and where it is nearly a known key.
    UnknownKey = "unknown-key", Warning;
    /// A compound has one key twice, and the last wins.
    DuplicateKey = "duplicate-key", Warning;
    /// A delay such as `20s` counts ticks, not seconds.
    DelaySuffix = "delay-suffix", Warning;
    /// A command that may write a template cannot be evaluated outside the game, or fails.
    SkippedCommand = "skipped-command", Warning;
    /// A function file or datapack was read, but the game would refuse it or read it differently.
    GameDiffers = "game-differs", Warning;
}

impl Rule {
    /// The rule with this id.
    #[must_use]
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id)
    }

    /// Whether it takes exploring to find.
    #[must_use]
    #[doc(hidden)]
    pub fn needs_exploring(self) -> bool {
        use Rule::{DeadTransition, Deadlock, Flicker, InvariantViolated, SignalLoop, Unproven};
        matches!(
            self,
            InvariantViolated | Deadlock | DeadTransition | SignalLoop | Flicker | Unproven
        )
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}
