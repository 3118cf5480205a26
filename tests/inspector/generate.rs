//! Random templates. They have the right shape, and need not make sense.

use fastrand::Rng;
use serde_json::{Value as Json, json};

const STEMS: [&str; 12] =
    ["a", "Idle", "é", "状態", "two words", "7", "-", "a\"b", "it's", "x\\", "/* # //", "],{"];

pub(crate) fn name(rng: &mut Rng, number: usize) -> String {
    format!("{}{number}", STEMS[rng.usize(..STEMS.len())])
}

pub(crate) fn template(rng: &mut Rng) -> Json {
    let names: Vec<_> = (0..rng.usize(2..8)).map(|number| name(rng, number)).collect();
    let mut maker = Maker { rng, names: &names };
    let mut template =
        json!({ "never": [{ "all": [{ "in": maker.one() }, { "in": maker.one() }] }] });
    maker.fill(&mut template, &names);
    template
}

struct Maker<'a> {
    rng: &'a mut Rng,
    names: &'a [String],
}

impl Maker<'_> {
    fn one(&mut self) -> Json {
        json!(self.rng.choice(self.names))
    }

    fn targets(&mut self) -> Json {
        if self.rng.u8(..4) == 0 { json!([self.one(), self.one()]) } else { self.one() }
    }

    fn fill(&mut self, state: &mut Json, inside: &[String]) {
        if self.rng.u8(..4) > 0 {
            state["transitions"] = (0..self.rng.u8(..4)).map(|_| self.transition()).collect();
        }
        if self.rng.u8(..4) == 0 {
            state["on_enter"] = json!("say one,\n  # two");
        }
        let (mut children, mut rest) = (Vec::new(), inside);
        while let Some((name, later)) = rest.split_first() {
            let (own, later) = later.split_at(self.rng.usize(..=later.len()) * self.rng.usize(..2));
            let mut child = json!({ "name": name });
            self.fill(&mut child, own);
            if own.is_empty() && inside[0] != *name && self.rng.u8(..5) == 0 {
                child = json!({ "name": name, "history": "deep", "initial": inside[0] });
            }
            children.push(child);
            rest = later;
        }
        match self.rng.u8(..5) {
            _ if inside.is_empty() => return,
            0 if state.get("name").is_some() => state["parallel"] = json!(true),
            1 => state["initial"] = json!([self.rng.choice(inside), self.rng.choice(inside)]),
            _ => state["initial"] = json!(self.rng.choice(inside)),
        }
        state["states"] = children.into();
    }

    fn transition(&mut self) -> Json {
        match self.rng.u8(..6) {
            0 => {
                json!({ "after": 5, "choose": [{ "to": self.targets(), "weight": 2 }, { "to": self.one() }] })
            }
            1 => json!({ "name": "go", "condition": "manual", "to": self.one() }),
            2 => json!({ "when": { "not": { "in": self.one() } }, "push": self.one() }),
            3 => json!({ "on": "go", "to": self.one(), "reset": self.one() }),
            _ => json!({ "on": "go", "to": self.targets() }),
        }
    }
}
