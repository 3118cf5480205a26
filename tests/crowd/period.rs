//! Templates that are ticked at a lower rate.

use std::num::NonZeroU32;
use std::ops::Range;

use fsm_runtime::{Bindings, Runtime, TemplateId, fsm};

use crate::parse;

const LOADED: &str = "test:fsm walker";
const LOADED_TEXT: &str = "{ initial: a, endless: true, states: [{ name: a, on_tick: step,
    transitions: [{ on: never, to: a }] }] }";

/// The entities whose hooks have run.
type Steps = Vec<u32>;

fsm! {
    Walker for Steps {
        entity: u32,
        initial: Walking,
        endless: true,
        states: [
            { name: Walking, on_tick: |cx| { let id = cx.fsm.entity(); cx.extend(id) },
              transitions: [{ on: Rest, to: Resting }] },
            { name: Resting, transitions: [{ after: 20, to: Walking }] },
        ],
    }
}

struct Game(Runtime<Steps, u32>);

impl Game {
    fn new() -> Self {
        let mut bindings = Bindings::<Steps, u32>::new();
        bindings.command("step", |cx| {
            let entity = cx.fsm.entity();
            cx.extend(entity);
        });
        Self(Runtime::with_bindings(bindings))
    }

    fn walkers(count: u32, period: u32) -> Self {
        let mut game = Self::new();
        game.set_period(Walker::TEMPLATE, period);
        for entity in 0..count {
            game.0.init_as(entity, "ai", Walker::TEMPLATE, &mut Vec::new()).unwrap();
        }
        game
    }

    fn set_period(&mut self, template: impl Into<TemplateId>, period: u32) {
        self.0.set_period(template, NonZeroU32::new(period).unwrap());
    }

    /// Stores a new version of the loaded template, and starts machines of it.
    fn load(&mut self, entities: Range<u32>) {
        let text = LOADED_TEXT.replace("never", &format!("never{}", entities.start));
        self.0.set_template(LOADED, parse(&text)).unwrap();
        entities
            .for_each(|entity| _ = self.0.init_as(entity, "ai", LOADED, &mut Vec::new()).unwrap());
    }

    fn tick(&mut self) -> Steps {
        let mut steps = Vec::new();
        self.0.tick(&mut steps).unwrap();
        steps
    }

    /// Each of `count` machines steps once in a period, and on the same tick of the next one.
    fn assert_period(&mut self, count: u32, period: u32) {
        let [first, second] =
            [(); 2].map(|()| (0..period).map(|_| self.tick()).collect::<Vec<_>>());
        assert_eq!(first, second, "period {period}");
        let share = count as usize / period as usize;
        assert!(first.iter().all(|steps| (share..=share + 1).contains(&steps.len())), "{period}");
        let mut steps = first.concat();
        steps.sort_unstable();
        assert_eq!(steps, (0..count).collect::<Vec<_>>(), "period {period}");
    }
}

#[test]
fn each_machine_steps_once_a_period_and_each_tick_takes_an_equal_share() {
    for period in [1, 2, 3, 6, 7, 63, 64, 65, 100, 1025] {
        for count in [5, 2100] {
            Game::walkers(count, period).assert_period(count, period);
        }
    }
}

#[test]
fn the_period_can_change_and_go_back_to_one() {
    let mut game = Game::walkers(200, 6);
    for period in [4, 70, 1] {
        game.set_period(Walker::TEMPLATE, period);
        game.assert_period(200, period);
    }
}

#[test]
fn the_longest_period_is_accepted() {
    let mut game = Game::walkers(3, u32::MAX);
    assert_eq!((0..200).flat_map(|_| game.tick()).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn signals_arrive_at_once() {
    let mut game = Game::walkers(12, 6);
    assert!(game.0.emit((3, "ai"), WalkerSignal::Rest, &mut Vec::new()).unwrap());
    assert_eq!(game.0.broadcast(Walker::TEMPLATE, "Rest", &mut Vec::new()).unwrap(), 11);
    assert!(game.0.machines().all(|machine| machine.state() == "Resting"));
}

#[test]
fn a_delay_counts_game_ticks_and_fires_on_the_first_turn_once_it_is_due() {
    let mut game = Game::walkers(12, 6);
    game.0.broadcast(Walker::TEMPLATE, "Rest", &mut Vec::new()).unwrap();
    (0..18).for_each(|_| _ = game.tick());
    assert!(
        game.0.machines().all(|it| (it.ticks_in_state(), it.ticks_until_due()) == (18, Some(2)))
    );
    let awake = [19, 20, 21, 22, 23, 24, 25].map(|_| {
        game.tick();
        game.0.machines().filter(|machine| machine.state() == "Walking").count()
    });
    assert_eq!(awake, [0, 2, 4, 6, 8, 10, 12]);
}

#[test]
fn a_sleeper_that_is_suspended_again_and_again_keeps_its_period() {
    let mut game = Game::walkers(12, 6);
    game.0.emit((0, "ai"), "Rest", &mut Vec::new()).unwrap();
    for _ in 0..200 {
        game.0.suspend_entity(&0);
        game.0.resume_entity(&0);
    }
    (0..30).for_each(|_| _ = game.tick());
    game.assert_period(12, 6);
}

#[test]
fn the_period_of_an_address_holds_for_earlier_and_later_versions() {
    let mut game = Game::new();
    game.load(0..12);
    game.set_period(LOADED, 4);
    game.load(12..24);
    game.assert_period(24, 4);
    game.set_period(LOADED, 1);
    game.load(24..36);
    game.assert_period(36, 1);
}

#[test]
fn a_period_reaches_a_compiled_template_by_its_address() {
    let mut game = Game::walkers(12, 2);
    game.set_period("test:fsm alias", 3);
    game.0.register_at("test:fsm alias", Walker::TEMPLATE);
    game.assert_period(12, 3);
    game.set_period(Walker::TEMPLATE, 4);
    game.assert_period(12, 4);
}

#[test]
fn other_templates_keep_their_rate() {
    let mut game = Game::walkers(12, 6);
    game.load(12..15);
    assert_eq!([(); 6].map(|()| game.tick().len()), [2 + 3; 6]);
}
