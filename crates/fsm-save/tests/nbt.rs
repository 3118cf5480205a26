//! Saves as NBT.

use std::collections::BTreeMap;

use fsm_save::{MachineSnapshot, SavedMachine};

#[test]
fn an_attachment_is_read_back() {
    let notes = BTreeMap::from([("data".to_owned(), vec![Some(1), None])]);
    let mut snapshot = MachineSnapshot::of("Door", Ok(SavedMachine::default())).unwrap();
    snapshot.attach(&notes).unwrap();

    let read = MachineSnapshot::from_value(&snapshot.to_value().unwrap()).unwrap();
    assert_eq!(read.attached().unwrap(), Some(notes));
}
