//! The addresses that stand for compiled templates.

use std::any::Any;

use fsm_machine::request::Template;
use hashbrown::HashMap;
use smol_str::SmolStr;

#[derive(Default)]
pub(crate) struct Aliases(HashMap<SmolStr, Alias>);

/// What an address stands for.
pub(crate) struct Alias {
    pub(crate) template: Template,
    /// Makes the `data` of a [`StartRequest`](fsm_machine::request::StartRequest).
    pub(crate) data: fn() -> Box<dyn Any + Send>,
}

impl Aliases {
    pub(crate) fn insert(&mut self, address: SmolStr, alias: Alias) {
        self.0.insert(address, alias);
    }

    pub(crate) fn get(&self, address: &str) -> Option<&Alias> {
        self.0.get(address)
    }

    /// The compiled template that `name` stands for, if it is an address of one.
    pub(crate) fn behind(&self, name: &Template) -> Option<&Template> {
        let Template::Uses(address) = name else { return None };
        self.get(address).map(|alias| &alias.template)
    }

    /// The addresses of a template. Only a compiled one costs a search.
    pub(crate) fn addresses_of(&self, template: &Template) -> impl Iterator<Item = &SmolStr> {
        let aliases = matches!(template, Template::Compiled(..)).then_some(&self.0);
        aliases
            .into_iter()
            .flatten()
            .filter(move |(_, it)| it.template == *template)
            .map(|(it, _)| it)
    }

    /// All that a template goes by. A save can name a type that is not registered yet, which is then known only by its name.
    pub(crate) fn names_of(&self, template: &Template) -> Vec<Template> {
        let addresses = self.addresses_of(template).cloned().chain([template.name().into()]);
        addresses.map(Template::Uses).chain([template.clone()]).collect()
    }
}
