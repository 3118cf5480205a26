//! Awkward data, in every format.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::net::Ipv4Addr;

use fsm_runtime::save::{Problem, Save};
use fsm_runtime::{Runtime, fsm};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::formats::Format;

fsm! {
    pub(crate) Holder<T> for () where T: Serialize + DeserializeOwned {
        data: T,
        initial: Holding,
        states: [{ name: Holding, transitions: [{ on: Drop, to: Done }] }, { name: Done, final: true }],
    }
}

/// It compares what `Debug` prints, which tells NaN, and 0 from -0.
#[track_caller]
fn assert_survives<T: Serialize + DeserializeOwned + Debug>(data: T) {
    let expected = format!("{data:?}");
    let save = Holder::with_data(data).start(&mut ()).snapshot().unwrap();
    for format in Format::ALL {
        let restored = Holder::<T>::restore(&format.carry(&save)).unwrap();
        assert_eq!(format!("{:?}", restored.data()), expected, "{format:?}");
    }
}

type Label = &'static str;

fsm_runtime::fsm! { Named for () { initial: A, endless: true, data: Label, states: [{ name: A, transitions: [{ on: Go, to: A }] }] } }

fsm_runtime::fsm! {
    Titled for () {
        initial: A,
        endless: true,
        data: std::borrow::Cow<'static, str>,
        states: [{ name: A, transitions: [{ on: Go, to: A }] }],
    }
}

#[test]
fn data_that_could_not_be_restored_without_borrowing_is_refused() {
    let refusal = Named::with_data("x").start(&mut ()).snapshot().unwrap_err().to_string();
    assert!(refusal.contains("use an owned type or a `Cow`"), "{refusal}");
    let titled = Titled::with_data("x".into()).start(&mut ());
    assert_eq!(Titled::restore(&titled.snapshot().unwrap()).unwrap(), titled);
}

#[test]
fn numbers_are_exact() {
    assert_survives([f64::NAN, f64::INFINITY, -0.0, 0.1, 1.0, 5e-324, f64::MAX]);
    assert_survives([f32::NAN, f32::NEG_INFINITY, -0.0, 0.1, f32::MIN_POSITIVE]);
    assert_survives(f64::from(0.1_f32));
    assert_survives([0, 1, u64::from(u32::MAX), u64::MAX]);
    assert_survives((i64::MIN, -1_i8, u128::MAX, i128::MIN, 1_u128, -1 - i128::from(u64::MAX)));
}

#[test]
fn empty_and_false_things_are_kept() {
    assert_survives(());
    assert_survives(false);
    assert_survives(None::<u8>);
    assert_survives(String::new());
    assert_survives(Vec::<u8>::new());
    assert_survives(BTreeMap::<String, u8>::new());
    assert_survives(BTreeMap::from([("no".to_owned(), (false, None::<u8>, [(); 0]))]));
    assert_survives(vec![Some(vec![true]), None, Some(vec![])]);
}

#[derive(Debug, Serialize, Deserialize)]
struct Shield;

#[test]
fn something_that_holds_nothing_is_not_nothing() {
    assert_survives([Some(None::<u8>), Some(Some(0)), None]);
    assert_survives([Some(Shield), None]);
    assert_survives([Some(Some(())), Some(None), None]);
}

#[test]
fn any_key_is_kept() {
    assert_survives(BTreeMap::from([(1, 'a'), (-2, 'b')]));
    assert_survives(BTreeMap::from([((1, true), 0.5)]));
    for key in ["$cbor", "", "data", "entity", "version", "a b.\"c\""] {
        assert_survives(BTreeMap::from([(key.to_owned(), vec![1_u8])]));
    }
}

#[test]
fn any_text_is_kept() {
    assert_survives("żółć 🦀 \0 \\ \" ' \n \r\n \u{feff} \u{2028} true 1b".to_owned());
    assert_survives(["true", "1b", "0.5", "[B;]"].map(String::from));
    assert_survives("long ".repeat(2000));
}

#[derive(Debug, Serialize, Deserialize)]
enum Order {
    Halt,
    Wait(u8),
    Walk(f32, f32),
    Then { next: Box<Order> },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Server { port: u16, name: Option<String> },
    Peer { address: Ipv4Addr },
}

