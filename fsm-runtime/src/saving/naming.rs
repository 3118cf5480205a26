//! The names that templates have in saves.

use fsm_machine::request::{Template, canonical};
use fsm_machine::{Context, EntityKey};
use fsm_save::{Problem, SaveError, Source};

use crate::error::Error;
use crate::loading::store::parse;
use crate::registry::library::Version;
use crate::registry::runtime::Runtime;
use crate::scheduler::header::Header;
use crate::scheduler::machines::Machines;
use crate::scheduler::pool::Pool;

/// What a name in a save stands for.
pub(crate) struct Resolved<F: Context + ?Sized, E> {
    pub(crate) template: Template,
    /// Set for a loaded template.
    pub(crate) version: Option<Version<F, E>>,
    /// An empty pool.
    pub(crate) machines: Box<dyn Machines<F, E>>,
}

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// A compiled template goes by its address if it has one, which a loaded one can take over.
    pub(crate) fn saved_name(&self, template: &Template) -> Result<String, SaveError> {
        let Template::Compiled(_, name) = template else { return Ok(template.name().to_owned()) };
        match self.pools.catalog.aliases.addresses_of(template).min() {
            Some(address) => Ok(address.to_string()),
            None => self.template_named(name).map(|_| (*name).to_owned()),
        }
    }

    /// A pool's template, unless its name will find it.
    pub(crate) fn saved_source(&self, Header { template, source, .. }: &Header) -> Source {
        let is_found = |source: &&std::sync::Arc<_>| {
            let address = parse::<E>(template.name());
            self.pools.catalog.aliases.get(template.name()).is_none()
                && address.is_ok_and(|address| self.store.library.holds(&address, source))
        };
        source
            .as_ref()
            .filter(|source| !is_found(source))
            .map(|it| Source::of(it))
            .unwrap_or_default()
    }

    /// The compiled template whose type has this name, or else the address.
    pub(crate) fn template_named(&self, name: &str) -> Result<Template, SaveError> {
        let mut compiled = self.pools.catalog.named(name).cloned();
        match (compiled.next(), compiled.next()) {
            (None, _) => Ok(Template::Uses(canonical(name))),
            (Some(template), None) => Ok(template),
            _ => Err(SaveError::from(Problem::AmbiguousTemplate).in_template(name)),
        }
    }

    /// Changes nothing.
    pub(crate) fn resolve(&self, name: &str, source: &Source) -> Result<Resolved<F, E>, Error<E>> {
        let (mut template, catalog) = (self.template_named(name)?, &self.pools.catalog);
        if let Some(alias) = catalog.aliases.get(template.name()).filter(|_| source.is_absent()) {
            template = alias.template.clone();
        }
        if let Some(machines) = catalog.new_pool(&template) {
            return Ok(Resolved { template, version: None, machines });
        }
        let version = if source.is_absent() {
            self.latest(template.name())
        } else {
            let source = source.parse().map_err(|error| error.in_template(name))?;
            parse(template.name())
                .and_then(|address| self.bind(&address, source, fsm_template::Keys::Any))
        };
        let version = version.map_err(|error| match error {
            Error::TemplateNotFound { .. } => {
                SaveError::from(Problem::UnknownTemplate).in_template(name).into()
            }
            error => error,
        })?;
        let machines = Pool::boxed(version.template.clone());
        Ok(Resolved { template, version: Some(version), machines })
    }
}
