//! Random charts as pictures.

use std::io::Write;
use std::process::{Command, Stdio};

use fsm_runtime::LoadedTemplate;
use fsm_runtime::template::diagram::Diagram;
use fsm_runtime::template::{files, snbt};

use crate::chart::Chart;
use crate::chosen::with_choice;
use crate::loaded::Loaded;
use crate::naive::Model;
use crate::play::{assert_same, play};
use crate::recorder::Recorder;
use crate::script::Line;
use crate::seeds::seeds;
use crate::{generate, numbers, script};

fn draw(text: &str) -> Diagram {
    Diagram::new(&snbt::parse("chart", text).unwrap()).unwrap()
}

fn assert_reads_back(chart: &Chart, text: &str, script: &[Line], seed: u64) {
    let mermaid = draw(text).to_mermaid();
    let case = format!("seed {seed}:\n{text}\n{mermaid}");
    let read = files::parse("chart.mmd", mermaid.as_bytes()).and_then(|it| it.template(None));
    let value = read.unwrap_or_else(|problem| panic!("{problem} in {case}"));
    let template = LoadedTemplate::new(&value, &Recorder::bindings());
    let template = template.unwrap_or_else(|problems| panic!("{problems} in {case}"));
    assert_eq!(
        Diagram::new(&value).unwrap().to_mermaid().lines().count(),
        mermaid.lines().count(),
        "{case}"
    );
    let expected = play(script, |host| Model::start(chart, seed, host));
    assert_same(
        &play(script, |host| Loaded::start_from(&template, chart, seed, host)),
        &expected,
        &case,
    );
}

#[test]
fn a_chart_runs_the_same_when_its_mermaid_is_read_back() {
    for seed in seeds(0..60) {
        let (chart, script) = (generate::chart(seed), script::script(seed));
        let chosen: Vec<_> = chart.to_snbt().lines().enumerate().map(with_choice).collect();
        assert_reads_back(&chart, &chart.to_snbt(), &script, seed);
        assert_reads_back(&chart, &chosen.join("\n"), &script, seed);
        let chart = numbers::chart(seed);
        assert_reads_back(&chart, &chart.to_snbt(), &script::with_numbers(seed), seed);
    }
}

#[test]
#[ignore = "it needs Graphviz"]
fn graphviz_lays_out_every_chart() {
    for seed in seeds(0..150) {
        let text = draw(&generate::chart(seed).to_snbt()).to_dot();
        let mut dot = Command::new("dot");
        dot.arg("-Tsvg").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut dot = dot.spawn().unwrap();
        dot.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        let output = dot.wait_with_output().unwrap();
        let (svg, said) =
            (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(output.status.success() && svg.contains("</svg>"), "seed {seed}: {said}\n{text}");
    }
}
