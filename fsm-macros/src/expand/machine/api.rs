//! The machine's public methods. Each hands over to generic code in `fsm-runtime`.

use fsm_template::ast::Effect;
use proc_macro2::TokenStream;
use quote::quote;

use crate::expand::Expander;
use crate::parse::Data;

impl Expander<'_> {
    pub(in crate::expand) fn methods(&self) -> TokenStream {
        let (machine, (parameters, _, bounds)) =
            (&self.machine, self.analysis.header.generics.split_for_impl());
        let methods = [
            self.starting(),
            self.driving(),
            self.asking(),
            self.data_access(),
            self.vars_access().unwrap_or_default(),
            self.occasional_questions(),
            self.running_nodes().unwrap_or_default(),
        ];
        quote!(impl #parameters #machine #bounds { #(#methods)* })
    }

    /// The section that the docs of a method need if actions can fail.
    fn errors_section(&self) -> Option<TokenStream> {
        self.analysis.parsed.declarations.error.as_ref().map(|_| {
            quote! {
                ///
                /// # Errors
                ///
                /// The first error that an action returned. The step is still completed.
            }
        })
    }

    fn starting(&self) -> TokenStream {
        let (runtime, state, context) =
            (self.runtime, &self.state, &self.analysis.header.context.elided);
        let (started, errors) = (self.started(), self.errors_section());
        let has_default = self
            .analysis
            .parsed
            .declarations
            .data
            .as_ref()
            .filter(|data| data.value.is_none())
            .map(|Data { ty, .. }| quote!(where for<'__any> #ty: __fsm::HasDefault));
        let setup = quote!(#runtime::Setup<Self>);
        quote! {
            /// Names this template to a runtime, for `init`, `broadcast` and the like.
            pub const TEMPLATE: #runtime::TemplateOf<Self> = #runtime::TemplateOf::NEW;

            /// Starts a machine, and runs the `on_enter` of its initial states.
            #errors
            #[inline]
            pub fn start(context: &mut #context) -> #started #has_default {
                Self::setup().start(context)
            }

            /// Makes a machine that is in these states, each with its elapsed ticks, without
            /// running hooks.
            ///
            /// # Errors
            ///
            /// If the states cannot be active together, or break the template's `never`.
            #[inline]
            pub fn start_in(
                states: &[(#state, ::core::primitive::u64)],
                context: &mut #context,
            ) -> ::core::result::Result<Self, #runtime::PlaceError<#state>> #has_default {
                Self::setup().in_states(states).start(context)
            }

            /// Prepares a machine with its default data, for giving it a seed or its states.
            #[inline]
            pub fn setup() -> #setup #has_default {
                #runtime::Setup::new(<Self as __fsm::DefaultData>::default_data())
            }
        }
    }

    fn driving(&self) -> TokenStream {
        let (runtime, signal, context) =
            (self.runtime, self.enum_type_for("_"), &self.analysis.header.context.elided);
        let state = &self.state;
        let (boolean, errors) =
            (self.output(&quote!(::core::primitive::bool)), self.errors_section());
        let (nothing, alone) =
            (self.output(&quote!(())), quote!(__fsm::Owner::alone(::core::option::Option::None)));
        quote! {
            /// Sends a signal, and tells whether a transition took it.
            #errors
            #[inline]
            pub fn emit(&mut self, signal: #signal, context: &mut #context) -> #boolean {
                __fsm::emit(self, signal, context, #alone)
            }

            /// Sends a signal by its name in the template, and tells whether a transition took it.
            /// One that has a payload is not taken.
            #errors
            #[inline]
            pub fn emit_named(&mut self, name: &::core::primitive::str, context: &mut #context) -> #boolean {
                __fsm::emit_named(self, name, context, #alone)
            }

            /// Whether a transition would take a signal at once. It changes nothing, so whatever would draw or run a
            /// command counts as passing. One that would only be kept does not count.
            #[inline]
            pub fn can(&mut self, signal: &#signal, context: &mut #context) -> ::core::primitive::bool {
                __fsm::can(self, signal, context)
            }

            /// Advances the machine by one tick.
            #errors
            #[inline]
            pub fn tick(&mut self, context: &mut #context) -> #nothing {
                __fsm::tick(self, context, #alone)
            }

            /// Advances the machine by that many ticks. Those on which it only waits take no time.
            #errors
            #[inline]
            pub fn advance(&mut self, ticks: ::core::primitive::u64, context: &mut #context) -> #nothing {
                __fsm::advance(self, ticks, context, #alone)
            }

            /// Sends the machine to a state, with the exits and the entries on the way. Tells whether it was running.
            ///
            /// # Errors
            ///
            /// If that would enter a state that needs what only a transition can give it. Nothing has changed then.
            #[inline]
            pub fn go_to(
                &mut self,
                state: #state,
                context: &mut #context,
            ) -> ::core::result::Result<#boolean, #runtime::PlaceError<#state>> {
                __fsm::go_to(self, state, context)
            }

            /// Stops the machine and runs `on_cancel`, but no `on_exit`. Tells whether it was running.
            #errors
            #[inline]
            pub fn cancel(&mut self, context: &mut #context) -> #boolean {
                __fsm::cancel(self, context, #alone)
            }

            /// Drives the machine while `observer` is told of each transition.
            #[inline]
            pub fn observed<__F: ::core::ops::FnMut(#runtime::Transition<'_>)>(
                &mut self,
                observer: __F,
            ) -> #runtime::Observed<'_, Self, __F> {
                #runtime::Observed::new(self, observer)
            }
        }
    }

    fn asking(&self) -> TokenStream {
        let (runtime, state) = (self.runtime, &self.state);
        let (this, option) =
            (quote!(#runtime::MachineRef::standalone(self)), quote!(::core::option::Option));
        let (boolean, ticks) = (quote!(::core::primitive::bool), quote!(::core::primitive::u64));
        quote! {
            /// The first active leaf. After the end, it is where the machine ended.
            #[inline]
            #[must_use]
            pub fn state(&self) -> #state {
                #this.state()
            }

            /// The active leaves, in document order.
            #[inline]
            pub fn leaves(&self) -> impl ::core::iter::Iterator<Item = #state> + ::core::clone::Clone {
                #this.leaves()
            }

            /// Whether a state is active. A paused one is not.
            #[inline]
            #[must_use]
            pub fn is_in(&self, state: #state) -> #boolean {
                #this.is_in(state)
            }

            /// The ticks spent in the first active leaf.
            #[inline]
            #[must_use]
            pub fn ticks_in_state(&self) -> #ticks {
                #this.ticks_in_state()
            }

            /// The ticks spent in a state, if it is active.
            #[inline]
            #[must_use]
            pub fn ticks_in(&self, state: #state) -> #option<#ticks> {
                #this.ticks_in(state)
            }

            /// The ticks until the next delay is due, if one is pending. It is 1 for a delay that
            /// is due but held up by its guard.
            #[inline]
            #[must_use]
            pub fn ticks_until_due(&self) -> #option<#ticks> {
                #this.ticks_until_due()
            }

            /// Whether the machine answers ticks and signals.
            #[inline]
            #[must_use]
            pub fn is_running(&self) -> #boolean {
                self.instance.life.is_running()
            }

            /// Whether the machine runs, and why not.
            #[inline]
            #[must_use]
            pub fn status(&self) -> #runtime::Status {
                self.instance.life.status()
            }

            /// The fault that stopped the machine, if one did.
            #[inline]
            #[must_use]
            pub fn fault(&self) -> #option<#runtime::Fault> {
                self.status().fault()
            }
        }
    }

    /// Each is only there if the template has what it asks about.
    fn occasional_questions(&self) -> TokenStream {
        let (runtime, state, template) = (self.runtime, &self.state, self.analysis.template());
        let this = quote!(#runtime::MachineRef::standalone(self));
        let tags = quote! {
            /// Whether an active state has a tag.
            #[inline]
            #[must_use]
            pub fn has_tag(&self, tag: &::core::primitive::str) -> ::core::primitive::bool {
                #this.has_tag(tag)
            }
        };
        let children = quote! {
            /// The child of a state that is active, if that state is active and not parallel.
            #[inline]
            #[must_use]
            pub fn active_child(&self, state: #state) -> ::core::option::Option<#state> {
                #this.active_child(state)
            }
        };
        let paused = quote! {
            /// The leaves that a `push` has paused, in document order.
            #[inline]
            pub fn paused(&self) -> impl ::core::iter::Iterator<Item = #state> + ::core::clone::Clone {
                #this.paused()
            }
        };
        let kept = quote! {
            /// The names of the signals that `defer` keeps, oldest first.
            #[inline]
            pub fn kept(&self) -> impl ::core::iter::Iterator<Item = &::core::primitive::str> + ::core::clone::Clone {
                #this.kept()
            }
        };
        let is_nested = template.states.iter().skip(1).any(|it| !it.children.is_empty());
        let pushes = template.transitions.iter().any(|it| matches!(it.effect, Effect::Push(_)));
        let all = [
            (!template.tags.is_empty(), tags),
            (is_nested, children),
            (pushes, paused),
            (!template.deferrals.is_empty(), kept),
        ];
        all.into_iter().filter_map(|(is_there, method)| is_there.then_some(method)).collect()
    }

    fn data_access(&self) -> TokenStream {
        let (runtime, ty) = (self.runtime, self.data_type());
        // Clippy objects to references to some types, such as `&Box<T>`, where it can see them.
        let stored = quote!(<Self as #runtime::Machine>::Data);
        let data = self.analysis.parsed.declarations.data.as_ref().map(|_| {
            quote! {
                /// Prepares a machine with this data.
                #[inline]
                pub fn with_data(data: #ty) -> #runtime::Setup<Self> {
                    #runtime::Setup::new(data)
                }

                /// The template's `data`.
                #[inline]
                #[must_use]
                pub fn data(&self) -> &#stored {
                    &self.instance.data
                }

                /// The template's `data`, for changing it.
                #[inline]
                pub fn data_mut(&mut self) -> &mut #stored {
                    &mut self.instance.data
                }
            }
        });
        let state_data = self.state_data.as_ref().map(|ty| {
            quote! {
                /// The `data` of the states that are active or paused.
                #[inline]
                #[must_use]
                pub fn state_data(&self) -> &#ty {
                    &self.instance.state_data
                }
            }
        });
        quote!(#data #state_data)
    }
}
