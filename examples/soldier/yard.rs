//! The game's side: a yard in one dimension, a soldier, and two raids.

use fsm_runtime::Progress;

const MAGAZINE: u32 = 2;

#[derive(Default)]
pub(crate) struct Yard {
    tick: u32,
    position: i32,
    rounds: u32,
    /// The hits that the raider can still take.
    raider: u32,
    crates_are_gone: bool,
    pub(crate) is_wounded: bool,
    pub(crate) story: Vec<String>,
}

fn position_of(place: &str) -> i32 {
    match place {
        "base" => 0,
        "gate" => 2,
        "crates" => 4,
        "wall" => 7,
        "tower" => 9,
        _ => panic!("the yard has no {place}"),
    }
}

impl Yard {
    pub(crate) fn new() -> Self {
        Self { rounds: MAGAZINE, ..Self::default() }
    }

    pub(crate) fn advance(&mut self) {
        self.tick += 1;
        let event = match self.tick {
            3 | 12 => {
                self.raider = 3;
                "A raider climbs the fence."
            }
            15 => {
                self.crates_are_gone = true;
                "A grenade blows the crates apart."
            }
            19 => {
                self.is_wounded = true;
                "A bullet finds her shoulder."
            }
            _ => return,
        };
        self.tell(event);
    }

    fn tell(&mut self, line: &str) {
        self.story.push(format!("{:>2}  {line}", self.tick));
    }

    pub(crate) fn say(&mut self, words: &str) {
        self.tell(&format!("\"{words}\""));
    }

    /// Takes one step, so it runs for as many ticks as the way is long.
    pub(crate) fn go(&mut self, place: &str) -> Progress {
        self.position += (position_of(place) - self.position).signum();
        if self.distance(place) > 0 {
            return Progress::Running;
        }
        self.tell(&format!("She reaches the {place}."));
        Progress::Success
    }

    pub(crate) fn fire(&mut self) -> Progress {
        self.rounds -= 1;
        self.raider -= 1;
        if self.sees_raider() {
            self.tell("She fires.");
            return Progress::Running;
        }
        self.tell("She fires, and the raider falls.");
        Progress::Success
    }

    pub(crate) fn reload(&mut self) {
        self.rounds = MAGAZINE;
        self.tell("She reloads.");
    }

    pub(crate) fn distance(&self, place: &str) -> u32 {
        self.position.abs_diff(position_of(place))
    }

    pub(crate) fn shelter(&self, place: &str) -> f64 {
        match place {
            "wall" => 1.0,
            "crates" if !self.crates_are_gone => 0.7,
            _ => 0.0,
        }
    }

    pub(crate) fn is_in_cover(&self) -> bool {
        ["crates", "wall"]
            .iter()
            .any(|place| self.distance(place) == 0 && self.shelter(place) > 0.0)
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.rounds > 0
    }

    pub(crate) fn sees_raider(&self) -> bool {
        self.raider > 0
    }
}
