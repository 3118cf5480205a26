//! Reading what only `fsm!` has: a state's `future`, and a transition's `data`.

use fsm_core::StateId;
use fsm_value::{Compound, Diagnostic, Field, Rule, Value};

use super::reader::{Reader, Site};
use super::values::as_code;
use crate::ast::{Handover, HookBody, HookId, HookKind, StateFuture, Transition};

impl<'a> Reader<'a> {
    pub(super) fn future(&mut self, fields: &'a Compound, site: Site) -> Option<StateFuture> {
        const FORM: &str = "write `future: { start: |cx| …, ok: Signal, err: Signal }`, or `done: Signal` if it gives no `Result`";
        let Field { key_span, value, .. } =
            fields.field("future").filter(|_| self.dialect.state_keys.contains(&"future"))?;
        let malformed =
            |message| Diagnostic::new(Rule::InvalidField, key_span, message).with_help(FORM);
        let Some(fields) = value.as_compound() else {
            return self.fail(malformed("this future names no signal for its result"));
        };
        self.check_keys(fields, "a future", &[&["start", "ok", "err", "done", "local"]]);
        let Some(start) = fields.get("start") else {
            return self.missing(fields, &["start"], malformed("this future has no `start`"));
        };
        let names = match ["done", "ok", "err"].map(|key| fields.get(key)) {
            [Some(done), None, None] => vec![done],
            [None, Some(ok), Some(err)] => vec![ok, err],
            _ => {
                let problem = malformed("a future takes both `ok` and `err`, or only `done`");
                return self.missing(fields, &["done", "ok", "err"], problem);
            }
        };
        let mut signals = Vec::new();
        for value in names {
            let name = self.name(value, "the signal for a future's result")?;
            signals.push((self.signal(name, &value.span), value.span.clone()));
        }
        let is_local = self.flag(fields, "local")?;
        Some(StateFuture { start: self.closure(start, "`start`", site)?, signals, is_local })
    }

    pub(super) fn handover(
        &mut self,
        fields: &'a Compound,
        transition: &Transition,
        site: Site,
    ) -> Option<Handover> {
        let Field { key_span, value, .. } =
            fields.field("data").filter(|_| self.dialect.transition_keys.contains(&"data"))?;
        let domain = transition.domain().unwrap_or(transition.source);
        let has_data = |state: &StateId| self.bodies[state.index()].get("data").is_some();
        let entered = |&target| {
            self.template.tree().path(target).take_while(|&it| it != domain).find(has_data)
        };
        let mut owners: Vec<_> = transition.targets().iter().filter_map(entered).collect();
        owners.dedup();
        let (message, help) = match owners[..] {
            [to] => {
                let hook = self.closure(value, "a transition's `data`", site)?;
                return Some(Handover { hook, to });
            }
            [] if self.diagnostics.prevents_start() => return None,
            [] if transition.alternative.is_some() || fields.get("choose").is_some() => (
                "a `choose` cannot build `data`",
                "give the state a closure: `data: Type = |cx| …`",
            ),
            [] => (
                "this builds the `data` of the state in `to`, but there is none",
                "give that state `data: Type`",
            ),
            _ => (
                "several of the states in `to` have `data`",
                "keep it in a state around them, or give each its own closure",
            ),
        };
        self.fail(Diagnostic::new(Rule::InvalidField, key_span, message).with_help(help))
    }

    fn closure(&mut self, value: &Value, subject: &str, site: Site) -> Option<HookId> {
        let code =
            as_code(value).or_else(|| self.expected(value, subject, "a closure or a function"))?;
        Some(self.hook(HookKind::Action, HookBody::Code(code.id), &value.span, site))
    }
}
