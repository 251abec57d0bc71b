//! Evaluates a document's directives and substitutions for one variant.

use super::condition::{Condition, Value};
use super::document::{DIRECTIVES, Document, Line};
use super::import::{self, Import};
use super::lex::{Kind, Origin, Token, lex_in_place, substitution};
use crate::diagnostic::{Fault, closest};
use std::collections::BTreeMap;
use ustr::Ustr;

/// The first segment of paths into the module that drift generates for a shader. No author can
/// name a module so, since WGSL reserves the prefix.
pub(crate) const GENERATED_MODULE: &str = "__drift";

/// The values that `#define`s have given.
pub(crate) type Defines = BTreeMap<Ustr, Value>;

/// What a name of the manifest means in one text.
pub(crate) enum Meaning {
    Value(Value),
    /// An `override` or `dynamic` feature, and the WGSL expression for its value in this text.
    RunTime(String),
    Undeclared,
}

/// The names that a file can test.
pub(crate) trait Environment {
    fn meaning(&self, name: Ustr) -> Meaning;

    /// Whether a name that is declared nowhere may be tested.
    fn undeclared_is_off(&self) -> bool;

    /// Every declared name, for suggestions.
    fn names(&self) -> Vec<Ustr>;
}

/// The live part of a document.
#[derive(Default)]
pub(crate) struct Live {
    pub tokens: Vec<Token>,
    pub imports: Vec<Import>,
    /// The defines in force at the end of the file.
    pub defines: Defines,
    /// With any of these, the rest is incomplete.
    pub faults: Vec<Fault>,
}

#[derive(Clone, Copy, PartialEq)]
enum Block {
    /// The current branch is live.
    Taking,
    /// No branch has been taken yet.
    Seeking,
    /// A branch was taken, or the whole block is dead.
    Done,
}

/// Evaluates `document`, starting from the `defines` of the shader's root.
pub(crate) fn preprocess(document: &Document, env: &dyn Environment, defines: Defines) -> Live {
    let mut run = Run { document, env, live: Live { defines, ..Live::default() } };
    if !document.faults.is_empty() {
        run.live.faults.clone_from(&document.faults);
        return run.live;
    }
    // As in naga_oil, a define holds above its own line too, where that has one meaning.
    for (name, value) in &document.unconditional_defines {
        if document.defines[name] == 1 {
            run.live.defines.insert(*name, value.clone());
        }
    }

    let mut blocks = Vec::new();
    for line in &document.lines {
        let is_live = blocks.last().is_none_or(|&block| block == Block::Taking);
        match line {
            Line::If(condition) => {
                blocks.push(if is_live { run.enter(condition) } else { Block::Done });
            }
            Line::ElseIf(condition) => {
                if let Some(block) = blocks.last_mut() {
                    *block = match (*block, condition) {
                        (Block::Seeking, Some(condition)) => run.enter(condition),
                        (Block::Seeking, None) => Block::Taking,
                        _ => Block::Done,
                    };
                }
            }
            Line::EndIf => drop(blocks.pop()),
            _ if !is_live => {}
            Line::Code(tokens) => {
                let mut live = std::mem::take(&mut run.live.tokens);
                run.expand(tokens, &mut live);
                run.live.tokens = live;
            }
            Line::Define(Ok((name, value))) => run.define(name, value),
            Line::Define(Err(fault)) => run.live.faults.push(fault.clone()),
            Line::Import(span, tokens) => {
                let (mut expanded, faults) = (Vec::new(), run.live.faults.len());
                run.expand(tokens, &mut expanded);
                match import::parse(&expanded, *span) {
                    Ok(imports) => run.live.imports.extend(imports),
                    Err(fault) if run.live.faults.len() == faults => run.live.faults.push(fault),
                    Err(_) => {}
                }
            }
        }
    }
    run.live
}

struct Run<'a> {
    document: &'a Document,
    env: &'a dyn Environment,
    live: Live,
}

