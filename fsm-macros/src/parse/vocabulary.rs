//! The inside of `fsm_vocabulary!`, and the key by which an `fsm!` names one.

use fsm_template::binding::Kind;
use fsm_template::vocabulary::{Parameters, Term, Vocabulary};
use fsm_template::{Diagnostic, Rule, Suggester};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Path, Type};

use super::Parsed;
use super::entries::Entry;
use super::scan::{is_word, text_of, tokens_in};
use crate::arguments::Arguments;
use crate::carrier::{Carrier, Contents};

const KEYS: [&str; 7] = ["entity", "error", "types", "commands", "predicates", "inputs", "tasks"];

/// The vocabulary of an `fsm!`.
pub(crate) struct UsedVocabulary {
    pub(crate) path: Path,
    pub(crate) terms: Vocabulary,
}

impl Parsed {
    /// Reads the compound in `fsm_vocabulary!`. Its bindings are then in the order of the terms.
    pub(super) fn declare_vocabulary(&mut self, body: &TokenTree) -> Vocabulary {
        let tokens = self.braced(std::slice::from_ref(body), "a vocabulary is written in braces");
        let mut entries = self.entries(&tokens);
        for unknown in entries.extract_if(.., |entry| !KEYS.contains(&&*entry.key)) {
            self.refuse_in_vocabulary(&unknown);
        }
        for types in entries.extract_if(.., |entry| entry.key == "types") {
            self.own_types(types.value);
        }
        if let Some(tasks) =
            entries.iter().find(|it| it.key == "tasks" && !cfg!(feature = "behavior"))
        {
            let message = "this needs the `behavior` feature of `fsm-runtime`";
            self.syntax::<()>(std::slice::from_ref(tasks.key_token), message);
        }
        self.take_declarations(&mut entries);
        self.take_bindings(&mut entries);
        self.bindings.all.retain(|it| it.kind != Kind::Task || cfg!(feature = "behavior"));
        self.bindings.all.sort_by_key(|binding| binding.kind);
        let terms = self.bindings.all.iter().map(|binding| Term {
            kind: binding.kind,
            name: binding.name.clone(),
            parameters: (binding.arguments.as_ref())
                .map_or(Parameters::Once(Vec::new()), Arguments::parameters),
            doc: binding.doc.clone(),
        });
        Vocabulary::new(terms.collect())
    }

    fn refuse_in_vocabulary(&mut self, Entry { key, key_token, .. }: &Entry<'_>) {
        let (span, message) =
            (self.spans.add(key_token.span()), format!("`fsm_vocabulary!` has no key `{key}`"));
        let problem = Diagnostic::new(Rule::UnknownKey, &span, message)
            .with_help(format!("its keys are `{}`", KEYS.join("`, `")));
        self.diagnostics.push(problem.with_suggestion(Suggester::default().nearest(key, KEYS)));
    }

    /// What a vocabulary's carrier holds: its text, and then which of `entity` and `error` it declares.
    pub(crate) fn vocabulary_contents(&self, snbt: &str) -> Group {
        let entity = self.declarations.entity.as_ref().map(|_| quote!(entity));
        let error = self.declarations.error.as_ref().map(|_| quote!(error));
        Group::new(Delimiter::Brace, quote!(#snbt #entity #error))
    }

    /// Takes what was delivered for the key `vocabulary`. The error is its path, which has yet to be asked.
    pub(super) fn use_vocabulary(
        &mut self,
        delivered: &mut impl Iterator<Item = Carrier>,
        runtime: &TokenStream,
    ) -> Result<(), TokenStream> {
        let Some(path) = self.bindings.vocabulary_path.take() else { return Ok(()) };
        let carrier = delivered.next().ok_or_else(|| path.to_token_stream())?;
        let contents = tokens_in(&carrier.body);
        let snbt =
            contents.first().filter(|_| carrier.holds(Contents::Vocabulary)).and_then(text_of);
        let Some(terms) = snbt.and_then(|snbt| Vocabulary::from_snbt(&snbt).ok()) else {
            let written: Vec<_> = path.to_token_stream().into_iter().collect();
            self.syntax::<()>(&written, "this is no vocabulary; parts go under `import`");
            return Ok(());
        };
        let declared = |key, name| {
            let ty = Type::Verbatim(quote!(<#path as #runtime::__private::Declared>::#name));
            contents.iter().any(|token| is_word(token, key)).then_some(ty)
        };
        let own = &mut self.declarations;
        let entity = declared("entity", quote!(Entity)).or(Some(Type::Verbatim(quote!(()))));
        own.entity = own.entity.take().or(entity);
        own.error = own.error.take().or(declared("error", quote!(Error)));
        self.bindings.vocabulary = Some(UsedVocabulary { path, terms });
        Ok(())
    }
}
