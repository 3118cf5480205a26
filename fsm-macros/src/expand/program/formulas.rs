//! Prints expressions as Rust's own arithmetic.

use fsm_core::{CellKind, Type, Variable};
use fsm_expression::{Comparison, Expression, Kind, Operator, Source};
use fsm_template::ast::{Formula, Hook, HookId};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::printer::Printer;
use crate::expand::syntax::literal;
use crate::payloads::readable;

/// Prints the expression of one hook.
struct HookPrinter<'a> {
    printer: &'a Printer<'a>,
    hook: &'a Hook,
}

impl Printer<'_> {
    fn formula(&self, hook: HookId) -> Option<(HookPrinter<'_>, &Formula)> {
        let template = self.expander.analysis.template();
        Some((
            HookPrinter { printer: self, hook: &template.hooks[hook.0] },
            template.formula(hook)?,
        ))
    }

    /// The value of a hook: its expression, or else a call of its method.
    pub(super) fn value(&self, hook: HookId) -> TokenStream {
        self.formula(hook).map_or_else(
            || self.expander.call_of(hook),
            |(printer, formula)| printer.expression(&formula.expression),
        )
    }

    /// The same, in parentheses if an operator could take it apart.
    pub(super) fn enclosed_value(&self, hook: HookId) -> TokenStream {
        self.formula(hook).map_or_else(
            || self.value(hook),
            |(printer, formula)| printer.operand(&formula.expression),
        )
    }

    /// The ticks of a computed delay.
    pub(super) fn delay(&self, hook: HookId) -> TokenStream {
        let (template, value) = (self.expander.analysis.template(), self.value(hook));
        match template.tick_rate.filter(|_| template.hooks[hook.0].in_seconds) {
            _ if template.formula(hook).is_none() => value,
            Some(rate) => quote!(__fsm::seconds_to_ticks(#value, #rate)),
            None => quote!(::core::cmp::max(#value, 1).cast_unsigned()),
        }
    }

    /// The statement that runs an action.
    pub(super) fn action(&self, hook: HookId) -> TokenStream {
        let value = self.value(hook);
        let Some(variable) =
            self.formula(hook).and_then(|(_, formula)| formula.target).map(|it| self.variable(it))
        else {
            return quote!(#value;);
        };
        let range = variable.range.map(|(low, high)| (literal(low), literal(high)));
        match (variable.ty(), range) {
            (Type::Int, Some((low, high))) => {
                self.store(variable, &quote!(::core::cmp::Ord::clamp(#value, #low, #high)))
            }
            (Type::Float, range) => {
                let clamped =
                    range.map(|(low, high)| quote!(__fsm::min(__fsm::max(__value, #low), #high)));
                let store = self.store(variable, &clamped.unwrap_or_else(|| quote!(__value)));
                quote!(let __value = #value; if !__value.is_nan() { #store })
            }
            _ => self.store(variable, &value),
        }
    }

    pub(super) fn start(&self, variable: usize) -> TokenStream {
        self.store(self.variable(variable), &literal(self.variable(variable).start))
    }

    /// Tells what a machine waits for of each number that an expression compares `ticks` with.
    pub(super) fn watch(&self, hook: HookId) -> TokenStream {
        let Some((printer, formula)) = self.formula(hook) else { return TokenStream::new() };
        let thresholds =
            formula.expression.thresholds().into_iter().flatten().map(|it| printer.expression(it));
        let clock = printer.clock();
        quote!(#(__waiting.threshold(#clock, #thresholds);)*)
    }

    fn variable(&self, index: usize) -> &Variable {
        &self.expander.shape_tables().variables[index]
    }

    fn place(&self, variable: &Variable) -> TokenStream {
        let kind = variable.ty().cell_kind();
        let (column, cell) =
            (self.column(kind), self.expander.cell_number(kind, variable.cell, variable.owner));
        quote!(#column[#cell])
    }

    fn store(&self, variable: &Variable, value: &TokenStream) -> TokenStream {
        let place = self.place(variable);
        match variable.ty() {
            Type::Bool => quote!(#place = #value;),
            Type::Int => quote!(#place = ::core::primitive::i64::to_le_bytes(#value);),
            Type::Float => quote!(#place = ::core::primitive::f64::to_le_bytes(#value);),
        }
    }
}

impl HookPrinter<'_> {
    fn expression(&self, expression: &Expression) -> TokenStream {
        let is_float = expression.ty == Type::Float;
        let [values, operands] = [Self::expression, Self::operand]
            .map(|print| move || expression.operands().iter().map(move |it| print(self, it)));
        let call = |function: TokenStream| {
            let values = values();
            quote!(#function(#(#values),*))
        };
        let infix = |operator: TokenStream| {
            operands().reduce(|a, b| quote!(#a #operator #b)).unwrap_or_default()
        };
        let prefix = |operator: TokenStream| std::iter::once(operator).chain(operands()).collect();
        let int = quote!(::core::primitive::i64);
        match expression.kind {
            Kind::Constant(value) => literal(value),
            Kind::Read(source) => {
                let operand = self.printer.expander.analysis.template().operand(source);
                self.printer.noted_read(operand, self.read(source))
            }
            Kind::Not(_) => prefix(quote!(!)),
            Kind::Negate(_) if is_float => prefix(quote!(-)),
            Kind::Negate(_) => call(quote!(#int::saturating_neg)),
            Kind::Abs(_) if is_float => call(quote!(::core::primitive::f64::abs)),
            Kind::Abs(_) => call(quote!(#int::saturating_abs)),
            Kind::Floor(_) => call(quote!(__fsm::floor)),
            Kind::Round(_) => call(quote!(__fsm::round)),
            Kind::ToFloat(_) => call(quote!(__fsm::to_float)),
            Kind::And(_) => infix(quote!(&&)),
            Kind::Or(_) => infix(quote!(||)),
            // With an operator, clippy would warn in the user's crate.
            Kind::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual), ref both)
                if both[0].ty == Type::Float =>
            {
                let (not, operands) =
                    ((comparison == Comparison::NotEqual).then(|| quote!(!)), operands());
                quote!(#not ::core::cmp::PartialEq::eq(#(&#operands),*))
            }
            Kind::Compare(comparison, _) => infix(match comparison {
                Comparison::Less => quote!(<),
                Comparison::LessOrEqual => quote!(<=),
                Comparison::Equal => quote!(==),
                Comparison::NotEqual => quote!(!=),
                Comparison::GreaterOrEqual => quote!(>=),
                Comparison::Greater => quote!(>),
            }),
            Kind::Arithmetic(operator, _) => match (operator, is_float) {
                (Operator::Add, true) => infix(quote!(+)),
                (Operator::Subtract, true) => infix(quote!(-)),
                (Operator::Multiply, true) => infix(quote!(*)),
                (Operator::Divide, true) => infix(quote!(/)),
                (Operator::Remainder, true) => infix(quote!(%)),
                (Operator::Min, true) => call(quote!(__fsm::min)),
                (Operator::Max, true) => call(quote!(__fsm::max)),
                (Operator::Add, false) => call(quote!(__fsm::add)),
                (Operator::Subtract, false) => call(quote!(__fsm::subtract)),
                (Operator::Multiply, false) => call(quote!(#int::saturating_mul)),
                (Operator::Divide, false) => call(quote!(__fsm::divide)),
                (Operator::Remainder, false) => call(quote!(__fsm::remainder)),
                (Operator::Min, false) => call(quote!(::core::cmp::min)),
                (Operator::Max, false) => call(quote!(::core::cmp::max)),
            },
            Kind::Random(_) => {
                let (expander, values) = (self.printer.expander, values());
                let word = expander.cell_number(
                    CellKind::Word,
                    expander.sizes().random.unwrap_or_default(),
                    self.hook.state,
                );
                quote!(({ let __range = (#(#values),*); self.run.random(#word, __range.0, __range.1) }))
            }
        }
    }

    fn operand(&self, expression: &Expression) -> TokenStream {
        let printed = self.expression(expression);
        match expression.kind {
            Kind::And(_) | Kind::Or(_) | Kind::Compare(..) => quote!((#printed)),
            Kind::Arithmetic(..) if expression.ty == Type::Float => quote!((#printed)),
            _ => printed,
        }
    }

    fn read(&self, source: Source) -> TokenStream {
        let (printer, expander) = (self.printer, self.printer.expander);
        match source {
            Source::Variable(index) => {
                let (variable, place) =
                    (printer.variable(index), printer.place(printer.variable(index)));
                match variable.ty() {
                    Type::Bool => place,
                    Type::Int => quote!(::core::primitive::i64::from_le_bytes(#place)),
                    Type::Float => quote!(::core::primitive::f64::from_le_bytes(#place)),
                }
            }
            Source::Input(hook) => printer.value(HookId(hook)),
            Source::Ticks => {
                let (clocks, clock, now) =
                    (printer.column(CellKind::Clock), self.clock(), printer.now());
                quote!(#clocks[#clock].elapsed(#now).cast_signed())
            }
            Source::Field(place) => {
                let signal = self.hook.signal.unwrap_or_default();
                let (variant, field) = (
                    expander.signal_variant(signal),
                    readable(expander.analysis.fields(signal)).nth(place).map(|it| it.0),
                );
                quote! {
                    __fsm::Primitive::widen(match *self.run.signal() {
                        #variant { #field: __field, .. } => __field,
                        _ => ::core::unreachable!(),
                    })
                }
            }
        }
    }

    fn clock(&self) -> TokenStream {
        let expander = self.printer.expander;
        expander.clock(expander.shape_tables().node(self.hook.state).clock).into_token_stream()
    }
}