impl Run<'_> {
    fn meaning(&self, name: Ustr) -> Meaning {
        match self.live.defines.get(&name) {
            Some(value) => Meaning::Value(value.clone()),
            None => match self.env.meaning(name) {
                Meaning::Undeclared if self.document.defines.contains_key(&name) => {
                    Meaning::Value(Value::Off)
                }
                meaning => meaning,
            },
        }
    }

    fn undeclared(&self, name: &str, at: &Token) -> Fault {
        let known = self.env.names().into_iter().chain(self.document.defines.keys().copied());
        Fault::at(at.span, format!("`{name}` is not a feature or a define"))
            .help("declare it in drift.toml")
            .suggest(name, known.map(|name| name.as_str()))
    }

    fn enter(&mut self, condition: &Result<Condition, Fault>) -> Block {
        let lookup = |name: &Token| match self.meaning(name.text) {
            Meaning::Value(value) => Ok(value),
            Meaning::RunTime(_) => Err(only_a_value(name)),
            Meaning::Undeclared if self.env.undeclared_is_off() => Ok(Value::Off),
            Meaning::Undeclared => Err(self.undeclared(name.str(), name)),
        };
        let mut faults = Vec::new();
        let holds = match condition {
            Ok(condition) => condition.holds(&lookup, &mut faults),
            Err(fault) => {
                faults.push(fault.clone());
                false
            }
        };
        let block = match (faults.is_empty(), holds) {
            (false, _) => Block::Done,
            (true, true) => Block::Taking,
            (true, false) => Block::Seeking,
        };
        self.live.faults.append(&mut faults);
        block
    }

    fn define(&mut self, name: &Token, value: &Value) {
        if matches!(self.env.meaning(name.text), Meaning::RunTime(_)) {
            self.live.faults.push(only_a_value(name));
        }
        self.live.defines.insert(name.text, value.clone());
    }

    fn expand(&mut self, tokens: &[Token], out: &mut Vec<Token>) {
        for run in tokens.split_inclusive(|token| token.kind == Kind::Substitution) {
            match run.split_last() {
                Some((last, plain)) if last.kind == Kind::Substitution => {
                    out.extend_from_slice(plain);
                    match self.substitute(last) {
                        Ok((text, origin)) => out.extend(lex_in_place(&text, last, origin)),
                        Err(fault) => self.live.faults.push(fault),
                    }
                }
                _ => out.extend_from_slice(run),
            }
        }
    }

    fn substitute(&self, token: &Token) -> Result<(String, Origin), Fault> {
        let (mut text, mut rest) = (String::new(), token.str());
        while let Some((before, name, after)) = rest.find('#').and_then(|at| {
            substitution(&rest[at..]).map(|(name, len)| (&rest[..at], name, &rest[at + len..]))
        }) {
            let value = match self.meaning(name.into()) {
                Meaning::Value(value) => value.spelling().ok_or_else(|| {
                    Fault::at(token.span, format!("`{name}` has no value in this variant"))
                })?,
                // Its type is fixed, so the suffix of `#{TAPS}u` says nothing more.
                Meaning::RunTime(wgsl) if text.is_empty() && before.is_empty() => {
                    if !matches!(after, "" | "u") {
                        return Err(only_a_value(&token.respelt(Kind::Word, name)));
                    }
                    return Ok((wgsl, Origin::RunTimeFeature));
                }
                Meaning::RunTime(_) => return Err(only_a_value(&token.respelt(Kind::Word, name))),
                Meaning::Undeclared => return Err(self.unknown_substitution(name, token)),
            };
            text.extend([before, value]);
            rest = after;
        }
        Ok((text + rest, Origin::Substituted))
    }

    fn unknown_substitution(&self, name: &str, token: &Token) -> Fault {
        let is_bare = token.str().strip_prefix('#') == Some(name);
        if is_bare && DIRECTIVES.contains(&name) {
            return Fault::at(token.span, format!("`#{name}` must be the first thing on its line"));
        }
        if is_bare && token.starts_line && !name.contains(char::is_uppercase) {
            let fault = Fault::at(token.span, format!("`#{name}` is not a directive"));
            return match closest(name, DIRECTIVES).or((name == "include").then(|| "import".into()))
            {
                Some(directive) => fault.help(format!("did you mean `#{directive}`?")),
                None => fault,
            };
        }
        self.undeclared(name, token)
    }
}

fn only_a_value(name: &Token) -> Fault {
    let message = format!(
        "`{}` is an `override` or `dynamic` feature, so it can be read only as a value",
        name.text
    );
    Fault::at(name.span, message).help(format!("write `if #{{{}}} {{ ... }}`", name.text))
}
