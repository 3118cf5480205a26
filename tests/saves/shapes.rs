//! Data of generated shapes comes back equal from every format.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use fastrand::Rng;
use fsm_runtime::save::Save;
use serde::{Deserialize, Serialize};

use crate::data::Holder;
use crate::formats::Format;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unit;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Newtype(Option<Box<Shape>>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Key {
    Plain,
    Number(i16),
    Pair(Option<bool>, String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Internal {
    Empty,
    Peer { address: IpAddr, inner: Box<Shape> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value")]
enum Adjacent {
    Empty,
    Socket(SocketAddr),
    Inner(Box<Shape>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(u32),
    Address(Ipv4Addr),
    Inner { inner: Box<Shape> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flattened {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    level: Option<u8>,
    #[serde(flatten)]
    rest: BTreeMap<String, Shape>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Plain,
    Nothing(()),
    Unit(Option<Unit>),
    Numbers(i8, u64, i64, f32, f64),
    Text(char, String),
    Bytes(std::ffi::CString),
    Time(Duration),
    Address(IpAddr),
    #[expect(clippy::option_option, reason = "it is the shape under test")]
    Optional(Option<Option<Box<Shape>>>),
    Newtype(Option<Newtype>),
    List(Vec<Shape>),
    Map(BTreeMap<Key, Shape>),
    Struct {
        first: Box<Shape>,
        second: Result<u8, Box<Shape>>,
    },
    Internal(Internal),
    Adjacent(Adjacent),
    Untagged(Untagged),
    Flattened(Flattened),
}

fn text(rng: &mut Rng) -> String {
    let pieces = ["", "a", "$cbor", "$some", "\"", "\\", "\n", "é", "🦀", "\0", "1b", "true"];
    let piece = rng.choice(pieces).unwrap();
    piece.repeat(rng.choice([1, 1, 1, 2, 4097]).unwrap())
}

fn key(rng: &mut Rng) -> Key {
    let keys = [Key::Plain, Key::Number(rng.i16(..)), Key::Pair(maybe(rng, Rng::bool), text(rng))];
    rng.choice(keys).unwrap()
}

fn maybe<T>(rng: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    (rng.u8(..3) > 0).then(|| make(rng))
}

fn some<T, C: FromIterator<T>>(rng: &mut Rng, mut make: impl FnMut(&mut Rng) -> T) -> C {
    (0..rng.u8(..4)).map(|_| make(rng)).collect()
}

fn shape(rng: &mut Rng, depth: u8) -> Shape {
    let inner = |rng: &mut Rng| shape(rng, depth - 1);
    let boxed = |rng: &mut Rng| Box::new(inner(rng));
    let address = Ipv4Addr::from(rng.u32(..));
    match rng.u8(..if depth == 0 { 12 } else { 24 }) {
        0 => Shape::Plain,
        1 => Shape::Nothing(()),
        2 => Shape::Unit(maybe(rng, |_| Unit)),
        3 => Shape::Numbers(rng.i8(..), rng.u64(..), rng.i64(..), rng.f32(), rng.f64()),
        4 => Shape::Text(rng.char(..), text(rng)),
        5 => Shape::Bytes(std::ffi::CString::new(some::<_, Vec<_>>(rng, |it| it.u8(1..))).unwrap()),
        6 => Shape::Time(Duration::from_nanos(rng.u64(..))),
        7 => Shape::Address(address.to_ipv6_mapped().into()),
        8 => Shape::Internal(Internal::Empty),
        9 => Shape::Adjacent(
            maybe(rng, |it| (address, it.u16(..)).into()).map_or(Adjacent::Empty, Adjacent::Socket),
        ),
        10 => Shape::Untagged(Untagged::Number(rng.u32(..))),
        11 => Shape::Untagged(Untagged::Address(address)),
        12..=14 => Shape::Optional(maybe(rng, |it| maybe(it, boxed))),
        15 => Shape::Newtype(maybe(rng, |it| Newtype(maybe(it, boxed)))),
        16 | 17 => Shape::List(some(rng, inner)),
        18 => Shape::Map(some(rng, |it| (key(it), inner(it)))),
        19 => Shape::Struct { first: boxed(rng), second: maybe(rng, boxed).map_or(Ok(1), Err) },
        20 => Shape::Internal(Internal::Peer { address: address.into(), inner: boxed(rng) }),
        21 => Shape::Adjacent(Adjacent::Inner(boxed(rng))),
        22 => Shape::Untagged(Untagged::Inner { inner: boxed(rng) }),
        _ => Shape::Flattened(Flattened {
            level: maybe(rng, |it| it.u8(..)),
            rest: some(rng, |it| (text(it), inner(it))),
        }),
    }
}

#[test]
fn every_shape_comes_back_equal() {
    for seed in 0..1500 {
        let data = shape(&mut Rng::with_seed(seed), 4);
        let save = Holder::with_data(data.clone()).start(&mut ()).snapshot();
        let save = save.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        for format in Format::ALL {
            let restored = Holder::<Shape>::restore(&format.carry(&save)).unwrap();
            assert_eq!(restored.data(), &data, "seed {seed} in {format:?}");
        }
    }
}
