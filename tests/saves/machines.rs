//! Machines that run on their own.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fsm_runtime::save::Save;
use fsm_runtime::{Runtime, Status, fsm};

use crate::formats::Format;
use crate::game::{Courier, CourierSignal, CourierState, World};

#[test]
fn a_paused_state_keeps_its_data_and_its_computed_delays() {
    let world = &mut &World::default();
    let mut courier = Courier::start(world);
    courier.emit(CourierSignal::Give(20), world);
    (0..7).for_each(|_| courier.tick(world));
    courier.emit_named("pause", world);
    for format in Format::ALL {
        let mut restored = Courier::restore(&format.carry(&courier.snapshot().unwrap())).unwrap();
        assert_eq!(restored, courier);
        assert_eq!(restored.state_data().chatting.as_deref(), Some("hello"));
        restored.emit_named("poke", world);
        assert_eq!(
            (restored.state_data().carrying, restored.ticks_until_due()),
            (Some(20), Some(3))
        );
        (0..16).for_each(|_| restored.tick(world));
        assert_eq!(
            (restored.state(), &*restored.data().parcels),
            (CourierState::Waiting, &[20][..])
        );
    }
}

fsm! {
    #[fsm(machine(derive(serde::Serialize, serde::Deserialize)))]
    Fuse for u64 {
        initial: Burning,
        states: [
            { name: Burning, transitions: [
                { after: |cx| **cx, to: Bang },
                { on: Light, to: Bang },
                { on: Jam, internal: true, action: |_| jam() },
            ] },
            { name: Bang, data: u8 = 9, final: true },
        ],
    }
}

fn jam() {
    resume_unwind(Box::new("jam"));
}

#[test]
fn a_delay_that_never_comes_is_kept() {
    let fuse = Fuse::start(&mut { u64::MAX });
    for format in Format::ALL {
        assert_eq!(Fuse::restore(&format.carry(&fuse.snapshot().unwrap())).unwrap(), fuse);
    }
}

#[test]
fn a_stopped_machine_stays_stopped() {
    let [mut ended, mut cancelled] = [(); 2].map(|()| Fuse::start(&mut 5));
    ended.emit(FuseSignal::Light, &mut 5);
    cancelled.cancel(&mut 5);
    let mut runtime = Runtime::<u64>::new();
    runtime.register(Fuse::TEMPLATE);
    for (fuse, status) in [(ended, Status::Ended), (cancelled, Status::Cancelled)] {
        let restored: Fuse = serde_json::from_str(&serde_json::to_string(&fuse).unwrap()).unwrap();
        assert_eq!((restored.status(), &restored), (status, &fuse));
        let error = runtime.restore_machine("fuse", &fuse.snapshot().unwrap()).unwrap_err();
        assert!(error.to_string().contains("it has stopped"), "{error}");
    }
}

#[test]
fn a_machine_that_a_panic_has_torn_is_not_saved() {
    let mut fuse = Fuse::start(&mut 5);
    catch_unwind(AssertUnwindSafe(|| fuse.emit(FuseSignal::Jam, &mut 5))).unwrap_err();
    assert!(fuse.snapshot().unwrap_err().to_string().contains("a hook panicked"));
}
