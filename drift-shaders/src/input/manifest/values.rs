//! Checks the small parts of one manifest: names, paths, defines, features and rules.

use super::meanings;
use super::schema::{self, Mode, Named, Text};
use super::spanned::Spanned;
use super::spec::{FactsByName, FeatureSpec, Placed, RuleSpec};
use crate::base::limits;
use drift_compose::base::{Fault, FileId, Span};
use drift_compose::front::{Condition, Defines, Value};
use drift_compose::syntax::{Token, lex, words};
use drift_types::table::{Feature, Meanings, Values};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

/// One manifest being read. It gathers every fault, and carries on with what it can.
pub(super) struct Reader<'a> {
    pub file: FileId,
    pub text: &'a str,
    pub dir: &'a Path,
    pub faults: Vec<Fault>,
}

impl Reader<'_> {
    pub fn span<T>(&self, value: &Spanned<T>) -> Span {
        Span::new(self.file, value.span())
    }

    pub fn placed<T: Clone>(&self, value: &Spanned<T>) -> Placed<T> {
        Placed { value: value.get_ref().clone(), span: self.span(value) }
    }

    pub fn refuse<T>(&mut self, value: &Spanned<T>, message: impl Into<String>) {
        self.faults.push(Fault::at(self.span(value), message.into()));
    }

    pub fn path(&self, written: &Text) -> PathBuf {
        // In "shaders\noise.wgsl" TOML reads an escape, but no path holds a control character.
        let mut path = String::new();
        for c in written.get_ref().chars() {
            match c {
                '\\' => path.push('/'),
                '\u{8}' => path.push_str("/b"),
                '\u{1b}' => path.push_str("/e"),
                '\u{c}' => path.push_str("/f"),
                '\n' => path.push_str("/n"),
                '\r' => path.push_str("/r"),
                '\t' => path.push_str("/t"),
                _ => path.push(c),
            }
        }
        self.dir.join(path)
    }

    /// Checks a module path, such as `fx::noise`.
    pub fn check_path(&mut self, path: &Text) {
        if !path.get_ref().split("::").all(words::is_word) {
            self.refuse(path, format!("`{path}` is not a path such as `fx::noise`"));
        }
    }

    /// Checks the name of a shader or a group, which must also serve in Rust and in file names.
    pub fn check_item_name(&mut self, name: &Text, what: &str) {
        let allowed = |c| c == '-' || unicode_ident::is_xid_continue(c);
        if !name.get_ref().contains(char::is_alphanumeric) || !name.get_ref().chars().all(allowed) {
            self.refuse(name, format!("a {what}'s name is made of letters, digits, `_` and `-`"));
        }
    }

    fn check_word(&mut self, name: &str, span: Span) {
        if !words::is_word(name) || matches!(name, "true" | "false" | "_") {
            let fault = Fault::at(span, format!("`{name}` cannot be used as a name"));
            self.faults.push(fault.note("a name is a letter or `_`, then letters, digits and `_`"));
        }
    }

    pub fn defines(&mut self, written: &Named<Spanned<toml::Value>>) -> Defines {
        let mut defines = Defines::new();
        for (name, value) in written {
            self.check_word(name.get_ref(), self.span(name));
            let value = match value.get_ref() {
                toml::Value::Boolean(flag) => Value::Bool(*flag),
                toml::Value::Integer(int) => Value::Number(int.to_string().into()),
                toml::Value::Float(float) if float.is_finite() => {
                    Value::Number(format!("{float:?}").into())
                }
                _ => {
                    let message = format!("`{name}` must be a bool, an integer or a finite float");
                    self.refuse(value, message);
                    continue;
                }
            };
            defines.insert(name.get_ref().as_str().into(), value);
        }
        defines
    }

    pub fn features(&mut self, written: &Named<schema::Feature>, shared: bool) -> Vec<FeatureSpec> {
        written.iter().map(|(name, feature)| self.feature(name, feature, shared)).collect()
    }

    fn feature(&mut self, name: &Text, written: &schema::Feature, shared: bool) -> FeatureSpec {
        self.check_word(name.get_ref(), self.span(name));
        let (values, meanings) = match (&written.values, &written.types, &written.functions) {
            (None, None, None) => (Values::Flag, None),
            (Some(list), None, None) => (self.values(name, list), None),
            (None, Some(list), None) => self.meant_values(name, list, true),
            (None, None, Some(list)) => self.meant_values(name, list, false),
            _ => {
                let message = "can have only one of `values`, `types` and `functions`";
                self.refuse(name, format!("`{name}` {message}"));
                (Values::Flag, None)
            }
        };
        let feature = Feature {
            name: name.get_ref().clone(),
            values,
            meanings,
            shift: 0,
            is_override: written.mode == Mode::Override,
            dynamic: written.dynamic,
            optional: written.optional,
            shared,
        };
        if feature.is_override || feature.dynamic {
            let kind = "an `override` or `dynamic` feature";
            if feature.meanings.is_some() {
                let why = "each type or function needs a text of its own";
                self.refuse(name, format!("`{name}` cannot be {kind}: {why}"));
            }
            if feature.optional {
                let why = "stepping it down would free no bindings";
                self.refuse(name, format!("`{name}` is {kind}, so it cannot be `optional`: {why}"));
            }
            if words::is_reserved(&feature.name) || words::is_predeclared(&feature.name) {
                self.refuse(
                    name,
                    format!("`{name}` means something in WGSL, so it cannot name {kind}"),
                );
            }
            if let Values::Numbers(numbers) = &feature.values
                && let Some(number) = numbers.iter().find(|&&n| u32::try_from(n).is_err())
            {
                self.refuse(
                    name,
                    format!("`{name}` is {kind}, so it is a `u32` and cannot be {number}"),
                );
            }
        }
        FeatureSpec { feature, span: self.span(name) }
    }

    /// The words of a feature whose values are types or functions, and what they stand for.
    fn meant_values(
        &mut self,
        name: &Text,
        list: &Spanned<Vec<Text>>,
        are_types: bool,
    ) -> (Values, Option<Meanings>) {
        let expected = match are_types {
            true => "a type, such as `vec2<f32>` or `records::Particle`",
            false => "a function, such as `min` or `ops::add`",
        };
        let mut wgsl = Vec::new();
        for written in list.get_ref() {
            match meanings::normalized(written.get_ref(), are_types) {
                Some(text) => wgsl.push(text),
                None => self.refuse(written, format!("this is not the name of {expected}")),
            }
        }
        if wgsl.len() < list.get_ref().len() {
            return (Values::Flag, None);
        }
        let words = meanings::words(&wgsl).into_iter().zip(list.get_ref());
        let words = words.map(|(word, written)| Spanned::new(written.span(), word.into()));
        match self.values(name, &Spanned::new(list.span(), words.collect())) {
            values @ Values::Named(_) => (values, Some(Meanings { are_types, wgsl })),
            refused => (refused, None),
        }
    }

    fn values(&mut self, name: &Text, list: &Spanned<Vec<Spanned<toml::Value>>>) -> Values {
        let written = list.get_ref();
        let mut seen = FxHashSet::default();
        for value in written {
            // A value is never a name by itself, so it may start with a digit.
            let starts_with_digit = |word: &str| {
                word.starts_with(|c: char| c.is_ascii_digit())
                    && words::is_word(&format!("_{word}"))
            };
            if let Some(word) = value.get_ref().as_str().filter(|word| !starts_with_digit(word)) {
                self.check_word(word, self.span(value));
                if word.contains(['<', ':'])
                    && let Some(fault) = self.faults.pop()
                {
                    let help = "list WGSL under `types` or `functions`, in place of `values`";
                    self.faults.push(fault.help(help));
                }
            }
            if !seen.insert(label(value.get_ref())) {
                self.refuse(value, format!("`{name}` has this value twice"));
            }
        }
        let words = written.iter().map(|value| value.get_ref().as_str().map(str::to_owned));
        let numbers = written.iter().map(|value| value.get_ref().as_integer());
        let problem = match (words.collect(), numbers.collect()) {
            _ if written.is_empty() => {
                "needs at least one value; leave `values` out for a flag".into()
            }
            _ if written.len() > limits::FEATURE_VALUES => {
                format!("has too many values: the limit is {}", limits::FEATURE_VALUES)
            }
            (Some(words), _) => return Values::Named(words),
            (_, Some(numbers)) => return Values::Numbers(numbers),
            _ => "must have values that are all words or all integers".into(),
        };
        self.refuse(list, format!("`{name}` {problem}"));
        Values::Flag
    }

    pub fn rules(&mut self, written: &[schema::Rule]) -> Vec<RuleSpec> {
        let mut rules = Vec::new();
        for schema::Rule { require, reason } in written {
            let require = self.placed(require);
            let parsed = self
                .rule_tokens(&require)
                .and_then(|tokens| Condition::parse(&tokens, require.span, false));
            match parsed {
                Ok(condition) => {
                    rules.push(RuleSpec { condition, require, reason: reason.clone() })
                }
                Err(fault) => self.faults.push(fault),
            }
        }
        rules
    }

    /// Lexes a rule where it stands in the file, unless escapes make it read otherwise there.
    fn rule_tokens(&self, rule: &Placed<String>) -> Result<Vec<Token>, Fault> {
        let (start, end) = (rule.span.start as usize, rule.span.end as usize);
        let (tokens, fault) = match self.text[start..end].find(&rule.value) {
            Some(at) => lex(self.file, self.text, start + at..start + at + rule.value.len()),
            None => {
                let (tokens, fault) = lex(self.file, &rule.value, 0..rule.value.len());
                let tokens = tokens.into_iter().map(|token| Token { span: rule.span, ..token });
                (tokens.collect(), fault.map(|fault| Fault { span: Some(rule.span), ..fault }))
            }
        };
        fault.map_or(Ok(tokens), Err)
    }

    pub fn binding_facts(&self, written: &Named<schema::BindingFacts>) -> FactsByName {
        let placed = |(name, facts): (&Text, &schema::BindingFacts)| {
            (name.get_ref().clone(), Placed { value: facts.clone(), span: self.span(name) })
        };
        written.iter().map(placed).collect()
    }
}

