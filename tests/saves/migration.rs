//! Bringing saves up to date.

use fsm_runtime::Error;
use fsm_runtime::save::{Migration, Save};

use crate::formats::edited;
use crate::game::{ADDRESSES, Bag, Courier, Game, LAMP, SENTRY, World, mob, new_game, parse, run};
use crate::scene::scene;

const OLD_LAMP: &str = ADDRESSES[0];
const LOADED: &str = ADDRESSES[1];
const BUILT: &str = ADDRESSES[3];

fn migrated(mut game: Game, migration: &Migration) -> Game {
    let mut save = scene().snapshot().unwrap();
    save.migrate(migration).unwrap();
    game.restore(&save).unwrap();
    game
}

fn leaves(game: &Game, id: u32) -> Vec<&str> {
    game.machine((mob(id), "ai")).unwrap().leaves().collect()
}

#[test]
fn a_renamed_state_is_found_on_the_stack_and_in_history() {
    let mut game = new_game();
    game.set_template("game:new sentry", parse(&SENTRY.replace("Walking", "Marching"))).unwrap();
    let migration = [LOADED, BUILT].iter().fold(Migration::default(), |migration, old| {
        migration.rename_template(old, "game:new sentry").rename_state(old, "Walking", "Marching")
    });
    let (mut game, mut twin) = (migrated(game, &migration), scene());
    assert_eq!(game.machines_of("game:new sentry").count(), 2);
    assert_eq!(game.resume_entity(&mob(2)), twin.resume_entity(&mob(2)));
    assert_eq!(run(&mut game, 6), run(&mut twin, 6));
    assert_eq!([leaves(&game, 1)[0], leaves(&game, 2)[0]], ["Marching"; 2]);
}

#[test]
fn the_states_of_a_part_follow_the_state_that_uses_it() {
    const FENCER: &str = "{ initial: slash, endless: true,
        parts: { attack: { initial: windup, states: [
            { name: windup, transitions: [{ after: 1, to: swing }] }, { name: swing },
        ] } },
        states: [{ name: slash, use: attack, transitions: [{ on: stop, to: slash }] }] }";
    let game_with = |text: &str| {
        let mut game = new_game();
        game.set_template("game:fsm fencer", parse(text)).unwrap();
        game
    };
    let mut old = game_with(FENCER);
    old.init_as(mob(1), "ai", "game:fsm fencer", &mut &World::default()).unwrap();
    run(&mut old, 1);
    let renamed = Migration::new().rename_state("game:fsm fencer", "slash", "cut");
    let dropped = Migration::new().drop_state("game:fsm fencer", "slash");
    for (migration, leaf) in [
        (renamed.clone(), "cut.swing"),
        (renamed.rename_state("game:fsm fencer", "slash.swing", "cut.windup"), "cut.windup"),
        (dropped.clone().drop_state("game:fsm fencer", "slash.swing"), "cut.windup"),
    ] {
        let (mut save, mut new) =
            (old.snapshot().unwrap(), game_with(&FENCER.replace("slash", "cut")));
        save.migrate(&migration).unwrap();
        new.restore(&save).unwrap();
        assert_eq!(leaves(&new, 1), [leaf]);
    }
    let mut save = old.snapshot().unwrap();
    save.migrate(&dropped).unwrap();
    let error = game_with(&FENCER.replace("slash", "cut")).restore(&save).unwrap_err();
    assert!(error.to_string().contains("`slash.swing`"), "{error}");
}

#[test]
fn a_dropped_state_gives_way_to_the_default_or_to_what_it_paused() {
    let migration = Migration::default()
        .drop_state(BUILT, "Paused")
        .drop_state(BUILT, "Walking")
        .drop_state(LOADED, "Resting");
    let game = migrated(new_game(), &migration);
    assert_eq!([leaves(&game, 1), leaves(&game, 2)], [["Standing", "Scanning"]; 2]);
    let ticks = [1, 2].map(|id| game.machine((mob(id), "ai")).unwrap().ticks_in("Duty"));
    assert_eq!(ticks, [Some(9), Some(0)]);
}

#[test]
fn a_dropped_template_leaves_stale_handles() {
    let (courier, _) = scene().get_all(Courier::TEMPLATE).next().unwrap();
    let migration = Migration::default().drop_template("Courier").drop_template(OLD_LAMP);
    let mut game = migrated(new_game(), &migration);
    assert_eq!(game.len(), 2);
    for name in ["first", "second"] {
        game.init(name, Courier::TEMPLATE, &mut &World::default()).unwrap();
    }
    assert!(matches!(game.get(courier), Err(Error::StaleHandle(_))));

    let mut entity = scene().snapshot_entity(&mob(1)).unwrap();
    entity.migrate(&migration.lenient()).unwrap();
    assert_eq!(entity.names().collect::<Vec<_>>(), ["ai"]);
}

#[test]
fn a_migration_that_names_nothing_is_an_error() {
    let error =
        |migration| scene().snapshot().unwrap().migrate(&migration).unwrap_err().to_string();
    for (migration, nearest) in [
        (Migration::new().rename_template("Curier", "Postman"), "`Courier`"),
        (Migration::new().rename_state("Courier", "Wating", "Idle"), "`Waiting`"),
        (Migration::new().drop_state_data("Courier", "Chating"), "`Chatting`"),
    ] {
        let message = error(migration);
        assert!(message.contains(nearest), "{message}");
    }
}

#[test]
fn dropped_data_is_built_afresh() {
    let save = scene().snapshot_machine((mob(1), "post")).unwrap();
    let mut save = edited(&save, |json| {
        json["machine"]["state_data"][1]["data"] = 5.into();
    });
    Courier::restore(&save).unwrap_err();
    save.migrate(&Migration::default().drop_data("Courier").drop_state_data("Courier", "Chatting"))
        .unwrap();
    let courier = Courier::restore(&save).unwrap();
    assert_eq!(courier.data(), &Bag::default());
    assert_eq!(courier.state_data().chatting.as_deref(), Some("hello"));
}

#[test]
fn a_machine_keeps_its_older_version_unless_told_otherwise() {
    let deadline = |migration: &Migration| {
        let mut game = new_game();
        game.set_template(OLD_LAMP, parse(&LAMP.replace("Off", "Dark").replace('9', "20")))
            .unwrap();
        let game = migrated(game, migration);
        let lamp = game.machine("porch").unwrap();
        format!("{} {:?}", lamp.state(), lamp.ticks_until_due())
    };
    let migration = Migration::default().rename_state(OLD_LAMP, "Off", "Dark");
    assert_eq!(deadline(&migration), "Off Some(29)");
    assert_eq!(deadline(&migration.use_latest()), "Dark Some(9)");
}
