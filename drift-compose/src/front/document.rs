//! A file as runs of code between conditions. It is the same for every variant.

use super::condition::Condition;
use super::value::Value;
use crate::base::{Fault, Name, NameSet, Span};
use crate::syntax::{Token, TokenKind};
use std::collections::{BTreeMap, BTreeSet};

/// The package from which WESL reads the values of features and defines.
pub const CONSTANTS: &str = "constants";

/// The language that a file is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// WGSL, with any of naga_oil's directives.
    #[default]
    Directives,
    /// WESL.
    Wesl,
}

/// One name that an import brings into scope. Whether it is a module or an item shows only where
/// it is used.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Import {
    /// The last segment of `path`, or what follows `as`.
    pub name: Name,
    /// Segments joined by `::`.
    pub path: Name,
    pub span: Span,
    pub brings: Brings,
}

/// What an import brings into scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Brings {
    /// The one name.
    Name,
    /// Every name in the scope of a module, as `#import module::*` does.
    Everything,
    /// The same, and the module sees its importer's names too, as if its text stood there.
    Text,
}

impl Import {
    pub(super) fn new(name: Name, path: Name, span: Span) -> Self {
        Self { name, path, span, brings: Brings::Name }
    }

    /// An import of all of the module at `path`, which binds no name of its own.
    pub(super) fn of_all(path: Name, span: Span, brings: Brings) -> Self {
        Self { name: Name::default(), path, span, brings }
    }
}

/// A mistake inside a line is kept in it, and counts only where the line is live.
pub(super) enum Line {
    Code(Vec<Token>),
    If(Result<Condition, Fault>),
    /// `#else` is an `ElseIf` with no condition.
    ElseIf(Option<Result<Condition, Fault>>),
    EndIf,
    Define(Result<(Token, Value), Fault>),
    /// The directive, and what follows it. That may hold substitutions, so it is parsed later.
    Import(Span, Vec<Token>),
    /// An import that is the same under every key.
    Imports(Result<Vec<Import>, Fault>),
}

/// A file, read as far as no key matters.
#[derive(Default)]
pub struct Document {
    /// Its language.
    pub dialect: Dialect,
    pub(super) lines: Vec<Line>,
    /// What `#define_import_path` says, and where.
    pub import_path: Option<(Name, Span)>,
    /// Mistakes that make the file unusable under any key.
    pub faults: Vec<Fault>,
    /// Every name that a condition or a substitution mentions.
    pub mentions: BTreeSet<Name>,
    /// Every name that a `#define` gives a value, with how often one does.
    pub defines: BTreeMap<Name, usize>,
    /// The `#define`s that are outside every `#if`.
    pub(super) unconditional_defines: Vec<(Name, Value)>,
    /// In WESL, the paths in its code that may lead into `constants`.
    pub(super) constant_paths: NameSet,
}

impl Document {
    /// The runs of code, live or not.
    pub fn code(&self) -> impl Iterator<Item = &[Token]> {
        self.lines.iter().filter_map(|line| match line {
            Line::Code(tokens) => Some(&tokens[..]),
            _ => None,
        })
    }

    /// The mistakes that need no key to show: [`Self::faults`], and those of each line, live or not.
    pub fn written_faults(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().chain(self.lines.iter().filter_map(|line| match line {
            Line::If(Err(fault))
            | Line::ElseIf(Some(Err(fault)))
            | Line::Define(Err(fault))
            | Line::Imports(Err(fault)) => Some(fault),
            _ => None,
        }))
    }

    /// Whether it is WGSL as it stands, with nothing for drift to do.
    pub(crate) fn is_plain_wgsl(&self) -> bool {
        matches!(self.lines[..], [Line::Code(_)]) && self.mentions.is_empty() && !self.may_import()
    }

    /// Whether it names another module under any key.
    pub(crate) fn may_import(&self) -> bool {
        self.lines.iter().any(|line| matches!(line, Line::Import(..) | Line::Imports(_)))
            || self
                .code()
                .flatten()
                .any(|token| token.kind != TokenKind::Quoted && token.str().contains("::"))
    }

    /// Its imports that hold no substitution, live or not.
    pub(super) fn written_imports(&self) -> impl Iterator<Item = &Import> {
        self.lines.iter().flat_map(|line| match line {
            Line::Imports(Ok(imports)) => &imports[..],
            _ => &[],
        })
    }

    pub(super) fn note_mentions(&mut self, condition: &Condition) {
        condition.for_each_test(&mut |test| {
            self.mentions.extend(test.names().map(|name| name.text.clone()));
        });
    }
}
