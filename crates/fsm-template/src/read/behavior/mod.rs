//! Reading the nodes of a behavior.

mod choice;
mod plan;
mod subtrees;

use fsm_core::{NodeId, Progress, StateId};
use fsm_value::{Compound, Diagnostic, Field, Rule, Span, Value};

use super::condition::OPERATORS;
use super::reader::{Reader, Site};
use super::values::{as_code, as_whole};
use crate::ast::behavior::{Kind, Node, Outcomes};
use crate::ast::{Action, Actions, HookKind};

/// The most nodes in one template's behaviors, counting each use of a subtree.
const MAX_NODES: usize = 20_000;

/// The most levels of one behavior, counting each use of a subtree as one.
const MAX_TREE_DEPTH: usize = 48;

/// The most values that all uses of subtrees together copy. Long texts count as several.
const MAX_COPIED: usize = 1_000_000;

/// The key of each kind of node, and the keys that go with it.
const KINDS: [(&str, &[&str]); 15] = [
    ("sequence", &["reactive"]),
    ("selector", &["reactive"]),
    ("parallel", &["needs"]),
    ("invert", &[]),
    ("until_fail", &[]),
    ("repeat", &["do"]),
    ("timeout", &["do"]),
    ("cooldown", &["do"]),
    ("wait", &[]),
    ("condition", &[]),
    ("action", &["on_interrupt"]),
    ("task", &["then", "on_interrupt"]),
    ("utility", &["among", "margin"]),
    ("plan", &["facts", "goals", "budget"]),
    ("subtree", &[]),
];

/// Where a node is listed.
#[derive(Clone, Copy)]
struct Spot {
    site: Site,
    parent: Option<NodeId>,
    depth: u32,
}

/// Whether it is one of the language's own actions, and no command.
fn is_built_in(value: &Value) -> bool {
    ["raise", "set", "emit_owner"].iter().any(|key| value.get(key).is_some())
}

/// The items, unless one is missing. It goes on past that one, so that the mistakes of the rest are reported too.
fn all_read<T>(items: impl ExactSizeIterator<Item = Option<T>>) -> Option<Vec<T>> {
    let count = items.len();
    Some(items.flatten().collect::<Vec<_>>()).filter(|read| read.len() == count)
}

fn is_bare_action(value: &Value) -> bool {
    is_built_in(value) && value.as_compound().is_some_and(|fields| fields.len() == 1)
}

fn is_node(value: &Value) -> bool {
    KINDS.iter().any(|(key, _)| value.get(key).is_some())
}

/// For a compound that has the key of no kind.
fn kinds_help(fields: &Compound) -> String {
    let has = |key: &&str| fields.get(key).is_some();
    if OPERATORS.iter().chain(&["when"]).any(has) {
        "to test something, write `{ condition: … }`".into()
    } else if ["raise", "set", "emit_owner", "do"].iter().any(has) {
        "to do something, write `{ action: … }`".into()
    } else {
        format!("use one of `{}`", KINDS.map(|(key, _)| key).join("`, `"))
    }
}

impl<'a> Reader<'a> {
    pub(super) fn behavior(&mut self, state: StateId, value: &'a Value) {
        let root = NodeId::new(self.template.behaviors.nodes.len());
        self.node(value, Spot { site: Site { state, signal: None }, parent: None, depth: 0 });
        self.state_mut(state).behavior = Some(root);
    }

    /// Adds one node, which is broken if an error is reported, and its descendants.
    fn node(&mut self, value: &'a Value, spot: Spot) -> NodeId {
        let nodes = &mut self.template.behaviors.nodes;
        let id = NodeId::new(nodes.len());
        spot.parent.inspect(|parent| nodes[parent.index()].children.push(id));
        nodes.push(Node {
            kind: Kind::Broken,
            owner: spot.site.state,
            depth: spot.depth,
            children: Vec::new(),
            name: None,
            span: value.span.clone(),
            can: Outcomes::ALL,
            used_at: None,
        });
        self.define_node(id, value, spot);
        id
    }

