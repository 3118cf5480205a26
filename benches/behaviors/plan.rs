//! `plan`: a cheapest plan over 10 facts and 12 steps, from each of the 896 sets of facts in which
//! the goal does not hold.

use fsm_runtime::fsm;

use self::Fact::{Ammo, Covered, Gun, Healthy, Knife, Loaded, Medkit, Near, Spotted, Won};
use crate::workloads::{Contender, digest};

#[derive(Clone, Copy)]
pub(crate) enum Fact {
    Gun,
    Ammo,
    Loaded,
    Spotted,
    Near,
    Knife,
    Covered,
    Healthy,
    Medkit,
    Won,
}

pub(crate) type Facts = &'static [(Fact, bool)];

pub(crate) const GOAL: Facts = &[(Won, true), (Healthy, true), (Covered, true)];

/// What each step of `Raider` needs, gives and costs. None gives two facts of the goal, so counting
/// those that are missing never overestimates, and a planner that does so finds a cheapest plan too.
pub(crate) const STEPS: [(Facts, Facts, usize); 12] = [
    (&[(Gun, false)], &[(Gun, true), (Covered, false)], 4),
    (&[(Ammo, false)], &[(Ammo, true), (Covered, false)], 2),
    (&[(Gun, true), (Ammo, true)], &[(Loaded, true), (Ammo, false)], 1),
    (&[(Spotted, false)], &[(Spotted, true), (Covered, false)], 3),
    (&[(Spotted, true)], &[(Near, true), (Covered, false)], 4),
    (&[(Knife, false)], &[(Knife, true), (Near, false)], 3),
    (&[(Gun, true), (Loaded, true), (Spotted, true)], &[(Won, true), (Loaded, false)], 1),
    (&[(Knife, true), (Near, true), (Healthy, true)], &[(Won, true), (Healthy, false)], 2),
    (&[(Covered, false)], &[(Covered, true), (Near, false)], 2),
    (&[(Medkit, false)], &[(Medkit, true), (Covered, false)], 3),
    (&[(Medkit, true), (Covered, true)], &[(Healthy, true), (Medkit, false)], 1),
    (&[(Covered, true)], &[(Healthy, true)], 8),
];

#[derive(Clone, Copy)]
pub(crate) struct World {
    pub(crate) facts: [bool; 10],
    spent: usize,
}

impl World {
    fn holds(&self, fact: Fact) -> bool {
        self.facts[fact as usize]
    }

    fn meets(&self, facts: Facts) -> bool {
        facts.iter().all(|&(fact, value)| self.holds(fact) == value)
    }

    fn take(&mut self, step: usize) {
        let (needs, gives, cost) = STEPS[step];
        assert!(self.meets(needs), "the template agrees with `STEPS`");
        for &(fact, value) in gives {
            self.facts[fact as usize] = value;
        }
        self.spent += cost;
    }
}

pub(crate) fn starts() -> Vec<World> {
    let world =
        |bits: u32| World { facts: std::array::from_fn(|fact| bits >> fact & 1 == 1), spent: 0 };
    let mut starts: Vec<_> = (0..1 << 10).map(world).filter(|world| !world.meets(GOAL)).collect();
    fastrand::Rng::with_seed(4).shuffle(&mut starts);
    starts
}

fsm! {
    Raider for World {
        initial: Raiding,
        states: [
          { name: Raiding, transitions: [{ condition: success, to: Done }], behavior: {
            goals: [[won, healthy, covered]],
            facts: [
                { name: gun, when: |cx| cx.holds(Gun) },
                { name: ammo, when: |cx| cx.holds(Ammo) },
                { name: loaded, when: |cx| cx.holds(Loaded) },
                { name: spotted, when: |cx| cx.holds(Spotted) },
                { name: near, when: |cx| cx.holds(Near) },
                { name: knife, when: |cx| cx.holds(Knife) },
                { name: covered, when: |cx| cx.holds(Covered) },
                { name: healthy, when: |cx| cx.holds(Healthy) },
                { name: medkit, when: |cx| cx.holds(Medkit) },
                { name: won, when: |cx| cx.holds(Won) },
            ],
            plan: [
                // Fetch a gun.
                { needs: { not: gun }, gives: [gun, { not: covered }], cost: 4, do: |cx| cx.take(0) },
                // Fetch ammo.
                { needs: { not: ammo }, gives: [ammo, { not: covered }], cost: 2, do: |cx| cx.take(1) },
                // Load.
                { needs: [gun, ammo], gives: [loaded, { not: ammo }], cost: 1, do: |cx| cx.take(2) },
                // Scout.
                { needs: { not: spotted }, gives: [spotted, { not: covered }], cost: 3, do: |cx| cx.take(3) },
                // Approach.
                { needs: spotted, gives: [near, { not: covered }], cost: 4, do: |cx| cx.take(4) },
                // Fetch a knife.
                { needs: { not: knife }, gives: [knife, { not: near }], cost: 3, do: |cx| cx.take(5) },
                // Shoot.
                { needs: [gun, loaded, spotted], gives: [won, { not: loaded }], cost: 1, do: |cx| cx.take(6) },
                // Stab.
                { needs: [knife, near, healthy], gives: [won, { not: healthy }], cost: 2, do: |cx| cx.take(7) },
                // Take cover.
                { needs: { not: covered }, gives: [covered, { not: near }], cost: 2, do: |cx| cx.take(8) },
                // Fetch a medkit.
                { needs: { not: medkit }, gives: [medkit, { not: covered }], cost: 3, do: |cx| cx.take(9) },
                // Bandage.
                { needs: [medkit, covered], gives: [healthy, { not: medkit }], cost: 1, do: |cx| cx.take(10) },
                // Rest.
                { needs: covered, gives: healthy, cost: 8, do: |cx| cx.take(11) },
            ],
          } },
          { name: Done, final: true },
        ],
    }
}

struct Compiled {
    starts: Vec<World>,
    raiders: Vec<(Raider, World)>,
}

pub(crate) fn compiled() -> impl Contender {
    Compiled { starts: starts(), raiders: Vec::new() }
}

impl Contender for Compiled {
    /// A machine's first tick reads the facts, searches, and takes the first step.
    fn round(&mut self) {
        self.raiders.clear();
        for mut world in self.starts.iter().copied() {
            let mut raider = Raider::start(&mut world);
            raider.tick(&mut world);
            self.raiders.push((raider, world));
        }
    }

    /// What the last round's plans cost, found by following them to the end.
    fn checksum(&self) -> u64 {
        digest(self.raiders.iter().cloned().map(|(mut raider, mut world)| {
            (0..2 * STEPS.len()).for_each(|_| raider.tick(&mut world));
            assert!(world.meets(GOAL), "every start has a plan");
            world.spent as u64
        }))
    }
}
