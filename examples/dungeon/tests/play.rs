//! Plays the game with no terminal, through the same keys as a player.

mod support;

use std::fs;

use dungeon::{App, HERO, Outcome, Source};
use ratatui::crossterm::event::KeyCode;
use support::{
    LOAD, NEW_GAME, SAVE, Sandbox, choose, hero_is_in, play, screen, state, winning_script,
};

#[test]
fn a_script_wins_alike_with_loaded_and_compiled_enemies() {
    let sandbox = Sandbox::new();
    let script = winning_script(sandbox.start());
    let (mut loaded, mut compiled) = (sandbox.start(), sandbox.start_with(&Source::Compiled));
    assert!(play(&mut loaded, &script) == play(&mut compiled, &script), "the traces differ");
    assert_eq!(loaded.game().world().outcome, Some(Outcome::Won));
    assert!(screen(&loaded).contains("You have won!"));
}

#[test]
fn the_boss_takes_its_children_with_it() {
    let sandbox = Sandbox::new();
    let script = winning_script(sandbox.start());
    let (last_blow, mut app) = (script.len() - 1, sandbox.start());
    let has_storm =
        |app: &App| app.game().runtime().machines().any(|machine| machine.is_in("Raging"));
    play(&mut app, &script[..last_blow]);
    assert!(has_storm(&app));
    play(&mut app, &script[last_blow..]);
    assert!(!has_storm(&app));
}

#[test]
fn a_hero_who_does_not_fight_loses_and_can_start_again() {
    let mut app = Sandbox::new().start_with(&Source::Compiled);
    let start = app.game().world().clone();
    play(&mut app, &("d..".repeat(8) + &".".repeat(2000)));
    assert_eq!(app.game().world().outcome, Some(Outcome::Lost));
    choose(&mut app, NEW_GAME);
    assert_eq!((app.game().world(), app.game().var(HERO, "hp")), (&start, Some(12)));
}

#[test]
fn early_presses_are_buffered_into_a_combo() {
    let mut app = Sandbox::new().start_with(&Source::Compiled);
    play(&mut app, "jj....");
    assert!(hero_is_in(&app, "Cross"));
    play(&mut app, "j.....");
    assert!(hero_is_in(&app, "Whirl"));
}

#[test]
fn a_dodge_cancels_an_attack_and_then_has_to_cool_down() {
    let mut app = Sandbox::new().start_with(&Source::Compiled);
    play(&mut app, "aj ");
    assert!(hero_is_in(&app, "Dodging") && hero_is_in(&app, "Ready"));
    play(&mut app, ".......... ");
    assert!(!hero_is_in(&app, "Dodging"));
}

#[test]
fn the_menu_stops_time() {
    let mut app = Sandbox::new().start_with(&Source::Compiled);
    let before = state(&app);
    play(&mut app, "p....j....");
    assert!(state(&app) == before);
    play(&mut app, "p");
    assert!(state(&app) != before);
}

#[test]
fn a_save_from_the_boss_fight_goes_on_alike_in_either_engine() {
    let sandbox = Sandbox::new();
    let script = winning_script(sandbox.start());
    let (before, after) = script.split_at(script.len() - 100);
    let mut app = sandbox.start();
    play(&mut app, before);
    choose(&mut app, SAVE);
    let expected = play(&mut app, after);
    for mut later in [sandbox.start(), sandbox.start_with(&Source::Compiled)] {
        choose(&mut later, LOAD);
        assert!(play(&mut later, after) == expected, "{}", screen(&later));
    }
}

#[test]
fn a_rewind_goes_back_two_seconds_and_replays_alike() {
    let sandbox = Sandbox::new();
    let script = winning_script(sandbox.start());
    let (before, after) = script.split_at(script.len() - 60);
    let mut app = sandbox.start();
    play(&mut app, before);
    let expected = play(&mut app, after);
    play(&mut app, &format!("r{}", ".".repeat(19)));
    assert!(play(&mut app, after) == expected, "the traces differ");
}

#[test]
fn an_edit_to_the_shared_file_reaches_every_running_enemy() {
    let sandbox = Sandbox::new();
    let mut app = sandbox.start();
    let awake =
        |app: &App| app.game().runtime().machines().filter(|enemy| enemy.is_in("Fighting")).count();
    assert_eq!(awake(&app), 0);
    sandbox.edit(&mut app, "common.snbt", "distance <= sight", "distance <= sight * 100");
    play(&mut app, ".");
    assert_eq!(awake(&app), app.game().world().bodies.len() - 2, "all but the hero and the boss");
}

#[test]
fn a_rewind_past_an_edit_keeps_the_edit() {
    let sandbox = Sandbox::new();
    let mut app = sandbox.start();
    play(&mut app, ".....");
    sandbox.edit(&mut app, "common.snbt", "distance <= sight", "distance <= sight * 100");
    play(&mut app, &format!("r{}", ".".repeat(22)));
    assert!(app.game().runtime().now() < 5);
    assert!(app.game().runtime().machines().any(|enemy| enemy.is_in("Fighting")));
}

#[test]
fn a_broken_edit_is_shown_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let script = winning_script(sandbox.start());
    let mut app = sandbox.start();
    sandbox.edit(&mut app, "common.snbt", "to: Dying", "to: Dyign");
    assert!(screen(&app).contains("Dyign"), "{}", screen(&app));
    assert!(play(&mut app, &script) == play(&mut sandbox.start_with(&Source::Compiled), &script));
}

#[test]
fn a_damaged_save_is_refused_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let mut app = sandbox.start();
    choose(&mut app, SAVE);
    let good = fs::read_to_string(sandbox.save_path()).unwrap();
    play(&mut app, "s...s");
    let before = state(&app);
    for damaged in [
        &good[..100],
        &good.replace("Lurking", "Gone"),
        &good.replace(r#""x":2,"#, r#""x":32767,"#),
    ] {
        fs::write(sandbox.save_path(), damaged).unwrap();
        choose(&mut app, LOAD);
        assert!(screen(&app).contains("cannot load"));
        assert!(state(&app) == before);
    }
}

#[test]
fn a_save_that_fails_says_so() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.save_path()).unwrap();
    let mut app = sandbox.start();
    choose(&mut app, SAVE);
    assert!(screen(&app).contains("cannot save"));
}

#[test]
fn a_missing_file_is_named() {
    let error = dungeon::Game::new(&Source::Files("nowhere".into())).unwrap_err();
    assert!(format!("{error:#}").contains("goblin.snbt"), "{error:#}");
}

#[test]
fn a_terminal_of_any_size_can_be_drawn() {
    let mut app = Sandbox::new().start_with(&Source::Compiled);
    app.press(KeyCode::Esc);
    assert_eq!(support::draw(&app, 0, 0), "");
    assert!(support::draw(&app, 40, 10).contains("too small"));
    assert!(support::draw(&app, 80, 24).contains("> Resume <"));
}
