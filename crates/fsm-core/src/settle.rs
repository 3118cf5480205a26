//! What follows a call's first step: `always`, raised signals and `done`, and then the signals that are kept.

use core::mem::take;

use crate::queue::QueueUsage;
use crate::{
    CellKind, Cells, CellsMut, Event, Fault, FrameHeader, Kept, Program, STEP_LIMIT, Stamp, View,
};

/// What a call has left to do, besides handling what is queued.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(crate) struct Rest {
    /// The automatic transitions of a tick, which come after what `on_tick` has raised.
    pub(crate) owes_visit: bool,
    pub(crate) tries_always: bool,
    /// Whether kept signals are offered even if no transition has fired.
    pub(crate) offers: bool,
    pub(crate) is_tick: bool,
}

impl Rest {
    pub(crate) const NOTHING: Self =
        Self { owes_visit: false, tries_always: false, offers: false, is_tick: false };
}

/// A program's cells.
struct CellsOf<'p, P>(&'p mut P);

impl<'a, P: Program<'a>> Cells for CellsOf<'_, P> {
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        self.0.cell(kind, index)
    }
}

impl<'a, P: Program<'a>> CellsMut for CellsOf<'_, P> {
    fn set(&mut self, kind: CellKind, index: u32, value: u64) {
        self.0.set_cell(kind, index, value);
    }
}

/// The rest of a call that has more to do. Only this copy of the program needs an address, and it never goes back, so
/// any other call stays in registers.
#[inline(never)]
pub(crate) fn settle<'a, P: Program<'a>>([mut program]: [P; 1], rest: Rest) -> P::Output {
    let acted = complete(&mut program, rest);
    program.finish(acted)
}

/// Gives [`Effect::acted`](crate::Effect::acted).
fn complete<'a, P: Program<'a>>(program: &mut P, rest: Rest) -> bool {
    let is_kept = P::SETTLES && keep_if_deferred(program) == Some(true);
    // A call that comes here to try `always` has taken one such step already.
    let mut result = drain(program, rest.tries_always, u32::from(P::SETTLES && rest.tries_always));
    if result.is_ok() && rest.owes_visit && program.frame().header.life.is_running() {
        program.on_visit();
        program.fire();
        result = drain(program, true, 0);
    }
    if P::SETTLES && result.is_ok() {
        result = review_kept(program, rest);
    }
    let header = &mut program.frame().header;
    if let Err(fault) = result {
        header.life.fail(fault);
    }
    header.fired || is_kept
}

/// Offers the kept signals if the call may have changed who takes them, and drops those that a tick has outlasted.
fn review_kept<'a, P: Program<'a>>(program: &mut P, rest: Rest) -> Result<(), Fault> {
    let fired = program.frame().header.fired;
    if rest.offers || fired {
        offer_kept(program)?;
        if rest.is_tick {
            drop_expired(program);
        } else {
            // `emit` answers for its own signal.
            program.frame().header.fired = fired;
        }
    }
    Ok(())
}

/// Tries `always` after the host has set a variable. That comes before the call, and so before its tick is counted.
/// Also tells whether a transition fired.
#[cold]
#[inline(never)]
pub(crate) fn catch_up<'a, P: Program<'a>>([mut program]: [P; 1], is_tick: bool) -> (P, bool) {
    if let Some(flag) = program.shape().unsettled {
        program.set_cell(CellKind::Flag, flag, 0);
    }
    let now = program.frame().header.now;
    program.frame().header.now = now.wrapping_sub(is_tick.into());
    if let Err(fault) = drain(&mut program, true, 0) {
        program.frame().header.life.fail(fault);
    }
    // This is where the write has come to rest, and the call itself may undo it.
    if program.is_broken() {
        program.frame().header.life.violate();
    }
    let frame = program.frame();
    let fired = frame.header.fired;
    (frame.header.now, frame.header.fired, frame.header.has_moved, frame.header.has_changed) =
        (now, false, false, true);
    frame.buffers.marks.as_mut().fill(false);
    (program, fired)
}

/// Takes one step of `always`, and tells whether a transition fired.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn try_always<'a, P: Program<'a>>(program: &mut P) -> bool {
    let frame = program.frame();
    frame.header.deferred = None;
    if !frame.header.life.is_running() || !program.has_always() {
        return false;
    }
    let frame = program.frame();
    (frame.sent, frame.buffers.raised, frame.header.has_moved) = (None, None, false);
    program.on_always();
    program.fire();
    program.frame().header.has_moved
}

