//! Evaluates a document's conditions and substitutions for one variant or stand-in.

use super::comparisons::{names_without_values, values_never_taken};
use super::condition::Condition;
use super::declaration::Constants;
use super::directives::{DIRECTIVES, parse_import};
use super::document::{CONSTANTS, Dialect, Document, Import, Line};
use super::generated;
use super::switches::{Choice, Switches, Symbol};
use super::value::{Defines, Value};
use crate::base::{Fault, FaultKind, Name, Span, closest};
use crate::syntax::{Provenance, Token, TokenKind, lex_in_place, substitution};
use std::cell::Cell;

/// What the names that a file tests are looked up in.
pub(crate) struct Environment<'a> {
    pub switches: &'a Switches,
    pub choice: Choice,
    /// The shader's root. A name that it may `#define` is off where it does not.
    pub root: &'a Document,
    /// Whether a name that is declared nowhere may be tested.
    pub undeclared_is_off: bool,
}

/// What a name means in one text.
enum Meaning {
    Value(Value),
    /// An `override` or `dynamic` feature, and the WGSL expression for its value in this text.
    RunTime(String),
    Undeclared,
}

impl Environment<'_> {
    fn meaning(&self, name: &str) -> Meaning {
        let Some(symbol) = self.switches.symbols.get(name) else {
            let is_roots = self.root.defines.contains_key(name);
            return if is_roots { Meaning::Value(Value::Off) } else { Meaning::Undeclared };
        };
        let Some(feature) = symbol.feature().map(|at| &self.switches.set.features[at]) else {
            return Meaning::Value(symbol.value_at(0));
        };
        let index = feature.get(self.choice.key);
        let read = if feature.mask() & self.choice.live != 0 {
            generated::stand_in_read(feature)
        } else if feature.is_override {
            generated::override_read(feature)
        } else if feature.dynamic {
            // The literal has the type that the stand-in's value has.
            return Meaning::RunTime(match symbol.value_at(index) {
                Value::Bool(flag) => flag.to_string(),
                _ => generated::literal(feature, index),
            });
        } else {
            return Meaning::Value(symbol.value_at(index));
        };
        Meaning::RunTime(match symbol {
            Symbol::HasValue { value, .. } => format!("({read} == {value}u)"),
            _ => read,
        })
    }
}

/// The live part of a document.
#[derive(Default)]
pub(crate) struct Live {
    pub tokens: Vec<Token>,
    pub imports: Vec<Import>,
    /// In WESL, the names and paths that stand for a feature or a define.
    pub constants: Constants,
    /// The defines in force at the end of the file.
    pub defines: Defines,
    /// With any of these, the rest is incomplete.
    pub faults: Vec<Fault>,
    pub warnings: Vec<Fault>,
}

/// How far a chain of conditions has come.
#[derive(Clone, Copy, PartialEq)]
enum Chain {
    /// The current branch is live.
    Taking,
    /// No branch has been taken yet.
    Seeking,
    /// A branch was taken, or the whole chain is dead.
    Done,
}

/// Evaluates `document`, starting from the `defines` of the shader's root.
pub(crate) fn configure(document: &Document, env: &Environment<'_>, defines: Defines) -> Live {
    let mut run = Run { document, env, live: Live { defines, ..Live::default() } };
    if !document.faults.is_empty() {
        run.live.faults.clone_from(&document.faults);
        return run.live;
    }
    // As in naga_oil, a define holds above its own line too, where that has one meaning.
    for (name, value) in &document.unconditional_defines {
        if document.defines[name] == 1 {
            run.live.defines.insert(name.clone(), value.clone());
        }
    }

    let (mut chains, mut code) = (Vec::new(), Vec::new());
    for line in &document.lines {
        let is_live = chains.last().is_none_or(|&chain| chain == Chain::Taking);
        match line {
            Line::If(condition) => {
                chains.push(if is_live { run.enter(condition) } else { Chain::Done });
            }
            Line::ElseIf(condition) => {
                if let Some(chain) = chains.last_mut() {
                    *chain = match (*chain, condition) {
                        (Chain::Seeking, Some(condition)) => run.enter(condition),
                        (Chain::Seeking, None) => Chain::Taking,
                        _ => Chain::Done,
                    };
                }
            }
            Line::EndIf => drop(chains.pop()),
            _ if !is_live => {}
            Line::Code(tokens) => run.expand(tokens, &mut code),
            Line::Define(Ok((name, value))) => run.define(name, value),
            Line::Define(Err(fault)) => run.live.faults.push(fault.clone()),
            Line::Import(span, tokens) => run.import(*span, tokens),
            Line::Imports(Ok(imports)) => run.live.imports.extend_from_slice(imports),
            Line::Imports(Err(fault)) => run.live.faults.push(fault.clone()),
        }
    }
    if document.dialect == Dialect::Wesl {
        run.live.constants = run.constants();
    }
    Live { tokens: code, ..run.live }
}

