//! The constant tables that describe a chart.

use fsm_core::{Edge, Extra, Node, Role, Shape};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::number;

pub(super) fn shape(shape: Shape<'_>) -> TokenStream {
    let nodes = table(shape.nodes.len(), shape.nodes.iter().flat_map(Node::encode));
    let edges = table(shape.edges.len(), shape.edges.iter().flat_map(Edge::encode));
    let defaults = shape.defaults.iter().map(|state| number(state.0));
    let extras = shape.extras.iter().map(extra);
    quote! {{
        use __fsm::{Edge, Extra, Node, Role, Shape, StateId, TransitionId};
        Shape { nodes: &Node::#nodes, edges: &Edge::#edges, defaults: &[#(StateId(#defaults)),*], extras: &[#(#extras),*] }
    }}
}

fn table(rows: usize, bytes: impl Iterator<Item = u8>) -> TokenStream {
    let bytes = Literal::byte_string(&bytes.collect::<Vec<_>>());
    quote!(decode::<#rows>(#bytes))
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
