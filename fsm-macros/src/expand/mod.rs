//! From an analysis to items.
//!
//! A broken template still gives its types, its methods and its hooks, so that the user sees only
//! its own errors and completion keeps working.
//!
//! Four modules print the items: `types` the enums and structs, `machine` the machine's own type, `program` the lowered
//! program, and `hooks` the user's Rust. The rest is what they share, such as names, and what serves the editor.

mod constants;
mod copies;
mod derives;
mod editor;
mod hooks;
mod machine;
mod names;
mod numbers;
mod program;
mod shorthands;
#[cfg(test)]
mod snapshots;
mod stand_ins;
mod syntax;
mod traits;
mod types;

use std::cell::Cell;

use fsm_core::{CellKind, Shape, SignalId, StateId, TransitionId};
use fsm_template::Chart;
use fsm_template::ir::Op;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Generics;

use self::constants::Constants;
use self::copies::Copies;
pub(crate) use self::hooks::applied;
use self::names::Names;
use self::numbers::{Kind, Number};
use self::program::entry_actions;
use self::shorthands::Shorthand;
use self::syntax::Member;
pub(crate) use self::syntax::as_tail;
use crate::analyse::Analysis;
use crate::generics::{has_payload_lifetime, payload_lifetime, used_by, with_lifetimes};
use crate::report::Reporter;
use crate::spans::generated_at;

pub(crate) fn expand(analysis: &Analysis) -> TokenStream {
    let reporter = Reporter { spans: &analysis.parsed.spans, text: analysis.parsed.text };
    let expander = Expander::new(analysis);
    let diagnostics =
        analysis.parsed.diagnostics.iter().map(|diagnostic| reporter.item(diagnostic));
    let (common, has_states) = (&expander.common, !analysis.states.is_empty());
    let mut diagnostics = quote!(#(#common #diagnostics)*);
    if analysis.may_lack_names() {
        diagnostics = expander.stand_ins(&diagnostics, has_states);
    }
    let items = has_states.then(|| expander.items());
    let dependencies = analysis.parsed.dependencies.item();
    quote!(#items #diagnostics #dependencies)
}

/// The names and types that the generated items share.
struct Expander<'a> {
    analysis: &'a Analysis,
    /// The path to `fsm-runtime`. Its hidden module is `__fsm` in the implementations.
    runtime: &'a TokenStream,
    /// The attributes for every item.
    common: TokenStream,
    /// The machine's type, with its arguments.
    machine: TokenStream,
    state: Ident,
    /// The `…Signal` type. It has the payload lifetime first, if payloads borrow for one call.
    signal: Named,
    /// As [`Analysis::owned_signals`].
    owned_signals: Vec<SignalId>,
    /// The struct of the states' `data`, if any has some.
    state_data: Option<Named>,
    names: Names,
    constants: Constants<'a>,
    copies: Copies,
    /// As [`entry_actions`].
    entry_actions: Vec<&'a [Op]>,
    /// By hook, whether a call of its method has been printed.
    called_hooks: Vec<Cell<bool>>,
    used_shorthands: [Cell<bool>; Shorthand::ALL.len()],
}

/// A generated type that takes only the machine's parameters that it needs.
struct Named {
    name: Ident,
    generics: Generics,
}

impl ToTokens for Named {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.name.to_tokens(tokens);
        self.generics.split_for_impl().1.to_tokens(tokens);
    }
}

