//! Reads a file's directives. Code is parsed only after them, since `#if` may cut across brackets.

use super::import;
use crate::base::{Fault, FaultKind, Name, Span, limits};
use crate::front::condition::Condition;
use crate::front::document::{Document, Line};
use crate::front::value::Value;
use crate::syntax::{Token, TokenKind, substitution};
use std::ops::Range;

/// The words that make a directive after a `#`.
pub const DIRECTIVES: &[&str] = &[
    "define",
    "define_import_path",
    "elif",
    "elifdef",
    "elifndef",
    "else",
    "elseif",
    "elsif",
    "endif",
    "if",
    "ifdef",
    "ifndef",
    "import",
];

/// The document of a file whose `text` has these `tokens`.
pub(in crate::front) fn read(text: &str, tokens: &[Token]) -> Document {
    let mut reader = Reader { text, document: Document::default(), open: Vec::new() };
    let mut at = 0;
    while at < tokens.len() {
        let end = (at + 1..tokens.len()).find(|&i| directive_at(&tokens[i..]).is_some());
        let stretch = &tokens[at..end.unwrap_or(tokens.len())];
        let taken = directive_at(stretch).map_or(0, |word| reader.directive(word, stretch));
        reader.code(&stretch[taken..]);
        at += stretch.len();
    }
    let Reader { mut document, open, .. } = reader;
    for block in open {
        document.faults.push(Fault::at(block.start, FaultKind::UnclosedCondition));
    }
    document
}

/// If a directive starts here, its word and where that lies.
fn directive_at(tokens: &[Token]) -> Option<(&str, Span)> {
    let (word, span) = match tokens {
        [first, ..] if !first.starts_line => return None,
        [hash, word, ..] if hash.is("#") && !word.starts_line => {
            (word.str(), hash.span.to(word.span))
        }
        [first, ..] if first.kind == TokenKind::Substitution => {
            (first.str().strip_prefix('#')?, first.span)
        }
        _ => return None,
    };
    DIRECTIVES.contains(&word).then_some((word, span))
}

struct OpenBlock {
    start: Span,
    plain_else: Option<Span>,
}

struct Reader<'a> {
    text: &'a str,
    document: Document,
    open: Vec<OpenBlock>,
}

