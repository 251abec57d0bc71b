//! The grammar of `#import`.

use crate::base::{Fault, FaultKind, Name, Span, limits};
use crate::front::document::{Brings, Import};
use crate::syntax::{Cursor, Token, TokenKind};

/// Parses what follows `#import`, which is at `directive`.
pub(in crate::front) fn parse(tokens: &[Token], directive: Span) -> Result<Vec<Import>, Fault> {
    let rest = tokens.split_last().filter(|(last, _)| last.is(";")).map_or(tokens, |(_, t)| t);
    let tokens = Cursor { rest, construct: "import", whole: directive };
    let mut parser = Parser { tokens, imports: Vec::new() };
    parser.list("", 0)?;
    match parser.tokens.rest {
        [] => Ok(parser.imports),
        _ => Err(parser.tokens.expected("`,` or the end of the import")),
    }
}

/// Parses `#import <file>`, whose `tokens` are written in `text`. The path is taken as it is
/// written, since it is no WGSL.
pub(super) fn parse_bracketed(tokens: &[Token], text: &str) -> Result<Vec<Import>, Fault> {
    let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
    let written = text[span.start as usize + 1..span.end as usize].trim_end_matches(';').trim_end();
    match written.strip_suffix('>').map(str::trim) {
        Some(path) if !path.is_empty() => {
            Ok(vec![Import::of_all(format!("<{path}>").into(), span, Brings::Text)])
        }
        _ => {
            let kind =
                FaultKind::EndsEarly { expected: "a path and `>`".into(), construct: "import" };
            Err(Fault::at(span, kind))
        }
    }
}

/// The path that all of `tokens` spell, as after `#define_import_path`.
pub(super) fn whole_path(tokens: &[Token], directive: Span) -> Result<Name, Fault> {
    match &parse(tokens, directive)?[..] {
        [only] if !tokens.iter().any(|token| matches!(token.str(), "as" | "{" | "*")) => {
            Ok(only.path.clone())
        }
        _ => Err(Fault::at(directive, FaultKind::NotOnePath)),
    }
}

struct Parser<'a> {
    tokens: Cursor<'a>,
    imports: Vec<Import>,
}

impl Parser<'_> {
    fn list(&mut self, prefix: &str, depth: usize) -> Result<(), Fault> {
        if depth > limits::CONDITION_NESTING {
            let what = "this import is nested too deeply";
            return Err(Fault::past_limit(self.tokens.whole, what, limits::CONDITION_NESTING));
        }
        let at_end = |parser: &Self| parser.tokens.rest.first().is_none_or(|next| next.is("}"));
        while !(depth > 0 && at_end(self)) {
            self.tree(prefix, depth)?;
            let is_separated =
                self.tokens.eat(",") || self.tokens.rest.first().is_some_and(|t| t.starts_line);
            if !is_separated || at_end(self) {
                break;
            }
        }
        Ok(())
    }

    fn tree(&mut self, prefix: &str, depth: usize) -> Result<(), Fault> {
        let mut path = prefix.to_owned();
        let start = self.tokens.rest.first().map_or(self.tokens.whole, |token| token.span);
        let last = loop {
            if let Some(module) = path.strip_suffix("::")
                && let Some(star) = self.tokens.take_if(|token| token.is("*"))
            {
                self.imports.push(Import::of_all(
                    module.into(),
                    start.to(star.span),
                    Brings::Everything,
                ));
                return Ok(());
            }
            let may_be_quoted = path.is_empty();
            let segment = self
                .tokens
                .take_if(|t| t.is_word() || may_be_quoted && t.kind == TokenKind::Quoted);
            let segment = segment.ok_or_else(|| self.tokens.expected("a name"))?;
            path.push_str(segment.str());
            if !self.tokens.eat("::") {
                break segment;
            }
            path.push_str("::");
            if self.tokens.eat("{") {
                self.list(&path, depth + 1)?;
                return if self.tokens.eat("}") {
                    Ok(())
                } else {
                    Err(self.tokens.expected("`,` or `}`"))
                };
            }
        };
        let name = if self.tokens.eat("as") {
            self.tokens.word()?
        } else if depth == 0 && self.tokens.rest.first().is_some_and(Token::is_word) {
            // The older form, `#import module item, item`.
            return self.list(&format!("{path}::"), 1);
        } else {
            last
        };
        self.imports.push(Import::new(name.text.clone(), path.into(), start.to(last.span)));
        Ok(())
    }
}
