//! A random chart does the same when some of its states are made into parts.

use std::collections::HashMap;

use fastrand::Rng;
use fsm_runtime::template::{Compound, Data, Field, Value};
use fsm_runtime::{Bindings, LoadedTemplate};

use crate::chart::SIGNALS;
use crate::seeds::seeds;
use crate::{generate, loaded, numbers};

/// The keys whose values name states.
const REFERENCES: [&str; 5] = ["initial", "to", "push", "reset", "in"];

struct Folder {
    random: Rng,
    /// By its name in the chart, each state's name with parts, and whether it becomes one.
    states: HashMap<String, (String, bool)>,
    parts: Compound,
    /// The parts that are being made, outermost first: the prefix of each, and its arguments.
    open: Vec<(String, Compound)>,
}

fn name_of(state: &Value) -> &str {
    state.get("name").unwrap().as_str().unwrap()
}

impl Folder {
    fn fold(template: &Value, seed: u64) -> (Value, usize) {
        let (states, parts, open) = Default::default();
        let mut this = Self { random: Rng::with_seed(seed), states, parts, open };
        this.choose(template, "");
        let mut fields = this.fields(template);
        let count = this.parts.len();
        fields.insert(Field::new("parts", this.parts));
        (fields.into(), count)
    }

    fn choose(&mut self, parent: &Value, prefix: &str) {
        for state in parent.get("states").and_then(Value::as_list).unwrap_or_default() {
            let (name, is_part) = (format!("{prefix}{}", name_of(state)), self.random.bool());
            self.choose(state, &if is_part { format!("{name}.") } else { prefix.to_owned() });
            self.states.insert(name_of(state).to_owned(), (name, is_part));
        }
    }

    fn fields(&mut self, owner: &Value) -> Compound {
        let fields = owner.as_compound().unwrap().iter();
        fields.map(|it| Field::new(&it.key, self.value(&it.key, &it.value))).collect()
    }

    fn value(&mut self, key: &str, value: &Value) -> Value {
        match &value.data {
            Data::List(items) => {
                items.iter().map(|it| self.value(key, it)).collect::<Vec<_>>().into()
            }
            Data::Compound(_) if key == "states" => self.state(value),
            Data::Compound(_) => self.fields(value).into(),
            Data::String(name) if REFERENCES.contains(&key) => {
                self.reference(name, self.open.len())
            }
            _ if ["on", "on_enter", "action", "when", "after", "if", "set"].contains(&key) => {
                let depth = self.random.usize(..=self.open.len());
                (depth..self.open.len()).fold(value.clone(), |value, part| self.pass(part, value))
            }
            _ => value.clone(),
        }
    }

    /// A state, as the first `depth` of the open parts let it be named.
    fn reference(&mut self, state: &str, depth: usize) -> Value {
        let prefix = depth.checked_sub(1).map_or("", |part| &self.open[part].0);
        if let Some(own) = self.states[state].0.strip_prefix(prefix) {
            return own.into();
        }
        let outer = self.reference(state, depth - 1);
        self.pass(depth - 1, outer)
    }

    /// Makes a value an argument of an open part, and gives what stands for it there.
    fn pass(&mut self, part: usize, value: Value) -> Value {
        let arguments = &mut self.open[part].1;
        let name = format!("argument{}", arguments.len());
        arguments.insert(Field::new(&name, value));
        format!("$({name})").into()
    }

    fn state(&mut self, state: &Value) -> Value {
        let (full_name, true) = self.states[name_of(state)].clone() else {
            return self.fields(state).into();
        };
        self.open.push((format!("{full_name}."), Compound::default()));
        let mut part = self.fields(state);
        let (name, (_, arguments)) = (part.remove("name").unwrap(), self.open.pop().unwrap());
        let parameters: Vec<Value> = arguments.iter().map(|it| it.key.as_str().into()).collect();
        part.insert(Field::new("params", parameters));
        self.parts.insert(Field::new(&full_name, part));
        Compound::from_iter([name, Field::new("use", full_name), Field::new("with", arguments)])
            .into()
    }
}

/// Each command, and after each call the leaves by their own names.
fn trace(template: &Value, seed: u64) -> Vec<String> {
    let mut bindings = Bindings::<Vec<String>>::new();
    bindings
        .other_commands(|cx, text| cx.push(text.to_owned()))
        .other_predicates(|cx, text| (cx.len() + text.len()) % 3 == 0)
        .other_inputs(|cx, _| f64::from(u8::from(cx.len() % 2 == 0)));
    let template = LoadedTemplate::new(template, &bindings)
        .unwrap_or_else(|problems| panic!("{problems}\n{template}"));
    let (mut log, mut random) = (Vec::new(), Rng::with_seed(seed));
    let mut machine =
        template.setup().seed(seed).start(&mut log).unwrap_or_else(|failed| *failed.machine);
    for _ in 0..60 {
        let is_ok = match SIGNALS.get(random.usize(..8)) {
            Some(&signal) => machine.emit(signal, &mut log).is_ok(),
            None => machine.tick(&mut log).is_ok(),
        };
        let leaves: Vec<_> = machine.leaves().map(|it| it.rsplit('.').next().unwrap()).collect();
        log.push(format!("{leaves:?} {is_ok}"));
    }
    log
}

#[test]
fn a_chart_with_parts_does_what_it_does_written_out() {
    let mut parts = 0;
    for seed in seeds(0..60) {
        let chart = if seed % 2 == 0 { generate::chart(seed) } else { numbers::chart(seed) };
        let plain = loaded::value(&chart);
        let (folded, count) = Folder::fold(&plain, seed);
        assert!(trace(&folded, seed) == trace(&plain, seed), "seed {seed}:\n{folded:#}");
        parts += count;
    }
    assert!(parts > 100, "only {parts} parts were made");
}
