//! Reading `signals`, `private` and `defer`.

use fsm_core::{Deferral, MAX_FIELDS, SignalId, StateId, Type};
use fsm_value::sort::Arrange;
use fsm_value::{Compound, Diagnostic, Field, Rule, Value};

use super::reader::Reader;
use super::values::as_whole;
use crate::ast::{Name, PayloadField};
use crate::limits::MAX_KEPT;

impl<'a> Reader<'a> {
    /// A signal that `fsm!` has declared too keeps the fields that it has there, which must include these.
    pub(super) fn declare_signals(&mut self, fields: &'a Compound) {
        for Field { key, key_span, value } in self.declarations(fields, "signals") {
            let (signal, payload) = (self.signal(key, key_span), self.payload(value));
            let Some(declared) = self.template.payloads.get(signal.index()) else {
                self.template.payloads.push(payload);
                continue;
            };
            let is_declared = |field: &PayloadField| {
                declared.iter().any(|it| (&it.name.text, it.ty) == (&field.name.text, field.ty))
            };
            for PayloadField { name, ty } in payload.iter().filter(|it| !is_declared(it)) {
                let (field, ty) = (&name.text, ty.with_article());
                let message = format!("in Rust, `{key}` has no field `{field}` that is {ty}");
                self.diagnostics.push(Diagnostic::new(Rule::TypeMismatch, &name.span, message));
            }
        }
    }

    fn payload(&mut self, value: &'a Value) -> Vec<PayloadField> {
        let fields = self.compound(value, "a signal's fields");
        let mut payload = Vec::new();
        for Field { key, key_span, value } in value.fields() {
            let name = Name { text: key.clone(), span: key_span.clone(), ident: None };
            let ty = self.require_name(key, key_span).and(self.type_name(value));
            payload.extend(ty.map(|ty| PayloadField { name, ty }));
        }
        self.scopes.has_unread_names |= fields.is_none_or(|it| it.len() > payload.len());
        if let Some(surplus) = payload.get(MAX_FIELDS) {
            let message = format!("this signal has more than {MAX_FIELDS} fields");
            self.report(Diagnostic::new(Rule::TooLarge, &surplus.name.span, message));
        }
        payload
    }

    /// No field of a signal may hide a name that a state with a transition for it sees.
    pub(super) fn require_unseen_fields(&mut self, state: StateId, signal: SignalId) {
        for PayloadField { name, .. } in self.template.payload(signal).to_vec() {
            let is_seen = self.meaning(state, &name.text).is_some();
            if is_seen && self.hiding_fields.insert((signal, name.text.clone())) {
                self.require_unseen(state, &name.text, &name.span);
            }
        }
    }

    /// It comes last, when every signal has been mentioned.
    pub(super) fn private_signals(&mut self, fields: &'a Compound) {
        for (name, span) in self.name_list(fields, "private") {
            if let Some(&signal) =
                self.signals_by_name.get(name).filter(|it| it.index() < self.template.signals.len())
            {
                self.template.private.push(signal);
            } else if !self.diagnostics.prevents_start() {
                let nearest = self
                    .suggester
                    .nearest(name, self.template.signals.iter().map(|it| it.text.as_str()));
                let message = format!("no signal is named `{name}`");
                let problem = Diagnostic::new(Rule::UnknownName, span, message);
                self.diagnostics.push(problem.with_suggestion(nearest));
            }
        }
        self.template.private.arrange();
        self.template.private.dedup();
    }

    pub(super) fn deferrals(&mut self, state: StateId, fields: &'a Compound) {
        let items = fields.get("defer").map_or(&[][..], Value::one_or_many);
        let mut all: Vec<_> = items
            .iter()
            .filter_map(|it| Some((self.deferral(state, it)?, it.span.clone())))
            .collect();
        all.arrange_by_key(|(it, _)| it.signal);
        for [(first, _), (second, span)] in all.array_windows() {
            if first.signal == second.signal {
                let name = &self.template.signals[first.signal.index()].text;
                let problem = Diagnostic::new(
                    Rule::InvalidField,
                    span,
                    format!("`{name}` is deferred twice"),
                );
                self.report(problem.with_help("keep one"));
            }
        }
        self.template.deferrals.extend(all);
    }

    fn deferral(&mut self, state: StateId, value: &'a Value) -> Option<Deferral> {
        let Some(fields) = value.as_compound() else {
            let name = value.as_name().or_else(|| {
                self.expected(value, "what is deferred", "a signal or `{ signal: … }`")
            })?;
            let signal = self.signal(name, &value.span);
            return Some(Deferral { state, signal, expiry: 0, room: 1 });
        };
        self.check_keys(fields, "an entry of `defer`", &[&["signal", "for", "room"]]);
        let Some(written) = fields.get("signal") else {
            let problem =
                Diagnostic::new(Rule::InvalidField, &value.span, "this names no `signal`");
            return self.missing(fields, &["signal"], problem.with_help("add `signal: …`"));
        };
        let name = self.name(written, "`signal`")?;
        let expiry = fields.get("for").map_or(Some(0), |it| self.expiry(it));
        let room = fields.get("room").map_or(Some(1), |it| self.at_most(it, "`room`", MAX_KEPT));
        let signal = self.signal(name, &written.span);
        Some(Deferral { state, signal, expiry: expiry?, room: room? })
    }

    fn expiry(&mut self, value: &Value) -> Option<u32> {
        let Some((fields, seconds)) = value.as_compound().zip(value.get("seconds")) else {
            return self.at_most(value, "`for`", u32::MAX);
        };
        self.check_keys(fields, "a delay", &[&["seconds"]]);
        let seconds = self
            .constant_of_type(seconds, Type::Float)
            .and_then(fsm_core::Number::as_float)
            .filter(|&it| it >= 0.0);
        let ticks = fsm_core::seconds_to_ticks(
            seconds.or_else(|| self.expected(value, "`seconds`", "a number, 0 or more"))?,
            self.rate(value)?,
        );
        Some(u32::try_from(ticks).unwrap_or(u32::MAX))
    }

    fn at_most(&mut self, value: &Value, key: &str, most: u32) -> Option<u32> {
        let whole = as_whole(value).or_else(|| self.constant(value)?.as_int());
        let count = whole.and_then(|it| u32::try_from(it).ok());
        count.filter(|it| (1..=most).contains(it)).or_else(|| {
            let message =
                format!("{key} must be a whole number from 1 to {most}, or a parameter that is");
            self.fail(Diagnostic::new(Rule::InvalidField, &value.span, message))
        })
    }
}
