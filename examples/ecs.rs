//! How do machines live in my own ECS, with no `Runtime`?
//!
//! Each is a `Driver` in a hecs component. A compiled lamp and a loaded one go through the same system.

use fsm_runtime::drive::{Driver, RunsWith};
use fsm_runtime::template::snbt;
use fsm_runtime::{Bindings, HookError, LoadedTemplate, TemplateOf, fsm};
use hecs::{Component, Entity, World};

/// What hooks may touch while the world is being queried.
#[derive(Default)]
struct Effects {
    flashes: Vec<Entity>,
}

fsm! {
    Lamp for Effects {
        entity: Entity,
        initial: Dark,
        endless: true,
        states: [
            { name: Dark, transitions: [{ after: 3, to: Lit }] },
            { name: Lit, on_enter: |cx| { let lamp = cx.fsm.entity(); cx.flashes.extend(lamp) },
              transitions: [{ on: Off, to: Dark }] },
        ],
    }
}

const LAMP: &str = "{ initial: Dark, endless: true, states: [
    { name: Dark, transitions: [{ after: 5, to: Lit }] },
    { name: Lit, on_enter: flash, transitions: [{ on: Off, to: Dark }] },
] }";

/// Ticks every machine of one kind, and turns off those that have shone for two ticks.
fn run_lamps<G: RunsWith<Effects, Entity>>(
    world: &mut World,
    effects: &mut Effects,
) -> Result<(), HookError>
where
    Driver<G>: Component,
{
    for (entity, lamp) in world.query_mut::<(Entity, &mut Driver<G>)>() {
        lamp.tick(effects, &entity)?;
        if lamp.view().by_name().ticks_in("Lit") == Some(2) {
            lamp.emit("Off", effects, &entity)?;
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bindings = Bindings::<Effects, Entity>::new();
    bindings.command("flash", |cx| {
        let lamp = cx.fsm.entity();
        cx.flashes.extend(lamp);
    });
    let template = LoadedTemplate::new(&snbt::parse("lamp.snbt", LAMP)?, &bindings)?;

    let (mut world, mut effects) = (World::new(), Effects::default());
    // Each has a seed of its own, for any `chance` in its chart.
    let compiled = world.spawn((Driver::compiled(Lamp::setup(), 1),));
    let loaded = world.spawn((Driver::loaded(&template, 2),));
    for _ in 0..9 {
        run_lamps::<TemplateOf<Lamp>>(&mut world, &mut effects)?;
        run_lamps::<LoadedTemplate<Effects, Entity>>(&mut world, &mut effects)?;
    }
    assert_eq!(effects.flashes, [compiled, loaded, compiled]);
    println!("flashes: {:?}", effects.flashes);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
