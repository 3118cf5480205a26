//! How does a networked game rewind its machines?
//!
//! Two wizards duel under [ggrs](https://crates.io/crates/ggrs). Its sync-test session needs no
//! network: on every frame it goes back, plays the last frames again and compares the checksums.

use std::error::Error;

use fsm_runtime::template::snbt;
use fsm_runtime::{Bindings, Checkpoint, Runtime, fsm};
use ggrs::{Frame, GameStateCell, GgrsRequest, InputStatus, PredictRepeatLast, SessionBuilder};
use serde::{Deserialize, Serialize};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// A player's index, and the entity that their machines belong to.
type Player = u8;

const PLAYERS: [Player; 2] = [0, 1];
/// The furthest that a session may go back.
const WINDOW: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Arena {
    wounds: [u16; 2],
    fireballs: u16,
    burns: u16,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Button {
    #[default]
    None,
    Cast,
    Block,
}

fsm! {
    /// The data counts the fireballs, each of which needs a name of its own.
    Wizard for Arena {
        entity: Player,
        data: u32,
        initial: Able,
        endless: true,
        states: [
            { name: Able, initial: Ready,
              transitions: [{ on: Hit, to: Reeling }],
              states: [
                  { name: Ready,
                    transitions: [{ on: Cast, to: Casting }, { on: Block, to: Blocking }] },
                  { name: Casting, transitions: [{ after: 3, to: Ready, action: |cx| {
                      *cx.fsm.data += 1;
                      let name = format!("fireball {}", cx.fsm.data);
                      cx.fsm.init_local(&name, Fireball::TEMPLATE);
                  } }] },
                  { name: Blocking,
                    transitions: [{ on: Hit, internal: true }, { after: 4, to: Ready }] },
              ] },
            { name: Reeling, on_enter: |cx| {
                  let name = format!("burn {}", cx.burns);
                  cx.burns += 1;
                  cx.fsm.init_local(&name, "duel:fsm burn");
              },
              transitions: [{ after: 2, to: Able }] },
        ],
    }
}

fsm! {
    Fireball for Arena {
        entity: Player,
        initial: Flying,
        states: [
            { name: Flying, on_enter: |arena| arena.fireballs += 1,
              transitions: [{ when: { chance: 0.05 }, to: Fizzled }, { after: 6, to: Landed }] },
            { name: Fizzled, final: true },
            { name: Landed, final: true, on_enter: |cx| {
                if let Some(caster) = cx.fsm.entity() {
                    cx.fsm.emit((1 - caster, "wizard"), WizardSignal::Hit);
                }
            } },
        ],
    }
}

const BURN: &str = "{ initial: burning, states: [
    { name: burning, initial: blazing, transitions: [{ after: 12, to: out }], states: [
        { name: blazing, on_tick: wound, transitions: [{ when: { chance: 0.3 }, to: glowing }] },
        { name: glowing, transitions: [{ every: 2, when: { chance: 0.5 }, to: blazing }] },
    ] },
    { name: out, final: true },
] }";

const WEATHER: &str = "{ initial: dry, endless: true, states: [
    { name: dry, transitions: [{ every: 10, when: { chance: 0.2 }, to: rain }] },
    { name: rain, on_tick: soothe, transitions: [{ after: 3, to: dry }] },
] }";

fn bindings() -> Bindings<Arena, Player> {
    let mut bindings = Bindings::<Arena, Player>::new();
    bindings.command("soothe", |arena| arena.wounds = arena.wounds.map(|it| it.saturating_sub(1)));
    bindings.command("wound", |cx| {
        if let Some(player) = cx.fsm.entity() {
            cx.wounds[usize::from(player)] += 1;
        }
    });
    bindings
}

struct Duel;

impl ggrs::Config for Duel {
    type Input = Button;
    type InputPredictor = PredictRepeatLast;
    /// The machines are not in here, because ggrs drops each state that it replaces.
    type State = Arena;
    type Address = ();
}

struct Game {
    arena: Arena,
    runtime: Runtime<Arena, Player>,
    /// The machines of the last frames. These buffers are reused, frame after frame.
    ring: [Checkpoint<Arena, Player>; WINDOW + 1],
}

impl Game {
    fn new(bindings: Bindings<Arena, Player>) -> Result<Self> {
        let (mut arena, mut runtime) = (Arena::default(), Runtime::with_bindings(bindings));
        runtime.set_seed(2024);
        runtime.register(Fireball::TEMPLATE);
        for (uses, text) in [("duel:fsm burn", BURN), ("duel:fsm weather", WEATHER)] {
            runtime.set_template(uses, snbt::parse(uses, text)?)?;
        }
        runtime.init("weather", "duel:fsm weather", &mut arena)?;
        for player in PLAYERS {
            runtime.init_as(player, "wizard", Wizard::TEMPLATE, &mut arena)?;
        }
        Ok(Self { arena, runtime, ring: Default::default() })
    }

