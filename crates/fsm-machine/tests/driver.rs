//! What an owner of its own machines relies on.

use fsm_runtime::drive::{Children, Driver};
use fsm_runtime::template::snbt;
use fsm_runtime::{Bindings, LoadedTemplate, Reload};

fn load(text: &str) -> LoadedTemplate<(), u32> {
    LoadedTemplate::new(&snbt::parse("test.snbt", text).unwrap(), &Bindings::new()).unwrap()
}

#[test]
fn the_states_of_a_part_keep_their_children_when_the_state_that_uses_it_is_renamed() {
    const FENCER: &str = "{ initial: slash, endless: true,
        parts: { attack: { initial: windup, states: [{ name: windup }] } },
        states: [{ name: slash, use: attack, transitions: [{ on: stop, to: slash }] }] }";
    let (mut fencer, mut children) = (Driver::loaded(&load(FENCER), 0), Children::default());
    fencer.start(&mut (), &1).unwrap();
    children.add("slash.windup", "spark");

    let reload = Reload::default().rename_state("slash", "cut");
    let entered = fencer.reload(&load(&FENCER.replace("slash", "cut")), &reload, 0).unwrap();
    let dismissed = children.reload(&reload, &entered.unwrap(), fencer.view().by_name());
    assert_eq!(dismissed, [""; 0]);
    assert_eq!(children.groups()[0].state, "cut.windup");
}

#[test]
fn time_goes_on_after_the_longest_advance() {
    const DOOR: &str = "{ initial: shut, endless: true, states: [
        { name: shut, transitions: [{ on: push, to: open }] },
        { name: open, transitions: [{ after: 20, to: shut }] },
    ] }";
    let mut door = Driver::loaded(&load(DOOR), 0);
    for _ in 0..2 {
        door.advance(u64::MAX, &mut (), &1).unwrap();
        door.emit("push", &mut (), &1).unwrap();
        (0..19).for_each(|_| door.tick(&mut (), &1).unwrap());
        assert_eq!(door.view().state(), "open");
        door.advance(1, &mut (), &1).unwrap();
        assert_eq!(door.view().state(), "shut");
    }
}
