//! The constants in which a region looks up when its active state first has something to do.

use fsm_core::StateId;
use fsm_template::ir::Timetable;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::printer::Printer;
use crate::expand::Expander;

impl Expander<'_> {
    fn all_timetables(&self) -> &[Timetable] {
        self.analysis.chart().map_or(&[], |chart| &chart.routines().timetables)
    }

    fn timetable_name(&self, table: &Timetable) -> Ident {
        format_ident!(
            "__delays_in_{}",
            self.names.state(self.analysis.template().parent(table.first))
        )
    }

    /// They are items of the machine, because a delay may be one of its constants.
    pub(super) fn timetables(&self, printer: &Printer<'_>) -> TokenStream {
        let each = self.all_timetables().iter().map(|table| {
            let states = (table.first.0..).map(StateId).zip(&table.entries);
            let delays = states.flat_map(|(state, waits)| waits.iter().map(move |&wait| (state, wait)));
            let (states, waits): (Vec<_>, Vec<_>) =
                delays.map(|(state, wait)| (self.state_id(state), printer.wait(wait))).unzip();
            let (name, first) = (self.timetable_name(table), self.state_id(table.first));
            let len = Literal::usize_unsuffixed(table.entries.len());
            quote! {
                const #name: &'static __fsm::Timetable<#len> = &__fsm::Timetable::new(#first, &[#((#states, #waits)),*]);
            }
        });
        each.collect()
    }

    /// The entry that counts, given how to read a lane.
    pub(super) fn timetable_entry(
        &self,
        table: usize,
        lane: impl Fn(u32) -> TokenStream,
    ) -> TokenStream {
        let (machine, table) = (&self.machine, &self.all_timetables()[table]);
        let (name, state) = (self.timetable_name(table), lane(table.lane));
        quote!(<#machine>::#name.of(__id(#state)))
    }
}
