//! Prints the operations and the tables of behaviors.

use fsm_core::{
    CellKind, Curve, Facts, NodeId, Operand, Picking, PlannerStep, Progress, Response, TreeNode,
    TreeNodes,
};
use fsm_template::ast::HookKind;
use fsm_template::ast::behavior::{Behaviors, Kind as NodeKind, Node, Score};
use fsm_template::ir::{TreeOp, TreeTest};
use fsm_template::wording::Wording;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::numbers::{Kind, Number};
use super::parameters::bind;
use super::routines::Printer;
use super::{Expander, hash, number};
use crate::parse::Expression;
use crate::spans::generated_at;

/// Where the uses of subtrees make more nodes than this, their table gives cells by number. Each constant takes time to check.
const MOST_NAMED_NODES: usize = 256;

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
                let (node, change) = (node(id), format_ident!("{}", format!("{change:?}")));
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

impl Expander<'_> {
    /// The body of a task's method. `start` makes its future, and `argument` is that of its hooks.
    pub(super) fn task(
        start: &TokenStream,
        then: Option<&Expression>,
        argument: &TokenStream,
        at: Span,
    ) -> TokenStream {
        let (cx, output) =
            (Ident::new("__cx", Span::mixed_site()), Ident::new("__output", Span::mixed_site()));
        let finish = then.map_or_else(
            || quote_spanned!(at=> __fsm::command(|| #output)),
            |then| {
                let (at, tokens) = (generated_at(then.span()), &then.tokens);
                let Some(closure) = &then.closure else {
                    return quote_spanned!(at=> __fsm::command(|| (#(#tokens)*)(&mut #argument, #output)));
                };
                let parameters = closure.parameters.iter().zip([&cx, &output]).map(|(it, value)| bind(it, value));
                let body = &closure.body;
                quote_spanned!(at=> let #cx = &mut #argument; #(#parameters)* __fsm::command(|| #(#body)*))
            },
        );
        let task = quote!(__task);
        let poll = quote_spanned!(at=> self.run.poll(#task, __future));
        quote! {
            let __future = if self.run.has_task(#task) { ::core::option::Option::None } else { ::core::option::Option::Some({ #start }) };
            let ::core::option::Option::Some(#output) = #poll else { return __fsm::Progress::Running };
            let __outcome = { #finish };
            self.run.report(__outcome.1);
            __outcome.0
        }
    }

    /// The constants that planners search.
    pub(super) fn domains(&self) -> TokenStream {
        let all = self.behaviors().planners.iter().enumerate();
        let each = all.filter(|&(index, _)| self.copies.planners[index] == index).map(|(index, planner)| {
            let (name, budget, goals) = (self.domain_name(index), planner.budget, planner.goals.iter().copied().map(facts));
            let steps = planner.steps.iter().map(|&PlannerStep { needs, gives, cost }| {
                let (needs, gives) = (facts(needs), facts(gives));
                quote!(__fsm::PlannerStep { needs: #needs, gives: #gives, cost: #cost })
            });
            quote!(const #name: __fsm::Domain<'static> = __fsm::Domain { goals: &[#(#goals),*], steps: &[#(#steps),*], budget: #budget };)
        });
        each.collect()
    }

    fn domain_name(&self, planner: usize) -> Ident {
        let is_its_node = |node: &Node| matches!(node.kind, NodeKind::Plan(it) if it == planner);
        let node = self.behaviors().nodes.iter().position(is_its_node).unwrap_or_default();
        format_ident!("__{}_domain", self.names.node(NodeId::new(node)))
    }

    /// An item of `Compiled`, if there are nodes.
    pub(super) fn node_labels(&self) -> Option<TokenStream> {
        let wording = Wording::brief(self.analysis.template());
        let count = Some(self.behaviors().nodes.len()).filter(|&count| count > 0)?;
        let labels = (0..count).map(|index| wording.node(NodeId::new(index)));
        Some(
            quote!(const NODE_LABELS: &'static [&'static ::core::primitive::str] = &[#(#labels),*];),
        )
    }

    /// A public method, if there are nodes.
    pub(super) fn running_nodes(&self) -> Option<TokenStream> {
        let runtime = self.runtime;
        self.behaviors().nodes.first()?;
        Some(quote! {
            /// The nodes of the active states' behaviors that are running, a parent before its children.
            #[inline]
            pub fn running_nodes(&self) -> impl ::core::iter::Iterator<Item = #runtime::behavior::NodeInfo<'_>> {
                #runtime::MachineRef::standalone(self).running_nodes()
            }
        })
    }

    fn behaviors(&self) -> &Behaviors {
        &self.analysis.template().behaviors
    }

    /// A row is one call where it can be, since the uses of subtrees may make thousands.
    pub(super) fn tree_nodes(&self, TreeNodes(nodes): TreeNodes<'_>) -> TokenStream {
        if nodes.is_empty() {
            return quote!(__fsm::TreeNodes(&[]));
        }
        let names_cells = self.copies.parameters.is_empty() || nodes.len() <= MOST_NAMED_NODES;
        let rows = nodes.iter().map(|it| self.tree_node(it, names_cells));
        let (state, word) = (&self.state, quote!(::core::primitive::u32));
        let parameters = quote!(__kind: TreeKind, __owner: #state, __depth: #word, __signature: #word, __identity: ::core::primitive::u128);
        let fields = quote! {
            kind: __kind, owner: __id(__owner), depth: __depth, signature: __signature, identity: __fsm::Identity(__identity),
            told: None, timer: None, words: (0, 0)
        };
        quote! {{
            use ::core::option::Option::{None, Some};
            use __fsm::{TreeKind, TreeNode};
            /// A node that never runs for more than its tick.
            const fn instant(#parameters) -> TreeNode {
                TreeNode { #fields, running: None }
            }
            /// One that may, with the flag that it does.
            const fn ongoing(#parameters, __running: #word) -> TreeNode {
                TreeNode { #fields, running: Some(__running) }
            }
            __fsm::TreeNodes(&[#(#rows),*])
        }}
    }

    fn tree_node(&self, node: &TreeNode, names_cells: bool) -> TokenStream {
        let &TreeNode { owner, depth, signature, kind, identity, running, told, timer, words } =
            node;
        let cell = |kind, cell| {
            if names_cells {
                self.cell_in_shape(kind, cell, owner)
            } else {
                number(cell).into_token_stream()
            }
        };
        let (kind, owner) = (format_ident!("{}", format!("{kind:?}")), self.state_variant(owner));
        let (depth, signature, identity) =
            (number(depth), hash(signature.into()), hash(identity.0));
        let plain = if let Some(flag) = running.map(|it| cell(CellKind::Flag, it)) {
            quote!(ongoing(TreeKind::#kind, #owner, #depth, #signature, #identity, #flag))
        } else {
            quote!(instant(TreeKind::#kind, #owner, #depth, #signature, #identity))
        };
        let mut others = TokenStream::new();
        if let Some(told) = told {
            let told = cell(CellKind::Flag, told);
            others.extend(quote!(told: Some(#told),));
        }
        if let Some((flag, clock)) = timer {
            let (flag, clock) = (cell(CellKind::Flag, flag), cell(CellKind::Clock, clock));
            others.extend(quote!(timer: Some((#flag, #clock)),));
        }
        if words.0 < words.1 {
            let [first, end] = [words.0, words.1].map(number);
            others.extend(quote!(words: (#first, #end),));
        }
        if others.is_empty() { plain } else { quote!(TreeNode { #others ..#plain }) }
    }
}

pub(super) fn progress(said: Progress) -> TokenStream {
    let name = format_ident!("{}", format!("{said:?}"));
    quote!(__fsm::Progress::#name)
}

fn facts(Facts { mask, values }: Facts) -> TokenStream {
    quote!(__fsm::Facts { mask: #mask, values: #values })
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
