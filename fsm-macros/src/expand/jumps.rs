//! What lets a machine be sent to any state.

use fsm_core::{JumpPart, StateId};
use fsm_template::ir::Routines;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Expander;
use super::routines::Printer;
use super::step::dispatch;

impl Expander<'_> {
    pub(super) fn on_jump(
        &self,
        routines: &Routines,
        printer: &Printer<'_>,
    ) -> Option<TokenStream> {
        let of_root = printer.block(&routines.jumps.first()?[JumpPart::Empty as usize]);
        let parts = JumpPart::ALL.map(|part| {
            let blocks = (0..)
                .map(StateId)
                .zip(&routines.jumps)
                .skip(1)
                .map(|(state, it)| (state, &it[part as usize]));
            let arms = blocks.filter(|(_, block)| !block.is_empty());
            let arms = arms.map(|(state, block)| {
                (self.state_variant(state), printer.within(state).block(block))
            });
            let (name, body) = (
                format_ident!("{}", format!("{part:?}")),
                dispatch(&quote!(__fsm::state_of(__state)), arms),
            );
            quote!(__fsm::JumpPart::#name => { #body })
        });
        Some(quote! {
            #[inline]
            fn on_jump(&mut self, __part: __fsm::JumpPart, __state: __fsm::StateId) {
                match __part {
                    _ if __state.0 == 0 => { #of_root }
                    #(#parts)*
                }
            }
        })
    }

    pub(super) fn needy_jumps(&self) -> Option<TokenStream> {
        let (analysis, template) = (self.analysis, self.analysis.chart()?.template());
        let is_needy = |&it: &StateId| {
            analysis.data_needs_transition(it) || analysis.future_needs_transition(it)
        };
        let pairs = template.state_ids().filter(is_needy).flat_map(|state| {
            let targets = template
                .state_ids()
                .skip(1)
                .filter(move |&it| template.may_enter_towards(it, state));
            targets.map(move |target| (self.state_id(target), self.state_id(state)))
        });
        let (targets, states): (Vec<_>, Vec<_>) = pairs.unzip();
        targets.first()?;
        Some(
            quote!(const NEEDY_JUMPS: &'static [(__fsm::StateId, __fsm::StateId)] = &[#((#targets, #states)),*];),
        )
    }
}
