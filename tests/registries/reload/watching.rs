//! Reloading from files as they change.

use std::fs;
use std::path::Path;

use fsm_runtime::template::{Watcher, files};
use fsm_runtime::{LiveTemplate, Orphans};

use super::{LONGER, RENAMED, two_lamps};
use crate::disk::wait_for;
use crate::game::{Game, LAMP};

#[test]
fn the_watcher_follows_a_file_through_saves_by_rename() {
    let folder = tempfile::tempdir().unwrap();
    let [lamp, draft] = ["lamp.snbt", ".lamp.snbt.swp"].map(|name| folder.path().join(name));
    fs::write(&lamp, LONGER).unwrap();
    let mut watcher = Watcher::new([&lamp]).unwrap();
    for text in [RENAMED, LONGER] {
        fs::write(&draft, text).unwrap();
        fs::rename(&draft, &lamp).unwrap();
        watcher.wait();
        assert_eq!(fs::read_to_string(&lamp).unwrap(), text);
    }
    let missing = Watcher::new([folder.path().join("nowhere/lamp.snbt")]).unwrap_err();
    assert!(missing.to_string().contains("nowhere"), "{missing}");
}

#[cfg(unix)]
#[test]
fn the_watcher_goes_on_when_a_folder_is_replaced_or_a_link_is_pointed_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    let release = |name: &str| {
        fs::create_dir_all(at(name).join("ai")).unwrap();
        fs::write(at(name).join("ai/lamp.snbt"), LONGER).unwrap();
    };
    let swap = |target: &str| {
        fs::rename(at(target), at(&format!("{target}.old").replace('/', "."))).unwrap();
        release("new");
        fs::rename(at(&target.replace("one", "new")), at(target)).unwrap();
    };
    let point = |target: &str| {
        std::os::unix::fs::symlink(target, at("link")).unwrap();
        fs::rename(at("link"), at("current")).unwrap();
    };
    release("one");
    release("two");
    point("one");
    let mut watcher = Watcher::new([at("current/ai/lamp.snbt")]).unwrap();
    let changes: [&dyn Fn(); 3] = [&|| swap("one/ai"), &|| swap("one"), &|| point("two")];
    for change in changes {
        let edit = || fs::write(at("current/ai/lamp.snbt"), RENAMED).unwrap();
        for step in [change, &edit] {
            step();
            wait_for(|| watcher.has_changed().then_some(()));
        }
    }
}

#[test]
fn a_live_template_reports_a_broken_edit_and_takes_the_next_good_one() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), two_lamps());
    let file = folder.path().join("lamp.snbt");
    let mut live = LiveTemplate::new(LAMP, &file, Orphans::Refuse).unwrap();
    let mut save = |game: &mut Game, text: &str| {
        fs::write(&file, text).unwrap();
        wait_for(|| live.poll(&mut game.runtime, &mut game.world))
    };
    let error = save(&mut game, &LONGER.replace("off, states", "off states")).unwrap_err();
    assert!(error.to_string().contains("lamp.snbt:1:"), "{error}");
    assert_eq!(game.runtime.machine("a").unwrap().ticks_until_due(), Some(1));
    assert_eq!(save(&mut game, LONGER).unwrap().moved, 2);
    assert_eq!(game.runtime.machine("a").unwrap().ticks_until_due(), Some(3));
}

#[test]
fn the_first_poll_reads_the_file() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), two_lamps());
    let file = folder.path().join("lamp.snbt");
    fs::write(&file, RENAMED).unwrap();
    let mut live = LiveTemplate::new(LAMP, &file, Orphans::Refuse).unwrap();
    live.set_reload(Orphans::Cancel);
    assert_eq!(live.poll(&mut game.runtime, &mut game.world).unwrap().unwrap().orphaned, 1);
    assert_eq!(game.heard(), ["cancelled"]);
}

