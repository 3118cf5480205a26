//! The constant tables that describe a chart.

use fsm_core::{Cause, Edge, Extra, Goal, Node, Role, Shape};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::number;

pub(super) fn shape(shape: Shape<'_>) -> TokenStream {
    let nodes = shape.nodes.iter().map(node);
    let edges = shape.edges.iter().map(edge);
    let defaults = shape.defaults.iter().map(|state| number(state.0));
    let extras = shape.extras.iter().map(extra);
    quote! {{
        use __fsm::{Cause, Edge, Extra, Goal, Node, NodeKind, Role, Shape, SignalId, StateId, TransitionId};
        Shape { nodes: &[#(#nodes),*], edges: &[#(#edges),*], defaults: &[#(StateId(#defaults)),*], extras: &[#(#extras),*] }
    }}
}

fn node(node: &Node) -> TokenStream {
    let kind = format_ident!("{}", format!("{:?}", node.kind));
    let row = [node.parent.0, node.end.0, node.lane, node.clock, node.defaults.0, node.defaults.1]
        .map(number);
    quote!(Node::new(NodeKind::#kind, [#(#row),*]))
}

fn edge(edge: &Edge) -> TokenStream {
    let cause = match edge.cause.map(|signal| number(signal.0)) {
        Cause::Signal(signal) => quote!(Signal(SignalId(#signal))),
        Cause::Delay => quote!(Delay),
        Cause::Done => quote!(Done),
        _ => quote!(Condition),
    };
    let goal = match edge.goal {
        Goal::Stay => quote!(Stay),
        Goal::State(state) => {
            let state = number(state.0);
            quote!(State(StateId(#state)))
        }
        Goal::Paused(memo) => quote!(Paused(#memo)),
    };
    let row = [edge.source.0, edge.domain.0, edge.fresh].map(number);
    quote!(Edge::new(Cause::#cause, Goal::#goal, [#(#row),*]))
}

fn extra(&Extra { owner, role, cell }: &Extra) -> TokenStream {
    let id = |fsm_core::TransitionId(id)| quote!(TransitionId(#id));
    let timer = |transition, wait: Option<u64>| {
        let wait = wait.map_or_else(|| quote!(None), |ticks| quote!(Some(#ticks)));
        let transition = id(transition);
        quote!({ transition: #transition, wait: ::core::option::Option::#wait })
    };
    let (name, fields) = match role {
        Role::Spent { transition, wait } => (quote!(Spent), timer(transition, wait)),
        Role::Repeat { transition, wait } => (quote!(Repeat), timer(transition, wait)),
        Role::Computed(transition) => (quote!(Computed), parenthesised(&id(transition))),
        Role::Sample(transition) => (quote!(Sample), parenthesised(&id(transition))),
        Role::Memory(lane) => (quote!(Memory), quote!((#lane))),
        Role::Completes => (quote!(Completes), quote!()),
        Role::Paused => (quote!(Paused), quote!()),
        Role::Stack => (quote!(Stack), quote!()),
        Role::Random => (quote!(Random), quote!()),
    };
    let owner = owner.0;
    quote!(Extra { owner: StateId(#owner), role: Role::#name #fields, cell: #cell })
}

fn parenthesised(inner: &TokenStream) -> TokenStream {
    quote!((#inner))
}
