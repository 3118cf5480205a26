//! Pausing and stepping schedules that each run at a rate of their own.

#[derive(Debug, Default)]
pub(super) struct Pace {
    /// It moves on whenever a schedule ticks for a second time, so it follows the fastest.
    pub(super) now: u64,
    pub(super) is_paused: bool,
    lanes: Vec<Lane>,
}

/// One schedule.
#[derive(Debug, Default)]
struct Lane {
    /// The ticks that it may run in spite of the pause.
    steps: u32,
    last_tick: u64,
    /// Whether its current run is a tick.
    is_open: bool,
}

impl Pace {
    pub(super) fn add_lane(&mut self) -> usize {
        self.lanes.push(Lane::default());
        self.lanes.len() - 1
    }

    /// A tick that is allowed during a pause is a step, which every schedule is then owed.
    pub(super) fn follow(&mut self, is_paused: bool, may_tick: bool) {
        self.is_paused = is_paused;
        for Lane { steps, last_tick, .. } in &mut self.lanes {
            // A pause may have come between two schedules of a frame. The step is a new tick for both.
            if is_paused && may_tick && *steps == 0 {
                *last_tick = self.now;
            }
            *steps = if is_paused { steps.saturating_add(may_tick.into()) } else { 0 };
        }
    }

    /// Decides whether this run of a schedule is a tick.
    pub(super) fn admit(&mut self, lane: usize) {
        let lane = &mut self.lanes[lane];
        lane.is_open = !self.is_paused || lane.steps > 0;
        if lane.is_open {
            lane.steps = lane.steps.saturating_sub(1);
            self.now += u64::from(lane.last_tick == self.now);
            lane.last_tick = self.now;
        }
    }

    pub(super) fn is_open(&self, lane: usize) -> bool {
        self.lanes[lane].is_open
    }
}

#[cfg(test)]
mod tests {
    use super::Pace;

    #[test]
    fn a_step_is_one_tick_for_all_schedules_wherever_the_pause_came() {
        let mut pace = Pace::default();
        let (early, late) = (pace.add_lane(), pace.add_lane());
        pace.admit(early);
        for tick in [2, 3] {
            pace.follow(true, true);
            for lane in [late, early] {
                pace.admit(lane);
                assert_eq!((pace.is_open(lane), pace.now), (true, tick));
            }
        }
    }
}
