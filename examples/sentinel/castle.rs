//! The game's side: a castle, and a thief with a plan. None of it knows of state machines.

pub(crate) const TICKS_PER_SECOND: u64 = 20;

/// The second at which the thief moves, where to, and how it looks.
const PLAN: [(u64, Option<Place>, &str); 6] = [
    (1, Some(Place::Gate), "A thief slips through the gate."),
    (3, None, "She ducks behind a cart, and holds her breath."),
    (8, Some(Place::Yard), "She creeps across the yard, far too slowly."),
    (15, None, "She twists free, and dives into the hay."),
    (19, Some(Place::Yard), "The hay sneezes."),
    (20, Some(Place::Vault), "She bolts down the stairs to the vault."),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Gate,
    Yard,
    Vault,
}

/// The entity type. Any small id will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Guard {
    pub(crate) name: &'static str,
    pub(crate) post: Place,
}

pub(crate) enum Line {
    Narration(&'static str),
    Speech(Guard, String),
}

pub(crate) struct Castle {
    /// Where the thief is, unless she is out of sight.
    thief: Option<Place>,
    stamina: u32,
    pub(crate) lines: Vec<Line>,
}

impl Castle {
    pub(crate) fn new() -> Self {
        Self { thief: None, stamina: 300, lines: Vec::new() }
    }

    pub(crate) fn move_thief(&mut self, tick: u64) {
        let step = PLAN.iter().find(|(second, ..)| second * TICKS_PER_SECOND == tick);
        if let Some(&(_, place, narration)) = step {
            self.thief = place;
            self.lines.push(Line::Narration(narration));
        }
    }

    pub(crate) fn sees_thief(&self, guard: Option<Guard>) -> bool {
        guard.is_some_and(|guard| self.thief == Some(guard.post))
    }

    pub(crate) fn say(&mut self, guard: Option<Guard>, words: &str) {
        self.lines.extend(guard.map(|guard| Line::Speech(guard, words.to_owned())));
    }

    /// Tires the thief, and tells whether that was the last of her strength.
    pub(crate) fn grapple(&mut self) -> bool {
        let is_last = self.stamina == 1;
        self.stamina = self.stamina.saturating_sub(1);
        is_last
    }

    pub(crate) fn arrest(&mut self) {
        if self.thief.take().is_some() {
            self.lines.push(Line::Narration("Out of breath, she gives herself up."));
        }
    }
}
