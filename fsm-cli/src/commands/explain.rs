//! `fsm explain`.

use clap::Args;
use fsm_template::{Rule, Suggester};

use crate::outcome::{Error, Outcome};
use crate::{explain, output};

#[derive(Args)]
pub(crate) struct Explain {
    /// A rule's id, such as `unknown-target`; without one, they are all listed
    rule: Option<String>,
}

impl Explain {
    pub(super) fn execute(&self) -> Result<Outcome, Error> {
        let text = match &self.rule {
            Some(id) => explain::lesson(find(id)?),
            None => explain::index(),
        };
        output::write(None, text.as_bytes()).map(|()| Outcome::Passed)
    }
}

fn find(id: &str) -> Result<Rule, Error> {
    Rule::from_id(id).ok_or_else(|| {
        let ids = || Rule::ALL.iter().map(|rule| rule.id());
        let nearest = Suggester::default().nearest(id, ids());
        let hint = match nearest.or_else(|| ids().find(|known| known.contains(id))) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "`fsm explain` lists them".into(),
        };
        Error::Usage(format!("there is no rule `{id}`; {hint}"))
    })
}
