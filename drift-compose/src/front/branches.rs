//! A document under every key at once: its branches, and the code and imports in each.

use super::condition::Condition;
use super::directives::parse_import;
use super::document::{Brings, Document, Line};
use crate::base::{Fault, Name, Span};
use crate::syntax::{Token, TokenKind};

/// One branch of a chain of conditions. Other branches are named by their index.
pub struct Branch<'a> {
    /// The branch that its chain is in.
    pub outer: Option<usize>,
    /// The branch before it in its chain.
    pub earlier: Option<usize>,
    /// Its own condition. `None` for an `else`, or for a condition with a mistake.
    pub test: Option<&'a Condition>,
}

/// One import, live or not.
pub struct WrittenImport {
    /// The name that it binds. Empty if it brings all the names of a module.
    pub name: Name,
    /// What it imports.
    pub path: Name,
    /// Where its own part of that path is written.
    pub span: Span,
    /// Whether the module sees its importer's names too, as if its text stood there.
    pub is_text: bool,
    /// The innermost branch that it is in.
    pub branch: Option<usize>,
}

/// The branches of a document, in the order written.
#[derive(Default)]
pub struct Branches<'a> {
    /// The branches.
    pub list: Vec<Branch<'a>>,
    /// Each run of code, with the innermost branch that it is in.
    pub runs: Vec<(&'a [Token], Option<usize>)>,
    /// The imports that hold no substitution.
    pub imports: Vec<WrittenImport>,
    /// Whether an import or a path holds a substitution, so that it may name any module.
    pub has_computed_paths: bool,
    /// Why the other `#import`s cannot be read.
    pub import_faults: Vec<Fault>,
}

impl<'a> Branches<'a> {
    /// Reads them from `document`.
    pub fn new(document: &'a Document) -> Self {
        let (mut found, mut current) = (Self::default(), None::<usize>);
        let is_computed = |token: &Token| token.kind == TokenKind::Substitution;
        for line in &document.lines {
            let (mut imports, outer) = (Vec::new(), current.and_then(|at| found.list[at].outer));
            match line {
                Line::If(test) => {
                    let test = test.as_ref().ok();
                    found.list.push(Branch { outer: current, earlier: None, test });
                    current = Some(found.list.len() - 1);
                }
                Line::ElseIf(test) => {
                    let test = test.as_ref().and_then(|test| test.as_ref().ok());
                    found.list.push(Branch { outer, earlier: current, test });
                    current = Some(found.list.len() - 1);
                }
                Line::EndIf => current = outer,
                Line::Code(tokens) => {
                    let is_in_path = |pair: &[Token]| is_computed(&pair[0]) && pair[1].is("::");
                    found.has_computed_paths |= tokens.windows(2).any(is_in_path);
                    found.runs.push((tokens, current));
                }
                Line::Import(span, tokens) => {
                    found.has_computed_paths |= tokens.iter().any(is_computed);
                    match parse_import(tokens, *span) {
                        Ok(parsed) => imports = parsed,
                        Err(_) if tokens.iter().any(is_computed) => {}
                        Err(fault) => found.import_faults.push(fault),
                    }
                }
                Line::Imports(written) => imports = written.clone().unwrap_or_default(),
                Line::Define(_) => {}
            }
            found.imports.extend(imports.into_iter().map(|import| WrittenImport {
                name: if import.brings == Brings::Name { import.name } else { Name::default() },
                path: import.path,
                span: import.span,
                is_text: import.brings == Brings::Text,
                branch: current,
            }));
        }
        found
    }

    /// The innermost branch that holds the code at `offset`.
    pub fn at(&self, offset: u32) -> Option<usize> {
        let before = self.runs.partition_point(|(run, _)| run[0].span.start <= offset);
        self.runs[..before].last()?.1
    }

    /// `branch` and those around it, from the inside out.
    pub fn enclosing(&self, branch: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(branch, |&at| self.list[at].outer)
    }

    /// `branch` and those before it in its chain, from the last to the first.
    pub fn chain(&self, branch: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(branch), |&at| self.list[at].earlier)
    }

    /// Each condition that decides whether `branch` is live, and whether it must hold for that.
    pub fn tests(&self, branch: Option<usize>) -> impl Iterator<Item = (&'a Condition, bool)> {
        self.enclosing(branch).flat_map(move |own| {
            self.chain(own).filter_map(move |link| Some((self.list[link].test?, link == own)))
        })
    }
}
