//! The constant tables that describe a chart, and the names that stand for its numbers.

use fsm_core::{
    Cause, CellKind, Deferral, Edge, Extra, Goal, Grouping, KeptCells, Node, NodeKind, Role, Shape,
    StateId, TransitionId, Variable,
};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::expand::Expander;
use crate::expand::numbers::{Kind, Number};
use crate::expand::syntax::{call, hash, literal, number, progress, variant_name};

impl Expander<'_> {
    /// The private items by which generated code names states and transitions.
    pub(in crate::expand) fn ids(&self) -> TokenStream {
        let (state, transitions) = (&self.state, self.names.transitions());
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
        }
    }

    pub(in crate::expand) fn shape(&self, shape: Shape<'_>) -> TokenStream {
        let constructors = self.row_constructors(shape);
        let nodes = shape.nodes.iter().map(|it| self.node(it));
        let edges = shape.edges.iter().map(|it| self.edge(it));
        let defaults = shape.defaults.iter().map(|&it| self.state_id(it));
        let extras = shape.extras.iter().map(|it| self.extra(it));
        let trees = self.tree_nodes(shape.trees);
        let optional = self.optional_tables(shape);
        let grouping = self.grouping(shape.grouping);
        quote! {{
            use __fsm::{Cause, Edge, Extra, Goal, Node, NodeKind, ROOT, Role, Shape, SignalId, StateId, narrow};
            #constructors
            Shape {
                nodes: &[#(#nodes),*],
                edges: &[#(#edges),*],
                defaults: &[#(#defaults),*],
                extras: &[#(#extras),*],
                trees: #trees,
                grouping: #grouping,
                #optional
            }
        }}
    }

    fn grouping(&self, Grouping { lanes, weights, count }: Grouping<'_>) -> TokenStream {
        let (lanes, count) = (lanes.iter().map(|&lane| self.lane(lane)), number(count));
        let told_apart = self.analysis.chart().map_or(&[][..], |chart| chart.told_apart());
        let weights = if told_apart.is_empty() {
            quote!([])
        } else {
            let list = |states: &Vec<StateId>| {
                let states = states.iter().map(|&it| self.state_id(it));
                quote!(&[#(#states),*])
            };
            let (lists, len) =
                (told_apart.iter().map(list), Literal::usize_unsuffixed(weights.len()));
            quote!(const { __fsm::Grouping::weights::<#len>(&[#(#lists),*]) })
        };
        quote!(__fsm::Grouping { lanes: &[#(narrow(#lanes)),*], weights: &#weights, count: #count })
    }

    /// The functions that the usual rows are written with. They call no other, as each call takes the compiler's time.
    fn row_constructors(&self, shape: Shape<'_>) -> TokenStream {
        let (state, index) = (&self.state, quote!(::core::primitive::usize));
        let id = |state| quote!(StateId(#state as ::core::primitive::u32 + 1));
        let (source, target) = (id(quote!(__source)), id(quote!(__target)));
        let parameters = quote!(__source: #state, __target: #state, __domain: StateId);
        let fields = quote!(source: #source, goal: Goal::State(#target), domain: __domain, fresh: Edge::NO_MARK);
        let has_edge = |is_signal| {
            let mut usual = shape.edges.iter().filter(|it| usual_target(it).is_some());
            usual.any(|it| matches!(it.cause, Cause::Signal(_)) == is_signal)
        };
        let on = has_edge(true).then(|| {
            quote! {
                const fn on(__signal: #index, #parameters) -> Edge {
                    Edge { cause: Cause::Signal(SignalId(__signal as _)), #fields }
                }
            }
        });
        let edge = has_edge(false).then(|| {
            quote! {
                const fn edge(__cause: Cause<SignalId>, #parameters) -> Edge {
                    Edge { cause: __cause, #fields }
                }
            }
        });
        quote! {
            const fn leaf(__state: #state, __parent: StateId, __lane: #index, __clock: #index) -> Node {
                let __end = StateId(__state as ::core::primitive::u32 + 2);
                Node { kind: NodeKind::Leaf, parent: __parent, end: __end, lane: __lane as _, clock: __clock as _, defaults: (0, 0), ends: false }
            }
            #on
            #edge
        }
    }

    /// Those fields of the shape that only some charts have.
    fn optional_tables(
        &self,
        Shape { variables, unsettled, deferrals, kept, private, .. }: Shape<'_>,
    ) -> TokenStream {
        let root = StateId::ROOT;
        let variables = list(&quote!(variables), variables.iter().map(|it| self.variable(it)));
        let unsettled = unsettled.map(|flag| {
            let flag = self.cell_in_shape(CellKind::Flag, flag, root);
            quote!(unsettled: ::core::option::Option::Some(#flag),)
        });
        let deferrals = list(&quote!(deferrals), deferrals.iter().map(|it| self.deferral(it)));
        let kept = (kept.places > 0).then(|| {
            let KeptCells { places, fields, word, clock } = kept;
            let (places, fields) = (number(places), number(fields));
            let (word, clock) = (self.cell_in_shape(CellKind::Word, word, root), self.cell_in_shape(CellKind::Clock, clock, root));
            quote!(kept: __fsm::KeptCells { places: #places, fields: #fields, word: #word, clock: #clock },)
        });
        let private = list(&quote!(private), private.iter().map(|&it| self.signal_id(it)));
        let fields = [variables, unsettled, deferrals, kept, private];
        let rest = fields.iter().any(Option::is_none).then(|| quote!(..Shape::EMPTY));
        quote!(#(#fields)* #rest)
    }

    fn variable(&self, &Variable { owner, cell, start, range }: &Variable) -> TokenStream {
        let (cell, owner, start) = (
            self.cell_in_shape(start.ty().cell_kind(), cell, owner),
            self.state_id(owner),
            value(start),
        );
        let range = range
            .map(|(low, high)| [low, high].map(value))
            .map_or_else(|| quote!(None), |[low, high]| quote!(Some((#low, #high))));
        quote!(__fsm::Variable { owner: #owner, cell: #cell, start: #start, range: ::core::option::Option::#range })
    }

    fn deferral(&self, &Deferral { state, signal, expiry, room }: &Deferral) -> TokenStream {
        let (state, signal, expiry, room) =
            (self.state_id(state), self.signal_id(signal), number(expiry), number(room));
        quote!(__fsm::Deferral { state: #state, signal: #signal, expiry: #expiry, room: #room })
    }

    pub(super) fn cell_in_shape(&self, kind: CellKind, cell: u32, owner: StateId) -> TokenStream {
        call(&quote!(narrow), &self.cell_number(kind, cell, owner))
    }

    fn node(
        &self,
        &Node { kind, parent, end, lane, clock, defaults: (first, last), ends }: &Node,
    ) -> TokenStream {
        let (innermost, parent) = (StateId(end.0 - 1), self.id_in_shape(parent));
        if kind == NodeKind::Leaf && !ends {
            let (state, lane, clock) =
                (self.state_variant(innermost), self.lane(lane), self.clock(clock));
            return quote!(leaf(#state, #parent, #lane, #clock));
        }
        let cell = |kind, cell| self.cell_in_shape(kind, cell, StateId::ROOT);
        let clock = if clock == Node::NO_CLOCK {
            quote!(Node::NO_CLOCK)
        } else {
            cell(CellKind::Clock, clock)
        };
        let (lane, [first, last]) = (cell(CellKind::Lane, lane), [first, last].map(number));
        let (kind, innermost) = (variant_name(kind), self.id_in_shape(innermost));
        quote!(Node { kind: NodeKind::#kind, parent: #parent, end: #innermost.next(), lane: #lane, clock: #clock, defaults: (#first, #last), ends: #ends })
    }

    fn id_in_shape(&self, state: StateId) -> TokenStream {
        if state == StateId::ROOT { quote!(ROOT) } else { self.state_id(state) }
    }

    fn edge(&self, edge @ &Edge { cause, source, goal, domain, fresh }: &Edge) -> TokenStream {
        let domain = self.id_in_shape(domain);
        let states = usual_target(edge).map(|to| [source, to].map(|it| self.state_variant(it)));
        let cause = if let Cause::Signal(signal) = cause {
            let signal = self.constant(Number(Kind::Signal, signal.0), source);
            if let Some([source, target]) = states {
                return quote!(on(#signal, #source, #target, #domain));
            }
            quote!(Cause::Signal(SignalId(narrow(#signal))))
        } else {
            let name = variant_name(cause);
            quote!(Cause::#name)
        };
        if let Some([source, target]) = states {
            return quote!(edge(#cause, #source, #target, #domain));
        }
        let goal = match goal {
            Goal::Stay => quote!(Stay),
            Goal::State(state) => call(&quote!(State), &self.state_id(state)),
            Goal::Pushed(state) => call(&quote!(Pushed), &self.state_id(state)),
            Goal::Paused(memo) => {
                call(&quote!(Paused), &self.cell_in_shape(CellKind::Memo, memo, source))
            }
        };
        let fresh = match fresh {
            Edge::NO_MARK => quote!(Edge::NO_MARK),
            mark => call(&quote!(narrow), &self.constant(Number(Kind::Mark, mark), source)),
        };
        let source = self.id_in_shape(source);
        quote!(Edge { cause: #cause, source: #source, goal: Goal::#goal, domain: #domain, fresh: #fresh })
    }

    fn extra(&self, &Extra { owner, role, cell, identity }: &Extra) -> TokenStream {
        let cell = self.cell_in_shape(role.kind(), cell, owner);
        let role = match role {
            Role::Spent { transition, wait } => self.timer(&quote!(Spent), transition, wait),
            Role::Repeat { transition, wait } => self.timer(&quote!(Repeat), transition, wait),
            Role::Computed(transition) => call(&quote!(Computed), &self.transition_id(transition)),
            Role::Sample(transition) => call(&quote!(Sample), &self.transition_id(transition)),
            Role::Ending(said) => call(&quote!(Ending), &progress(said)),
            Role::Memory(lane) => {
                call(&quote!(Memory), &self.cell_in_shape(CellKind::Lane, lane, owner))
            }
            Role::Completes => quote!(Completes),
            Role::OwesDone { always_leaves } => quote!(OwesDone { always_leaves: #always_leaves }),
            Role::Paused => quote!(Paused),
            Role::Stack => quote!(Stack),
            Role::Random => quote!(Random),
        };
        let (owner, identity) = (self.state_id(owner), hash(identity.0));
        quote!(Extra { owner: #owner, role: Role::#role, cell: #cell, identity: __fsm::Identity(#identity) })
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

/// The target of a transition that goes from one state to another, and has no mark.
fn usual_target(edge: &Edge) -> Option<StateId> {
    let Goal::State(target) = edge.goal else { return None };
    (edge.source != StateId::ROOT && edge.fresh == Edge::NO_MARK).then_some(target)
}

/// A field of a struct, unless its list is empty.
fn list(
    field: &TokenStream,
    items: impl ExactSizeIterator<Item = TokenStream>,
) -> Option<TokenStream> {
    (items.len() > 0).then(|| quote!(#field: &[#(#items),*],))
}

fn value(number: fsm_core::Number) -> TokenStream {
    let (variant, value) = (variant_name(number.ty()), literal(number));
    quote!(__fsm::Number::#variant(#value))
}
