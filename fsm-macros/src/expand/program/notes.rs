//! Prints the notes that the inspector gets.

use fsm_core::{Operand, Subject};
use fsm_template::ir::Test;
use proc_macro2::TokenStream;
use quote::quote;

use super::printer::Printer;
use crate::expand::numbers::Kind;

impl Printer<'_> {
    pub(super) fn noted(mut self, subject: Subject, test: &Test) -> TokenStream {
        self.notes_reads = true;
        let transition = |id| self.expander.transition_id(id);
        let (variant, id) = match subject {
            Subject::Part => (quote!(Part), None),
            Subject::Guard(id) => (quote!(Guard), Some(transition(id))),
            Subject::Sample(id) => (quote!(Sample), Some(transition(id))),
            Subject::Node(id) => (quote!(Node), Some(self.node_id(id))),
        };
        let (test, id) = (self.test(test), id.into_iter());
        quote!(({
            let __passed = #test;
            self.run.frame.header.note(__fsm::Note::Tested(__fsm::Subject::#variant #((#id))*, __passed));
            __passed
        }))
    }

    pub(super) fn node_id(&self, node: fsm_core::NodeId) -> TokenStream {
        let number = self.number(Kind::Node, node.0);
        quote!(__fsm::NodeId::new(#number))
    }

    /// A value that is read.
    pub(super) fn noted_read(&self, operand: Operand, value: TokenStream) -> TokenStream {
        let operand = match operand {
            _ if !self.notes_reads => return value,
            Operand::Variable(index) => quote!(Variable(#index)),
            Operand::Field(place) => quote!(Field(#place)),
            Operand::Input(place) => quote!(Input(#place)),
            Operand::Ticks => quote!(Ticks),
            Operand::Consideration => quote!(Consideration),
        };
        quote!(({
            let __value = #value;
            self.run.frame.header.note(__fsm::Note::Read(__fsm::Operand::#operand, <__fsm::Number as ::core::convert::From<_>>::from(__value).bits()));
            __value
        }))
    }
}
