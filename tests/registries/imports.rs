//! Templates that import parts from files and from storage.

use std::fs;
use std::path::Path;

use fsm_runtime::template::{Rule, files, snbt, validate};
use fsm_runtime::{LiveTemplate, Orphans, Runtime};

use crate::disk::{MOST_POLLS, PAUSE, wait_for, write};

const LAMP: &str = "test:fsm lamp";

fn lamp(import: &str) -> String {
    format!("{{ import: ['{import}'], endless: true, use: blink }}")
}

fn blink(ticks: u32) -> String {
    format!(
        "{{ parts: {{ blink: {{ initial: lit, states: [{{ name: lit, transitions: [{{ after: {ticks}, to: lit }}] }}] }} }} }}"
    )
}

fn refusal(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), files);
    let problem = files::read(folder.path().join(files[0].0)).unwrap().template(None).unwrap_err();
    problem.to_string().replace(&format!("{}/", folder.path().display()), "")
}

#[test]
fn a_file_that_is_reached_twice_is_brought_in_once() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        &[
            (
                "lamp.snbt",
                "{ import: ['lib/a.snbt', 'lib/../blink.snbt'], endless: true, use: blink }",
            ),
            ("lib/a.snbt", "{ import: '../blink.snbt' }"),
            ("blink.snbt", &blink(3)),
        ],
    );
    let template = files::read(folder.path().join("lamp.snbt")).unwrap().template(None).unwrap();
    assert_eq!(validate(&template).to_string(), "");
}

#[test]
fn a_missing_file_and_a_cycle_come_with_the_chain_that_led_there() {
    let missing = refusal(&[("lamp.snbt", &lamp("a.snbt")), ("a.snbt", "{ import: ['b.snbt'] }")]);
    assert!(
        missing
            .starts_with("a.snbt:1:12: error[invalid-import]: this cannot be imported: `b.snbt`"),
        "{missing}"
    );
    assert!(missing.contains("(`lamp.snbt` imports `a.snbt`)"), "{missing}");
    let cycle =
        refusal(&[("lamp.snbt", &lamp("a.snbt")), ("a.snbt", "{ import: ['./lamp.snbt'] }")]);
    assert!(
        cycle.contains("would never end: `lamp.snbt` imports `a.snbt` imports `./lamp.snbt`"),
        "{cycle}"
    );
    let empty = refusal(&[("lamp.snbt", &lamp("a.snbt")), ("a.snbt", "{ prats: {} }")]);
    assert!(empty.contains("`a.snbt` has no `parts`"), "{empty}");
    assert!(refusal(&[("lamp.snbt", &lamp("."))]).contains("not an ordinary file"));
}

