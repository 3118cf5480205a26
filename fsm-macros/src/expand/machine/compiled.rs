//! The machine's struct, and the traits that the runtime knows it by.

use fsm_core::{CellKind, NodeKind, StateId};
use fsm_template::Chart;
use fsm_template::ast::{Delay, HookKind};
use fsm_template::ir::Sizes;
use fsm_template::wording::Wording;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;

use crate::analyse::Embedded;
use crate::expand::program::{Access, Printer};
use crate::expand::syntax::number;
use crate::expand::traits::Struct;
use crate::expand::{Expander, derives};
use crate::generics::{marker, replace_payload_lifetime, used_by};
use crate::parse::Header;

impl Expander<'_> {
    pub(in crate::expand) fn sizes(&self) -> Sizes {
        self.analysis
            .chart()
            .map_or(Sizes { cells: [1, 0, 0, 0, 0], ..Sizes::default() }, |chart| *chart.sizes())
    }

    fn cells_type(&self) -> TokenStream {
        let (runtime, state, counts) = (self.runtime, &self.state, self.sizes().cells.map(number));
        quote!(#runtime::__private::Packed<#state, #(#counts),*>)
    }

    fn tasks_type(&self) -> TokenStream {
        let (runtime, hooks) = (self.runtime, &self.analysis.template().hooks);
        let has_tasks = hooks.iter().any(|hook| hook.kind == HookKind::Task);
        if has_tasks { quote!(#runtime::__private::Tasks) } else { quote!(()) }
    }

    pub(in crate::expand) fn machine_struct(&self) -> TokenStream {
        let (header, common, runtime) = (&self.analysis.header, &self.common, self.runtime);
        let (visibility, name, generics) = (&header.visibility, &header.name, &header.generics);
        let (attributes, bounds, marker) = (
            derives::for_machine(&header.attributes.machine),
            &generics.where_clause,
            marker(generics),
        );
        let (cells, data, state_data, tasks) =
            (self.cells_type(), self.data_type(), self.state_data_type(), self.tasks_type());
        let docs = format!(
            "A state machine, with the states [`{}`] and the signals [`{}`].\n\n{}",
            self.state,
            self.signal.name,
            super::docs::outline(self.analysis)
        );
        quote! {
            #common #attributes
            #[doc = ""]
            #[doc = #docs]
            #visibility struct #name #generics #bounds {
                instance: #runtime::__private::Instance<#cells, #data, #state_data, #tasks>,
                marker: #marker,
            }
        }
    }

    pub(in crate::expand) fn machine_traits(&self) -> TokenStream {
        let (analysis, runtime) = (self.analysis, self.runtime);
        let data = analysis.parsed.declarations.data.iter().map(|data| data.ty.to_token_stream());
        let fields = Struct {
            ty: self.machine.clone(),
            generics: &analysis.header.generics,
            names: vec![format_ident!("instance")],
            contents: data.chain(self.state_data.iter().map(ToTokens::to_token_stream)).collect(),
            rest: quote!(marker: ::core::marker::PhantomData),
        };
        let debug = fields
            .debug(&quote!(::core::fmt::Debug::fmt(&#runtime::MachineRef::standalone(self), __f)));
        [fields.structural(), debug].into_iter().collect()
    }

    pub(in crate::expand) fn compiled_impls(&self) -> TokenStream {
        [self.machine_impl(), self.default_data_impl(), self.compiled_impl(), self.written_for()]
            .into_iter()
            .collect()
    }

    /// Only a plain context is its own marker in a runtime's type. Any other can have several.
    fn written_for(&self) -> TokenStream {
        let (runtime, machine, Header { generics, context, .. }) =
            (self.runtime, &self.machine, &self.analysis.header);
        let is_plain = context.may_be_sized
            && context.lifetimes.is_empty()
            && used_by(generics, &context.named).params.is_empty();
        let (mut generics, mut marker) = (generics.clone(), context.named.clone());
        if !is_plain {
            generics.params.push(syn::parse_quote!(__F: ?::core::marker::Sized));
            marker = quote!(__F);
        }
        let (parameters, _, bounds) = generics.split_for_impl();
        quote!(#runtime::__if_registry! { impl #parameters __fsm::WrittenFor<#marker> for #machine #bounds {} })
    }

    /// What a call that gives `value` returns.
    pub(super) fn output(&self, value: &TokenStream) -> TokenStream {
        match &self.analysis.parsed.declarations.error {
            Some(error) => quote!(::core::result::Result<#value, #error>),
            None => value.clone(),
        }
    }

    pub(super) fn started(&self) -> TokenStream {
        let runtime = self.runtime;
        if let Some(error) = &self.analysis.parsed.declarations.error {
            quote!(::core::result::Result<Self, #runtime::StartError<Self, #error>>)
        } else {
            quote!(Self)
        }
    }

    fn machine_impl(&self) -> TokenStream {
        let Self { analysis, runtime, machine, state, .. } = self;
        let (signal, own_signal) = (
            self.enum_type_for("static"),
            replace_payload_lifetime(self.signal.to_token_stream(), "static"),
        );
        let (parameters, _, bounds) = analysis.header.generics.split_for_impl();
        let (data, state_data, entity) =
            (self.data_type(), self.state_data_type(), self.entity_type());
        let (vars, error) = (self.vars_type(), analysis.parsed.declarations.error.as_ref());
        let error =
            error.map_or_else(|| quote!(::core::convert::Infallible), ToTokens::to_token_stream);
        let (output, started, name) =
            (self.output(&quote!(__T)), self.started(), analysis.header.name.unraw().to_string());
        quote! {
            impl #parameters #runtime::Machine for #machine #bounds {
                type State = #state;
                type Signal = #signal;
                type OwnSignal = #own_signal;
                type Data = #data;
                type StateData = #state_data;
                type Vars = #vars;
                type Entity = #entity;
                type Error = #error;
                type Output<__T> = #output;
                type Started = #started;

                const NAME: &'static ::core::primitive::str = #name;
            }
        }
    }

    fn compiled_impl(&self) -> TokenStream {
        let (machine, (parameters, _, bounds)) =
            (&self.machine, self.analysis.header.generics.split_for_impl());
        let shape = self.shape(self.shape_tables());
        let items = [
            self.types_and_constants(),
            self.embedded(),
            self.accessors(),
            self.clock_functions(),
            self.results(),
            self.abilities(),
            self.constant_list().unwrap_or_default(),
            self.variable_and_tag_names(),
            self.node_labels().unwrap_or_default(),
            self.fit_data().unwrap_or_default(),
            self.future_items().unwrap_or_default(),
            self.needy_jumps().unwrap_or_default(),
            self.map_entities().unwrap_or_default(),
            self.invariants().unwrap_or_default(),
        ];
        quote! {
            impl #parameters #machine #bounds {
                /// It is generic so that only a build works it out, and not every check.
                const fn __shape<__Any>() -> __fsm::Shape<'static> {
                    const #shape
                }
            }

            impl #parameters __fsm::Generated for #machine #bounds {}
            impl #parameters __fsm::Compiled for #machine #bounds { #(#items)* }
        }
    }

    fn types_and_constants(&self) -> TokenStream {
        let (sizes, cells, tasks) = (self.sizes(), self.cells_type(), self.tasks_type());
        let (choices, marks) = (number(sizes.choices), number(sizes.marks));
        let rate = self.analysis.template().tick_rate.into_iter();
        let random = sizes.random.map(|word| self.cell_number(CellKind::Word, word, StateId::ROOT));
        let random = random.into_iter();
        let acts_on_cancel = self.analysis.chart().filter(|it| !it.routines().cancel.is_empty());
        let acts_on_cancel = acts_on_cancel.map(|_| {
            quote!(
                const ACTS_ON_CANCEL: ::core::primitive::bool = true;
            )
        });
        quote! {
            type Cells = #cells;
            type Tasks = #tasks;
            type Choices = [__fsm::TransitionId; #choices];
            type Marks = [::core::primitive::bool; #marks];

            const SHAPE: &'static __fsm::Shape<'static> = &Self::__shape::<()>();
            const HAS_DEBUG_ASSERTIONS: ::core::primitive::bool = ::core::cfg!(debug_assertions);
            #(const TICK_RATE: ::core::option::Option<::core::primitive::f64> = ::core::option::Option::Some(#rate);)*
            #(const RANDOM: ::core::option::Option<::core::primitive::u32> = ::core::option::Option::Some(__fsm::narrow(#random));)*
            #acts_on_cancel
        }
    }

    /// The inspector cannot tell these delays from the template's text.
    fn constant_list(&self) -> Option<TokenStream> {
        let template = crate::analyse::IS_INSPECTED.then(|| self.analysis.template())?;
        let is_constant =
            |&id: &_| matches!(template.transition(id).delay(), Some(Delay::Constant(_)));
        let each = template.transition_ids().filter(is_constant).map(|id| {
            let (ticks, id) = (self.constant_of(id), self.transition_id(id));
            quote!((#id, #ticks))
        });
        Some(
            quote!(const CONSTANTS: &'static [(__fsm::TransitionId, ::core::primitive::u64)] = &[#(#each),*];),
        )
    }

    /// The items of `Compiled` that are about `never`, if the template has any.
    fn invariants(&self) -> Option<TokenStream> {
        let chart = self.analysis.chart().filter(|it| !it.routines().never.is_empty())?;
        let printer = Printer::new(self, Access::Cells);
        let tests = chart.routines().never.iter().map(|test| printer.test(test));
        let wordings = Wording::brief(chart.template()).invariants();
        let checks = tests
            .enumerate()
            .map(|(index, test)| quote!(if #test { return ::core::option::Option::Some(#index); }));
        let is_proved = self.analysis.is_proved;
        Some(quote! {
            const NEVER: &'static [&'static ::core::primitive::str] = &[#(#wordings),*];
            const IS_PROVED: ::core::primitive::bool = #is_proved;

            fn broken_invariant(__cells: &Self::Cells) -> ::core::option::Option<::core::primitive::usize> {
                #(#checks)*
                ::core::option::Option::None
            }
        })
    }

    fn embedded(&self) -> TokenStream {
        let Embedded { text, rust, .. } = &self.analysis.embedded;
        let rust = rust.iter();
        quote! {
            const SOURCE: &'static ::core::primitive::str = #text;
            #(const FIRST_RUST: ::core::option::Option<&'static ::core::primitive::str> = ::core::option::Option::Some(#rust);)*
        }
    }

    fn accessors(&self) -> TokenStream {
        let has_regions =
            self.analysis.template().nodes.iter().any(|node| node.kind == NodeKind::Parallel);
        let only_leaf = (!has_regions).then(|| {
            let lane = self.lane(0);
            quote! {
                #[inline]
                fn only_leaf(&self) -> ::core::option::Option<Self::State> {
                    ::core::option::Option::Some(self.instance.cells.lanes[#lane])
                }
            }
        });
        let instance =
            quote!(__fsm::Instance<Self::Cells, Self::Data, Self::StateData, Self::Tasks>);
        quote! {
            #[inline]
            fn new(__instance: #instance) -> Self {
                Self { instance: __instance, marker: ::core::marker::PhantomData }
            }

            #[inline]
            fn instance(&self) -> &#instance {
                &self.instance
            }

            #[inline]
            fn instance_mut(&mut self) -> &mut #instance {
                &mut self.instance
            }

            #only_leaf
        }
    }

    fn clock_functions(&self) -> TokenStream {
        let printer = Printer::new(self, Access::Machine);
        let routines = self.analysis.chart().map(Chart::routines);
        let wake = routines.map(|routines| printer.block(&routines.wake));
        let age = routines.map(|routines| Printer::new(self, Access::Cells).block(&routines.age));
        quote! {
            #[inline]
            fn wake(&self, __now: ::core::primitive::u64) -> __fsm::Wake {
                let mut __waiting = __fsm::Waiting::new(&self.instance.cells.clocks, __now);
                #wake
                __waiting.wake
            }

            #[inline]
            fn age_cells(__cells: &mut Self::Cells, __ticks: ::core::primitive::u64) {
                #age
            }
        }
    }

    fn results(&self) -> TokenStream {
        let runtime = self.runtime;
        let (output, started) = if self.analysis.parsed.declarations.error.is_some() {
            let ok = quote!(::core::result::Result::Ok);
            let err = quote!(::core::result::Result::Err);
            let started = quote! {
                match __error {
                    ::core::option::Option::Some(__error) => #err(#runtime::StartError { machine: self, error: __error }),
                    ::core::option::Option::None => #ok(self),
                }
            };
            (quote!(__error.map_or(#ok(__value), #err)), started)
        } else {
            (quote!(__value), quote!(self))
        };
        let error = quote!(::core::option::Option<<Self as #runtime::Machine>::Error>);
        quote! {
            #[inline]
            fn output<__T>(__value: __T, __error: #error) -> Self::Output<__T> {
                #output
            }

            #[inline]
            fn started(self, __error: #error) -> Self::Started {
                #started
            }
        }
    }

    fn default_data_impl(&self) -> TokenStream {
        let (machine, (parameters, _, bounds)) =
            (&self.machine, self.analysis.header.generics.split_for_impl());
        let (bounds, data) =
            (bounds.into_iter().flat_map(|clause| &clause.predicates), self.data_type());
        let declared = self.analysis.parsed.declarations.data.as_ref();
        let (needs, value) = match declared.and_then(|data| data.value.as_ref()) {
            Some(value) if value.closure.is_some() => (None, quote!(::core::unreachable!())),
            Some(value) => (None, value.tokens.iter().cloned().collect()),
            None => (
                Some(quote!(for<'__any> #data: ::core::default::Default)),
                quote!(::core::default::Default::default()),
            ),
        };
        quote! {
            impl #parameters __fsm::DefaultData for #machine where #(#bounds,)* #needs {
                #[inline]
                fn default_data() -> #data {
                    #value
                }
            }
        }
    }
}
