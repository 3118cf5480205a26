//! The type that implements one call into the machine, with the program as its methods.

use fsm_core::{Phase, StateId};
use fsm_template::Chart;
use fsm_template::ir::{Op, Routine, Routines};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::Lifetime;

use super::printer::{Access, Printer};
use crate::expand::Expander;
use crate::expand::copies::node_of;
use crate::expand::syntax::{dispatch, variant_name};
use crate::generics::{payload_lifetime, with_lifetimes};

/// Up to this many transitions, a whole step is inlined into its caller, where the frame then
/// dissolves into registers. Beyond it, that would cost more compile time than it gains.
const ALWAYS_INLINED: usize = 64;

impl Expander<'_> {
    pub(in crate::expand) fn step_impl(&self) -> TokenStream {
        let (header, machine, signal) = (&self.analysis.header, &self.machine, &self.signal);
        let (context, state_data) = (&header.context.named, self.state_data_type());
        let (variants, signal, payload) =
            (signal, self.enum_type(), self.payloads_borrow().then(payload_lifetime));
        let generics =
            with_lifetimes(&header.generics, header.context.lifetimes.iter().chain(&payload));
        let has_handover =
            self.analysis.template().transitions.iter().any(|it| it.handover.is_some());
        let handed = has_handover.then_some(&state_data).into_iter();
        let call_generics =
            with_lifetimes(&generics, [&Lifetime::new("'__call", Span::call_site())]);
        let (parameters, arguments, bounds) = call_generics.split_for_impl();
        let (machine_parameters, step_parameters) =
            (header.generics.split_for_impl().0, generics.split_for_impl().0);
        let constants = self.constant_delays();
        let empty = Routines::default();
        let routines = self.analysis.chart().map_or(&empty, Chart::routines);
        let printer = Printer::new(self, Access::Call);
        let firsts = routines
            .shared
            .iter()
            .enumerate()
            .filter(|&(index, _)| self.copies.routines[index] == index);
        let shared = firsts.map(|(index, (routine, block))| {
            printer.within(self.state_of(*routine)).method(index, block)
        });
        let shared: TokenStream = shared.collect();
        let timetables = self.timetables(&printer);
        let entry_points = self.entry_points(routines, &printer);
        let (on_enter, written_out) = self.on_enter(&printer);
        let (hooks, shorthands) = (self.hook_methods(&written_out), self.shorthands());
        let steps = self.steps(has_handover);
        let (runtime, compiled) = (self.runtime, quote!(<#machine as __fsm::Compiled>));
        quote! {
            impl #machine_parameters #machine #bounds { #constants #timetables }

            struct __Call #call_generics #bounds {
                run: __fsm::Run<'__call, #machine, #context, #signal>,
                data: &'__call mut #state_data,
                #(handed: #handed,)*
                lifetimes: ::core::marker::PhantomData<&'__call (#machine, #signal)>,
            }

            impl #step_parameters __fsm::Step<#context, #signal> for #machine #bounds {
                type Variants = #variants;

                #steps
            }

            impl #parameters __fsm::Program<'__call> for __Call #arguments #bounds {
                type Signal = #signal;
                type Choices = #compiled::Choices;
                type Marks = #compiled::Marks;
                type Output = __fsm::Outcome<<#machine as #runtime::Machine>::Error>;

                #[inline]
                fn finish(self, __acted: ::core::primitive::bool) -> Self::Output {
                    self.run.finish(__acted)
                }

                #[inline]
                fn frame(&mut self) -> &mut __fsm::Frame<'__call, Self::Signal, Self::Choices, Self::Marks> {
                    &mut self.run.frame
                }

                #[cfg(not(debug_assertions))]
                #[inline]
                fn move_buffers(&mut self) {
                    self.run.move_buffers();
                }

                #[inline]
                fn begin_jump(&mut self, __target: __fsm::StateId) -> __fsm::StateId {
                    self.run.begin_jump(__target)
                }

                #[inline]
                fn shape(&self) -> __fsm::Shape<'__call> {
                    *#compiled::SHAPE
                }

                #entry_points
            }

            impl #parameters __Call #arguments #bounds {
                #shorthands
                #shared
                #on_enter
                #hooks
            }
        }
    }

    /// The methods of `Step`, which set up a call.
    fn steps(&self, has_handover: bool) -> TokenStream {
        let (runtime, context, signal) =
            (self.runtime, &self.analysis.header.context.named, self.enum_type());
        let handed = has_handover.then(|| quote!(handed: ::core::default::Default::default(),));
        let method = |name: TokenStream, input: TokenStream, known: TokenStream| {
            quote! {
                fn #name(
                    &mut self,
                    __input: #input,
                    __context: &mut #context,
                    __env: __fsm::CallEnv<'_, <Self as #runtime::Machine>::Entity>,
                ) -> __fsm::Outcome<<Self as #runtime::Machine>::Error> {
                    let __buffers = (&mut __fsm::CallBuffers::empty(), &mut ::core::option::Option::None);
                    let (__run, __data) = __fsm::Run::new(self, __buffers, ::core::option::Option::#known, __context, __env);
                    let __call = __Call { run: __run, data: __data, #handed lifetimes: ::core::marker::PhantomData };
                    __fsm::Program::#name(__call, __input)
                }
            }
        };
        let (inline, step) = (
            self.inline(),
            method(quote!(step), quote!(__fsm::Input<'_, #signal>), quote!(Some(__input))),
        );
        let owned = self
            .owned_signals
            .first()
            .map(|_| method(quote!(step_owned), signal.clone(), quote!(None)));
        quote!(#inline #step #owned)
    }

    /// The state that a routine is about.
    fn state_of(&self, routine: Routine) -> StateId {
        match routine {
            Routine::Enter(state)
            | Routine::Leave(state)
            | Routine::PauseHooks(state)
            | Routine::Stack(state)
            | Routine::Tree(state) => state,
            _ => node_of(routine)
                .map_or(StateId::ROOT, |node| self.analysis.template().behaviors.node(node).owner),
        }
    }

    pub(in crate::expand) fn inline(&self) -> TokenStream {
        if self.analysis.template().transitions.len() > ALWAYS_INLINED {
            return quote!(#[inline]);
        }
        quote!(#[cfg_attr(debug_assertions, inline)] #[cfg_attr(not(debug_assertions), inline(always))])
    }

    /// Those that are left out do nothing.
    fn entry_points(&self, routines: &Routines, printer: &Printer<'_>) -> TokenStream {
        let inline = self.inline();
        let entry = |name: &str, parameters: TokenStream, body: TokenStream| {
            let name = format_ident!("{name}");
            (!body.is_empty()).then(|| quote!(#inline fn #name(&mut self, #parameters) { #body }))
        };
        let plain = |name, block: &[Op]| entry(name, quote!(), printer.routine(block));
        let entries = [
            plain("on_start", &routines.start),
            plain("on_placed", &routines.placed),
            entry(
                "on_tick",
                quote!(),
                self.poll_futures().into_iter().chain([printer.routine(&routines.tick)]).collect(),
            ),
            plain("on_visit", &routines.visit),
            plain("on_cancel", &routines.cancel),
            plain("on_signal", &routines.signal),
            plain("on_always", &routines.always),
            self.is_enabled(routines, printer),
            self.settling(routines),
            self.on_jump(routines, printer),
            entry("on_done", quote!(__state: __fsm::StateId), self.on_done(routines, printer)),
            entry("take", quote!(__transition: __fsm::TransitionId), take(routines)),
            entry("fire", quote!(), fire(routines)),
            entry(
                "on_phase",
                quote!(__transition: __fsm::TransitionId, __phase: __fsm::Phase),
                self.on_phase(routines, printer),
            ),
        ];
        entries.into_iter().flatten().collect()
    }

    fn is_enabled(&self, routines: &Routines, printer: &Printer<'_>) -> Option<TokenStream> {
        let ids = routines.guards.iter().map(|&(id, _)| self.transition_variant(id));
        let tests = routines.guards.iter().map(|(_, test)| printer.test(test));
        let transition = self.transition_by_id();
        routines.guards.first().map(|_| {
            quote! {
                fn is_enabled(&mut self, __transition: __fsm::TransitionId) -> ::core::primitive::bool {
                    match #transition { #(#ids => #tests,)* _ => true }
                }
            }
        })
    }

    /// The variant of `__transition`.
    fn transition_by_id(&self) -> TokenStream {
        let all = self.names.transitions();
        quote!((const { &[#(__Transition::#all),*] })[__transition.index()])
    }

    /// What the life cycle needs of a machine that has `always` or `defer`.
    fn settling(&self, routines: &Routines) -> Option<TokenStream> {
        let (machine, variants, has_always) =
            (&self.machine, &self.signal, !routines.always.is_empty());
        let (boolean, index, value) = (
            quote!(::core::primitive::bool),
            quote!(::core::primitive::u32),
            quote!(::core::primitive::u64),
        );
        (has_always || self.shape_tables().kept.places > 0).then(|| {
            quote! {
                const SETTLES: #boolean = true;

                #[inline]
                fn has_always(&self) -> #boolean {
                    #has_always
                }

                fn is_broken(&self) -> #boolean {
                    <#machine as __fsm::Compiled>::broken_invariant(self.run.cells).is_some()
                }

                #[inline]
                fn cell(&self, __kind: __fsm::CellKind, __index: #index) -> #value {
                    __fsm::Cells::get(self.run.cells, __kind, __index)
                }

                #[inline]
                fn set_cell(&mut self, __kind: __fsm::CellKind, __index: #index, __value: #value) {
                    __fsm::CellsMut::set(self.run.cells, __kind, __index, __value);
                }

                fn fields(&mut self) -> __fsm::Fields {
                    self.run.fields::<#variants>()
                }

                fn revive(&mut self, __kept: &__fsm::Kept) -> ::core::option::Option<Self::Signal> {
                    <#variants as __fsm::Variant>::from_fields(__kept.signal, &__kept.fields)
                }
            }
        })
    }

    fn on_done(&self, routines: &Routines, printer: &Printer<'_>) -> TokenStream {
        let arms = routines.dones.iter().map(|(state, block)| {
            (self.state_variant(*state), printer.within(*state).block(block))
        });
        dispatch(&quote!(__fsm::state_of(__state)), arms)
    }

    fn on_phase(&self, routines: &Routines, printer: &Printer<'_>) -> TokenStream {
        let phases = routines.used_phases().map(|phase| {
            let parts = routines.phases.iter().map(|(id, blocks)| (*id, &blocks[phase as usize]));
            let parts = parts.filter(|(_, block)| !block.is_empty());
            let arms = parts.map(|(id, block)| {
                let source = self.analysis.template().transition(id).source;
                (self.transition_variant(id), printer.within(source).fired().block(block))
            });
            (phase_path(phase), dispatch(&quote!(__transition), arms))
        });
        let (phases, transition) = (dispatch(&quote!(__phase), phases), self.transition_by_id());
        if phases.is_empty() {
            return phases;
        }
        quote! {
            let __transition = #transition;
            #phases
        }
    }
}

fn take(routines: &Routines) -> TokenStream {
    if routines.phases.is_empty() {
        TokenStream::new()
    } else {
        quote!(self.run.take(__transition);)
    }
}

fn fire(routines: &Routines) -> TokenStream {
    if routines.phases.is_empty() {
        return TokenStream::new();
    }
    let phases = routines.used_phases().map(phase_path);
    quote! {
        let __count = __fsm::take_chosen(self);
        if __count > 0 {
            #(__fsm::run_phase(self, #phases, __count);)*
        }
    }
}

fn phase_path(phase: Phase) -> TokenStream {
    let name = variant_name(phase);
    quote!(__fsm::Phase::#name)
}
