//! Children through saves, rollback and reloads.

use fsm_runtime::save::{Migration, Snapshot};
use fsm_runtime::{Orphans, Reload};

use super::{Arena, BOSS, BOSS_TEXT, IMP, in_both_engines};
use crate::game::parse;

/// In a new runtime, by way of JSON.
pub(super) fn restored(snapshot: &Snapshot, is_compiled: bool) -> Arena {
    let mut arena = Arena::new(is_compiled);
    let snapshot = serde_json::from_str(&serde_json::to_string(snapshot).unwrap()).unwrap();
    arena.runtime.restore(&snapshot).unwrap();
    arena
}

fn renamed() -> String {
    BOSS_TEXT.replace(": brood", ": swarm")
}

#[test]
fn a_save_keeps_who_owns_whom_and_what_a_paused_state_is_yet_to_hear() {
    in_both_engines(|mut arena| {
        arena.boss("stun");
        arena.emit((2, "imp"), "die");
        for is_compiled in [true, false] {
            let mut later = restored(&arena.runtime.snapshot().unwrap(), is_compiled);
            assert_eq!(later.runtime.checksum().unwrap(), arena.runtime.checksum().unwrap());
            assert_eq!(later.boss("recover"), ["1 one less"]);
            assert_eq!(later.emit((3, "imp"), "flee")[0], "1 coming");
            later.boss("calm");
            assert_eq!(later.names(), ["1 boss"]);
        }
    });
}

#[test]
fn a_save_from_just_after_an_owner_was_removed_still_cancels_its_children() {
    in_both_engines(|mut arena| {
        arena.runtime.remove_entity(&1);
        let mut later = restored(&arena.runtime.snapshot().unwrap(), true);
        assert_eq!(later.tick(), arena.tick());
        assert!(later.runtime.is_empty());
    });
}

#[test]
fn a_migration_takes_children_along_or_cancels_them() {
    let migrated = |migration: Migration| {
        let mut snapshot = Arena::with_brood(false).runtime.snapshot().unwrap();
        snapshot.migrate(&migration).unwrap();
        let mut arena = Arena::new(false);
        arena.runtime.set_template(BOSS, parse(&renamed())).unwrap();
        arena.runtime.restore(&snapshot).unwrap();
        arena
    };
    let renaming = || Migration::new().rename_state(BOSS, "brood", "swarm");
    assert_eq!(migrated(renaming()).emit((2, "imp"), "die")[1], "1 one less");

    let mut stateless = migrated(Migration::new().drop_state(BOSS, "brood"));
    stateless.tick();
    assert_eq!(stateless.names(), ["1 boss"]);

    let mut impless = migrated(renaming().drop_template(IMP));
    assert_eq!(impless.tick(), ["2 pet cancelled", "3 pet cancelled", "1 one less", "1 one less"]);
}

#[test]
fn the_save_of_an_entity_has_its_own_children_and_counts_the_others_as_ended() {
    in_both_engines(|mut arena| {
        let saved = arena.runtime.snapshot_entity(&1).unwrap();
        arena.runtime.remove_entity(&1);
        arena.tick();
        arena.runtime.restore_entity(5, &saved).unwrap();
        assert_eq!(arena.tick(), ["5 one less", "5 one less"]);
        assert_eq!(arena.emit((5, "boss"), "calm"), ["5 fading", "5 pet cancelled"]);
    });
}

#[test]
fn rolling_back_brings_back_children_and_their_owner() {
    in_both_engines(|mut arena| {
        let before = arena.runtime.checkpoint().unwrap();
        let said = arena.boss("calm");
        arena.runtime.roll_back(&before);
        assert_eq!(arena.boss("calm"), said);
    });
}

#[test]
fn a_reload_keeps_the_children_of_a_state_that_stays_or_is_renamed() {
    let mut arena = Arena::with_brood(false);
    let reload = Reload::default().rename_state("brood", "swarm");
    arena.runtime.reload_template(BOSS, parse(&renamed()), reload, &mut arena.world).unwrap();
    let imp = parse(include_str!("imp.snbt"));
    arena.runtime.reload_template(IMP, imp, Orphans::Refuse, &mut arena.world).unwrap();
    assert!(arena.heard().is_empty());
    assert_eq!(arena.emit((2, "imp"), "die"), ["2 pet cancelled", "1 one less"]);
}

#[test]
fn a_reload_cancels_the_children_of_a_state_that_is_gone_and_starts_those_of_a_new_one() {
    for (orphans, count) in
        [(Orphans::Restart, 1), (Orphans::Cancel, 0), (Orphans::MoveTo("swarm".into()), 6)]
    {
        let mut arena = Arena::with_brood(false);
        arena.runtime.reload_template(BOSS, parse(&renamed()), orphans, &mut arena.world).unwrap();
        assert_eq!(arena.heard().iter().filter(|it| it.ends_with("imp cancelled")).count(), 2);
        assert_eq!(arena.runtime.len(), count);
    }
}

#[test]
fn a_reload_names_a_state_that_is_gone_from_around_a_leaf_that_stays() {
    let text = "{ initial: shield, endless: true, states: [{ name: shield, on_enter: 'summon 2', initial: a,
        states: [{ name: a, transitions: [{ on: go, to: a }] }] }] }";
    let Arena { mut runtime, mut world } = Arena::new(false);
    runtime.set_template(BOSS, parse(text)).unwrap();
    runtime.init_as(1, "boss", BOSS, &mut world).unwrap();
    let new = parse(&text.replace("shield", "ward"));
    let reloaded = runtime.reload_template(BOSS, new, Orphans::Refuse, &mut world).unwrap();
    assert_eq!(reloaded.to_string(), "machines moved: 1, orphaned: 0; `shield` is gone");
}
