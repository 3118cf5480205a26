//! One method for the `on_enter` of the states that a lane holds.
//!
//! Entering such a state is then one call, and its hook needs no method of its own. Both take the compiler's time for
//! every state. The state is a constant at each call, so an optimized build keeps only its arm.

use std::collections::{HashMap, HashSet};

use fsm_core::{JumpPart, StateId};
use fsm_template::Chart;
use fsm_template::ast::HookId;
use fsm_template::ir::Op;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::printer::Printer;
use crate::expand::Expander;
use crate::spans::generated_at;

/// By state, the actions that are run as soon as its lane and its clock have been set.
pub(in crate::expand) fn entry_actions(chart: &Chart) -> Vec<&[Op]> {
    let routines = chart.routines();
    let of_state = routines.jumps.iter().map(|parts| {
        let entry = match &parts[JumpPart::Enter as usize][..] {
            &[Op::Call(routine), ..] => &routines.shared[routine].1[..],
            entry => entry,
        };
        let [Op::Go { .. }, Op::Stamp { .. }, rest @ ..] = entry else { return &[][..] };
        &rest[..rest.iter().take_while(|op| matches!(op, Op::Run(_))).count()]
    });
    of_state.collect()
}

impl Expander<'_> {
    /// How many operations entering a state stands for, if a block begins with all of those.
    pub(super) fn entry_len(&self, block: &[Op]) -> Option<usize> {
        let [Op::Go { state, .. }, Op::Stamp { .. }, rest @ ..] = block else { return None };
        let actions = self.entry_actions[state.index()];
        rest.starts_with(actions).then_some(2 + actions.len())
    }

    pub(in crate::expand) fn has_entry_actions(&self) -> bool {
        self.entry_actions.iter().any(|it| !it.is_empty())
    }

    /// The method, and the hooks that are written out in it. All other calls of hooks have to be printed first.
    pub(super) fn on_enter(&self, printer: &Printer<'_>) -> (Option<TokenStream>, HashSet<HookId>) {
        let mut uses = HashMap::<_, usize>::new();
        for op in self.entry_actions.iter().copied().flatten() {
            if let Op::Run(hook) = op {
                *uses.entry(self.copies.hooks[hook.0]).or_default() += 1;
            }
        }
        let (mut arms, mut written_out) = (Vec::new(), HashSet::new());
        for (state, &actions) in (0..).map(StateId).zip(&self.entry_actions) {
            let [earlier @ .., Op::Run(last)] = actions else { continue };
            let (printer, first) = (printer.within(state), HookId(self.copies.hooks[last.0]));
            // Only the last can `return` without skipping another.
            let body = if uses[&first.0] == 1 && self.is_never_called(first) {
                written_out.insert(first);
                [printer.block(earlier), self.method_body(first)].into_iter().collect()
            } else {
                printer.block(actions)
            };
            let variant = self.state_variant(state);
            arms.push(quote!(#variant => { #body }));
        }
        // Without a return type, the compiler would propose one for a hook that gives a value.
        let (state, nothing) = (&self.state, quote_spanned!(generated_at(self.state.span())=> ()));
        let method = self.has_entry_actions().then(|| {
            quote! {
                #[inline]
                fn on_enter(&mut self, __state: #state) -> #nothing {
                    match __state { #(#arms)* _ => {} }
                }
            }
        });
        (method, written_out)
    }
}
