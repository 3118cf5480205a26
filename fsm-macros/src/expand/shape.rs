//! The constant tables that describe a chart, and the names that stand for its numbers.

use fsm_core::{Cause, Edge, Extra, Goal, Node, NodeKind, Role, Shape, StateId, TransitionId};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{Expander, hashes, number};

impl Expander<'_> {
    /// The private items by which generated code names states, transitions and lanes.
    pub(super) fn ids(&self) -> TokenStream {
        let (state, transitions) = (&self.state, self.names.transitions());
        let lanes = self.lane_owners().enumerate().map(|(lane, owner)| {
            let (name, lane) = (self.names.lane(owner), Literal::usize_unsuffixed(lane));
            quote!(pub const #name: ::core::primitive::usize = #lane;)
        });
        let transitions = transitions.first().map(|_| {
            quote! {
                #[derive(::core::clone::Clone, ::core::marker::Copy)]
                enum __Transition { #(#transitions),* }

                impl __Transition {
                    const fn id(self) -> __fsm::TransitionId {
                        __fsm::TransitionId(self as ::core::primitive::u32)
                    }
                }
            }
        });
        quote! {
            const fn __id(__state: #state) -> __fsm::StateId {
                __fsm::StateId(__state as ::core::primitive::u32 + 1)
            }

            #transitions

            /// Which lane holds the active state of the template, and of each region.
            mod __lane { #(#lanes)* }
        }
    }

    /// By lane, the first state whose children it holds.
    pub(super) fn lane_owners(&self) -> impl Iterator<Item = StateId> {
        let nodes = self.analysis.chart().map_or(&[][..], |chart| chart.shape().nodes);
        let mut owners = vec![None; self.sizes().cells[0] as usize];
        for (index, node) in
            nodes.iter().enumerate().filter(|(_, it)| it.kind == NodeKind::Compound)
        {
            owners[node.lane as usize].get_or_insert(StateId::new(index));
        }
        owners.into_iter().map(Option::unwrap_or_default)
    }

    pub(super) fn shape(&self, shape: Shape<'_>) -> TokenStream {
        let state = &self.state;
        let nodes = shape.nodes.iter().map(|it| self.node(it));
        let edges = shape.edges.iter().map(|it| self.edge(it));
        let defaults = shape.defaults.iter().map(|&it| self.state_id(it));
        let extras = shape.extras.iter().map(|it| self.extra(it));
        let trees = self.tree_nodes(shape.trees);
        let grouping = shape.grouping.iter().copied().map(number);
        quote! {{
                    use __fsm::{Cause, Edge, Extra, Goal, Node, NodeKind, Role, Shape, SignalId, StateId};
        const ROOT: StateId = StateId::ROOT;
        const fn leaf(__state: #state, __parent: StateId, __lane: ::core::primitive::u32, __clock: ::core::primitive::u32) -> Node {
            Node::leaf(__id(__state), __parent, __lane, __clock)
        }
        const fn edge(__cause: Cause<SignalId>, __source: #state, __target: #state, __domain: StateId) -> Edge {
            Edge::plain(__cause, __id(__source), __id(__target), __domain)
        }
        Shape {
                        nodes: &[#(#nodes),*],
                        edges: &[#(#edges),*],
                        defaults: &[#(#defaults),*],
                        extras: &[#(#extras),*],
                        trees: #trees,
                        grouping: &[#(#grouping),*],
                    }
                }}
    }

    fn node(
        &self,
        &Node { kind, parent, end, lane, clock, defaults: (first, last), ends }: &Node,
    ) -> TokenStream {
        let (innermost, parent) = (StateId(end.0 - 1), self.id_in_shape(parent));
        let [lane, first, last] = [lane, first, last].map(number);
        let clock = if clock == Node::NO_CLOCK {
            quote!(Node::NO_CLOCK)
        } else {
            number(clock).into_token_stream()
        };
        if kind == NodeKind::Leaf && !ends {
            let state = self.state_variant(innermost);
            return quote!(leaf(#state, #parent, #lane, #clock));
        }
        let (kind, innermost) =
            (format_ident!("{}", format!("{kind:?}")), self.id_in_shape(innermost));
        quote!(Node { kind: NodeKind::#kind, parent: #parent, end: #innermost.next(), lane: #lane, clock: #clock, defaults: (#first, #last), ends: #ends })
    }

    fn id_in_shape(&self, state: StateId) -> TokenStream {
        if state == StateId::ROOT { quote!(ROOT) } else { self.state_id(state) }
    }

    fn edge(&self, &Edge { cause, source, goal, domain, fresh }: &Edge) -> TokenStream {
        let cause = if let Cause::Signal(signal) = cause {
            let signal = number(signal.0);
            quote!(Signal(SignalId(#signal)))
        } else {
            let name = format_ident!("{}", format!("{cause:?}"));
            quote!(#name)
        };
        let domain = self.id_in_shape(domain);
        if let Goal::State(target) = goal
            && source != StateId::ROOT
            && fresh == u32::MAX
        {
            let (source, target) = (self.state_variant(source), self.state_variant(target));
            return quote!(edge(Cause::#cause, #source, #target, #domain));
        }
        let goal = match goal {
            Goal::Stay => quote!(Stay),
            Goal::State(state) => call(&quote!(State), &self.state_id(state)),
            Goal::Paused(memo) => quote!(Paused(#memo)),
        };
        let source = self.id_in_shape(source);
        let fresh =
            if fresh == u32::MAX { quote!(::core::primitive::u32::MAX) } else { quote!(#fresh) };
        quote!(Edge { cause: Cause::#cause, source: #source, goal: Goal::#goal, domain: #domain, fresh: #fresh })
    }

    fn extra(&self, &Extra { owner, role, cell, identity }: &Extra) -> TokenStream {
        let role = match role {
            Role::Spent { transition, wait } => self.timer(&quote!(Spent), transition, wait),
            Role::Repeat { transition, wait } => self.timer(&quote!(Repeat), transition, wait),
            Role::Computed(transition) => call(&quote!(Computed), &self.transition_id(transition)),
            Role::Sample(transition) => call(&quote!(Sample), &self.transition_id(transition)),
            Role::Ending(said) => call(&quote!(Ending), &super::behavior::progress(said)),
            Role::Memory(lane) => quote!(Memory(#lane)),
            Role::Completes => quote!(Completes),
            Role::OwesDone { always_leaves } => quote!(OwesDone { always_leaves: #always_leaves }),
            Role::Paused => quote!(Paused),
            Role::Stack => quote!(Stack),
            Role::Random => quote!(Random),
        };
        let (owner, cell, identity) = (self.state_id(owner), number(cell), hashes(identity));
        quote!(Extra { owner: #owner, role: Role::#role, cell: #cell, identity: #identity })
    }

    fn timer(
        &self,
        role: &TokenStream,
        transition: TransitionId,
        wait: Option<u64>,
    ) -> TokenStream {
        let ticks = |ticks| {
            if ticks == Role::CONSTANT { self.constant_of(transition) } else { quote!(#ticks) }
        };
        let wait = wait.map(ticks).map_or_else(|| quote!(None), |ticks| quote!(Some(#ticks)));
        let transition = self.transition_id(transition);
        quote!(#role { transition: #transition, wait: ::core::option::Option::#wait })
    }
}

fn call(function: &TokenStream, argument: &TokenStream) -> TokenStream {
    quote!(#function(#argument))
}