#[test]
fn a_key_that_an_import_would_lose_is_an_error() {
    let beside = |keys: &str| blink(3).replacen('{', &format!("{{ {keys},"), 1);
    for (keys, expected) in [
        ("vars: { n: 0 }", "so `vars` would have no effect"),
        ("never: [{ in: lit }]", "so `never` would have no effect"),
        ("imports: ['b.snbt']", "there is no key `imports`"),
    ] {
        let problem = refusal(&[("lamp.snbt", &lamp("a.snbt")), ("a.snbt", &beside(keys))]);
        assert!(
            problem.starts_with("a.snbt:1:3: error") && problem.contains(expected),
            "{problem}"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let template = beside("vars: { n: 0 }, use: blink");
    write(folder.path(), &[("lamp.snbt", &lamp("a.snbt")), ("a.snbt", &template)]);
    assert!(files::read(folder.path().join("lamp.snbt")).unwrap().template(None).is_ok());
}

#[test]
fn a_misspelt_import_is_named_beside_the_part_that_it_hides() {
    let problems =
        validate(&snbt::parse("test", lamp("a.snbt").replace("import", "imports")).unwrap());
    let rules: Vec<_> = problems.iter().map(|it| it.rule).collect();
    assert_eq!(rules, [Rule::UnknownKey, Rule::UnknownPart]);
    assert!(problems.to_string().contains("did you mean `import`?"), "{problems}");
}

#[test]
fn a_function_imports_addresses_and_never_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let function = |import| {
        let set = "data modify storage test:fsm";
        format!("{set} common set value {}\n{set} lamp set value {}", blink(3), lamp(import))
    };
    write(
        folder.path(),
        &[
            ("near.mcfunction", &function("test:fsm common")),
            ("far.mcfunction", &function("blink.snbt")),
            ("blink.snbt", &blink(3)),
        ],
    );
    let check =
        |name| validate(&files::read(folder.path().join(name)).unwrap().template(None).unwrap());
    assert_eq!(check("near.mcfunction").to_string(), "");
    assert_eq!(check("far.mcfunction")[0].rule, Rule::InvalidImport);

    let mut runtime = Runtime::<()>::new();
    runtime.load_pack(&files::read(folder.path().join("near.mcfunction")).unwrap()).unwrap();
    runtime.init("old", LAMP, &mut ()).unwrap();
    let slower = snbt::parse("slower", blink(9)).unwrap();
    runtime.storage_mut().set(&"test:fsm common".parse().unwrap(), slower).unwrap();
    runtime.init("new", LAMP, &mut ()).unwrap();
    assert_eq!(
        ["old", "new"].map(|name| runtime.machine(name).unwrap().ticks_until_due()),
        [Some(3), Some(9)]
    );

    // The machine whose part has been replaced takes its own along.
    let mut restored = Runtime::<()>::new();
    *restored.storage_mut() = runtime.storage().clone();
    restored.restore(&runtime.snapshot().unwrap()).unwrap();
    assert_eq!(
        ["old", "new"].map(|name| restored.machine(name).unwrap().ticks_until_due()),
        [Some(3), Some(9)]
    );
}

#[test]
fn an_edit_to_an_imported_file_reloads_the_template() {
    let (folder, mut runtime) = (tempfile::tempdir().unwrap(), Runtime::<()>::new());
    write(folder.path(), &[("lamp.snbt", &lamp("lib/blink.snbt")), ("lib/blink.snbt", &blink(3))]);
    let mut live =
        LiveTemplate::new(LAMP, folder.path().join("lamp.snbt"), Orphans::Refuse).unwrap();
    live.reload(&mut runtime, &mut ()).unwrap();
    runtime.init("lamp", LAMP, &mut ()).unwrap();
    let mut save = |text: &str| {
        // As a switch of branches does, this replaces the folder.
        let _ = fs::remove_dir_all(folder.path().join("lib"));
        if !text.is_empty() {
            write(folder.path(), &[("lib/blink.snbt", text)]);
        }
        let outcome = wait_for(|| live.poll(&mut runtime, &mut ()));
        (outcome.is_ok(), runtime.machine("lamp").unwrap().ticks_until_due())
    };
    assert_eq!(save("{ parts: "), (false, Some(3)));
    assert_eq!(save(&blink(9)), (true, Some(9)));
    assert_eq!(save(""), (false, Some(9)));
    assert_eq!(save(&blink(7)), (true, Some(7)));
    assert_eq!(save(&blink(5)), (true, Some(5)));
}

#[test]
fn templates_that_share_a_file_are_all_reloaded_or_none() {
    let (folder, mut runtime) = (tempfile::tempdir().unwrap(), Runtime::<()>::new());
    let blink = |key, ticks| {
        let transition = format!("{{ after: '{key} * {ticks}', to: lit }}");
        format!(
            "{{ parts: {{ blink: {{ params: {{ {key}: 1 }}, initial: lit, states: [{{ name: lit, transitions: [{transition}] }}] }} }} }}"
        )
    };
    let slow = |key| lamp("../blink.snbt").replace("use:", &format!("with: {{ {key}: 10 }}, use:"));
    let files = [("fast", "fast.snbt"), ("slow", "sub/slow.snbt")];
    write(folder.path(), &[(files[0].1, &lamp("blink.snbt")), (files[1].1, &slow("pace"))]);
    write(folder.path(), &[("blink.snbt", &blink("pace", 2))]);
    let [mut fast, mut other] = files.map(|(name, path)| {
        let uses = format!("test:fsm {name}");
        let mut live = LiveTemplate::new(&uses, folder.path().join(path), Orphans::Refuse).unwrap();
        live.reload(&mut runtime, &mut ()).unwrap();
        runtime.init(name, &uses, &mut ()).unwrap();
        live
    });
    let delays = |runtime: &Runtime<()>| {
        files.map(|(name, _)| runtime.machine(name).unwrap().ticks_until_due().unwrap())
    };
    let start = runtime.storage().clone();
    runtime.start_recording().unwrap();

    write(folder.path(), &[("blink.snbt", &blink("pace", 3))]);
    fast.reload(&mut runtime, &mut ()).unwrap();
    assert_eq!(delays(&runtime), [3, 30]);
    assert_eq!(other.poll(&mut runtime, &mut ()).unwrap().unwrap().moved, 1);

    write(folder.path(), &[("blink.snbt", &blink("rate", 4))]);
    let error = fast.reload(&mut runtime, &mut ()).unwrap_err().to_string();
    assert!(error.contains("`test:fsm slow` is refused"), "{error}");
    assert_eq!(delays(&runtime), [3, 30]);

    write(folder.path(), &[(files[1].1, &slow("rate"))]);
    other.reload(&mut runtime, &mut ()).unwrap();
    assert_eq!(delays(&runtime), [4, 40]);

    let (recording, mut again) = (runtime.stop_recording().unwrap(), Runtime::<()>::new());
    *again.storage_mut() = start;
    again.replay(&recording).unwrap().finish(&mut ()).unwrap();
    assert_eq!(delays(&again), [4, 40]);

    drop(other);
    write(folder.path(), &[("blink.snbt", &blink("pace", 5))]);
    fast.reload(&mut runtime, &mut ()).unwrap();
    assert_eq!(delays(&runtime), [5, 40]);
}

/// Three live templates that import `blink.snbt`. Only the last has a machine.
fn sharers(folder: &Path, runtime: &mut Runtime<()>) -> [LiveTemplate; 3] {
    write(folder, &[("blink.snbt", &blink(3))]);
    let all = ["a", "b", "c"].map(|name| {
        let (uses, path) = (format!("test:fsm {name}"), format!("{name}.snbt"));
        write(folder, &[(&path, &lamp("blink.snbt"))]);
        let mut live = LiveTemplate::new(&uses, folder.join(path), Orphans::Refuse).unwrap();
        live.reload(runtime, &mut ()).unwrap();
        live
    });
    runtime.init("lamp", "test:fsm c", &mut ()).unwrap();
    all
}

#[test]
fn one_save_of_a_shared_file_reloads_each_template_once() {
    let (folder, mut runtime) = (tempfile::tempdir().unwrap(), Runtime::<()>::new());
    let mut all = sharers(folder.path(), &mut runtime);
    for ticks in [9, 5] {
        write(folder.path(), &[("blink.snbt", &blink(ticks))]);
        let (mut reloads, mut quiet_polls) = ([0; 3], 0);
        while quiet_polls < if reloads.contains(&0) { MOST_POLLS } else { 30 } {
            std::thread::sleep(PAUSE);
            quiet_polls += 1;
            for (live, count) in all.iter_mut().zip(&mut reloads) {
                if live.poll(&mut runtime, &mut ()).transpose().unwrap().is_some() {
                    (*count, quiet_polls) = (*count + 1, 0);
                }
            }
        }
        assert_eq!(reloads, [1; 3]);
    }
}

#[test]
fn a_shared_edit_that_an_orphan_refuses_names_its_template() {
    let (folder, mut runtime) = (tempfile::tempdir().unwrap(), Runtime::<()>::new());
    let mut all = sharers(folder.path(), &mut runtime);
    let state = runtime.machine("lamp").unwrap().state().rsplit('.').next().unwrap().to_owned();
    write(folder.path(), &[("blink.snbt", &blink(3).replace(&format!(": {state}"), ": other"))]);
    let error = all[0].reload(&mut runtime, &mut ()).unwrap_err().to_string();
    assert!(error.starts_with("`test:fsm c` shares the edit, and cannot take it: the "), "{error}");
}