    fn define_node(&mut self, id: NodeId, value: &'a Value, spot: Spot) -> Option<()> {
        self.require_room(&value.span, spot)?;
        let inside = Spot { parent: Some(id), depth: spot.depth + 1, ..spot };
        let Some(fields) = value.as_compound().filter(|_| !is_bare_action(value)) else {
            let action = self.leaf(value, spot.site, "a node", "a command or `{ … }`")?;
            self.node_mut(id).kind = Kind::Action(action, Actions::default());
            return Some(());
        };
        let field = self.kind_field(fields, &value.span)?;
        self.node_mut(id).span = field.key_span.clone();
        if field.key == "subtree" {
            self.node_mut(id).used_at.get_or_insert_with(|| field.key_span.clone());
            self.use_subtree(&field.value, |this, subtree| this.define_node(id, subtree, spot))?;
        } else {
            self.node_mut(id).kind = self.kind(field, fields, inside)?;
        }
        if let Some(name) = fields.get("name") {
            self.node_mut(id).name = Some(self.name(name, "a node's `name`")?.to_owned());
        }
        Some(())
    }

    /// Subtrees that use each other can amount to any size.
    fn require_room(&mut self, span: &Span, spot: Spot) -> Option<()> {
        let message = if self.subtrees.has_overflowed {
            return None;
        } else if self.subtrees.copied > MAX_COPIED {
            format!("the uses of subtrees copy more than {MAX_COPIED} values")
        } else if self.template.behaviors.nodes.len() > MAX_NODES {
            format!(
                "the behaviors have more than {MAX_NODES} nodes, counting each use of a subtree"
            )
        } else if spot.depth as usize + self.subtrees.open.len() >= MAX_TREE_DEPTH {
            format!("this behavior is more than {MAX_TREE_DEPTH} levels deep")
        } else {
            return Some(());
        };
        self.subtrees.has_overflowed = true;
        self.fail(Diagnostic::new(Rule::TooLarge, span, message))
    }

