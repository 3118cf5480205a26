//! Methods for the commonest operations. Calls to these are quicker to check than calls to generic methods.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::Expander;

#[derive(Clone, Copy)]
pub(super) enum Shorthand {
    Elapsed,
    Due,
    IsMarked,
    Stamp,
    Cx,
    Enter,
    Begin,
    Go,
}

impl Shorthand {
    pub(super) const ALL: [Self; 8] = [
        Self::Elapsed,
        Self::Due,
        Self::IsMarked,
        Self::Stamp,
        Self::Cx,
        Self::Enter,
        Self::Begin,
        Self::Go,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Elapsed => "elapsed",
            Self::Due => "due",
            Self::IsMarked => "is_marked",
            Self::Stamp => "stamp",
            Self::Cx => "cx",
            Self::Enter => "enter",
            Self::Begin => "begin",
            Self::Go => "go",
        }
    }
}

impl Expander<'_> {
    /// The name of a shorthand, for a call to it.
    pub(super) fn shorthand(&self, shorthand: Shorthand) -> Ident {
        self.used_shorthands[shorthand as usize].set(true);
        Ident::new(shorthand.name(), Span::call_site())
    }

    /// Defines those that have been called so far. None calls another.
    pub(super) fn shorthands(&self) -> TokenStream {
        let mut methods = TokenStream::new();
        for shorthand in Shorthand::ALL {
            if self.used_shorthands[shorthand as usize].get() {
                methods.extend([self.inline(), self.definition(shorthand)]);
            }
        }
        methods
    }

    fn definition(&self, shorthand: Shorthand) -> TokenStream {
        let (runtime, machine, state) = (self.runtime, &self.machine, &self.state);
        let (index, ticks) = (quote!(::core::primitive::usize), quote!(::core::primitive::u64));
        let elapsed = quote!(self.run.cells.clocks[__clock].elapsed(self.run.frame.header.now));
        let now = quote!(__fsm::Stamp::at(self.run.frame.header.now));
        let on_enter = self.has_entry_actions().then(|| quote!(self.on_enter(__state);));
        match shorthand {
            Shorthand::Elapsed => quote!(fn elapsed(&self, __clock: #index) -> #ticks { #elapsed }),
            Shorthand::Due => quote! {
                fn due(&self, __clock: #index, __wait: #ticks) -> ::core::primitive::bool {
                    self.run.frame.header.may_be_due && #elapsed >= __wait
                }
            },
            // With the first test, the compiler knows that the usual tick has no such mark.
            Shorthand::IsMarked => quote! {
                fn is_marked(&self, __mark: #index) -> ::core::primitive::bool {
                    self.run.frame.header.has_changed && self.run.frame.buffers.marks[__mark]
                }
            },
            Shorthand::Stamp => quote! {
                fn stamp(&mut self, __clock: #index) {
                    self.run.cells.clocks[__clock] = #now;
                }
            },
            Shorthand::Cx => {
                let (context, signal) = (&self.analysis.header.context.named, self.enum_type());
                quote! {
                    fn cx(&mut self, __clock: #index) -> #runtime::Cx<'_, #machine, #context, (), #signal> {
                        self.run.cx(#elapsed, __fsm::ListedOn::Clock(__clock), ())
                    }
                }
            }
            Shorthand::Enter => quote! {
                fn enter(&mut self, __lane: #index, __state: #state, __clock: #index) {
                    self.run.cells.lanes[__lane] = __state;
                    self.run.cells.clocks[__clock] = #now;
                    #on_enter
                }
            },
            Shorthand::Begin => quote! {
                /// Notes that a transition fires, before any of its hooks run.
                fn begin(&mut self, __transition: __Transition) {
                    self.run.take(__transition.id());
                }
            },
            Shorthand::Go => {
                let (lane, clock) = (self.lane(0), self.clock(0));
                quote! {
                    fn go(&mut self, __transition: __Transition, __state: #state) {
                        self.run.take(__transition.id());
                        self.run.cells.lanes[#lane] = __state;
                        self.run.cells.clocks[#clock] = #now;
                        #on_enter
                    }
                }
            }
        }
    }
}
