//! Every rule, with its exact places. One mistake gives one diagnostic.

mod behaviors;
mod help;
mod parts;
mod report;
mod states;
mod templates;

use fsm_runtime::template::Rule;

/// The rules that are not about a template's text alone. They are tested with `fsm!`, the stores,
/// the file readers, datapacks and `fsm convert`.
const NOT_IN_TABLES: &[Rule] = &[
    Rule::TooLarge,
    Rule::UnboundCommand,
    Rule::UnknownTemplate,
    Rule::DuplicateIdent,
    Rule::SkippedCommand,
    Rule::GameDiffers,
    Rule::InvalidCall,
    Rule::CannotExport,
];

#[test]
fn the_tables_cover_every_rule() {
    let tables =
        [states::STATES, templates::TEMPLATES, behaviors::NODES, behaviors::SUBTREES, parts::PARTS];
    let reports = || tables.into_iter().flatten().flat_map(|&(_, wanted)| wanted);
    for rule in Rule::ALL {
        let has_case = reports().any(|it| it.split(' ').next() == Some(rule.id()));
        assert_eq!(has_case, !NOT_IN_TABLES.contains(rule), "whether {rule} has a case");
    }
}
