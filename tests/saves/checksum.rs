//! The checksum.

use std::collections::HashSet;
use std::num::NonZeroU32;

use crate::game::{ADDRESSES, Courier, Game, World, mob, new_game, run};
use crate::scene::scene;

#[test]
fn the_checksum_is_the_same_everywhere() {
    assert_eq!(scene().checksum().unwrap(), 0x710a_edc2_c426_1b0f);
}

#[test]
fn both_engines_have_the_same_checksum() {
    let [loaded, compiled] = [&ADDRESSES[..2], &ADDRESSES[2..]].map(|templates| {
        let (mut game, world) = (new_game(), &mut &World::unruly(0));
        for (id, uses) in (0..).zip(templates) {
            game.init_as(mob(id), "ai", uses, world).unwrap();
        }
        let checksums = (0..50).map(|_| {
            run(&mut game, 1);
            game.checksum().unwrap()
        });
        checksums.collect::<Vec<_>>()
    });
    assert_eq!(loaded, compiled);
}

#[test]
fn every_difference_changes_the_checksum() {
    let changes: [fn(&mut Game); 8] = [
        |_| (),
        |game| _ = run(game, 1),
        |game| game.set_seed(1),
        |game| game.set_period(Courier::TEMPLATE, NonZeroU32::MAX),
        |game| _ = game.suspend_entity(&mob(1)),
        |game| _ = game.remove_entity(&mob(2)),
        |game| _ = game.emit("porch", "poke", &mut &World::default()),
        |game| {
            let (courier, _) = game.get_all(Courier::TEMPLATE).next().unwrap();
            game.data_mut(courier).unwrap().parcels.push(0);
        },
    ];
    let checksums = changes.map(|change| {
        let mut game = scene();
        change(&mut game);
        game.checksum().unwrap()
    });
    assert_eq!(HashSet::from(checksums).len(), changes.len());
}
