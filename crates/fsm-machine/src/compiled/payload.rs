//! Giving a payload to a function that is named by its path, whose parameters a macro cannot see.

use core::marker::PhantomData;

/// A function that takes `A`, and then the parameters in the tuple `P`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function that takes the context, and then up to six fields of the payload"
)]
pub trait Takes<A, P> {
    /// What it returns.
    type Output;

    /// Calls it.
    fn call(self, first: A, rest: P) -> Self::Output;
}

/// Such a function, whose parameter types have been inferred so that its arguments are coerced as usual.
#[derive(Debug)]
pub struct Signature<F, A, P>(F, PhantomData<fn(A, P)>);

/// Reads it off a function.
#[inline]
pub fn signature<F: Takes<A, P>, A, P>(function: F) -> Signature<F, A, P> {
    Signature(function, PhantomData)
}

/// What stands for a field that the payload does not have.
#[derive(Clone, Copy, Debug)]
pub struct NoField;

/// A parameter that can be given a `&T`. `How` keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "this function's `{Self}` cannot be given the payload's `&{T}`",
    note = "a function takes the payload's fields in order, each as a reference or as a copy",
    note = "to move, change or convert one, write a closure that gives its type, such as `|cx, socket: Socket| cx.adopt(socket)`"
)]
pub trait Parameter<'a, T, How> {
    /// The argument.
    fn from_field(field: &'a T) -> Self;
}

/// The ways to give a field.
#[derive(Debug)]
pub struct By<const WAY: u8>;

#[diagnostic::do_not_recommend]
impl<'a, T> Parameter<'a, T, By<0>> for &'a T {
    #[inline]
    fn from_field(field: &'a T) -> Self {
        field
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Copy> Parameter<'a, T, By<1>> for T {
    #[inline]
    fn from_field(field: &'a T) -> Self {
        *field
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: ?Sized> Parameter<'a, &mut T, By<2>> for &'a T {
    #[inline]
    fn from_field(field: &'a &mut T) -> Self {
        field
    }
}

/// `Deref` would do for all of these, but it would make a field that is a reference ambiguous.
#[cfg(feature = "std")]
macro_rules! dereferenced {
    ($([$($parameter:tt)*] $field:ty => $target:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, $($parameter)*> Parameter<'a, $field, By<2>> for &'a $target {
            #[inline]
            fn from_field(field: &'a $field) -> Self {
                field
            }
        }
    )*};
}

#[cfg(feature = "std")]
dereferenced! {
    [] String => str,
    [] std::path::PathBuf => std::path::Path,
    [T] Vec<T> => [T],
    [T: ?Sized] Box<T> => T,
    [T: ?Sized] std::rc::Rc<T> => T,
    [T: ?Sized] std::sync::Arc<T> => T
}

macro_rules! arities {
    ($([$($taken:ident $field:ident $how:ident),*] [$($rest:ident),*])*) => {$(
        #[allow(non_snake_case)]
        impl<F: FnOnce(A, $($taken),*) -> R, R, A, $($taken),*> Takes<A, ($($taken,)*)> for F {
            type Output = R;

            #[inline]
            fn call(self, first: A, ($($taken,)*): ($($taken,)*)) -> R {
                self(first, $($taken),*)
            }
        }

        #[allow(non_snake_case)]
        impl<'a, F: Takes<A, ($($taken,)*)>, A, $($taken),*> Signature<F, A, ($($taken,)*)> {
            /// Calls it with as many of the fields as it takes.
            #[inline]
            pub fn call<$($field: 'a, $how,)* $($rest),*>(
                self,
                first: A,
                ($($field,)* ..): ($(&'a $field,)* $(&'a $rest,)*),
            ) -> F::Output
            where
                $($taken: Parameter<'a, $field, $how>),*
            {
                self.0.call(first, ($($taken::from_field($field),)*))
            }
        }
    )*};
}

arities! {
    [] [T0, T1, T2, T3, T4, T5]
    [P0 T0 H0] [T1, T2, T3, T4, T5]
    [P0 T0 H0, P1 T1 H1] [T2, T3, T4, T5]
    [P0 T0 H0, P1 T1 H1, P2 T2 H2] [T3, T4, T5]
    [P0 T0 H0, P1 T1 H1, P2 T2 H2, P3 T3 H3] [T4, T5]
    [P0 T0 H0, P1 T1 H1, P2 T2 H2, P3 T3 H3, P4 T4 H4] [T5]
    [P0 T0 H0, P1 T1 H1, P2 T2 H2, P3 T3 H3, P4 T4 H4, P5 T5 H5] []
}

/// A field, which [`Self::copy`] clones if it can. Otherwise the name falls to [`NotClone`].
#[derive(Debug)]
pub struct Field<'a, T>(pub &'a T);

impl<T: Clone> Field<'_, T> {
    /// The clone.
    #[must_use]
    pub fn copy(&self) -> Option<T> {
        Some(self.0.clone())
    }
}

/// What is found for a field that is not `Clone`.
pub trait NotClone<T> {
    /// Nothing.
    fn copy(&self) -> Option<T> {
        None
    }
}

impl<T> NotClone<T> for Field<'_, T> {}