    fn serve(&mut self, request: GgrsRequest<Duel>) -> Result {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => self.save(&cell, frame),
            GgrsRequest::LoadGameState { cell, frame } => self.load(&cell, frame),
            GgrsRequest::AdvanceFrame { inputs } => self.advance(&inputs),
        }
    }

    fn save(&mut self, cell: &GameStateCell<Arena>, frame: Frame) -> Result {
        self.runtime.checkpoint_into(&mut self.ring[place_in_ring(frame)])?;
        cell.save(frame, Some(self.arena), Some(self.checksum()?));
        Ok(())
    }

    fn load(&mut self, cell: &GameStateCell<Arena>, frame: Frame) -> Result {
        self.arena = cell.load().ok_or("that frame was never saved")?;
        self.runtime.roll_back(&self.ring[place_in_ring(frame)]);
        Ok(())
    }

    fn advance(&mut self, inputs: &[(Button, InputStatus)]) -> Result {
        for (player, (button, _)) in PLAYERS.into_iter().zip(inputs) {
            let signal = match button {
                Button::None => continue,
                Button::Cast => WizardSignal::Cast,
                Button::Block => WizardSignal::Block,
            };
            self.runtime.emit((player, "wizard"), signal, &mut self.arena)?;
        }
        Ok(self.runtime.tick(&mut self.arena)?)
    }

    /// The runtime's checksum covers the machines and their data, but not the context.
    fn checksum(&self) -> Result<u128> {
        let Arena { wounds: [left, right], fireballs, burns } = self.arena;
        let append = |sum: u128, part: u16| sum << 16 | u128::from(part);
        Ok([left, right, fireballs, burns]
            .into_iter()
            .fold(self.runtime.checksum()?.into(), append))
    }
}

fn place_in_ring(frame: Frame) -> usize {
    frame.unsigned_abs() as usize % (WINDOW + 1)
}

/// Plays with random buttons, and on every frame goes back by `rewind` frames.
fn play(mut game: Game, frames: u32, rewind: usize) -> Result<Game> {
    let session = SessionBuilder::<Duel>::new().with_max_prediction_window(WINDOW);
    let mut session = session.with_check_distance(rewind).start_synctest_session()?;
    let mut thumbs = fastrand::Rng::with_seed(1);
    for _ in 0..frames {
        for player in PLAYERS {
            let buttons = [Button::None, Button::None, Button::Cast, Button::Cast, Button::Block];
            session.add_local_input(player.into(), buttons[thumbs.usize(..buttons.len())])?;
        }
        session.advance_frame()?.into_iter().try_for_each(|request| game.serve(request))?;
    }
    Ok(game)
}

fn main() -> Result {
    let game = play(Game::new(bindings())?, 600, WINDOW - 1)?;
    println!("600 frames without a desync, each played {WINDOW} times: {:?}", game.arena);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use ggrs::GgrsError;

    use super::*;

    #[test]
    fn a_game_that_rewinds_ends_as_one_that_never_did() -> Result {
        let straight = play(Game::new(bindings())?, 300, 0)?;
        let Arena { wounds, fireballs, burns } = straight.arena;
        assert!(0 < burns && burns < fireballs && !wounds.contains(&0), "{:?}", straight.arena);
        for rewind in [1, 2, WINDOW - 1] {
            let rewound = play(Game::new(bindings())?, 300, rewind)?;
            assert_eq!(rewound.checksum()?, straight.checksum()?);
        }
        Ok(())
    }

    /// The hook leaves the arena alone, so only the runtime's checksum can give it away.
    #[test]
    fn the_session_catches_a_hook_that_remembers_what_was_rolled_back() -> Result {
        let with_lightning = || {
            let (mut bindings, drops) = (bindings(), AtomicU32::new(0));
            bindings.command("soothe", move |cx| {
                let name = format!("lightning {}", drops.fetch_add(1, Ordering::Relaxed));
                cx.fsm.init(&name, "duel:fsm burn");
            });
            Game::new(bindings)
        };
        play(with_lightning()?, 300, 0)?;
        let error = play(with_lightning()?, 300, WINDOW - 1).err().ok_or("it went unnoticed")?;
        assert!(
            matches!(error.downcast_ref(), Some(GgrsError::MismatchedChecksum { .. })),
            "{error}"
        );
        Ok(())
    }
}
