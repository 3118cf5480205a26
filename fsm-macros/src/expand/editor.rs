//! What only rust-analyzer sees.
//!
//! To complete a word, it expands the macro twice, once with a marker in that word, and needs both expansions to be the
//! same up to there. So the items here come first, hooks next, and whatever quotes the template last.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Expander;
use crate::parse::Mention;

impl Expander<'_> {
    /// A use of its variant at each name of a state or a signal, so that the name leads to where that is declared.
    pub(super) fn links(&self) -> TokenStream {
        let (analysis, common, name) = (self.analysis, &self.common, &self.analysis.header.name);
        let (states, signals) = (format_ident!("{name}State"), format_ident!("{name}Signal"));
        let signals = if analysis.parsed.declarations.signal_enum.is_some() {
            self.enum_path()
        } else {
            quote!(#signals)
        };
        let template = analysis.template();
        let state_names = template.states.iter().skip(1).map(|it| &*it.name.text);
        let state_variants = by_name(state_names, &analysis.states);
        let signal_variants =
            by_name(template.signals.iter().map(|it| &*it.text), &analysis.signals);
        let links = analysis.parsed.mentions.iter().map(|mention| match mention {
            Mention::State(written) => {
                let variant = variant_at(written, &state_variants);
                quote!(_ = #states::#variant;)
            }
            Mention::Signal(written) => {
                let variant = variant_at(written, &signal_variants);
                quote!(_ = |#signals::#variant { .. }| ();)
            }
        });
        quote!(#common #[allow(unexpected_cfgs)] const _: () = { #[cfg(rust_analyzer)] { #(#links)* } };)
    }
}

fn by_name<'a>(
    names: impl Iterator<Item = &'a str>,
    variants: &'a [Ident],
) -> HashMap<&'a str, &'a Ident> {
    let mut by_name = HashMap::new();
    for (name, variant) in names.zip(variants) {
        by_name.entry(name).or_insert(variant);
    }
    by_name
}

/// The variant that a name stands for, at the place of that name.
fn variant_at(written: &Ident, variants: &HashMap<&str, &Ident>) -> Ident {
    let mut variant = variants.get(&*written.to_string()).copied().unwrap_or(written).clone();
    variant.set_span(written.span());
    variant
}

#[cfg(test)]
mod tests {
    const MACHINE: &str = "M for World { initial: A, signals: [Hit(u8)], states: [
        { name: A, data: u8 = |cx| cx.one, on_enter: |cx| cx.two, transitions: [
            { on: Hit, when: |cx| cx.three, action: |cx| cx.four, to: Last }, { after: |cx| cx.five, to: A },
        ] },
        { name: Last, final: true, on_tick: || {} },
    ] }";

    fn expand(text: &str) -> String {
        crate::compile(text.parse().unwrap()).to_string()
    }

    #[test]
    fn nothing_before_a_word_that_is_being_typed_depends_on_it() {
        let words = ["cx.one", "cx.two", "cx.three", "cx.four", "cx.five", "to: Last", "on: Hit"];
        for word in words {
            let typed = |end: &str| expand(&MACHINE.replace(word, &format!("{word}{end}")));
            let (short, long) = (typed("Qq"), typed("QqMarker"));
            let before = &short[..short.find("Qq").unwrap()];
            assert!(long.starts_with(before), "{word}");
        }
    }

    #[test]
    fn a_half_typed_template_keeps_its_types() {
        for (whole, half) in [
            ("to: Last", "to:"),
            ("cx.two", "cx."),
            ("data: u8", "data: Vec<"),
            ("initial: A,", "initial: A"),
        ] {
            let expansion = expand(&MACHINE.replace(whole, half));
            let has = |text: &str| expansion.contains(text);
            assert!(
                has("struct M ")
                    && has("fn tick")
                    && (has("enum MState") || has("MIncompleteState as State")),
                "{half}"
            );
        }
    }
}
