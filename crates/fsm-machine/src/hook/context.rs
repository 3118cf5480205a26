//! Naming a context that is borrowed anew for each call.
//!
//! A runtime's type cannot mention `Frame<'_, '_>`, so it mentions a marker that stands for the
//! whole family. A plain type is its own marker. Other markers are unsized, which is what keeps
//! their implementations apart from the one for plain types.

/// The first parameter of a `Runtime`: a plain context type, a [`Shared`] one, or
/// a marker made by `borrowed_context!`.
pub trait Context: for<'r, 'a, 'b> Lend<'r, 'a, 'b> + 'static {}

impl<F: for<'r, 'a, 'b> Lend<'r, 'a, 'b> + ?Sized + 'static> Context for F {}

/// A [`Context`] with its lifetimes filled in. The last parameter only says that `'a` and `'b`
/// outlive `'r`, which a `where` clause cannot say for all lifetimes at once.
pub trait Lend<'r, 'a, 'b, Outlives = (&'r &'a (), &'r &'b ())> {
    /// What hooks are given.
    type Context: ?Sized;
}

/// The type that hooks are given in a runtime for `F`. For a plain type it is that type.
pub type Lent<'r, 'a, 'b, F> = <F as Lend<'r, 'a, 'b>>::Context;

impl<T: 'static> Lend<'_, '_, '_> for T {
    type Context = T;
}

/// The [`Context`] of machines that are written `for &World`, and so only read it.
#[derive(Debug)]
#[expect(dead_code, reason = "the field only makes the type unsized")]
pub struct Shared<W: ?Sized>([std::marker::PhantomData<W>]);

impl<'r, W: ?Sized + 'static> Lend<'r, '_, '_> for Shared<W> {
    type Context = &'r W;
}

/// Declares a marker for a context that has lifetimes, so that a `Runtime` can
/// name it.
///
/// There can be any number of lifetimes. The last two are kept apart, and the others are shortened to one that those
/// outlive. So list last those that cannot be shortened, such as `'w` and `'s` in `&'a mut Commands<'w, 's>`. Where there
/// are only two and one must outlive the other, write `<'a, 'w: 'a>`.
///
/// ```
/// use fsm_runtime::{Runtime, borrowed_context, fsm};
///
/// struct Frame<'a> {
///     score: &'a mut u32,
/// }
///
/// borrowed_context!(AnyFrame = <'a> Frame<'a>);
///
/// fsm! {
///     Coin for Frame<'_> {
///         initial: Taken,
///         states: [{ name: Taken, on_enter: |cx| *cx.score += 1, final: true }],
///     }
/// }
///
/// let mut runtime = Runtime::<AnyFrame>::new();
/// let mut score = 0;
/// runtime.init("coin", Coin::TEMPLATE, &mut Frame { score: &mut score })?;
/// assert_eq!(score, 1);
/// # Ok::<(), fsm_runtime::Error>(())
/// ```
#[macro_export]
macro_rules! borrowed_context {
    ($(#[$meta:meta])* $vis:vis $name:ident = <$($lifetime:lifetime $(: $outlived:lifetime)?),+> $context:ty) => {
        $(#[$meta])*
        #[doc = ""]
        #[doc = ::core::concat!("Stands for `", ::core::stringify!($context), "` in a runtime's type.")]
        #[derive(Debug)]
        $vis struct $name([()]);

        const _: () = {
            type Written<$($lifetime),+> = $context;
            $crate::borrowed_context!(@ $name, '__r, [] $($lifetime $(: $outlived)?),+);
        };
    };
    (@ $name:ident, $r:lifetime, [] $_a:lifetime) => {
        $crate::borrowed_context!(@ $name, <$r, '__a, '__b> Written<$r>);
    };
    (@ $name:ident, $r:lifetime, [] $_a:lifetime, $_b:lifetime: $_outlived:lifetime) => {
        $crate::borrowed_context!(@ $name, <$r, '__a, '__b> Written<$r, '__a>);
    };
    (@ $name:ident, $r:lifetime, [$($short:lifetime)*] $_a:lifetime $(: $_x:lifetime)?, $_b:lifetime $(: $_y:lifetime)?) => {
        $crate::borrowed_context!(@ $name, <$r, '__a, '__b> Written<$($short,)* '__a, '__b>);
    };
    (@ $name:ident, $r:lifetime, [$($short:lifetime)*] $_first:lifetime $(: $_outlived:lifetime)?, $($rest:tt)+) => {
        $crate::borrowed_context!(@ $name, $r, [$($short)* $r] $($rest)+);
    };
    (@ $name:ident, <$r:lifetime, $a:lifetime, $b:lifetime> $context:ty) => {
        impl<$r, $a, $b> $crate::Lend<$r, $a, $b> for $name {
            type Context = $context;
        }
    };
}
