//! The outline of states and transitions on a machine's rustdoc page.

use fsm_core::{NodeKind, StateId};
use fsm_template::ast::{Template, Transition};
use fsm_template::wording::{TreeLine, Wording};

use crate::analyse::Analysis;
use crate::expand::syntax::code_span;

/// A nested Markdown list, in which all of the user's text is in code spans. A broken template has
/// none.
pub(super) fn outline(analysis: &Analysis) -> String {
    let Some(chart) = analysis.chart() else { return String::new() };
    let template = chart.template();
    let wording = Wording::brief(template);
    let start = names(wording, &template.state(StateId::ROOT).initial);
    let mut lines = vec![format!("# States and transitions\n\nIt starts in {start}.\n")];
    for id in template.state_ids() {
        let hooks = wording.hooks(id).into_iter().map(|hook| code_span(&hook));
        let transitions = template.transitions_of(id).map(|(_, it)| transition(wording, it));
        let items = hooks.chain(transitions).map(|item| format!("- {item}"));
        let items: Vec<_> = items.chain(tree(wording, id)).collect();
        let indent =
            "  ".repeat(template.tree().path(id).filter(|&it| it != StateId::ROOT).skip(1).count());
        if id != StateId::ROOT || !items.is_empty() {
            lines.push(format!("{indent}- {}", heading(wording, id)));
        }
        lines.extend(items.iter().map(|item| format!("{indent}  {item}")));
    }
    lines.extend(invariants(wording));
    lines.join("\n")
}

fn tree(wording: Wording<'_>, id: StateId) -> impl Iterator<Item = String> {
    let lines = wording.tree(id);
    let heading = (!lines.is_empty()).then(|| "- *Behavior*".to_owned());
    let item = |it: TreeLine| format!("{}- {}", "  ".repeat(it.depth + 1), code_span(&it.text));
    heading.into_iter().chain(lines.into_iter().map(item))
}

fn invariants(wording: Wording<'_>) -> impl Iterator<Item = String> {
    wording.invariants().map(|it| format!("- *Never* {}", code_span(&it)))
}

fn heading(wording: Wording<'_>, id: StateId) -> String {
    if id == StateId::ROOT {
        return "*In any state*".into();
    }
    let (template, state) = (wording.template, wording.template.state(id));
    let start = format!("starts in {}", names(wording, &state.initial));
    let notes = [
        template.is_region(id).then_some("region"),
        kind(template, id),
        state.is_final.then_some("final"),
        (!state.initial.is_empty()).then_some(&start),
    ];
    let (name, notes) = (names(wording, &[id]), notes.into_iter().flatten().collect::<Vec<_>>());
    if notes.is_empty() { name } else { format!("{name} ({})", notes.join(", ")) }
}

fn kind(template: &Template, id: StateId) -> Option<&'static str> {
    match template.kind(id) {
        NodeKind::Parallel => Some("parallel"),
        NodeKind::History if template.state(id).is_deep => Some("deep history"),
        NodeKind::History => Some("shallow history"),
        NodeKind::Leaf | NodeKind::Compound => None,
    }
}

fn transition(wording: Wording<'_>, transition: &Transition) -> String {
    let label = code_span(&wording.label(transition).join(" "));
    let targets = transition.targets();
    let targets = (!targets.is_empty()).then(|| format!("→ {}", names(wording, targets)));
    let manner = Wording::manner(transition).map(|manner| format!("({manner})"));
    [Some(label), targets, manner].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn names(wording: Wording<'_>, states: &[StateId]) -> String {
    let name = |&state: &StateId| format!("**{}**", code_span(&wording.name(state)));
    states.iter().map(name).collect::<Vec<_>>().join(" and ")
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use crate::analyse::analyse;
    use crate::parse::parse;

    #[test]
    fn outlines_a_machine_with_its_text_in_code_spans() {
        let machine = quote!(Door for () {
            initial: Shut,
            never: [{ all: [{ in: Shut }, { not: { in: Locked } }] }],
            transitions: [{ on: Smash, to: "`<b>\n" }],
            states: [
                { name: Shut, initial: Locked, states: [
                    { name: Locked, on_enter: "say hi", transitions: [
                        { after: WAIT, when: { not: World::busy }, action: ring, internal: true },
                    ] },
                ] },
                { name: "`<b>\n", final: true },
            ],
        });
        let wanted = r"# States and transitions

It starts in **`Shut`**.

- *In any state*
  - `Smash` → **`` `<b>\n ``**
- **`Shut`** (starts in **`Locked`**)
  - **`Locked`**
    - `enter / say hi`
    - `after WAIT [not World::busy] / ring` (internal)
- **`` `<b>\n ``** (final)
- *Never* `in Shut and not in Locked`";
        assert_eq!(super::outline(&analyse(parse(machine).unwrap())), wanted);
    }

    #[test]
    #[cfg(feature = "behavior")]
    fn outlines_a_tree() {
        let machine = quote!(Cat for () {
            initial: Up,
            endless: true,
            states: [{ name: Up, behavior: { utility: [
                { score: hunger, do: eat }, { weight: 0.5, do: { wait: 2, name: nap } },
            ] } }],
        });
        let wanted = "- **`Up`**
  - *Behavior*
    - `utility`
      - `eat (hunger)`
      - `nap: wait 2 (weight 0.5)`";
        assert!(super::outline(&analyse(parse(machine).unwrap())).ends_with(wanted));
    }
}
