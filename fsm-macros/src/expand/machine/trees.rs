//! The tables of behaviors: their nodes, and what their planners search.

use fsm_core::{CellKind, Facts, NodeId, PlannerStep, TreeNode, TreeNodes};
use fsm_template::ast::behavior::{Behaviors, Kind as NodeKind, Node};
use fsm_template::wording::Wording;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::expand::Expander;
use crate::expand::syntax::{hash, number, variant_name};

/// Where the uses of subtrees make more nodes than this, their table gives cells by number. Each constant takes time to check.
const MOST_NAMED_NODES: usize = 256;

impl Expander<'_> {
    /// The constants that planners search.
    pub(in crate::expand) fn domains(&self) -> TokenStream {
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

    pub(in crate::expand) fn domain_name(&self, planner: usize) -> Ident {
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

    pub(in crate::expand) fn behaviors(&self) -> &Behaviors {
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
        let (kind, owner) = (variant_name(kind), self.state_variant(owner));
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

fn facts(Facts { mask, values }: Facts) -> TokenStream {
    quote!(__fsm::Facts { mask: #mask, values: #values })
}
