//! The future that a state holds.

use std::fmt;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Wake, Waker};

use super::traits::Awaited;

/// One that can go to another thread.
pub type SentFuture<S> = StateFuture<dyn Future<Output = S> + Send>;

/// One with `local: true`.
pub type LocalFuture<S> = StateFuture<dyn Future<Output = S>>;

/// A future, and whether it has been woken.
#[doc(hidden)]
pub struct StateFuture<F: ?Sized> {
    /// Nothing, once it has ended. The mutex makes a machine `Sync` whatever `F` is.
    future: Mutex<Option<Pin<Box<F>>>>,
    wakeup: Arc<Wakeup>,
    serial: u64,
}

struct Wakeup {
    is_woken: AtomicBool,
    /// The task that runs the machine, if one does.
    task: Mutex<Option<Waker>>,
}

impl Wake for Wakeup {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, Ordering::Release);
        let task = lock(&self.task).take();
        task.into_iter().for_each(Waker::wake);
    }
}

/// A future that has panicked has stopped its machine, and is only dropped.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<F: ?Sized> StateFuture<F> {
    fn new(future: Pin<Box<F>>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let wakeup = Arc::new(Wakeup { is_woken: true.into(), task: Mutex::default() });
        Self { future: Some(future).into(), wakeup, serial: MADE.fetch_add(1, Ordering::Relaxed) }
    }
}

// The compiler quotes the line of a bound that does not hold.
#[rustfmt::skip]
impl<S: 'static> SentFuture<S> {
    pub fn sent<F>(future: F, signal: fn(F::Output) -> S) -> Self
    where
        F: IntoFuture<IntoFuture: Send>,
        F: 'static, // A future cannot borrow. Copy the payload or take it by value, and `move` it in.
    {
        let future = future.into_future();
        Self::new(Box::pin(async move { signal(future.await) }))
    }
}

#[rustfmt::skip]
impl<S: 'static> LocalFuture<S> {
    pub fn local<F>(future: F, signal: fn(F::Output) -> S) -> Self
    where
        F: IntoFuture,
        F: 'static, // A future cannot borrow. Copy the payload or take it by value, and `move` it in.
    {
        Self::new(Box::pin(async move { signal(future.await) }))
    }
}

impl<F: Future + ?Sized> Awaited<F::Output> for StateFuture<F> {
    fn is_pending(&self) -> bool {
        lock(&self.future).is_some()
    }

    fn is_woken(&self) -> bool {
        self.wakeup.is_woken.load(Ordering::Acquire)
    }

    fn serial(&self) -> u64 {
        self.serial
    }

    fn notify(&self, waker: &Waker) {
        *lock(&self.wakeup.task) = Some(waker.clone());
    }

    fn poll(&self) -> Option<F::Output> {
        self.wakeup.is_woken.swap(false, Ordering::AcqRel);
        let (mut future, waker) = (lock(&self.future), Waker::from(self.wakeup.clone()));
        let Poll::Ready(signal) = future.as_mut()?.as_mut().poll(&mut Context::from_waker(&waker))
        else {
            return None;
        };
        *future = None;
        Some(signal)
    }
}

impl<F: Future + ?Sized> fmt::Debug for StateFuture<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.is_pending() { "pending" } else { "ended" })
    }
}
