//! Finds the declarations that a condition can hide, and says which condition that is.
//!
//! All the branches of a file together need not form a tree, so this goes by the tokens. It serves
//! only to explain a fault that has been found otherwise.

use super::condition::Condition;
use super::document::{Document, Line};
use crate::base::{Name, NameMap, Span};
use crate::syntax::Token;

/// What a name is declared as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guarded {
    /// A top-level declaration.
    Item,
    /// A name that an import brings.
    Import,
    /// A `let`, `var` or `const` in a function.
    Local,
    /// A member or a parameter.
    Field,
    /// The attribute that makes a function an entry point. Its name is the stage's.
    Stage,
}

/// One branch of a chain of conditions. Lines are indices into the document's.
struct Branch {
    /// The branch that the chain is in.
    outer: Option<usize>,
    /// The branch before it in the chain.
    earlier: Option<usize>,
    line: usize,
}

/// A declared name inside a branch.
struct Declared {
    sort: Guarded,
    span: Span,
    branch: usize,
}

#[derive(Default)]
pub(super) struct Guards {
    branches: Vec<Branch>,
    names: NameMap<Vec<Declared>>,
    /// Where each run of code starts, with the branch that it is in.
    runs: Vec<(u32, Option<usize>)>,
}

impl Guards {
    pub fn new(document: &Document) -> Self {
        let (mut guards, mut current, mut scan) = (Self::default(), None::<usize>, Scan::default());
        for (line, content) in document.lines.iter().enumerate() {
            let mut found = Vec::new();
            match content {
                Line::If(_) | Line::ElseIf(_) => {
                    let earlier = current.filter(|_| matches!(content, Line::ElseIf(_)));
                    let outer = earlier.map_or(current, |earlier| guards.branches[earlier].outer);
                    current = Some(guards.branches.len());
                    guards.branches.push(Branch { outer, earlier, line });
                }
                Line::EndIf => current = current.and_then(|branch| guards.branches[branch].outer),
                Line::Code(tokens) => {
                    guards.runs.push((tokens[0].span.start, current));
                    scan.run(tokens, &mut found);
                }
                Line::Import(span, tokens) => {
                    let imports =
                        super::directives::parse_import(tokens, *span).unwrap_or_default();
                    found.extend(imports.into_iter().map(|i| (i.name, Guarded::Import, i.span)));
                }
                Line::Imports(Ok(imports)) => {
                    found.extend(imports.iter().map(|i| (i.name.clone(), Guarded::Import, i.span)));
                }
                Line::Imports(Err(_)) | Line::Define(_) => {}
            }
            let Some(branch) = current else { continue };
            for (name, sort, span) in found {
                guards.names.entry(name).or_default().push(Declared { sort, span, branch });
            }
        }
        guards
    }

    pub fn find(
        &self,
        document: &Document,
        name: &str,
        sorts: &[Guarded],
        seen_from: Option<Span>,
    ) -> Vec<(Span, String)> {
        let run = |at: Span| self.runs[..self.runs.partition_point(|run| run.0 <= at.start)].last();
        let shared = Vec::from_iter(self.enclosing(seen_from.and_then(run).and_then(|run| run.1)));
        let describe = |declared: &Declared| {
            let mut parts = Vec::new();
            for branch in self.enclosing(Some(declared.branch)).take_while(|b| !shared.contains(b))
            {
                let chain = std::iter::successors(Some(branch), |&b| self.branches[b].earlier);
                parts.extend(chain.filter_map(|link| {
                    match &document.lines[self.branches[link].line] {
                        Line::If(Ok(condition)) | Line::ElseIf(Some(Ok(condition))) => {
                            Some(if link == branch {
                                condition.clone()
                            } else {
                                condition.clone().negated()
                            })
                        }
                        _ => None,
                    }
                }));
            }
            parts.reverse();
            let whole = if parts.len() > 1 { Condition::All(parts) } else { parts.pop()? };
            Some((declared.span, format!("it is declared here, but only when `{whole}`")))
        };
        let declared = self.names.get(name).into_iter().flatten();
        declared.filter(|declared| sorts.contains(&declared.sort)).filter_map(describe).collect()
    }

    /// `branch` and those around it, from the inside out.
    fn enclosing(&self, branch: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(branch, |&branch| self.branches[branch].outer)
    }
}

/// Picks the declared names out of a file's runs of code.
#[derive(Default)]
pub(super) struct Scan {
    braces: usize,
    /// What the next word declares.
    awaited: Option<Guarded>,
    in_template: bool,
}

impl Scan {
    /// Adds those of the next run to `found`.
    pub fn run(&mut self, tokens: &[Token], found: &mut Vec<(Name, Guarded, Span)>) {
        for (at, token) in tokens.iter().enumerate() {
            let neighbour = |at: usize| tokens.get(at).map_or("", Token::str);
            let before = neighbour(at.wrapping_sub(1));
            match token.str() {
                "{" => self.braces += 1,
                "}" => self.braces = self.braces.saturating_sub(1),
                "fn" | "struct" | "alias" => (self.awaited, self.braces) = (Some(Guarded::Item), 0),
                "const" | "let" | "var" | "override" => {
                    self.awaited =
                        Some(if self.braces == 0 { Guarded::Item } else { Guarded::Local });
                }
                "<" | ">" => self.in_template = self.awaited.is_some() && token.is("<"),
                word if token.is_word() && !self.in_template => {
                    let is_stage =
                        before == "@" && matches!(word, "vertex" | "fragment" | "compute");
                    let is_field = neighbour(at + 1) == ":" && before != "case";
                    let sort = self.awaited.take().or(is_stage.then_some(Guarded::Stage));
                    let sort = sort.or(is_field.then_some(Guarded::Field));
                    found.extend(sort.map(|sort| (token.text.clone(), sort, token.span)));
                }
                _ => {}
            }
        }
    }
}
