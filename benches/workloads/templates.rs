//! `many-templates`: 10,000 loaded templates, each with one machine and a period.

use std::num::NonZeroU32;

use fsm_runtime::Runtime;
use fsm_runtime::template::Value;

use super::{Contender, digest, parse};

const TEMPLATES: usize = 10_000;
const PERIOD: NonZeroU32 = NonZeroU32::new(6).unwrap();
const LAMP: &str = "{ initial: off, endless: true, states: [
    { name: off, transitions: [{ after: 90, to: on }] }, { name: on, transitions: [{ on: flip, to: off }] }] }";

struct Templates {
    per_runtime: usize,
    addresses: Vec<String>,
    lamp: Value,
    lit: Vec<u64>,
}

/// If costs are linear in the number of templates, it does not matter how many runtimes share them.
pub(crate) fn shared_by(runtimes: usize) -> impl Contender {
    let addresses = (0..TEMPLATES).map(|index| format!("bench:ai lamp{index}")).collect();
    Templates { per_runtime: TEMPLATES / runtimes, addresses, lamp: parse(LAMP), lit: Vec::new() }
}

impl Contender for Templates {
    fn round(&mut self) {
        self.lit.clear();
        for addresses in self.addresses.chunks(self.per_runtime) {
            let mut runtime = Runtime::<(), u32>::new();
            for (entity, address) in (0..).zip(addresses) {
                runtime.set_template(address, self.lamp.clone()).expect("the workload loads");
                runtime.init_as(entity, "ai", &**address, &mut ()).expect("the name is free");
                runtime.set_period(&**address, PERIOD);
            }
            (0..100).for_each(|_| runtime.tick(&mut ()).expect("no hook can fail"));
            self.lit.extend(runtime.machines().map(|it| u64::from(it.is_in("on"))));
        }
    }

    fn checksum(&self) -> u64 {
        digest(self.lit.iter().copied())
    }
}
