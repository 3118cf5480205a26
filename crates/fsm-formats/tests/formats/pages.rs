//! Diagrams and tables in a page of Markdown.

use fsm_formats::files::{self, Contents};

const DIAGRAM: &str = "```mermaid\nstateDiagram-v2\n  A --> B : go [n > 1]\n```\n";
const TABLE: &str = "| from | event | to |\n|-|-|-|\n| a | go | b |\n| b | | |\n";

fn read(name: &str, text: &str) -> Contents {
    files::parse(name, text.as_bytes()).unwrap()
}

fn only(name: &str, text: &str) -> String {
    read(name, text).template(None).unwrap().to_string()
}

fn quoted(mark: &str, text: &str) -> String {
    text.split_inclusive('\n').flat_map(|line| [mark, line]).collect()
}

#[test]
fn a_quote_gives_what_its_text_does() {
    let tables = [TABLE, "```csv\nfrom,event,to\na,go,a\n```\n", "~~~\nto\tfrom\n\ta\n~~~\n"];
    for text in tables.into_iter().filter(|_| cfg!(feature = "csv")).chain([DIAGRAM]) {
        for (name, mark) in [("a.md", "> "), ("a.md", ">"), ("a.md", "  > > "), ("a", "> ")] {
            let page = format!("# Lamp\n\n{mark}[!NOTE]\n{}\nThe end.\n", quoted(mark, text));
            assert_eq!(only(name, &page), only("a.md", text), "{page}");
        }
    }
}

#[test]
fn a_mistake_in_a_quote_keeps_its_place() {
    let page = quoted("> ", "```mermaid\nstateDiagram\nA -> B\n```\n");
    let problem = files::parse("a.md", page.as_bytes()).unwrap_err();
    assert_eq!(problem.location().unwrap().to_string(), "a.md:3:3");
}

#[test]
fn a_table_that_is_no_machine_leaves_the_diagram_with_a_warning() {
    let page = format!("{DIAGRAM}\n| From | To |\n|-|-|\n| 1.0 | 2.0 |\n");
    assert_eq!(only("a.md", &page), only("a.md", DIAGRAM));
    assert!(read("a.md", &page).diagnostics().to_string().contains("this table is passed over"));
}

#[cfg(not(feature = "csv"))]
#[test]
fn a_table_beside_a_diagram_asks_for_its_feature() {
    let page = format!("{DIAGRAM}\n{TABLE}");
    assert_eq!(only("a.md", &page), only("a.md", DIAGRAM));
    assert!(read("a.md", &page).diagnostics().to_string().contains("the `csv` feature"));
}

#[cfg(feature = "csv")]
#[test]
fn a_diagram_and_a_table_are_two_templates_with_help_of_their_own() {
    for page in [format!("{DIAGRAM}\n{TABLE}"), format!("{TABLE}\n{DIAGRAM}")] {
        let contents = read("a.md", &page);
        assert_eq!(contents.templates().len(), 2);
        for (address, text, help) in
            [("any:id diagram1", DIAGRAM, "draw an arrow"), ("any:id table", TABLE, "add a row")]
        {
            let template = contents.template(Some(&address.parse().unwrap())).unwrap();
            assert_eq!(template.to_string(), only("a.md", text));
            let said = files::with_table_help(&fsm_prove::validate(&template));
            assert!(
                said.iter().filter_map(|it| it.help.as_ref()).any(|it| it.contains(help)),
                "{said}"
            );
        }
    }
}

#[cfg(feature = "csv")]
#[test]
fn code_keeps_its_own_marks_and_a_hidden_diagram_hides_no_table() {
    let csv = "event,from,to\n>,a,a\n";
    assert_eq!(only("a.md", &format!("```csv\n{csv}```\n")), only("a.csv", csv));
    assert_eq!(only("a.md", &format!("<!--\n{DIAGRAM}-->\n{TABLE}")), only("a.md", TABLE));
}
