//! Transition tables in Markdown, and in other encodings.

use fsm_formats::files;

use crate::support::template;

const CSV: &str = "from,event,if,to\n[*],,,on\noff,flip,1 < 2 || 2 < 1,on\non,flip,,off\n";

fn read(name: &str, text: &str) -> String {
    template(name, text).to_string()
}

#[test]
fn a_table_in_markdown_gives_what_its_csv_does() {
    let (head, rule) = ("| from | event | if | to |", "|:--|---|:-:|--:|");
    let (start, rows) = (
        "| `[*]` | — | - | [on](#on) |",
        "| off | flip | 1 < 2 \\|\\| 2 < 1 | on |\n| on | flip | | off |",
    );
    for text in [
        format!("{head}\n{rule}\n{start}\n{rows}\n"),
        format!(
            "# Lamp\n\nIt goes from on to off.\n\n{head}\n{rule}\n{start}\n\n{rows}\n\nUse a | b.\n\n| who | when |\n|-|-|\n| me | now |\n"
        ),
        format!(
            "**to** | **from**\n--- | ---\non | \\[\\*\\]\n\n## More\n\n{head}\n{rule}\n{rows}\nThe end.\n"
        ),
        format!(
            "{head}\n{rule}\n{start}\n{rows}\n<!--\n{head}\n{rule}\n| on | kick | | off |\n-->\n"
        ),
        format!("```csv\n{CSV}```\n"),
        format!("Some words, here.\n\n~~~\n{CSV}~~~\nMore words\n"),
    ] {
        assert_eq!(
            [read("a.md", &text), read("a.csv", &text)],
            [(); 2].map(|()| read("a.csv", CSV)),
            "{text}"
        );
    }
    let cut = files::parse("a.md", format!("{head}\n{rule}\n{start}\nWords\n{rows}").as_bytes())
        .unwrap_err();
    assert_eq!(cut.location().unwrap().to_string(), "a.md:5:1");
}

#[test]
fn a_header_that_is_repeated_may_have_another_order() {
    let text =
        "from,event,if,to\n[*],,,on\noff,flip,1 < 2 || 2 < 1,on\nto,from,event\noff,on,flip\n";
    assert_eq!(read("a.csv", text), read("a.csv", CSV));
}

#[test]
fn a_code_page_is_refused_with_the_way_to_save_the_file() {
    let problem = files::parse("a.csv", b"from,to\n\xe2\xea\xeb,[*]\n").unwrap_err();
    assert_eq!(problem.location().unwrap().to_string(), "a.csv:2:1");
    assert!(problem.help.unwrap().contains("CSV UTF-8"));
}
