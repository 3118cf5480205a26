//! Half-typed and garbled input must give items and errors, and never a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use proc_macro2::{Group, TokenStream, TokenTree};

const TEMPLATE: &str = r#"
    #[derive(Clone)] #[fsm(crate = a::b, state(repr(u8)))]
    pub M<'a, T: Copy, const N: usize> for Ctx<'_, &T> where T: Eq {
        initial: A, endless: true, allow: [unreachable-state],
        signals: [#[doc = "x"] Hit { by: T }, Heal(&u8), "go on"],
        data: Vec<T> = Vec::new(), entity: u32, error: E,
        transitions: [{ on: Pause, push: Menu }],
        states: [
            { name: A, on_enter: ["say", { raise: "go on" }, |cx| -> () { f(cx) }], transitions: [
                { on: Hit, when: { all: [|_, by| true, { in: A }, { chance: 0.5 }] }, to: P },
                { after: N, to: H }, { every: |cx| 1b, internal: true, action: a::b },
            ] },
            #[doc = "y"] { name: P, ident: Q, parallel: true, data: T = |_, by| *by, states: [
                { name: L, initial: X, states: [{ name: X, final: true }, { name: H, history: deep }] },
                { name: "1" },
            ], transitions: [{ condition: "done", to: A, reset: L }] },
            { name: F, future: { start: |cx, by: T| async { cx.fsm.emit(by) }, ok: Hit, err: Heal },
              transitions: [#[cfg(true)] { on: Hit, action: |cx, by: &mut T| cx.fsm.entity(), data: |_, by: T| by, to: P }] },
            { name: Menu, data: u8, transitions: [{ becomes: "a:b", pop: true, priority: -1 }] },
        ],
    }"#;

const VOCABULARY: &str = r#"
    #[doc = "x"] pub V for Ctx<'_> {
        entity: u32, error: E,
        types: { A: { "a": A::A, "b c": A::B }, P(i32, A): P::new },
        commands: { #[doc = "y"] "go"(Vec<P>): f, "say"(str): |cx, text| cx.say(text), rest: |_| {} },
        predicates: { "near"(P, String): |_, (p, s)| true }, inputs: { "heat": heat },
        tasks: { "ask"(A): |cx, a| ask(a) => |cx, answer| {} },
    }"#;

const SPARE: &str = r#", : ; | || = - < > # a _ r#fn self Self true data signals template name
    states ident {} [] () "" "é" "²" "{" 'c' b"x" 0 1.5 1e999 0xffu8 99999999999999999999 1z move"#;

fn tokens(text: &str) -> Vec<TokenTree> {
    text.parse::<TokenStream>().unwrap().into_iter().collect()
}

fn mutate(mut tokens: Vec<TokenTree>, spare: &[TokenTree], rng: &mut Rng) -> Vec<TokenTree> {
    let groups = (0..tokens.len()).filter(|&at| matches!(tokens[at], TokenTree::Group(_)));
    let inside = rng.choice(groups.rev().take(3).collect::<Vec<_>>()).filter(|_| rng.u8(..5) > 0);
    if let Some(TokenTree::Group(group)) = inside.map(|at| &mut tokens[at]) {
        let inner = mutate(group.stream().into_iter().collect(), spare, rng);
        *group = Group::new(group.delimiter(), inner.into_iter().collect());
        return tokens;
    }
    let (at, other) = (rng.usize(..=tokens.len()), spare[rng.usize(..spare.len())].clone());
    match rng.u8(..4) {
        0 => tokens.truncate(at),
        1 if at < tokens.len() => drop(tokens.remove(at)),
        2 if at < tokens.len() => tokens[at] = other,
        _ => tokens.insert(at, other),
    }
    tokens
}

#[test]
fn mutated_templates_never_panic() {
    survives_mutations(TEMPLATE, super::compile);
}

#[test]
fn mutated_vocabularies_never_panic() {
    survives_mutations(VOCABULARY, |input| super::vocabulary::define(&input));
}

fn survives_mutations(text: &str, expand: fn(TokenStream) -> TokenStream) {
    let (template, spare) = (tokens(text), tokens(SPARE));
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let mutated =
            (0..=seed % 3).fold(template.clone(), |tokens, _| mutate(tokens, &spare, &mut rng));
        let input: TokenStream = mutated.into_iter().collect();
        let text = input.to_string();
        let output = catch_unwind(AssertUnwindSafe(|| expand(input).is_empty()));
        assert_eq!(output.ok(), Some(false), "seed {seed}: {text}");
    }
}

#[test]
fn a_template_past_the_limits_is_an_error() {
    let nested = format!("M for () {{ states: {}{} }}", "[".repeat(600), "]".repeat(600));
    let compile = move || super::compile(nested.parse().unwrap()).to_string();
    let output = std::thread::Builder::new().stack_size(8 << 20).spawn(compile).unwrap().join();
    assert!(output.unwrap().contains("levels deep"));
}
