//! Running a machine on any executor.

use core::fmt;
use core::future::poll_fn;
use core::ops::{Add, Sub};
use core::pin::pin;
use core::task::Poll;
use core::time::Duration;

use futures_core::Stream;

use super::call::Owner;
use super::traits::{Receives, run_ticks};

/// The turns that a busy machine gets before other tasks have theirs.
const TURNS: usize = 32;

/// A longer delay is slept in parts, since timers and instants have limits.
const LONGEST_SLEEP: Duration = Duration::from_hours(24);

/// Turns a clock's time into ticks, and runs a machine by them as an async task.
///
/// ```
/// # use std::time::Duration;
/// use fsm_runtime::{Ticker, fsm};
/// use tokio::time::{Instant, sleep_until};
///
/// fsm! {
///     Fuse for () {
///         initial: Dry,
///         states: [
///             { name: Dry, transitions: [{ on: Light, to: Burning }] },
///             { name: Burning, transitions: [{ after: 30, to: Bang }] },
///             { name: Bang, final: true },
///         ],
///     }
/// }
///
/// # #[tokio::main(flavor = "current_thread")] async fn main() {
/// let mut fuse = Fuse::start(&mut ());
/// let mut ticker = Ticker::new(Duration::from_millis(1), Instant::now, sleep_until);
/// ticker.run(&mut fuse, &mut (), tokio_stream::iter([FuseSignal::Light])).await;
/// assert_eq!(fuse.state(), FuseState::Bang);
/// # }
/// ```
pub struct Ticker<I, N, S> {
    tick: Duration,
    /// When the last tick that it has counted was, once it has a machine.
    last_tick: Option<I>,
    now: N,
    sleep_until: S,
}

impl<I, N, S, Sleep> Ticker<I, N, S>
where
    I: Copy + PartialEq + Add<Duration, Output = I> + Sub<Output = Duration>,
    N: FnMut() -> I,
    S: FnMut(I) -> Sleep,
    Sleep: Future,
{
    /// Counts ticks of this length, from when it is first given a machine. `now` and `sleep_until` are your executor's.
    ///
    /// # Panics
    ///
    /// If `tick` is zero.
    pub fn new(tick: Duration, now: N, sleep_until: S) -> Self {
        assert!(!tick.is_zero(), "a tick must take some time");
        Self { tick, last_tick: None, now, sleep_until }
    }

    /// Gives a machine its signals, its ticks and the results of its futures, and sleeps while there are none.
    ///
    /// It returns when the machine has stopped, when `signals` has ended and nothing else could move the machine, or with
    /// the first error of an action. After an error, or if this future is dropped, nothing is lost: call it again to go on.
    pub async fn run<M: Receives<C, G>, C: ?Sized, G>(
        &mut self,
        machine: &mut M,
        context: &mut C,
        signals: impl Stream<Item = G>,
    ) -> M::Output<()> {
        let (mut signals, mut is_open) = (pin!(signals), true);
        let (mut sleep, mut alarm) = (pin!(None), None);
        let run = poll_fn(|task| {
            for _ in 0..TURNS {
                // A future that has been woken was so just now, and not at the first of these ticks.
                run_ticks(machine, self.count(), context, Owner::alone(None), |_| false)?;
                let result = machine.poll_futures(task.waker(), context)?;
                if !machine.runs() {
                    self.last_tick = None;
                    return Poll::Ready(Ok(()));
                }
                match is_open.then(|| signals.as_mut().poll_next(task)) {
                    Some(Poll::Ready(Some(signal))) => {
                        machine.emit_for(signal, context, Owner::alone(None))?;
                        continue;
                    }
                    Some(Poll::Ready(None)) => is_open = false,
                    Some(Poll::Pending) | None => {}
                }
                if result == Poll::Ready(Some(())) {
                    continue;
                }
                let due = machine.ticks_until_needed().and_then(|ticks| self.time_after(ticks));
                if due != alarm {
                    sleep.set(due.map(&mut self.sleep_until));
                    alarm = due;
                }
                match sleep.as_mut().as_pin_mut().map(|sleep| sleep.poll(task)) {
                    Some(Poll::Ready(_)) => {
                        sleep.set(None);
                        alarm = None;
                    }
                    None if !is_open && result.is_ready() => return Poll::Ready(Ok(())),
                    Some(Poll::Pending) | None => return Poll::Pending,
                }
            }
            task.waker().wake_by_ref();
            Poll::Pending
        });
        M::output(run.await)
    }

    /// The ticks that have passed since this was last asked.
    fn count(&mut self) -> u64 {
        let now = (self.now)();
        let last = self.last_tick.unwrap_or(now);
        let ticks = (now - last).as_nanos() / self.tick.as_nanos();
        self.last_tick = Some(last + Duration::from_nanos_u128(ticks * self.tick.as_nanos()));
        ticks.try_into().unwrap_or(u64::MAX)
    }

    fn time_after(&self, ticks: u64) -> Option<I> {
        let most = LONGEST_SLEEP.as_nanos().div_ceil(self.tick.as_nanos());
        let delay = Duration::from_nanos_u128(most.min(ticks.into()) * self.tick.as_nanos());
        Some(self.last_tick? + delay)
    }
}

impl<I, N, S> fmt::Debug for Ticker<I, N, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ticker").field("tick", &self.tick).finish_non_exhaustive()
    }
}
