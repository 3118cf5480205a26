//! Stepping the machines of one template: their storage, who is due, and what a tick leaves behind.

/// Implements `Clone` with a `clone_from` that reuses the buffers of the fields.
macro_rules! clone_in_place {
    ($name:ident { $($field:ident),* }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

mod batch;
mod bitmap;
pub(crate) mod column;
mod dirty_pages;
pub(crate) mod families;
pub(crate) mod header;
#[cfg(feature = "save")]
pub(crate) mod journal;
pub(crate) mod machines;
pub(crate) mod names;
pub(crate) mod observation;
pub(crate) mod observers;
pub(crate) mod order;
mod plan;
pub(crate) mod pool;
pub(crate) mod pool_call;
pub(crate) mod record;
pub(crate) mod report;
#[cfg(feature = "save")]
pub(crate) mod savable;
mod schedule;
mod sequence;
pub(crate) mod slot_numbers;
pub(crate) mod slots;
mod spares;
pub(crate) mod stepper;
#[cfg(feature = "parallel")]
mod threads;
pub(crate) mod tick;
pub(crate) mod tick_state;
