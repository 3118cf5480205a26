//! What printed code can reach: the cells, and the numbers that name them.

use fsm_core::{CellKind, StateId};
use fsm_template::ir::Op;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::expand::Expander;
use crate::expand::copies::Operand;
use crate::expand::numbers::{Kind, Number};
use crate::expand::shorthands::Shorthand;

/// More go in an array, or clippy would warn in the user's crate.
const MOST_ARGUMENTS: usize = 6;

/// How the code that is printed gets at the machine.
#[derive(Clone, Copy)]
pub(in crate::expand) enum Access {
    /// It is a method of a call.
    Call,
    /// It is a method of the machine.
    Machine,
    /// It is given only the cells.
    Cells,
}

#[derive(Clone, Copy)]
pub(in crate::expand) struct Printer<'a> {
    pub(super) expander: &'a Expander<'a>,
    access: Access,
    /// A state that is known to be active, after which shared cells are named.
    pub(super) active: StateId,
    /// Whether a transition has fired since, so that only the cells which it clears are still that state's.
    pub(super) has_fired: bool,
    /// The routine whose method is being printed.
    routine: Option<usize>,
    /// Whether the observer gets a note of each thing that is read.
    pub(super) notes_reads: bool,
}

impl<'a> Printer<'a> {
    pub(in crate::expand) fn new(expander: &'a Expander<'a>, access: Access) -> Self {
        Self {
            expander,
            access,
            active: StateId::ROOT,
            has_fired: false,
            routine: None,
            notes_reads: false,
        }
    }

    pub(super) fn within(self, active: StateId) -> Self {
        Self { active, has_fired: false, ..self }
    }

    pub(super) fn fired(self) -> Self {
        Self { has_fired: true, ..self }
    }

    /// The method of a shared routine. One that serves several uses of a subtree is told where their numbers begin.
    pub(super) fn method(self, routine: usize, block: &[Op]) -> TokenStream {
        let (this, Expander { names, copies, .. }) =
            (Self { routine: Some(routine), ..self }, self.expander);
        let parameters =
            (0..copies.arguments[routine].len()).map(|place| this.parameter(routine, place));
        let (name, body) = (names.routine(routine), this.routine(block));
        let (count, index) = (parameters.len(), quote!(::core::primitive::usize));
        if count > MOST_ARGUMENTS {
            quote!(#[inline] fn #name(&mut self, [#(#parameters),*]: [#index; #count]) { #body })
        } else {
            quote!(#[inline] fn #name(&mut self #(, #parameters: #index)*) { #body })
        }
    }

    pub(super) fn routine_call(&self, routine: usize) -> TokenStream {
        let Expander { names, copies, .. } = self.expander;
        let (name, places) = (names.routine(routine), 0..copies.arguments[routine].len());
        let arguments =
            places.map(|place| self.operand_number(Operand::Argument { routine, place }));
        if arguments.len() > MOST_ARGUMENTS {
            quote!(self.#name([#(#arguments),*]);)
        } else {
            quote!(self.#name(#(#arguments),*);)
        }
    }

    fn parameter(&self, routine: usize, place: usize) -> Ident {
        let arguments = &self.expander.copies.arguments[routine];
        let Number(kind, _) = arguments[place];
        match arguments[..place].iter().filter(|it| it.0 == kind).count() {
            0 => format_ident!("__first_{}", kind.noun()),
            earlier => format_ident!("__first_{}_{}", kind.noun(), earlier + 1),
        }
    }

    /// A number, as a `usize`.
    pub(super) fn number(&self, kind: Kind, value: u32) -> TokenStream {
        self.operand_number(Operand::Own(Number(kind, value)))
    }

    pub(super) fn cell_number(&self, kind: CellKind, cell: u32) -> TokenStream {
        self.number(Kind::Cell(kind), cell)
    }

    fn operand_number(&self, operand: Operand) -> TokenStream {
        let Expander { copies, constants, names, .. } = self.expander;
        let number @ Number(kind, value) = copies.value(operand);
        let active = if self.has_fired { StateId::ROOT } else { self.active };
        let relative =
            self.routine.and_then(|it| Some((it, *copies.parameters.get(&it)?.get(&operand)?)));
        let Some((routine, place)) = relative else {
            return self.expander.constant(number, active).into_token_stream();
        };
        let name = format!("{}_offset", constants.name(number, active, names));
        let offset =
            constants.constant(Number(kind, value - copies.arguments[routine][place].1), name);
        let first = self.parameter(routine, place);
        quote!(#first + #offset)
    }

    pub(super) fn shorthand(&self, shorthand: Shorthand, arguments: &impl ToTokens) -> TokenStream {
        let name = self.expander.shorthand(shorthand);
        quote!(self.#name(#arguments))
    }

    pub(super) fn cell(&self, kind: CellKind, index: u32) -> TokenStream {
        let (column, number) = (self.column(kind), self.cell_number(kind, index));
        quote!(#column[#number])
    }

    pub(super) fn cells(&self) -> TokenStream {
        match self.access {
            Access::Call => quote!(self.run.cells),
            Access::Machine => quote!(self.instance.cells),
            Access::Cells => quote!(__cells),
        }
    }

    pub(super) fn now(&self) -> TokenStream {
        if matches!(self.access, Access::Call) {
            quote!(self.run.frame.header.now)
        } else {
            quote!(__now)
        }
    }

    pub(super) fn column(&self, kind: CellKind) -> TokenStream {
        let cells = self.cells();
        match kind {
            CellKind::Lane => quote!(#cells.lanes),
            CellKind::Memo => quote!(#cells.memos),
            CellKind::Clock => quote!(#cells.clocks),
            CellKind::Word => quote!(#cells.words),
            CellKind::Flag => quote!(#cells.flags),
        }
    }
}
