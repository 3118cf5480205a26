//! The game's side: a house on a street, and a squad that wants to get in.

use fsm_runtime::Progress;
use fsm_runtime::behavior::Blackboard;

/// The entity type: an index into the squad.
pub(crate) type Id = usize;

pub(crate) struct Member {
    name: &'static str,
    position: i32,
    pub(crate) is_inside: bool,
}

pub(crate) struct House {
    pub(crate) tick: u32,
    /// The truth, which nobody knows before trying the door.
    is_barricaded: bool,
    pub(crate) squad: [Member; 2],
    /// What the squad knows.
    pub(crate) board: Blackboard,
    pub(crate) story: Vec<String>,
}

fn position_of(place: &str) -> i32 {
    match place {
        "door" => 0,
        "window" => 3,
        _ => panic!("the house has no {place}"),
    }
}

impl House {
    pub(crate) fn new(is_barricaded: bool) -> Self {
        let squad = [("Ana", 2), ("Bo", -5)].map(|(name, position)| Member {
            name,
            position,
            is_inside: false,
        });
        Self { tick: 0, is_barricaded, squad, board: Blackboard::default(), story: Vec::new() }
    }

    pub(crate) fn tell(&mut self, who: Id, deed: &str) {
        self.story.push(format!("{:>2}  {} {deed}", self.tick, self.squad[who].name));
    }

    pub(crate) fn say(&mut self, who: Id, words: &str) {
        self.tell(who, &format!("says \"{words}\""));
    }

    pub(crate) fn is_at(&self, who: Id, place: &str) -> bool {
        self.squad[who].position == position_of(place)
    }

    pub(crate) fn go(&mut self, who: Id, place: &str) -> Progress {
        let position = &mut self.squad[who].position;
        *position += (position_of(place) - *position).signum();
        if !self.is_at(who, place) {
            return Progress::Running;
        }
        self.tell(who, &format!("reaches the {place}."));
        Progress::Success
    }

    pub(crate) fn open_door(&mut self, who: Id) -> bool {
        self.tell(who, "tries the door.");
        self.squad[who].is_inside = !self.is_barricaded;
        self.squad[who].is_inside
    }

    pub(crate) fn smash_window(&mut self, who: Id) {
        self.tell(who, "smashes the window.");
    }

    pub(crate) fn climb_in(&mut self, who: Id) {
        self.tell(who, "climbs in.");
        self.squad[who].is_inside = true;
    }
}
