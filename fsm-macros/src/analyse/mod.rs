//! Checks, lowers and explores a template.

mod bind;
mod embed;
mod ownership;
mod rust_rules;

use std::collections::HashMap;

use fsm_core::{SignalId, StateId};
use fsm_prove::{Budget, Proof, prove};
use fsm_template::ast::{HookBody, HookId, Name, PayloadField, StateFuture, Template};
use fsm_template::{Chart, Dialect, Keys, Rule, check, lower, lower_with_notes};
use proc_macro2::Ident;
use syn::Fields;

pub(crate) use self::bind::Bound;
use self::bind::{BoundHooks, bind};
use self::embed::embed;
pub(crate) use self::embed::{Embedded, hook_noun};
pub(crate) use self::rust_rules::surplus_result;
use crate::parse::{Data, Expression, Header, Input, Parsed, STATE_KEYS, TEMPLATE_KEYS};
use crate::{idents, payloads};

/// Whether generated code has what the inspector needs. The snapshots are of a game without it.
pub(crate) const IS_INSPECTED: bool = cfg!(all(feature = "inspect", not(test)));

/// All that is known about one `fsm!`.
pub(crate) struct Analysis {
    pub(crate) header: Header,
    pub(crate) parsed: Parsed,
    pub(crate) lowered: Result<Chart, Box<Template>>,
    /// A variant for each state but the root, and for each signal.
    pub(crate) states: Vec<Ident>,
    pub(crate) signals: Vec<Ident>,
    /// By signal, as far as they are declared.
    fields: Vec<Fields>,
    /// The field for each state that has `data` or a `future`.
    pub(crate) data_fields: HashMap<StateId, Ident>,
    pub(crate) embedded: Embedded,
    pub(crate) bound: BoundHooks,
    /// As [`Proof::stands`].
    pub(crate) is_proved: bool,
}

pub(crate) fn analyse(Input { header, template, mut parsed }: Input) -> Analysis {
    let has_bad_syntax =
        template.is_some() && parsed.diagnostics.iter().any(|found| found.rule == Rule::Syntax);
    let signals = parsed.declarations.signals.iter();
    let signals = signals
        .map(|it| (it.name.clone(), payloads::to_language(&it.fields, &mut parsed.spans)))
        .collect();
    let checked = template.map(|value| {
        let mut template = check(&value, dialect(signals), &mut parsed.diagnostics);
        (embed(value, &mut template, &parsed.fragments), template)
    });
    let (embedded, template) = checked.unwrap_or_default();
    let names = template.states.iter().skip(1).map(|state| &state.name);
    let states = idents::variants(names, false, &parsed.spans, &mut parsed.diagnostics);
    let exist = parsed.declarations.signal_enum.is_some();
    let signals =
        idents::variants(&template.signals, exist, &parsed.spans, &mut parsed.diagnostics);
    let with_data = template.state_ids().zip(&template.states).skip(1).zip(&states);
    let with_data =
        with_data.filter_map(|((id, state), variant)| state.holds_rust().then_some((id, variant)));
    let data_fields = idents::fields(with_data);
    let in_rust = parsed.declarations.signals.iter().map(|signal| signal.fields.clone());
    let others =
        template.payloads.iter().skip(in_rust.len()).map(|payload| payloads::to_rust(payload));
    let fields = in_rust.chain(others).collect();
    let bound = bind(&template, &parsed.bindings, &mut parsed.diagnostics);
    let lowered = lower(template, &parsed.diagnostics);
    let lowered = lowered.map(|chart| if IS_INSPECTED { lower_with_notes(&chart) } else { chart });
    let mut analysis = Analysis {
        header,
        parsed,
        lowered,
        states,
        signals,
        fields,
        data_fields,
        embedded,
        bound,
        is_proved: false,
    };
    let problems = analysis.rust_problems();
    let diagnostics = &mut analysis.parsed.diagnostics;
    diagnostics.extend(problems);
    // What the rules say about a template that did not parse may only follow from that.
    diagnostics
        .retain(|found| !has_bad_syntax || matches!(found.rule, Rule::Syntax | Rule::TooLarge));
    let proof = analysis.proof();
    analysis.is_proved = proof.stands;
    analysis.parsed.diagnostics.extend(proof.diagnostics);
    analysis.parsed.diagnostics.sort();
    analysis
}

/// What `fsm!` adds to the language.
pub(crate) fn dialect(signals: Vec<(Name, Vec<PayloadField>)>) -> Dialect {
    Dialect {
        template_keys: TEMPLATE_KEYS,
        state_keys: STATE_KEYS,
        transition_keys: &["data"],
        keys: Keys::Known,
        signals,
    }
}

impl Analysis {
    pub(crate) fn template(&self) -> &Template {
        self.lowered.as_ref().map_or_else(|template| &**template, Chart::template)
    }

    /// What exploring finds, unless the template may not be what was meant.
    fn proof(&self) -> Proof {
        let chart = self.chart().filter(|_| !self.may_lack_names());
        chart.map(|it| prove(it, Budget::default())).unwrap_or_default()
    }

    /// The lowered template, unless it is broken.
    pub(crate) fn chart(&self) -> Option<&Chart> {
        self.lowered.as_ref().ok().filter(|_| !self.parsed.diagnostics.prevents_start())
    }

    /// Whether a mistake may have hidden some states or signals from the reader.
    pub(crate) fn may_lack_names(&self) -> bool {
        use Rule::{
            InvalidArgument, InvalidCondition, InvalidField, InvalidImport, InvalidNode,
            RecursivePart, Syntax, TooLarge, UnknownKey, UnknownPart, UnnamedSignal,
        };
        let of_parts = [InvalidArgument, InvalidImport, RecursivePart, UnknownPart];
        let others = [
            InvalidCondition,
            InvalidField,
            InvalidNode,
            Syntax,
            TooLarge,
            UnknownKey,
            UnnamedSignal,
        ];
        self.states.is_empty()
            || self
                .parsed
                .diagnostics
                .iter()
                .any(|it| of_parts.contains(&it.rule) || others.contains(&it.rule))
    }

    /// The payload of a signal. Declared signals come first.
    pub(crate) fn fields(&self, signal: SignalId) -> &Fields {
        self.fields.get(signal.index()).unwrap_or(&Fields::Unit)
    }

    pub(crate) fn data_of(&self, state: StateId) -> Option<&Data> {
        self.template().states.get(state.index())?.data.map(|id| &self.parsed.fragments.data[id])
    }

    /// The states that have `data`, in document order.
    pub(crate) fn states_with_data(&self) -> impl Iterator<Item = (StateId, &Data)> {
        self.template().state_ids().filter_map(|state| Some((state, self.data_of(state)?)))
    }

    /// The states that have a `future`, in document order.
    pub(crate) fn futures(&self) -> impl Iterator<Item = (StateId, &StateFuture)> {
        let template = self.template();
        template
            .state_ids()
            .filter_map(|state| Some((state, template.state(state).future.as_ref()?)))
    }

    /// The Rust that a hook is.
    pub(crate) fn rust_of(&self, HookId(hook): HookId) -> Option<&Expression> {
        let HookBody::Code(id) = self.template().hooks[hook].body else { return None };
        Some(&self.parsed.fragments.expressions[id])
    }

    /// Whether a closure has no more parameters than there is a payload for.
    pub(crate) fn fits(&self, expression: &Expression, signal: Option<SignalId>) -> bool {
        expression.payloads() <= signal.map_or(0, |signal| self.fields(signal).len())
    }
}