/// A TOML value as a key spells it.
pub(super) fn label(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl RuleSpec {
    pub(super) fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.condition.for_each_test(&mut |test| names.extend(test.names().map(Token::str)));
        names
    }

    pub(super) fn mentions(&self, name: &str) -> bool {
        self.names().contains(&name)
    }
}

impl FeatureSpec {
    /// The flags that its named values define, such as `SHADOWS_MAP`.
    pub fn value_flags(&self) -> Vec<String> {
        match &self.feature.values {
            Values::Named(words) => {
                words.iter().map(|word| format!("{}_{word}", self.feature.name)).collect()
            }
            Values::Flag | Values::Numbers(_) => Vec::new(),
        }
    }

    /// Whether a condition that says `name` reads this feature.
    pub fn answers_to(&self, name: &str) -> bool {
        match (name.strip_prefix(&self.feature.name), &self.feature.values) {
            (Some(""), _) => true,
            (Some(rest), Values::Named(words)) => {
                rest.strip_prefix('_').is_some_and(|value| words.iter().any(|word| word == value))
            }
            _ => false,
        }
    }
}

/// The fault of a TOML file that does not parse, or does not fit its schema.
pub(super) fn syntax_fault(error: &toml::de::Error, file: FileId, text: &str) -> Fault {
    let range = error.span().unwrap_or(0..0);
    let message = error.message().trim_end().replace("unknown field", "unknown key");
    let fault = Fault::at(Span::new(file, range.clone()), message.as_str());
    // serde quotes the unknown word first, and then those that it expected.
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(unknown) if message.starts_with("unknown") => fault.suggest(unknown, quoted),
        _ if text
            .get(..range.end)
            .and_then(|t| t.lines().last())
            .is_some_and(|l| l.contains('\\')) =>
        {
            fault.help("in a path, write `/`, or `\\\\`, or put the path in 'single quotes'")
        }
        _ => fault,
    }
}
