//! Contexts that are unsized, shared or borrowed for one call.

use std::cell::Cell;
use std::fmt::Write;

use fsm_runtime::fsm;

/// Also shows that the macro works inside another, with each part as a fragment.
macro_rules! on_entry {
    ($name:ident for $context:ty, $action:expr) => {
        fsm! {
            $name for $context {
                initial: Only,
                endless: true,
                states: [{ name: Only, on_enter: $action, transitions: [{ after: 1, to: Only }] }],
            }
        }
    };
}

/// `'w` and `'s` cannot be shortened.
struct Wide<'a, 'w, 'b, 's>(&'a mut Vec<&'w str>, &'b mut Vec<&'s str>);

fsm_runtime::borrowed_context!(AnyWide = <'a, 'b, 'w, 's> Wide<'a, 'w, 'b, 's>);

fsm! {
    Swapper for Wide<'_, '_, '_, '_> {
        initial: Done,
        states: [{ name: Done, on_enter: |cx| { cx.0.pop(); cx.1.push("new") }, final: true }],
    }
}

#[test]
fn a_context_in_a_runtime_has_any_number_of_lifetimes() {
    let (old, mut runtime) = (String::from("old"), fsm_runtime::Runtime::<AnyWide>::new());
    let (mut first, mut second) = (vec![&*old], Vec::<&'static str>::new());
    runtime.init("swapper", Swapper::TEMPLATE, &mut Wide(&mut first, &mut second)).unwrap();
    assert_eq!((first, second), (vec![], vec!["new"]));
}

#[test]
fn a_trait_object() {
    on_entry!(Writer for dyn Write, |cx| cx.write_char('x').unwrap());
    let mut writer = Writer::start(&mut String::new());
    let mut text = String::new();
    writer.tick(&mut text);
    assert_eq!(text, "x");
}

#[test]
fn a_trait_object_that_borrows() {
    on_entry!(Caller for dyn FnMut(&str), |cx| (cx.fsm.context)("called"));
    let mut heard = String::new();
    Caller::start(&mut |text| heard.push_str(text));
    assert_eq!(heard, "called");
}

#[test]
fn a_slice() {
    on_entry!(Sorter for [u8], <[u8]>::reverse);
    let mut bytes = [1, 2, 3];
    Sorter::start(&mut bytes);
    assert_eq!(bytes, [3, 2, 1]);
}

#[test]
fn a_shared_reference() {
    struct World(Cell<u32>);
    impl World {
        fn count(&self) {
            self.0.update(|count| count + 1);
        }
    }
    on_entry!(Reader for &World, World::count);
    let world = World(Cell::new(0));
    Reader::start(&mut &world).tick(&mut &world);
    assert_eq!(world.0.get(), 2);
}

#[test]
fn two_independent_lifetimes() {
    struct Ctx<'a, 'b>(&'a mut usize, &'b str);
    on_entry!(Measure for Ctx<'_, '_>, |cx| *cx.0 += cx.1.len());
    let mut total = 0;
    let mut measure = Measure::start(&mut Ctx(&mut total, &String::from("one")));
    measure.tick(&mut Ctx(&mut total, &String::from("three")));
    assert_eq!(total, 8);
}

#[test]
fn one_lifetime_that_outlives_the_other() {
    struct Ctx<'a, 'b: 'a>(&'a mut Vec<&'b str>);
    on_entry!(Namer for Ctx<'_, '_>, |cx| cx.0.push("name"));
    let mut names = Vec::new();
    Namer::start(&mut Ctx(&mut names)).tick(&mut Ctx(&mut names));
    assert_eq!(names, ["name", "name"]);
}

#[test]
fn a_boxed_trait_object() {
    on_entry!(Boxed for Box<dyn FnMut() -> u8>, |cx| assert_eq!((cx.fsm.context)(), 1));
    let mut numbers = 1..;
    let mut next: Box<dyn FnMut() -> u8> = Box::new(move || numbers.next().unwrap());
    assert!(Boxed::start(&mut next).is_running());
    assert_eq!(next(), 2);
}
