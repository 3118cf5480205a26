//! One moment of the game, whose save has nearly every key of the format. The fixtures depend on it.

use std::num::NonZeroU32;

use crate::game::{
    ADDRESSES, Bag, Courier, CourierSignal, Game, LAMP, World, mob, new_game, parse, run,
};

pub(crate) fn scene() -> Game {
    let (mut game, world) = (new_game(), &mut &World::default());
    let [lamp, sentry, _, built_sentry] = ADDRESSES;
    game.set_seed(u64::MAX - 6);
    game.set_template(lamp, parse(&LAMP.replace("after: 9", "after: 40"))).unwrap();
    game.init("porch", lamp, world).unwrap();
    game.set_template(lamp, parse(LAMP)).unwrap();
    game.init_as(mob(9), "ai", built_sentry, world).unwrap();
    game.init_as(mob(1), "ai", built_sentry, world).unwrap();
    game.init_as(mob(2), "ai", sentry, world).unwrap();
    let bag = Bag { weight: 0.5, parcels: vec![3] };
    game.init_as(mob(1), "post", Courier::with_data(bag), world).unwrap();
    game.emit((mob(1), "post"), CourierSignal::Give(8), world).unwrap();
    game.remove_entity(&mob(9));
    run(&mut game, 9);
    game.emit((mob(1), "ai"), "pause", world).unwrap();
    game.emit((mob(1), "post"), "pause", world).unwrap();
    game.emit((mob(2), "ai"), "alarm", world).unwrap();
    game.set_period(lamp, NonZeroU32::new(2).unwrap());
    run(&mut game, 1);
    game.suspend_entity(&mob(2));
    run(&mut game, 1);
    game
}
