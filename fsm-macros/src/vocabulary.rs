//! `fsm_vocabulary!`: a type with a function for each term, and a carrier that tells any `fsm!` of their names.

use fsm_template::binding::Kind;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Generics;

use crate::analyse::surplus_result;
use crate::arguments::{Arguments, Member, OwnType, Source};
use crate::carrier::{Carrier, Contents};
use crate::expand::{applied, as_tail};
use crate::generics::with_lifetimes;
use crate::parse::{Binding, Expression, Header, Parsed, parse_vocabulary};
use crate::report::Reporter;
use crate::spans::generated_at;

pub(crate) fn define(input: &TokenStream) -> TokenStream {
    let (header, vocabulary, mut parsed) = match parse_vocabulary(input.clone()) {
        Ok(parsed) => parsed,
        Err(error) => {
            let message =
                format!("[syntax] {error}; a vocabulary is written `pub Name for Context {{ … }}`");
            return syn::Error::new(error.span(), message).into_compile_error();
        }
    };
    let bindings = parsed.bindings.all.iter();
    parsed
        .diagnostics
        .extend(bindings.filter_map(|it| surplus_result(it.then.as_ref()?, &it.span)));
    let snbt = format!("{:#}\n", vocabulary.to_value());
    let carrier = Carrier::new(Contents::Vocabulary, input, parsed.vocabulary_contents(&snbt));
    Expander::new(&header, &parsed).items(&snbt, &carrier)
}

struct Expander<'a> {
    header: &'a Header,
    parsed: &'a Parsed,
    /// The lifetimes of the context.
    generics: Generics,
    entity: TokenStream,
    error: TokenStream,
}

impl<'a> Expander<'a> {
    fn new(header: &'a Header, parsed: &'a Parsed) -> Self {
        let (entity, error) =
            (parsed.declarations.entity.as_ref(), parsed.declarations.error.as_ref());
        Self {
            header,
            parsed,
            generics: with_lifetimes(&header.generics, &header.context.lifetimes),
            entity: entity.map_or_else(|| quote!(()), ToTokens::to_token_stream),
            error: error
                .map_or_else(|| quote!(::core::convert::Infallible), ToTokens::to_token_stream),
        }
    }

    fn items(&self, snbt: &str, carrier: &Carrier) -> TokenStream {
        let Self {
            header: Header { attributes, visibility, name, .. }, parsed, entity, error, ..
        } = self;
        let (runtime, everything) = (&attributes.runtime, &attributes.everything);
        let (common, on_type) =
            (quote!(#(#[#everything])*), attributes.machine.iter().chain(&attributes.state));
        let reporter = Reporter { spans: &parsed.spans, text: name.span() };
        let problems = parsed.diagnostics.iter().map(|it| reporter.item(it));
        let (id, definition) = (&carrier.id, carrier.definition(visibility));
        let types = parsed.bindings.types.iter().map(|own| maker(own));
        let terms = self.terms().map(|(place, binding)| self.term(&place, binding));
        let bindings = self.bindings();
        quote! {
            #(#common #problems)*
            #common
            #(#[#on_type])*
            #[derive(::core::fmt::Debug)]
            #visibility struct #name;

            #common
            #definition
            #common
            #[doc(hidden)]
            #[allow(unused_imports)]
            #visibility use #id as #name;

            #common
            const _: () = {
                use #runtime::__private as __fsm;

                impl #name {
                    /// The vocabulary as a file, for the option `--vocabulary` of `fsm check` and `fsm schema`.
                    pub const SNBT: &'static ::core::primitive::str = #snbt;
                }

                impl __fsm::Declared for #name {
                    type Entity = #entity;
                    type Error = #error;
                }

                #(#types)*
                #(#terms)*
                #runtime::__if_load! { #bindings }
            };
        }
    }

