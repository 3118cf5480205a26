//! Machines that share a pool and its timers each behave as they would alone.

use fastrand::Rng;
use fsm_runtime::{Fault, Runtime, Target, Uses};

use crate::chart::{Chart, FLAGS, SIGNALS};
use crate::naive::Model;
use crate::play::Player;
use crate::recorder::Recorder;
use crate::script::Sent;
use crate::seeds::seeds;
use crate::{generate, loaded, numbers, scheduled};

const USES: &str = "test:fsm chart";
const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];

/// Members from this one on belong to the entity `()`, which comes and goes.
const FIRST_LOCAL: usize = 3;

struct Crowd<'a> {
    chart: &'a Chart,
    runtime: Runtime<Recorder>,
    host: Recorder,
    models: [Option<Model<'a>>; NAMES.len()],
    suspended: [bool; NAMES.len()],
    model_host: Recorder,
}

#[test]
fn machines_in_one_pool_do_not_disturb_each_other() {
    compare_with_models(generate::chart);
}

#[test]
fn machines_with_numbers_do_not_disturb_each_other() {
    compare_with_models(numbers::chart);
}

fn compare_with_models(chart: fn(u64) -> Chart) {
    for seed in seeds(0..20) {
        let (chart, mut rng) = (chart(seed), Rng::with_seed(seed));
        let mut crowd = Crowd::new(&chart);
        for line in 0..200 {
            crowd.act(&mut rng);
            crowd.assert_matches_models(&format!("line {line} of seed {seed}"));
            // Running into the limit again after every restart would take most of the test's time.
            if crowd.has_hit_step_limit() {
                break;
            }
        }
    }
}

impl<'a> Crowd<'a> {
    fn new(chart: &'a Chart) -> Self {
        let mut runtime = Runtime::with_bindings(Recorder::bindings());
        runtime.set_template(USES, loaded::value(chart)).unwrap();
        let (host, models, suspended, model_host) = Default::default();
        Self { chart, runtime, host, models, suspended, model_host }
    }

    fn act(&mut self, rng: &mut Rng) {
        let member = rng.usize(..NAMES.len());
        match rng.u8(..20) {
            0..8 => self.tick(),
            8..14 => self.emit(member, SIGNALS[rng.usize(..SIGNALS.len())]),
            14..16 => self.restart(member, rng.u64(..)),
            16..18 => self.set_suspended(rng.bool()),
            _ => self.toggle(FLAGS[rng.usize(..FLAGS.len())]),
        }
    }

    fn tick(&mut self) {
        // Faults show as machines that are gone.
        _ = self.runtime.tick(&mut self.host);
        for (model, is_suspended) in self.models.iter_mut().zip(self.suspended) {
            if let Some(model) = model.as_mut().filter(|_| !is_suspended) {
                model.tick(&mut self.model_host);
            }
        }
    }

    fn emit(&mut self, member: usize, signal: &str) {
        _ = self.runtime.emit(target(member), signal, &mut self.host);
        if let Some(model) = self.models[member].as_mut().filter(|_| !self.suspended[member]) {
            model.emit(Sent::bare(signal), &mut self.model_host);
        }
    }

    fn restart(&mut self, member: usize, seed: u64) {
        _ = self.runtime.cancel(target(member), &mut self.host);
        let (name, source) = (NAMES[member], Uses::new(USES).seed(seed));
        if member < FIRST_LOCAL {
            self.runtime.init(name, source, &mut self.host).unwrap();
        } else {
            self.runtime.init_as((), name, source, &mut self.host).unwrap();
        }
        if let Some(model) = &mut self.models[member] {
            model.cancel(&mut self.model_host);
        }
        self.models[member] = Some(Model::start(self.chart, seed, &self.model_host));
        self.suspended[member] = false;
    }

    fn set_suspended(&mut self, is_suspended: bool) {
        let change = if is_suspended { Runtime::suspend_entity } else { Runtime::resume_entity };
        change(&mut self.runtime, &());
        self.suspended[FIRST_LOCAL..].fill(is_suspended);
    }

    fn toggle(&mut self, flag: &'static str) {
        self.host.toggle(flag);
        self.model_host.toggle(flag);
    }

    fn has_hit_step_limit(&self) -> bool {
        self.models.iter().flatten().any(|model| model.status().fault() == Some(Fault::StepLimit))
    }

    fn assert_matches_models(&self, case: &str) {
        assert_eq!(sorted_calls(&self.host), sorted_calls(&self.model_host), "{case}");
        for (member, model) in self.models.iter().enumerate() {
            let machine = self.runtime.machine(target(member)).ok();
            let actual = machine.map(|machine| scheduled::position(self.chart, &machine));
            let running = model.as_ref().filter(|model| model.status().is_running());
            assert_eq!(actual, running.and_then(Model::position), "member {member}, {case}");
        }
    }
}

fn target(member: usize) -> Target<'static, ()> {
    if member < FIRST_LOCAL { NAMES[member].into() } else { ((), NAMES[member]).into() }
}

/// The order in which machines are served is the runtime's choice.
fn sorted_calls(host: &Recorder) -> Vec<String> {
    let mut calls = host.take_calls();
    calls.sort_unstable();
    calls
}
