//! Checks, lowers and explores a template.

use std::collections::HashMap;

use fsm_core::{SignalId, StateId};
use fsm_prove::{Budget, Proof, prove};
use fsm_template::ast::Template;
use fsm_template::{Chart, Dialect, Keys, Rule, check, lower};
use proc_macro2::Ident;
use syn::Fields;

use crate::bind::{BoundHooks, bind};
use crate::embed::{Embedded, embed};
use crate::parse::{Data, Expression, Header, Input, Parts, TEMPLATE_KEYS};
use crate::{idents, payloads};

/// All that is known about one `fsm!`.
pub(crate) struct Analysis {
    pub(crate) header: Header,
    pub(crate) parts: Parts,
    pub(crate) lowered: Result<Chart, Box<Template>>,
    /// A variant for each state but the root, and for each signal.
    pub(crate) states: Vec<Ident>,
    pub(crate) signals: Vec<Ident>,
    /// By signal, as far as they are declared.
    fields: Vec<Fields>,
    /// The field for each state that has `data`.
    pub(crate) data_fields: HashMap<StateId, Ident>,
    pub(crate) embedded: Embedded,
    pub(crate) bound: BoundHooks,
    /// As [`Proof::stands`].
    pub(crate) is_proved: bool,
}

pub(crate) fn analyse(Input { header, template, mut parts }: Input) -> Analysis {
    let has_bad_syntax =
        template.is_some() && parts.diagnostics.iter().any(|found| found.rule == Rule::Syntax);
    let signals = parts.declarations.signals.iter();
    let signals = signals
        .map(|it| (it.name.clone(), payloads::to_language(&it.fields, &mut parts.spans)))
        .collect();
    let dialect = Dialect {
        template_keys: TEMPLATE_KEYS,
        state_keys: &["data", fsm_template::ATTRIBUTES_KEY],
        keys: Keys::Known,
        signals,
    };
    let checked = template.map(|value| {
        let mut template = check(&value, dialect, &mut parts.diagnostics);
        (embed(value, &mut template, &parts.fragments), template)
    });
    let (embedded, template) = checked.unwrap_or_default();
    let names = template.states.iter().skip(1).map(|state| &state.name);
    let states = idents::variants(names, &parts.spans, &mut parts.diagnostics);
    let signals = idents::variants(&template.signals, &parts.spans, &mut parts.diagnostics);
    let with_data = template.state_ids().zip(&template.states).skip(1).zip(&states);
    let with_data =
        with_data.filter_map(|((id, state), variant)| state.data.map(|_| (id, variant)));
    let data_fields = idents::fields(with_data);
    let in_rust = parts.declarations.signals.iter().map(|signal| signal.fields.clone());
    let others =
        template.payloads.iter().skip(in_rust.len()).map(|payload| payloads::to_rust(payload));
    let fields = in_rust.chain(others).collect();
    let bound = bind(&template, &parts.bindings, &mut parts.diagnostics);
    let lowered = lower(template, &parts.diagnostics);
    let mut analysis = Analysis {
        header,
        parts,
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
    let diagnostics = &mut analysis.parts.diagnostics;
    diagnostics.extend(problems);
    // What the rules say about a template that did not parse may only follow from that.
    diagnostics
        .retain(|found| !has_bad_syntax || matches!(found.rule, Rule::Syntax | Rule::TooLarge));
    let proof = analysis.proof();
    analysis.is_proved = proof.stands;
    analysis.parts.diagnostics.extend(proof.diagnostics);
    analysis.parts.diagnostics.sort();
    analysis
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
        self.lowered.as_ref().ok().filter(|_| !self.parts.diagnostics.prevents_start())
    }

    /// Whether a mistake may have hidden some states or signals from the reader.
    pub(crate) fn may_lack_names(&self) -> bool {
        use Rule::{
            InvalidCondition, InvalidField, InvalidNode, Syntax, TooLarge, UnknownKey,
            UnnamedSignal,
        };
        self.states.is_empty()
            || self.parts.diagnostics.iter().any(|found| {
                matches!(
                    found.rule,
                    InvalidCondition
                        | InvalidField
                        | InvalidNode
                        | Syntax
                        | TooLarge
                        | UnknownKey
                        | UnnamedSignal
                )
            })
    }

    /// The payload of a signal. Declared signals come first.
    pub(crate) fn fields(&self, signal: SignalId) -> &Fields {
        self.fields.get(signal.index()).unwrap_or(&Fields::Unit)
    }

    pub(crate) fn data_of(&self, state: StateId) -> Option<&Data> {
        self.template().states.get(state.index())?.data.map(|id| &self.parts.fragments.data[id])
    }

    /// The states that have `data`, in document order.
    pub(crate) fn states_with_data(&self) -> impl Iterator<Item = (StateId, &Data)> {
        self.template().state_ids().filter_map(|state| Some((state, self.data_of(state)?)))
    }

    /// The signal whose payload builds a state's `data`, if it is the only way into that state.
    pub(crate) fn entering_signal(&self, state: StateId) -> Option<SignalId> {
        self.lowered.as_ref().ok()?.template().only_signal_into(state)
    }

    /// Whether a closure has no more parameters than there is a payload for.
    pub(crate) fn fits(&self, expression: &Expression, signal: Option<SignalId>) -> bool {
        expression.payloads() <= signal.map_or(0, |signal| self.fields(signal).len())
    }
}