/// Handles `always` and what is queued, until nothing is left. The `steps` so far count towards the limit.
fn drain<'a, P: Program<'a>>(
    program: &mut P,
    mut tries_always: bool,
    mut steps: u32,
) -> Result<(), Fault> {
    let frame = program.frame();
    frame.sent = None;
    frame.header.clear_trail();
    while steps <= STEP_LIMIT {
        steps += 1;
        let frame = program.frame();
        frame.buffers.raised = None;
        frame.header.extend_trail();
        if P::SETTLES
            && tries_always
            && frame.buffers.queue.usage().is_none_or(|it| !it.has_overflowed)
            && try_always(program)
        {
            continue;
        }
        let frame = program.frame();
        if let Some(end) = before_event(&mut frame.header, frame.buffers.queue.usage()) {
            return end;
        }
        match frame.buffers.queue.pop() {
            None => return Ok(()),
            Some(_) if steps > STEP_LIMIT => {}
            Some(Event::Done(state)) => program.on_done(state),
            Some(Event::Signal(signal)) => {
                frame.buffers.raised = Some(signal);
                handle_raised(program);
                if P::SETTLES && keep_if_deferred(program) == Some(false) {
                    return Err(Fault::NoRoom);
                }
            }
        }
        if P::SETTLES {
            tries_always = program.frame().header.has_moved;
        }
    }
    Err(Fault::StepLimit)
}

/// Begins the step for the next event, or tells how draining ends.
#[inline]
fn before_event(
    header: &mut FrameHeader<'_>,
    queue: Option<&QueueUsage>,
) -> Option<Result<(), Fault>> {
    if !header.life.is_running() {
        return Some(Ok(()));
    }
    if let Some(queue) = queue {
        if queue.was_used_by_hook {
            header.leave_proof();
        }
        if queue.has_overflowed {
            return Some(Err(Fault::QueueOverflow));
        }
    }
    header.has_moved = false;
    None
}

fn handle_raised<'a, P: Program<'a>>(program: &mut P) {
    program.on_signal();
    program.fire();
}

/// If nothing took the frame's signal and a state defers it, tells whether there was room to keep it.
fn keep_if_deferred<'a, P: Program<'a>>(program: &mut P) -> Option<bool> {
    let (shape, frame) = (program.shape(), program.frame());
    let terms =
        shape.deferrals[frame.header.deferred.take().filter(|_| !frame.header.has_moved)?];
    let since = Stamp::at(frame.header.now);
    let kept = Kept { signal: terms.signal, expiry: terms.expiry, since, fields: program.fields() };
    let is_kept = shape.kept.keep(&mut CellsOf(program) as &mut dyn CellsMut, &kept, terms.room);
    program.frame().header.has_changed |= is_kept;
    Some(is_kept)
}

/// Offers each, oldest first, and begins again whenever a transition has fired.
fn offer_kept<'a, P: Program<'a>>(program: &mut P) -> Result<(), Fault> {
    let (shape, mut place, mut steps) = (program.shape(), 0, 0..STEP_LIMIT);
    while program.frame().header.life.is_running()
        && let Some(kept) = shape.kept.get(&CellsOf(program) as &dyn Cells, place)
    {
        let (had_fired, signal) = (take(&mut program.frame().header.fired), program.revive(&kept));
        (program.frame().buffers.raised, program.frame().header.has_moved) = (signal, false);
        handle_raised(program);
        let (is_taken, is_deferred) =
            (program.frame().header.has_moved, program.frame().header.deferred.take().is_some());
        let cells: &mut dyn CellsMut = &mut CellsOf(program);
        let view = View { shape, cells: &*cells, now: 0 };
        let is_held = || {
            shape.deferrals.iter().any(|it| it.signal == kept.signal && view.is_paused(it.state))
        };
        if !is_taken && (is_deferred || is_held()) {
            place += 1;
        } else {
            shape.kept.remove(cells, place);
            program.frame().header.has_changed = true;
        }
        let drained = drain(program, is_taken, 0);
        let starts_over = program.frame().header.fired;
        program.frame().header.fired |= had_fired;
        drained?;
        if starts_over {
            place = steps.next().map(|_| 0).ok_or(Fault::StepLimit)?;
        }
    }
    Ok(())
}

fn drop_expired<'a, P: Program<'a>>(program: &mut P) {
    let (cells, mut place) = (program.shape().kept, 0);
    while let Some(kept) = cells.get(&CellsOf(program) as &dyn Cells, place) {
        if kept.expiry > 0 && program.has_passed(kept.since, kept.expiry.into()) {
            cells.remove(&mut CellsOf(program) as &mut dyn CellsMut, place);
            program.frame().header.has_changed = true;
        } else {
            place += 1;
        }
    }
}
