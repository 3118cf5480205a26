//! A vocabulary as the `Bindings` of loaded templates.

use std::sync::Arc;

use fsm_core::{Argument, Progress};
use fsm_template::vocabulary::Vocabulary;

use super::arguments::Arguments;
use super::traits::{Function, Term};
use crate::hook::context::{Context, Lent};
use crate::hook::entity::EntityKey;
use crate::loaded::bindings::{Bindings, Bound};
use crate::loaded::result::CommandResult;

/// Gives a term's function its arguments.
type Bind<F, E> = fn(&[Argument<'_>]) -> Bound<F, E>;

/// The bindings of the vocabulary in `snbt`. `functions` has one for each of its terms.
///
/// # Panics
///
/// The text is not one that `fsm_vocabulary!` generated.
#[must_use]
pub fn bindings<F: Context + ?Sized, E: EntityKey>(
    snbt: &str,
    functions: &[Bind<F, E>],
) -> Bindings<F, E> {
    let vocabulary = Vocabulary::from_snbt(snbt).expect("`fsm_vocabulary!` wrote it");
    let mut bindings = Bindings::new();
    bindings.has_vocabulary = true;
    for (term, &bind) in vocabulary.terms().iter().zip(functions) {
        let parameters = term.parameters.clone();
        let binder = Arc::new(move |text: &str| Ok(bind(&parameters.read(text)?)));
        bindings.tables[term.kind].by_name.insert(&term.name, binder);
    }
    bindings
}

/// Binds a command or a predicate.
#[must_use]
pub fn bind_command<F, V, R, const N: usize>(arguments: &[Argument<'_>]) -> Bound<F, V::Entity>
where
    F: Context + ?Sized,
    V: Term<N> + for<'r, 'a, 'b> Function<Lent<'r, 'a, 'b, F>, N, Output = R>,
    R: CommandResult,
{
    let values = V::values(&mut Arguments::new(arguments));
    Box::new(move |cx| {
        let result = cx.lend(|cx| V::call(cx, &values));
        cx.fsm.progress_of(result)
    })
}

/// Binds an input.
#[must_use]
pub fn bind_input<F, V, R, const N: usize>(arguments: &[Argument<'_>]) -> Bound<F, V::Entity>
where
    F: Context + ?Sized,
    V: Term<N> + for<'r, 'a, 'b> Function<Lent<'r, 'a, 'b, F>, N, Output = R>,
    R: Into<f64>,
{
    let values = V::values(&mut Arguments::new(arguments));
    Box::new(move |cx| {
        cx.fsm.reading = cx.lend(|cx| V::call(cx, &values)).into();
        Progress::Success
    })
}