    fn terms(&self) -> impl Iterator<Item = (Literal, &'a Binding)> {
        (0..).map(Literal::usize_unsuffixed).zip(&self.parsed.bindings.all)
    }

    /// The values are in a type of their own, so that a public vocabulary can take private ones.
    fn term(&self, place: &Literal, binding: &Binding) -> TokenStream {
        let Self { header: Header { name, context, attributes, .. }, generics, entity, .. } = self;
        let (runtime, context) = (&attributes.runtime, &context.named);
        let (values, [cx, given, slot]) =
            (format_ident!("__Values{place}"), ["__cx", "__values", "__slot"].map(local));
        let (ty, made) = (binding.arguments.as_ref())
            .map_or_else(|| (quote!(()), quote!(())), |it| (it.owned_type(), make_all(it)));
        let (function, slot) = match binding.kind {
            Kind::Task => (quote!(tick), quote!(#slot: __fsm::TaskSlot<'_>)),
            _ => (quote!(call), quote!()),
        };
        let (implemented, output, body) =
            (trait_of(binding.kind), self.output(binding.kind), self.body(binding));
        quote! {
            pub struct #values(#ty);

            impl __fsm::Term<#place> for #name {
                type Values = #values;

                #[inline]
                fn values(__arguments: &mut __fsm::Arguments<'_>) -> #values {
                    #values(#made)
                }
            }

            impl #generics #implemented<#context, #place> for #name {
                type Output = #output;

                #[inline]
                fn #function(
                    #cx: &mut #runtime::VocabularyCx<'_, #context, #entity>,
                    #values(#given): &#values,
                    #slot
                ) -> #output {
                    #body
                }
            }
        }
    }

    /// Without an `error` a command gives no `Result`, so that a machine is free to have any.
    fn output(&self, kind: Kind) -> TokenStream {
        match (kind, &self.parsed.declarations.error) {
            (Kind::Predicate, _) => quote!(::core::primitive::bool),
            (Kind::Input, _) => quote!(::core::primitive::f64),
            (_, Some(error)) => quote!(::core::result::Result<__fsm::Progress, #error>),
            (_, None) => quote!(__fsm::Progress),
        }
    }

    /// The statements of a term's function.
    fn body(&self, Binding { kind, arguments, function, then, .. }: &Binding) -> TokenStream {
        let [cx, given, slot, output] = ["__cx", "__values", "__slot", "__output"].map(local);
        let as_str = matches!(arguments, Some(Arguments::Str)).then(|| quote!(.as_str()));
        let argument = arguments.as_ref().map(|_| quote!(#given #as_str));
        let (at, error) = (generated_at(function.span()), &self.error);
        let (prelude, call) = applied(function, &cx, argument.as_ref());
        let reading = |value| quote!(let #cx = &*#cx; #prelude #value);
        let result = match kind {
            Kind::Predicate => return reading(as_tail(call)),
            Kind::Input => return reading(quote_spanned!(at=> __fsm::read(|| #call))),
            Kind::Command => self.attempt(function, argument.as_ref()),
            Kind::Task => {
                let then = then.as_ref().map_or_else(
                    || quote_spanned!(at=> __fsm::attempt::<#error, _>(|| #output)),
                    |then| self.attempt(then, Some(&quote!(#output))),
                );
                let start = quote_spanned!(at=> |#cx| { #prelude (|| #call)() });
                quote_spanned!(at=> #slot.tick(#cx, #start, |#cx, #output| #then))
            }
        };
        if self.parsed.declarations.error.is_some() {
            as_tail(result)
        } else {
            quote!(__fsm::infallible(#result))
        }
    }

    /// An expression that runs a command, and gives a `Result` of its progress.
    fn attempt(&self, function: &Expression, argument: Option<&TokenStream>) -> TokenStream {
        let ((prelude, call), error) = (applied(function, &local("__cx"), argument), &self.error);
        quote_spanned!(generated_at(function.span())=> { #prelude __fsm::attempt::<#error, _>(|| #call) })
    }

    /// A loaded template names its context by a marker, so the function takes any marker that stands for this one. With the
    /// bounds on the function itself, the compiler would not infer the marker.
    fn bindings(&self) -> TokenStream {
        let Self { header: Header { name, attributes, .. }, entity, .. } = self;
        let runtime = &attributes.runtime;
        let (bounds, functions): (Vec<_>, Vec<_>) = (self.terms())
            .map(|(place, &Binding { kind, .. })| {
                let (implemented, output) = (trait_of(kind), self.output(kind));
                let bind = match kind {
                    Kind::Command | Kind::Predicate => quote!(bind_command),
                    Kind::Input => quote!(bind_input),
                    Kind::Task => quote!(bind_task),
                };
                let context = quote!(#runtime::Lent<'__r, '__a, '__b, __F>);
                (
                    quote!(#name: for<'__r, '__a, '__b> #implemented<#context, #place, Output = #output>),
                    quote!(__fsm::#bind::<__F, #name, #output, #place>),
                )
            })
            .unzip();
        quote! {
            pub trait __Context: #runtime::Context {
                fn __bindings() -> #runtime::Bindings<Self, #entity>;
            }

            impl<__F: #runtime::Context + ?::core::marker::Sized> __Context for __F where #(#bounds),* {
                fn __bindings() -> #runtime::Bindings<Self, #entity> {
                    __fsm::bindings::<__F, #entity>(#name::SNBT, &[#(#functions),*])
                }
            }

            impl #name {
                /// The vocabulary's functions, for templates that are loaded at run time. `__F` is its context, or the marker of that.
                #[must_use]
                pub fn bindings<__F: __Context + ?::core::marker::Sized>() -> #runtime::Bindings<__F, #entity> {
                    __F::__bindings()
                }
            }
        }
    }
}

fn trait_of(kind: Kind) -> TokenStream {
    if kind == Kind::Task { quote!(__fsm::Task) } else { quote!(__fsm::Function) }
}

/// A variable that the game's own code cannot see.
fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// An expression that takes all of `__arguments`.
fn make_all(arguments: &Arguments) -> TokenStream {
    match arguments {
        Arguments::Str | Arguments::String => make_string(),
        Arguments::One(member) => make(member),
        Arguments::Tuple(members) => {
            let values = members.iter().map(make);
            quote!((#(#values,)*))
        }
        Arguments::List(member) => {
            let value = make(member);
            quote!(__arguments.take_all(|__arguments| #value))
        }
    }
}

/// An expression that takes one value from `__arguments`.
fn make(member: &Member) -> TokenStream {
    match member {
        Member::Primitive(primitive) if primitive.name() == "String" => make_string(),
        Member::Primitive(_) => quote!(__arguments.take::<#member>()),
        Member::Own(own) => {
            let maker = maker_name(own);
            quote!(#maker(__arguments))
        }
    }
}

fn make_string() -> TokenStream {
    quote!(::std::string::String::from(__arguments.take::<&::core::primitive::str>()))
}

fn maker_name(own: &OwnType) -> Ident {
    format_ident!("__make_{}", own.name, span = Span::call_site())
}

/// The function that takes a value of a game's own type from the arguments.
fn maker(own @ OwnType { name, source }: &OwnType) -> TokenStream {
    let body = match source {
        Source::Words(_, values) => {
            let places = (0..values.len()).map(Literal::usize_unsuffixed);
            quote!(match __arguments.take_word() { #(#places => #values,)* _ => ::core::unreachable!() })
        }
        Source::Function(members, function) => {
            let values = members.iter().map(make);
            quote!(let __function: fn(#(#members),*) -> #name = #function; __function(#(#values),*))
        }
    };
    let maker = maker_name(own);
    quote! {
        #[inline]
        fn #maker(__arguments: &mut __fsm::Arguments<'_>) -> #name { #body }
    }
}
