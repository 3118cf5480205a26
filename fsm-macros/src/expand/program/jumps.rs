//! What lets a machine be sent to any state.

use fsm_core::{JumpPart, Node, NodeKind, StateId};
use fsm_template::ir::{Op, Routines};
use proc_macro2::TokenStream;
use quote::quote;

use super::printer::Printer;
use crate::expand::Expander;
use crate::expand::shorthands::Shorthand;
use crate::expand::syntax::{dispatch, variant_name};

impl Expander<'_> {
    pub(super) fn on_jump(
        &self,
        routines: &Routines,
        printer: &Printer<'_>,
    ) -> Option<TokenStream> {
        let of_root = printer.block(&routines.jumps.first()?[JumpPart::Empty as usize]);
        let entry_of_leaves = self.entry_of_leaves(routines);
        let parts = JumpPart::ALL.map(|part| {
            let common = entry_of_leaves.as_ref().filter(|_| part == JumpPart::Enter);
            let mut arms = Vec::new();
            for (state, blocks) in (0..).map(StateId).zip(&routines.jumps).skip(1) {
                let is_begun = common.is_some() && self.is_leaf(state);
                let block = &blocks[part as usize];
                let block = &block[self.entry_len(block).filter(|_| is_begun).unwrap_or(0)..];
                if !block.is_empty() {
                    arms.push((self.state_variant(state), printer.within(state).block(block)));
                }
            }
            let name = variant_name(part);
            let rest = dispatch(&quote!(__fsm::state_of(__state)), arms.into_iter());
            quote!(__fsm::JumpPart::#name => { #common #rest })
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

    /// One statement for how the entry of every leaf begins, if those are all alike.
    fn entry_of_leaves(&self, routines: &Routines) -> Option<TokenStream> {
        for (state, blocks) in (0..).map(StateId).zip(&routines.jumps) {
            let &Node { lane, clock, .. } = self.shape_tables().node(state);
            let usual = [Op::Go { lane, state }, Op::Stamp { clock }];
            if self.is_leaf(state) && !blocks[JumpPart::Enter as usize].starts_with(&usual) {
                return None;
            }
        }
        let (machine, enter) = (&self.machine, self.shorthand(Shorthand::Enter));
        Some(quote! {
            if let __fsm::Node { kind: __fsm::NodeKind::Leaf, lane: __lane, clock: __clock, .. } = *<#machine as __fsm::Compiled>::SHAPE.node(__state) {
                self.#enter(__lane as _, __fsm::state_of(__state), __clock as _);
            }
        })
    }

    fn is_leaf(&self, state: StateId) -> bool {
        self.analysis.template().kind(state) == NodeKind::Leaf
    }

    pub(in crate::expand) fn needy_jumps(&self) -> Option<TokenStream> {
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
