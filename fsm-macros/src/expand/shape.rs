//! The constant tables that describe a chart.

use fsm_core::{Edge, Extra, Identity, Node, Role, Row, Shape, TransitionId};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::number;

/// `constant` gives the ticks of a delay that is a Rust constant.
pub(super) fn shape(
    shape: Shape<'_>,
    constant: impl Fn(TransitionId) -> TokenStream,
) -> TokenStream {
    let nodes = table(shape.nodes.iter().map(Node::encode));
    let edges = table(shape.edges.iter().map(Edge::encode));
    let defaults = shape.defaults.iter().map(|state| number(state.0));
    let extras = shape.extras.iter().map(|each| extra(each, &constant));
    let trees = shape.trees.iter().map(super::behavior::tree_node);
    quote! {{
        use __fsm::{Edge, Extra, Node, Role, Shape, StateId, TransitionId};
        Shape { nodes: &Node::#nodes, edges: &Edge::#edges, defaults: &[#(StateId(#defaults)),*], extras: &[#(#extras),*], trees: &[#(#trees),*] }
    }}
}

fn table(rows: impl Iterator<Item = Row>) -> TokenStream {
    let (lows, highs): (Vec<_>, Vec<_>) =
        rows.map(|row| row.map(Literal::u128_suffixed).into()).unzip();
    quote!(decode(&[#([#lows, #highs]),*]))
}

fn extra(
    &Extra { owner, role, cell, identity: Identity(identity) }: &Extra,
    constant: impl Fn(TransitionId) -> TokenStream,
) -> TokenStream {
    let id = |TransitionId(id)| quote!(TransitionId(#id));
    let timer = |transition, wait: Option<u64>| {
        let ticks =
            |ticks| if ticks == Role::CONSTANT { constant(transition) } else { quote!(#ticks) };
        let wait = wait.map(ticks).map_or_else(|| quote!(None), |ticks| quote!(Some(#ticks)));
        let transition = id(transition);
        quote!({ transition: #transition, wait: ::core::option::Option::#wait })
    };
    let (name, fields) = match role {
        Role::Spent { transition, wait } => (quote!(Spent), timer(transition, wait)),
        Role::Repeat { transition, wait } => (quote!(Repeat), timer(transition, wait)),
        Role::Computed(transition) => (quote!(Computed), parenthesised(&id(transition))),
        Role::Sample(transition) => (quote!(Sample), parenthesised(&id(transition))),
        Role::Ending(said) => (quote!(Ending), parenthesised(&super::behavior::progress(said))),
        Role::Memory(lane) => (quote!(Memory), quote!((#lane))),
        Role::Completes => (quote!(Completes), quote!()),
        Role::OwesDone { always_leaves } => {
            (quote!(OwesDone), quote!({ always_leaves: #always_leaves }))
        }
        Role::Paused => (quote!(Paused), quote!()),
        Role::Stack => (quote!(Stack), quote!()),
        Role::Random => (quote!(Random), quote!()),
    };
    let owner = owner.0;
    quote!(Extra { owner: StateId(#owner), role: Role::#name #fields, cell: #cell, identity: __fsm::Identity(#identity) })
}

fn parenthesised(inner: &TokenStream) -> TokenStream {
    quote!((#inner))
}
