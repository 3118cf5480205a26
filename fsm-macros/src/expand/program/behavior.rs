//! Prints the operations of behaviors.

use fsm_core::{CellKind, Curve, NodeId, Operand, Picking, Response};
use fsm_template::ast::HookKind;
use fsm_template::ast::behavior::Score;
use fsm_template::ir::{TreeOp, TreeTest};
use proc_macro2::TokenStream;
use quote::quote;

use super::printer::Printer;
use crate::expand::Expander;
use crate::expand::numbers::{Kind, Number};
use crate::expand::syntax::{progress, variant_name};

impl Printer<'_> {
    pub(super) fn tree_op(&self, op: TreeOp) -> TokenStream {
        let Expander { names, copies, analysis, .. } = self.expander;
        let node = |NodeId(node)| self.number(Kind::Node, node);
        let task = |hook| self.number(Kind::Task, Number::task(hook).1);
        let [flag, word] =
            [CellKind::Flag, CellKind::Word].map(|kind| move |cell| self.cell_number(kind, cell));
        match op {
            TreeOp::Give(said) => {
                let said = progress(said);
                quote!(self.run.frame.header.progress = #said;)
            }
            TreeOp::Act(hook) => {
                let is_task = analysis.template().hooks[hook.0].kind == HookKind::Task;
                let (name, task) = (names.hook(hook), is_task.then(|| task(hook)));
                quote!(self.run.frame.header.progress = self.#name(#task);)
            }
            TreeOp::Abort(hook) => {
                let task = task(hook);
                quote!(self.run.abort(#task);)
            }
            TreeOp::Track { node: id, flag: cell } => {
                let (node, flag) = (node(id), flag(cell));
                quote!(self.run.track(#node, #flag);)
            }
            TreeOp::Halt { node: id, flag: cell } => {
                let (node, flag) = (node(id), flag(cell));
                quote!(self.run.halt(#node, #flag);)
            }
            TreeOp::Tell { node: id, change } => {
                let (node, change) = (node(id), variant_name(change));
                quote!(self.run.tell(#node, __fsm::NodeChange::#change);)
            }
            TreeOp::Note(id) => {
                let node = self.node_id(id);
                quote!(self.run.frame.header.note(__fsm::Note::Said(#node, self.run.frame.header.progress));)
            }
            TreeOp::Count { word: cell } => {
                let word = word(cell);
                quote!(self.run.count(#word);)
            }
            TreeOp::Plan { planner, word: cell, marks } => {
                let (domain, word, marks) = (
                    self.expander.domain_name(copies.planners[planner]),
                    word(cell),
                    self.number(Kind::Mark, marks),
                );
                let facts = self.expander.behaviors().planners[planner].facts.len();
                quote!(self.run.plan(#domain, #word, #marks, #facts);)
            }
            TreeOp::Review { planner, word: cell } => {
                let (domain, word) =
                    (self.expander.domain_name(copies.planners[planner]), word(cell));
                quote!(self.run.review(#domain, #word);)
            }
        }
    }

    fn score(&self, Score { weight, considerations, .. }: &Score) -> TokenStream {
        let factors =
            considerations.iter().map(|&(input, Response { range: (from, to), curve: shape })| {
                let (curve, input) =
                    (curve(shape), self.noted_read(Operand::Consideration, self.value(input)));
                let response =
                    quote!(__fsm::Response { range: (#from, #to), curve: __fsm::Curve::#curve });
                quote!(let __score = __fsm::weigh(__score, #response, || #input);)
            });
        if considerations.is_empty() {
            quote!(#weight)
        } else {
            quote!({ let __score = #weight; #(#factors)* ::core::convert::identity(__score) })
        }
    }

    pub(super) fn tree_test(&self, test: TreeTest) -> TokenStream {
        match test {
            TreeTest::Says(said) => {
                let said = progress(said);
                quote!(::core::matches!(self.run.frame.header.progress, #said))
            }
            TreeTest::Reached { word, count } => {
                let word = self.cell_number(CellKind::Word, word);
                quote!(self.run.reached(#word, #count))
            }
            TreeTest::Choose { choice, marks, resumes } => {
                let (choice, marks) =
                    (&self.expander.behaviors().choices[choice], self.number(Kind::Mark, marks));
                let (scores, Picking { among, margin }) =
                    (choice.scores.iter().map(|it| self.score(it)), choice.picking);
                quote!(({
                    let __scores = [#(#scores),*];
                    self.run.pick(&__scores, __fsm::Picking { among: #among, margin: #margin }, #marks, #resumes)
                }))
            }
            TreeTest::Either => quote!(false),
        }
    }
}

fn curve(curve: Curve) -> TokenStream {
    match curve {
        Curve::Linear => quote!(Linear),
        Curve::Inverse => quote!(Inverse),
        Curve::Quadratic => quote!(Quadratic),
        Curve::Exponential { steepness } => quote!(Exponential { steepness: #steepness }),
        Curve::Logistic { steepness, at } => quote!(Logistic { steepness: #steepness, at: #at }),
        Curve::Step { at } => quote!(Step { at: #at }),
    }
}