#[test]
fn enums_and_compact_forms_are_kept() {
    assert_survives([Order::Halt, Order::Wait(1), Order::Walk(0.1, 2.0)]);
    assert_survives(Tagged::Server { port: 1, name: None });
    assert_survives(Tagged::Peer { address: Ipv4Addr::LOCALHOST });
    assert_survives((Ipv4Addr::LOCALHOST, c"bytes".to_owned(), Ok::<u8, ()>(1)));
}

/// It does not write all that it reads.
#[derive(Debug, Serialize, Deserialize)]
struct Lopsided {
    #[serde(skip_serializing)]
    #[expect(dead_code, reason = "it only has to be deserialized")]
    health: u8,
}

#[test]
fn data_that_could_not_be_read_is_not_written() {
    let error = Holder::with_data(Lopsided { health: 1 }).start(&mut ()).snapshot().unwrap_err();
    let message = error.to_string();
    assert!(
        message.contains("Lopsided") && message.contains("missing field `health`"),
        "{message}"
    );
}

fn chain(length: usize) -> Order {
    (0..length).fold(Order::Halt, |next, _| Order::Then { next: Box::new(next) })
}

#[test]
fn deep_data_is_read_back_or_else_not_written() {
    assert_survives(chain(100));
    let error = Holder::with_data(chain(200)).start(&mut ()).snapshot().unwrap_err();
    assert_eq!(
        error.to_string(),
        "template `Holder`: cannot write a `saves::data::Order`: it is nested more than 256 deep"
    );
}

#[test]
fn a_machine_can_be_the_data_of_another() {
    #[derive(Debug, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Brain {
        Simple { machine: Holder<u8> },
    }
    assert_survives(Holder::with_data(7_u8).start(&mut ()));
    assert_survives(Brain::Simple { machine: Holder::with_data(7).start(&mut ()) });
}

#[test]
fn data_of_another_type_is_refused() {
    let save = Holder::with_data("seven".to_owned()).start(&mut ()).snapshot().unwrap();
    let error = Holder::<u8>::restore(&save).unwrap_err();
    assert!(error.to_string().starts_with("template `Holder`: cannot read a `u8`: "), "{error}");
}

#[test]
fn instances_of_a_generic_machine_need_addresses() {
    let mut runtime = Runtime::<()>::new();
    let small = runtime.init("small", Holder::with_data(1_u8), &mut ()).unwrap();
    let large = runtime.init("large", Holder::with_data(1_u64 << 40), &mut ()).unwrap();
    let Err(fsm_runtime::Error::Save(error)) = runtime.snapshot() else { panic!() };
    assert_eq!((error.problem(), error.template()), (&Problem::AmbiguousTemplate, Some("Holder")));

    let mut later = Runtime::<()>::new();
    for runtime in [&mut runtime, &mut later] {
        runtime.register_at("test:holder small", Holder::<u8>::TEMPLATE);
        runtime.register_at("test:holder large", Holder::<u64>::TEMPLATE);
    }
    later.restore(&runtime.snapshot().unwrap()).unwrap();
    assert_eq!(
        (*later.get(small).unwrap().data(), *later.get(large).unwrap().data()),
        (1, 1 << 40)
    );
}

#[derive(Default)]
struct Socket;

fsm! {
    Link for () {
        data: Socket,
        initial: Up,
        states: [{ name: Up, transitions: [{ on: Close, to: Down }] }, { name: Down, final: true }],
    }
}

#[test]
fn data_that_cannot_be_saved_or_copied_is_named_while_a_machine_has_it() {
    let mut runtime = Runtime::<()>::new();
    runtime.init("uplink", Link::TEMPLATE, &mut ()).unwrap();
    let expected = "template `Link`, global machine `uplink`: cannot save a `saves::data::Socket`";
    for error in [runtime.snapshot().unwrap_err(), runtime.checksum().unwrap_err()] {
        assert!(error.to_string().starts_with(expected), "{error}");
    }
    let error = runtime.checkpoint().unwrap_err().to_string();
    assert!(
        error.starts_with("`Link` cannot be in a checkpoint: its data is not `Clone`"),
        "{error}"
    );

    runtime.cancel("uplink", &mut ()).unwrap();
    runtime.restore(&runtime.snapshot().unwrap()).unwrap();
    runtime.roll_back(&runtime.checkpoint().unwrap());
}