#[test]
fn a_reload_by_a_poll_is_recorded() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), two_lamps());
    let file = folder.path().join("lamp.snbt");
    fs::write(&file, LONGER).unwrap();
    game.runtime.start_recording().unwrap();
    let mut live = LiveTemplate::new(LAMP, &file, Orphans::Refuse).unwrap();
    live.poll(&mut game.runtime, &mut game.world).unwrap().unwrap();
    game.tick(9);
    let (recording, mut later) = (game.runtime.stop_recording().unwrap(), Game::new());
    later.runtime.replay(&recording).unwrap().finish(&mut later.world).unwrap();
    assert_eq!([game.heard(), later.heard()], [["gone"], ["gone"]]);
}

#[test]
fn a_reload_on_request_is_recorded() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), two_lamps());
    let file = folder.path().join("lamp.snbt");
    fs::write(&file, LONGER).unwrap();
    let mut live = LiveTemplate::new(LAMP, &file, Orphans::Refuse).unwrap();
    game.runtime.start_recording().unwrap();
    assert!(!live.reload(&mut game.runtime, &mut game.world).unwrap().spoils_recording);
    game.tick(3);
    let (recording, mut other) = (game.runtime.stop_recording().unwrap(), Game::new());
    other.runtime.replay(&recording).unwrap().finish(&mut other.world).unwrap();
    assert_eq!([game.heard(), other.heard()], [["gone"], ["gone"]]);
}

fn write_pack(pack: &Path, greeting: &str) {
    let functions = pack.join("data/test/function");
    let template =
        "{ initial: a, states: [{ name: a, on_enter: 'function test:greet', final: true }] }";
    fs::create_dir_all(&functions).unwrap();
    fs::write(pack.join("pack.mcmeta"), r#"{"pack":{"pack_format":48}}"#).unwrap();
    fs::write(functions.join("greet.mcfunction"), format!("say {greeting}")).unwrap();
    let setup = format!("data modify storage test:fsm all.greeter set value {template}");
    fs::write(functions.join("setup.mcfunction"), setup).unwrap();
}

#[test]
fn a_live_pack_brings_its_functions_and_leaves_other_templates_alone() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Game::new());
    let write_pack = |greeting: &str| write_pack(&folder.path().join("pack"), greeting);
    write_pack("hello");
    game.store("test:fsm all.lamp", LONGER);
    let pack = files::read(folder.path().join("pack")).unwrap();
    game.runtime.load_pack(&pack).unwrap();
    game.init("lamp", "test:fsm all.lamp").unwrap();

    let mut live =
        LiveTemplate::new("test:fsm all.greeter", folder.path().join("pack"), Orphans::Refuse)
            .unwrap();
    let mut watcher = Watcher::new([folder.path().join("pack")]).unwrap();
    fs::remove_dir_all(folder.path().join("pack")).unwrap();
    write_pack("howdy");
    watcher.wait();
    write_pack("good day");
    watcher.wait();
    live.reload(&mut game.runtime, &mut game.world).unwrap();
    game.init("greeter", "test:fsm all.greeter").unwrap();
    assert_eq!(game.heard(), ["good day"]);
}

#[test]
fn a_live_pack_says_so_when_its_functions_spoil_a_recording() {
    for (greeting, spoils) in [("hello", false), ("howdy", true)] {
        let (folder, mut game) = (tempfile::tempdir().unwrap(), Game::new());
        let pack = folder.path().join("pack");
        write_pack(&pack, "hello");
        game.runtime.load_pack(&files::read(&pack).unwrap()).unwrap();
        let mut live = LiveTemplate::new("test:fsm all.greeter", &pack, Orphans::Refuse).unwrap();
        game.runtime.start_recording().unwrap();
        write_pack(&pack, greeting);
        let reloaded = live.reload(&mut game.runtime, &mut game.world).unwrap();
        assert_eq!(reloaded.spoils_recording, spoils);
        assert_eq!(reloaded.to_string().contains("spoils the recording"), spoils);
        assert_eq!(game.runtime.stop_recording().is_err(), spoils);
    }
}