impl<'a> Expander<'a> {
    fn new(analysis: &'a Analysis) -> Self {
        let (header, name) = (&analysis.header, &analysis.header.name);
        let suffixed =
            |suffix: &str| format_ident!("{name}{suffix}", span = generated_at(name.span()));
        // An enum that may lack variants leaves its name to a stand-in.
        let incomplete = if analysis.may_lack_names() { "Incomplete" } else { "" };
        let listing = |suffix: &str| suffixed(&format!("{incomplete}{suffix}"));
        let generic_item = |suffix, types| Named {
            name: listing(suffix),
            generics: used_by(&header.generics, &types),
        };
        let payloads = analysis
            .parsed
            .declarations
            .signals
            .iter()
            .flat_map(|signal| &signal.fields)
            .map(|field| &field.ty);
        let existing = &analysis.parsed.declarations.signal_enum;
        let payloads =
            existing.as_ref().map_or_else(|| quote!(#(#payloads)*), ToTokens::to_token_stream);
        let mut signal = generic_item("Signal", payloads.clone());
        if has_payload_lifetime(&payloads) {
            signal.generics = with_lifetimes(&signal.generics, [&payload_lifetime()]);
        }
        let data = analysis.states_with_data().map(|(_, data)| data.ty.to_token_stream());
        let held: Vec<_> = data.chain(analysis.futures().map(|_| payloads.clone())).collect();
        let (everything, arguments) =
            (&header.attributes.everything, header.generics.split_for_impl().1);
        let (use_of_name, copies) = (suffixed(""), Copies::find(analysis));
        let names = Names::new(analysis, &copies);
        Self {
            analysis,
            runtime: &header.attributes.runtime,
            common: quote!(#(#[#everything])*),
            machine: quote!(#use_of_name #arguments),
            state: listing("State"),
            constants: Constants::new(analysis, &names),
            names,
            copies,
            entry_actions: analysis.chart().map(entry_actions).unwrap_or_default(),
            called_hooks: vec![Cell::new(false); analysis.template().hooks.len()],
            used_shorthands: Default::default(),
            signal,
            owned_signals: analysis.owned_signals(),
            state_data: (!held.is_empty()).then(|| generic_item("StateData", quote!(#(#held)*))),
        }
    }

    fn items(&self) -> TokenStream {
        let (runtime, common) = (self.runtime, &self.common);
        let (links, machine) = (self.links(), self.machine_struct());
        let types = [
            self.state_enum(),
            self.signal_enum(),
            self.state_data_struct(),
            self.vars_struct().unwrap_or_default(),
        ];
        // The [`editor`] needs the user's Rust to come before any text of it.
        let implementations = [
            self.ids(),
            self.step_impl(),
            self.state_impls(),
            self.signal_impls(),
            self.state_data_impls(),
            self.vars_impls().unwrap_or_default(),
            self.machine_traits(),
            self.compiled_impls(),
            self.methods(),
            self.domains(),
            self.persist_impls(),
            self.feature_checks(),
        ];
        let constants = self.constants.modules();
        quote! {
            #links
            #(#types)*
            #common
            const _: () = {
                use #runtime::__private as __fsm;
                #constants
                #(#implementations)*
            };
            #machine
        }
    }

    /// They are empty for a broken template.
    fn shape_tables(&self) -> Shape<'a> {
        self.analysis.chart().map_or(Shape::EMPTY, Chart::shape)
    }

    /// The constant for a number, in code that runs while `active` is.
    fn constant(&self, number: Number, active: StateId) -> Member {
        self.constants.constant(number, self.constants.name(number, active, &self.names))
    }

    fn cell_number(&self, kind: CellKind, cell: u32, active: StateId) -> Member {
        self.constant(Number(Kind::Cell(kind), cell), active)
    }

    fn lane(&self, lane: u32) -> Member {
        self.cell_number(CellKind::Lane, lane, StateId::ROOT)
    }

    /// The clock of a state's own entry.
    fn clock(&self, clock: u32) -> Member {
        self.cell_number(CellKind::Clock, clock, StateId::ROOT)
    }

    fn state_variant(&self, state: StateId) -> Member {
        Member(self.state.clone(), self.analysis.states[state.index() - 1].clone())
    }

    /// A state's [`StateId`], which may be the template's.
    fn state_id(&self, state: StateId) -> TokenStream {
        if state == StateId::ROOT {
            return quote!(__fsm::StateId::ROOT);
        }
        let variant = self.state_variant(state);
        quote!(__id(#variant))
    }

    fn transition_variant(&self, transition: TransitionId) -> Member {
        Member(format_ident!("__Transition"), self.names.transition(transition).clone())
    }

    fn transition_id(&self, transition: TransitionId) -> TokenStream {
        let variant = self.transition_variant(transition);
        quote!(#variant.id())
    }

    fn signal_id(&self, signal: SignalId) -> TokenStream {
        let signal = self.constant(Number(Kind::Signal, signal.0), StateId::ROOT);
        quote!(__fsm::SignalId(__fsm::narrow(#signal)))
    }

    fn signal_variant(&self, signal: SignalId) -> TokenStream {
        let (path, variant) = (self.enum_path(), &self.analysis.signals[signal.index()]);
        quote!(#path::#variant)
    }

    /// Where errors in generated code are shown, for a place in the template.
    fn place(&self, span: &fsm_template::Span) -> Span {
        let parsed = &self.analysis.parsed;
        generated_at(parsed.spans.get(span).map_or(parsed.text, |(first, _)| first))
    }

    fn data_type(&self) -> TokenStream {
        let data = self.analysis.parsed.declarations.data.as_ref();
        data.map_or_else(|| quote!(()), |data| data.ty.to_token_stream())
    }

    fn state_data_type(&self) -> TokenStream {
        self.state_data.as_ref().map_or_else(|| quote!(()), ToTokens::to_token_stream)
    }

    /// A host runs commands as the machine's entity, so a template that has some cannot leave the
    /// type open.
    fn entity_type(&self) -> TokenStream {
        let runtime = self.runtime;
        match &self.analysis.parsed.declarations.entity {
            Some(entity) => entity.to_token_stream(),
            None if self.first_host_hook().is_some() => quote!(()),
            None => quote!(#runtime::UndeclaredEntity),
        }
    }
}
