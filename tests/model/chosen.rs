//! A `choose` cannot be told from a transition to its best option, whatever the trigger.

use fsm_runtime::template::snbt;
use fsm_runtime::{LoadedTemplate, Uses};

use crate::loaded::Loaded;
use crate::naive::Model;
use crate::play::{assert_same, play};
use crate::recorder::Recorder;
use crate::saved::restored;
use crate::scheduled::{NAME, Scheduled, USES};
use crate::seeds::seeds;
use crate::{generate, script};

/// Gives the transition on a line, if there is one, a rival that always loses.
pub(crate) fn with_choice((number, line): (usize, &str)) -> String {
    let Some((before, rest)) = line.split_once(" to: ") else { return line.into() };
    let end =
        if rest.starts_with('[') { rest.find(']').map(|it| it + 1) } else { rest.find([',', ' ']) };
    let (target, after) = rest.split_at(end.unwrap());
    let (is_internal, after) = (after.contains("internal"), after.replace(", internal: true", ""));
    let best = format!("{{ to: {target}, internal: {is_internal} }}");
    let options = match number % 3 {
        0 => format!("{best}, {{ weight: 0.5, internal: true }}"),
        1 => format!("{{ weight: 0.5, internal: true }}, {best}"),
        _ => format!("{{ weight: 0.5, to: {target} }}, {best}"),
    };
    format!("{before} choose: [{options}], among: 1{after}")
}

#[test]
fn a_choice_fires_as_its_best_option_would() {
    for seed in seeds(60..85) {
        let (chart, script) = (generate::chart(seed), script::script(seed));
        let text =
            chart.to_snbt().lines().enumerate().map(with_choice).collect::<Vec<_>>().join("\n");
        let value = snbt::parse("chart", text.as_str()).unwrap();
        let expected = play(&script, |host| Model::start(&chart, seed, host));

        let template = LoadedTemplate::new(&value, &Recorder::bindings()).unwrap();
        let alone = play(&script, |host| {
            restored(&template, Loaded::start_from(&template, &chart, seed, host))
        });
        assert_same(
            &alone,
            &expected,
            &format!("the standalone machine of seed {seed}:\n{text}\n"),
        );

        let pooled = play(&script, |host| {
            Scheduled::start(&chart, seed, host, |runtime, host| {
                runtime.set_template(USES, value).unwrap();
                runtime.init(NAME, Uses::new(USES).seed(seed), host).unwrap();
            })
        });
        assert_same(
            &pooled,
            &expected,
            &format!("the scheduled machine of seed {seed}:\n{text}\n"),
        );
    }
}