    /// The one field that says what kind of node this is.
    fn kind_field(&mut self, fields: &'a Compound, span: &Span) -> Option<&'a Field> {
        let keys = KINDS.map(|(key, _)| key);
        let options = |field: &Field| KINDS.iter().find(|(key, _)| *key == field.key);
        let mut kinds = fields.iter().filter_map(|field| Some((field, options(field)?)));
        match (kinds.next(), kinds.next()) {
            (Some((only, &(key, options))), None) => {
                self.check_keys(
                    fields,
                    &format!("a node with `{key}`"),
                    &[&[key, "name"], options],
                );
                Some(only)
            }
            (Some((first, _)), Some((second, _))) => {
                let message = format!("`{}` and `{}` are two kinds of node", first.key, second.key);
                self.bad_node(&second.key_span, message, "put one inside the other")
            }
            (None, _) => {
                let typo = fields.iter().find_map(|field| {
                    Some((&field.key_span, self.suggester.nearest(&field.key, keys)?))
                });
                let span = typo.map_or(span, |(span, _)| span);
                let problem = Diagnostic::new(Rule::InvalidNode, span, "this is no kind of node");
                let problem = problem.with_help(kinds_help(fields));
                self.fail(problem.with_suggestion(typo.map(|(_, meant)| meant)))
            }
        }
    }

    fn kind(&mut self, field: &'a Field, fields: &'a Compound, inside: Spot) -> Option<Kind> {
        let (Field { key, key_span, value }, site) = (field, inside.site);
        let takes_body = matches!(key.as_str(), "repeat" | "timeout" | "cooldown");
        let is_forever = value.as_name() == Some("forever");
        if takes_body && fields.get("do").is_none() && is_node(value) {
            let message = format!("`{key}` takes a number, and not a node");
            return self.bad_node(&value.span, message, &format!("write `{key}: 3, do: …`"));
        } else if takes_body {
            self.body(fields, key_span, inside)?;
        }
        Some(match key.as_str() {
            "sequence" | "selector" => {
                self.children(field, inside)?;
                let is_reactive = self.flag(fields, "reactive")?;
                Kind::Series { goes_on: Progress::from(key == "sequence"), is_reactive }
            }
            "parallel" => {
                let all = self.children(field, inside)?;
                Kind::Parallel(self.count(fields, "needs", all)?.unwrap_or(all).into())
            }
            "invert" | "until_fail" => {
                self.node(value, inside);
                if key == "invert" { Kind::Invert } else { Kind::UntilFail }
            }
            "repeat" if is_forever => Kind::Repeat(None),
            "repeat" => Kind::Repeat(self.count(fields, "repeat", u32::MAX)?.map(u64::from)),
            "timeout" => Kind::Timeout(self.delay(value, site)?),
            "cooldown" => Kind::Cooldown(self.delay(value, site)?),
            "wait" => Kind::Wait(self.delay(value, site)?),
            "condition" => Kind::Condition(self.condition(value, site)),
            "action" | "task" => {
                let action = match key.as_str() {
                    "action" => {
                        self.leaf(value, site, "a node's `action`", "a command or `{ raise: … }`")
                    }
                    _ => self.task(value, fields, site),
                };
                Kind::Action(action?, self.actions(fields, "on_interrupt", site))
            }
            "utility" => Kind::Utility(self.utility(field, fields, inside)?),
            _ => Kind::Plan(self.planner(field, fields, inside)?),
        })
    }

    /// Tells how many there are.
    fn children(&mut self, field: &'a Field, inside: Spot) -> Option<u32> {
        let items = self.members(field)?;
        for item in items {
            self.node(item, inside);
        }
        u32::try_from(items.len()).ok()
    }

    /// A list that must not be empty.
    fn members(&mut self, Field { key, value, .. }: &'a Field) -> Option<&'a [Value]> {
        let items = self.list(value, &format!("`{key}`"))?;
        if items.is_empty() {
            let problem =
                Diagnostic::new(Rule::EmptyComposite, &value.span, format!("`{key}` is empty"));
            self.report(problem.with_help("list at least one, or remove it"));
        }
        Some(items).filter(|items| !items.is_empty())
    }

    /// The child under `do`.
    fn body(&mut self, fields: &'a Compound, span: &Span, inside: Spot) -> Option<NodeId> {
        let Some(child) = fields.get("do") else {
            let problem = Diagnostic::new(Rule::EmptyComposite, span, "this has nothing to run");
            return self.missing(fields, &["do"], problem.with_help("add `do: …` with a node"));
        };
        Some(self.node(child, inside))
    }

    fn leaf(
        &mut self,
        value: &'a Value,
        site: Site,
        subject: &str,
        expected: &str,
    ) -> Option<Action> {
        if is_built_in(value) {
            let mut list = Vec::new();
            self.action(value, site, &mut list);
            if let [Action::Run(hook)] = list[..] {
                self.template.hooks[hook.0].kind = HookKind::Leaf;
            }
            return list.pop();
        }
        let help = "to do several things, write `{ sequence: […] }`";
        let hook = self.function(value, HookKind::Leaf, site).or_else(|| {
            let problem = Diagnostic::mismatch(Rule::InvalidNode, value, subject, expected);
            self.fail(if value.as_list().is_some() { problem.with_help(help) } else { problem })
        });
        hook.map(Action::Run)
    }

    fn task(&mut self, value: &'a Value, fields: &'a Compound, site: Site) -> Option<Action> {
        let Some(hook) = self.function(value, HookKind::Task, site) else {
            return self.fail(Diagnostic::mismatch(Rule::InvalidNode, value, "`task`", "a string"));
        };
        if let Some(then) = fields.get("then") {
            let Some(code) = as_code(value).and(as_code(then)) else {
                let message = "`then` is only for a task that is written in Rust, and is Rust too";
                let help = "a task in quotes is bound together with what takes its result";
                return self.bad_node(&then.span, message, help);
            };
            self.template.hooks[hook.0].then = Some(code.id);
        }
        Some(Action::Run(hook))
    }

    /// The whole number under `key`, which is from 1 to `most`, if the key is there.
    #[expect(clippy::option_option, reason = "as everywhere here, the outer is for an error")]
    fn count(&mut self, fields: &Compound, key: &str, most: u32) -> Option<Option<u32>> {
        let Some(value) = fields.get(key) else { return Some(None) };
        let count = as_whole(value).and_then(|count| u32::try_from(count).ok());
        count.filter(|count| (1..=most).contains(count)).map(Some).or_else(|| {
            let message = format!("`{key}` must be a whole number from 1 to {most}");
            let problem = Diagnostic::new(Rule::InvalidNode, &value.span, message);
            self.fail(if key == "repeat" { problem.with_help("or `forever`") } else { problem })
        })
    }

    fn bad_node<T>(&mut self, span: &Span, message: impl Into<String>, help: &str) -> Option<T> {
        self.fail(Diagnostic::new(Rule::InvalidNode, span, message).with_help(help))
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.template.behaviors.nodes[id.index()]
    }
}