impl Reader<'_> {
    fn code(&mut self, tokens: &[Token]) {
        if !tokens.is_empty() {
            self.note_substitutions(tokens);
            self.document.lines.push(Line::Code(tokens.to_vec()));
        }
    }

    fn note_substitutions(&mut self, tokens: &[Token]) {
        for token in tokens.iter().filter(|token| token.kind == TokenKind::Substitution) {
            let text = token.str();
            let names = text.match_indices('#').filter_map(|(at, _)| substitution(&text[at..]));
            self.document.mentions.extend(names.map(|(name, _)| Name::from(name)));
        }
    }

    /// Reads the directive that starts `tokens`, and returns how many tokens it has.
    fn directive(&mut self, (word, span): (&str, Span), tokens: &[Token]) -> usize {
        let range = arguments(tokens, word == "import");
        let rest = &tokens[range.clone()];
        let line = match word {
            "if" | "ifdef" | "ifndef" => {
                if self.open.len() == limits::IF_NESTING {
                    let what = "`#if` blocks are nested too deeply";
                    self.document.faults.push(Fault::past_limit(span, what, limits::IF_NESTING));
                }
                self.open.push(OpenBlock { start: span, plain_else: None });
                Line::If(self.condition(word, rest, span))
            }
            "endif" => {
                // As in C, the name of the block may follow.
                if !matches!(rest, [label] if self.document.mentions.contains(&label.text)) {
                    self.expect_end(rest, "#endif");
                }
                if self.open.pop().is_none() {
                    self.document.faults.push(Fault::at(span, FaultKind::StrayEndif));
                }
                Line::EndIf
            }
            "define" => Line::Define(self.define(rest, span)),
            "import" if rest.first().is_some_and(|first| first.is("<")) => {
                Line::Imports(import::parse_bracketed(rest, self.text))
            }
            "import" => {
                self.note_substitutions(rest);
                Line::Import(span, rest.to_vec())
            }
            "define_import_path" => {
                self.import_path(rest, span);
                return range.end;
            }
            _ => self.branch(word, rest, span),
        };
        self.document.lines.push(line);
        range.end
    }

    fn branch(&mut self, word: &str, rest: &[Token], span: Span) -> Line {
        let condition = match (word, rest) {
            ("else", [test, rest @ ..]) if matches!(test.str(), "if" | "ifdef" | "ifndef") => {
                Some(self.condition(test.str(), rest, span.to(test.span)))
            }
            ("else", _) => {
                self.expect_end(rest, "#else");
                None
            }
            _ => Some(self.condition(word, rest, span)),
        };
        let faults = &mut self.document.faults;
        match self.open.last_mut() {
            None => faults.push(Fault::at(span, FaultKind::StrayBranch(word.into()))),
            Some(OpenBlock { plain_else: Some(earlier), .. }) => faults.push(
                Fault::at(span, FaultKind::BranchAfterElse(word.into()))
                    .label(*earlier, "nothing is left after this one"),
            ),
            Some(block) => block.plain_else = condition.is_none().then_some(span),
        }
        Line::ElseIf(condition)
    }

    fn condition(&mut self, word: &str, rest: &[Token], span: Span) -> Result<Condition, Fault> {
        // naga_oil ignores what follows a name, and published trees have `#ifdef A {`. If the
        // brace were meant as code, its partner would be an error.
        let rest = match rest {
            [name @ .., stray] if name.len() == 1 && (stray.is("{") || stray.is(";")) => name,
            _ => rest,
        };
        let condition = Condition::parse(rest, span, word.ends_with("def"))?;
        self.document.note_mentions(&condition);
        match (word.ends_with("ndef"), rest) {
            (false, _) => Ok(condition),
            (true, [_]) => Ok(Condition::Not(Box::new(condition))),
            (true, _) => Err(Fault::at(rest[1].span, FaultKind::CompoundIfndef)),
        }
    }

    fn expect_end(&mut self, rest: &[Token], directive: &'static str) {
        if let Some(extra) = rest.iter().find(|token| !token.is(";")) {
            let kind = FaultKind::AfterDirective { found: extra.text.clone(), directive };
            self.document.faults.push(Fault::at(extra.span, kind));
        }
    }

    fn define(&mut self, rest: &[Token], span: Span) -> Result<(Token, Value), Fault> {
        let Some((name, value)) = rest.split_first().filter(|(name, _)| name.is_word()) else {
            return Err(Fault::at(span, FaultKind::DefineWithoutName));
        };
        *self.document.defines.entry(name.text.clone()).or_default() += 1;
        let value = match value {
            [] => Value::Bool(true),
            [first, ..] => Value::literal(value).ok_or_else(|| {
                let whole = first.span.to(value[value.len() - 1].span);
                let written = &self.text[whole.start as usize..whole.end as usize];
                Fault::at(whole, FaultKind::DefineWithoutLiteral(written.into()))
            })?,
        };
        if self.open.is_empty() {
            self.document.unconditional_defines.push((name.text.clone(), value.clone()));
        }
        Ok((name.clone(), value))
    }

    fn import_path(&mut self, rest: &[Token], span: Span) {
        let document = &mut self.document;
        match (import::whole_path(rest, span), &document.import_path) {
            (Err(fault), _) => document.faults.push(fault),
            (Ok(path), None) => document.import_path = Some((path, span)),
            (Ok(_), Some((_, earlier))) => document.faults.push(
                Fault::at(span, FaultKind::SecondImportPath).label(*earlier, "this is the first"),
            ),
        }
    }
}

/// The tokens after a directive's word: the rest of its line, and for an import the lines up to
/// its closing brace.
fn arguments(tokens: &[Token], follow_braces: bool) -> Range<usize> {
    let start = if tokens[0].is("#") { 2 } else { 1 };
    let mut depth = 0usize;
    let len = tokens[start..].iter().position(|token| {
        let ends = token.starts_line && depth == 0;
        match token.str() {
            "{" if follow_braces => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        ends
    });
    start..len.map_or(tokens.len(), |len| start + len)
}
