//! `two-threads`: a crowd whose `on_tick` reads a shared world for about 200 ns, under `par_tick`.

use fsm_runtime::{Runtime, Shared, fsm};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Contender, digest};

struct Terrain([u64; 256]);

impl Terrain {
    /// Each step depends on the one before.
    fn walk(&self, from: u64) -> u64 {
        (0..64).fold(from, |at, _| {
            at.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ self.0[(at >> 56) as usize]
        })
    }
}

fsm! {
    Walker for &Terrain {
        data: u64,
        initial: Walking,
        endless: true,
        states: [{
            name: Walking,
            on_tick: |cx| *cx.fsm.data = cx.walk(*cx.fsm.data),
            transitions: [{ when: |cx| cx.fsm.data.is_multiple_of(50), to: Walking }],
        }],
    }
}

struct Parallel {
    threads: ThreadPool,
    runtime: Runtime<Shared<Terrain>, u32>,
    terrain: Terrain,
}

pub(crate) fn on(threads: usize, size: u32) -> impl Contender {
    let mut random = fastrand::Rng::with_seed(4);
    let terrain = Terrain(std::array::from_fn(|_| random.u64(..)));
    let mut runtime = Runtime::<Shared<Terrain>, u32>::new();
    for entity in 0..size {
        runtime
            .init_as(entity, "walker", Walker::with_data(random.u64(..)), &mut &terrain)
            .expect("the name is free");
    }
    let threads = ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can start");
    Parallel { threads, runtime, terrain }
}

impl Contender for Parallel {
    fn round(&mut self) {
        self.threads
            .install(|| self.runtime.par_tick(&mut &self.terrain))
            .expect("no hook can fail");
    }

    fn checksum(&self) -> u64 {
        digest(self.runtime.get_all(Walker::TEMPLATE).map(|(_, walker)| *walker.data()))
    }
}
