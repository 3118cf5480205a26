//! Reading `children`, the conditions that wait for them, and `emit_owner`.

use fsm_core::{ChildEvent, StateId};
use fsm_value::{Compound, Data, Diagnostic, Rule, Value};

use super::reader::{Reader, Site};
use crate::ast::{Action, HookBody, HookKind, Trigger};

impl<'a> Reader<'a> {
    /// Adds them to the state's `on_enter`.
    pub(super) fn child_machines(&mut self, fields: &'a Compound, site: Site) {
        let Some(field) = fields.field("children") else { return };
        for entry in self.list(&field.value, "`children`").unwrap_or_default() {
            let Some((name, uses)) = self.child(entry) else { continue };
            let body = HookBody::Child { name: name.into(), uses: Box::new(uses) };
            let hook = self.hook(HookKind::Action, body, &entry.span, site);
            let on_enter = &mut self.state_mut(site.state).on_enter;
            if on_enter.list.is_empty() {
                on_enter.span = field.key_span.clone();
            }
            on_enter.list.push(Action::Run(hook));
        }
    }

    fn child(&mut self, entry: &'a Value) -> Option<(&'a str, HookBody)> {
        let help =
            "write `{ name: imp, uses: \"game:fsm imp\" }`, or put nested states in `states`";
        let fields = self.compound(entry, "an entry of `children`")?;
        self.check_keys(fields, "an entry of `children`", &[&["name", "uses"]]);
        let [name, uses] = ["name", "uses"].map(|key| {
            fields.get(key).or_else(|| {
                let message = format!("this child has no `{key}`");
                let problem = Diagnostic::new(Rule::InvalidField, &entry.span, message);
                self.missing(fields, &[key], problem.with_help(help))
            })
        });
        let uses = match &uses?.data {
            Data::String(path) if is_file_name(path) => {
                let message = format!("`uses` takes an address, but `{path}` names a file");
                let help = "give that file's template an address, such as \"game:fsm imp\", and write that";
                let problem = Diagnostic::new(Rule::InvalidField, &uses?.span, message);
                return self.fail(problem.with_help(help));
            }
            Data::String(address) => HookBody::Text(address.clone()),
            Data::Code(code) => HookBody::Code(code.id),
            _ => return self.expected(uses?, "`uses`", "the address of a template"),
        };
        Some((self.name(name?, "a child's `name`")?, uses))
    }

    pub(super) fn emit_owner(&mut self, signal: &'a Value, site: Site) -> Option<Action> {
        let body = HookBody::EmitOwner(self.name(signal, "`emit_owner`")?.into());
        Some(Action::Run(self.hook(HookKind::Action, body, &signal.span, site)))
    }

    /// The trigger for `condition: child_ended` or `children_ended`.
    pub(super) fn child_event(
        &mut self,
        source: StateId,
        event: ChildEvent,
        at: &Value,
    ) -> Trigger {
        let name = event.signal(self.template.name(source)).to_string();
        Trigger::Signal(self.signal(&name, &at.span))
    }
}

/// The path in an address may end like a file's, but comes after a space.
fn is_file_name(uses: &str) -> bool {
    const EXTENSIONS: [&str; 9] =
        ["snbt", "nbt", "json", "csv", "tsv", "mmd", "md", "mcfunction", "zip"];
    let file = uses.split_once('#').map_or(uses, |(file, _label)| file);
    let is_address = file.contains(':') && file.contains(' ');
    !is_address && file.rsplit_once('.').is_some_and(|(_, it)| EXTENSIONS.contains(&it))
}