struct Run<'a> {
    document: &'a Document,
    env: &'a Environment<'a>,
    live: Live,
}

impl Run<'_> {
    fn meaning(&self, name: &str) -> Meaning {
        match self.live.defines.get(name) {
            Some(value) => Meaning::Value(value.clone()),
            None => match self.env.meaning(name) {
                Meaning::Undeclared if self.document.defines.contains_key(name) => {
                    Meaning::Value(Value::Off)
                }
                meaning => meaning,
            },
        }
    }

    fn undeclared(&self, name: &str, at: &Token) -> Fault {
        let defines = self.env.root.defines.keys().chain(self.document.defines.keys());
        let known = self.env.switches.symbols.keys().chain(defines);
        Fault::at(at.span, FaultKind::Undeclared(name.into())).suggest(name, known)
    }

    fn enter(&mut self, condition: &Result<Condition, Fault>) -> Chain {
        let lacks_value = Cell::new(false);
        let no_value = || {
            lacks_value.set(true);
            Ok(Value::Off)
        };
        let lookup = |name: &Token| match self.meaning(name.str()) {
            Meaning::Value(Value::Off) => no_value(),
            Meaning::Value(value) => Ok(value),
            Meaning::RunTime(_) => Err(match self.document.dialect {
                Dialect::Directives => only_a_value(name.str(), name),
                Dialect::Wesl => only_a_value(name.str(), name)
                    .help(format!("write `if {CONSTANTS}::{} {{ ... }}`", name.text)),
            }),
            Meaning::Undeclared if self.env.undeclared_is_off => no_value(),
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
        let chain = match (faults.is_empty(), holds) {
            (false, _) => Chain::Done,
            (true, true) => Chain::Taking,
            (true, false) => Chain::Seeking,
        };
        self.live.faults.append(&mut faults);
        if let Ok(condition) = condition {
            self.warn_of_comparisons(condition, lacks_value.get());
        }
        chain
    }

    /// `lacks_value` says whether evaluating the condition met a name that has none.
    fn warn_of_comparisons(&mut self, condition: &Condition, lacks_value: bool) {
        let mut warnings = values_never_taken(condition, self.env.switches);
        if lacks_value {
            warnings.extend(names_without_values(condition, |name| {
                match self.meaning(name.str()) {
                    Meaning::Value(value) => Some(value),
                    Meaning::RunTime(_) | Meaning::Undeclared => None,
                }
            }));
        }
        // A `#define` wins over a feature of its name.
        warnings.retain(|warning| match &*warning.kind {
            FaultKind::ValueNeverTaken { feature, .. } => !self.live.defines.contains_key(feature),
            _ => true,
        });
        self.live.warnings.append(&mut warnings);
    }

    fn define(&mut self, name: &Token, value: &Value) {
        if matches!(self.env.meaning(name.str()), Meaning::RunTime(_)) {
            self.live.faults.push(only_a_value(name.str(), name));
        }
        self.live.defines.insert(name.text.clone(), value.clone());
    }

    fn import(&mut self, span: Span, tokens: &[Token]) {
        let (mut expanded, faults) = (Vec::new(), self.live.faults.len());
        self.expand(tokens, &mut expanded);
        match parse_import(&expanded, span) {
            Ok(imports) => self.live.imports.extend(imports),
            Err(fault) if self.live.faults.len() == faults => self.live.faults.push(fault),
            // A substitution has failed, which is the cause.
            Err(_) => {}
        }
    }

    /// What the live imports make of the names that may lead into `constants`. One that has no
    /// value is left out, and is a fault only where a variant reaches it.
    fn constants(&self) -> Constants {
        let imports = &self.live.imports;
        let imported = imports.iter().filter_map(|import| {
            let (_, name) = import.path.split_once("::").filter(|(head, _)| *head == CONSTANTS)?;
            Some((&import.name, name))
        });
        let inline = self.document.constant_paths.iter().filter_map(|path| {
            let (head, name) = path.split_once("::")?;
            let bound = imports.iter().find(|import| import.name == head);
            (bound.map_or(head, |import| &import.path) == CONSTANTS).then_some((path, name))
        });
        let value = |(written, name): (&Name, &str)| {
            let value = match self.meaning(name) {
                Meaning::Value(value) => (value.spelling()?.into(), Provenance::Substituted),
                Meaning::RunTime(wgsl) => (wgsl.into(), Provenance::RunTimeFeature),
                Meaning::Undeclared => return None,
            };
            Some((written.clone(), value))
        };
        imported.chain(inline).filter_map(value).collect()
    }

    fn expand(&mut self, tokens: &[Token], out: &mut Vec<Token>) {
        for run in tokens.split_inclusive(|token| token.kind == TokenKind::Substitution) {
            match run.split_last() {
                Some((last, plain)) if last.kind == TokenKind::Substitution => {
                    out.extend_from_slice(plain);
                    match self.substitute(last) {
                        Ok((text, provenance)) => out.extend(lex_in_place(&text, last, provenance)),
                        Err(fault) => self.live.faults.push(fault),
                    }
                }
                _ => out.extend_from_slice(run),
            }
        }
    }

    fn substitute(&self, token: &Token) -> Result<(String, Provenance), Fault> {
        let (mut text, mut rest) = (String::new(), token.str());
        while let Some((before, name, after)) = rest.find('#').and_then(|at| {
            substitution(&rest[at..]).map(|(name, len)| (&rest[..at], name, &rest[at + len..]))
        }) {
            text.push_str(before);
            match self.meaning(name) {
                Meaning::Value(value) => {
                    let no_value = || Fault::at(token.span, FaultKind::NoValue(name.into()));
                    text.push_str(value.spelling().ok_or_else(no_value)?);
                }
                // Its type is fixed, so the suffix of `#{TAPS}u` says nothing more.
                Meaning::RunTime(wgsl) if text.is_empty() && matches!(after, "" | "u") => {
                    return Ok((wgsl, Provenance::RunTimeFeature));
                }
                Meaning::RunTime(_) => return Err(only_a_value(name, token)),
                Meaning::Undeclared => return Err(self.unknown_substitution(name, token)),
            }
            rest = after;
        }
        Ok((text + rest, Provenance::Substituted))
    }

    fn unknown_substitution(&self, name: &str, token: &Token) -> Fault {
        let is_bare = token.str().strip_prefix('#') == Some(name);
        if is_bare && DIRECTIVES.contains(&name) {
            return Fault::at(token.span, FaultKind::DirectiveInsideLine(name.into()));
        }
        if is_bare && token.starts_line && !name.contains(char::is_uppercase) {
            let meant = closest(name, DIRECTIVES).or((name == "include").then(|| "import".into()));
            let fault = Fault::at(token.span, FaultKind::UnknownDirective(name.into()));
            return fault.did_you_mean(token.str(), meant.map(|directive| format!("#{directive}")));
        }
        self.undeclared(name, token)
    }
}

fn only_a_value(name: &str, at: &Token) -> Fault {
    Fault::at(at.span, FaultKind::OnlyAValue(Name::from(name)))
}
