//! A vocabulary as a value, for its file.

use fsm_value::sort::Arrange;
use fsm_value::{Data, Field, Value};

use super::{Parameter, Parameters, Term, Vocabulary};
use crate::binding::Kind;

impl Vocabulary {
    /// What [`Self::from_value`] reads.
    #[must_use]
    pub fn to_value(&self) -> Value {
        let sections = Kind::ALL.map(|kind| {
            let terms = self.terms.iter().filter(|term| term.kind == kind);
            Field::new(kind.key(), compound(terms.map(Term::to_field)))
        });
        let all = [Field::new("types", self.types())].into_iter().chain(sections);
        compound(all.filter(|section| section.value.fields().len() > 0))
    }

    /// The words of each type that some term takes.
    fn types(&self) -> Value {
        let mut types = Vec::new();
        for parameter in self.terms.iter().flat_map(|term| term.parameters.each()) {
            if let Parameter::Words(own) = parameter {
                types.push(own);
            }
        }
        types.arrange_by_key(|&it| &it.name);
        types.dedup();
        compound(
            types
                .iter()
                .map(|it| Field::new(&it.name, strings(it.words.iter().map(String::as_str)))),
        )
    }
}

impl Term {
    fn to_field(&self) -> Field {
        let types = strings(self.parameters.each().iter().map(Parameter::name));
        let parameters = match &self.parameters {
            Parameters::Text => Some(Field::new("takes", "text")),
            Parameters::Once(each) => (!each.is_empty()).then(|| Field::new("takes", types)),
            Parameters::Repeated(_) => Some(Field::new("repeats", types)),
        };
        let doc = (!self.doc.is_empty()).then(|| Field::new("doc", &*self.doc));
        Field::new(&self.name, compound(parameters.into_iter().chain(doc)))
    }
}

fn compound(fields: impl Iterator<Item = Field>) -> Value {
    Data::Compound(fields.collect()).into()
}

fn strings<'a>(items: impl Iterator<Item = &'a str>) -> Value {
    Data::List(items.map(Value::from).collect()).into()
}
