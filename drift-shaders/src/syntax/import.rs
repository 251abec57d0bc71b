//! The grammar of `#import`.

use super::lex::{Kind, Token};
use crate::diagnostic::{Fault, Span};
use crate::limits;
use ustr::Ustr;

/// One name that an `#import` brings into scope. Whether it is a module or an item shows only
/// where it is used.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Import {
    /// The last segment of `path`, or what follows `as`.
    pub name: Ustr,
    /// Segments joined by `::`.
    pub path: Ustr,
    pub span: Span,
}

/// Parses what follows `#import`, which is at `directive`.
pub(super) fn parse(tokens: &[Token], directive: Span) -> Result<Vec<Import>, Fault> {
    let tokens = tokens.split_last().filter(|(last, _)| last.is(";")).map_or(tokens, |(_, t)| t);
    let mut parser = Parser { rest: tokens, directive, imports: Vec::new() };
    parser.list("", 0)?;
    match parser.rest {
        [] => Ok(parser.imports),
        _ => Err(parser.expected("`,` or the end of the import")),
    }
}

/// The path that all of `tokens` spell, as after `#define_import_path`.
pub(super) fn whole_path(tokens: &[Token], directive: Span) -> Result<Ustr, Fault> {
    match &parse(tokens, directive)?[..] {
        [only] if !tokens.iter().any(|token| token.is("as") || token.is("{")) => Ok(only.path),
        _ => Err(Fault::at(directive, "expected one path, such as `fx::noise`")),
    }
}

struct Parser<'a> {
    rest: &'a [Token],
    directive: Span,
    imports: Vec<Import>,
}

impl Parser<'_> {
    fn take_if(&mut self, wanted: impl Fn(&Token) -> bool) -> Option<Token> {
        self.rest.first().filter(|token| wanted(token))?;
        self.rest.split_off_first().copied()
    }

    fn eat(&mut self, text: &str) -> bool {
        self.take_if(|token| token.is(text)).is_some()
    }

    fn expected(&self, what: &str) -> Fault {
        match self.rest.first() {
            Some(found) if found.is("*") => Fault::at(found.span, "imports have no globs")
                .help("name each item, or import the module and write `module::item`"),
            Some(found) => {
                Fault::at(found.span, format!("expected {what}, found `{}`", found.text))
            }
            None => Fault::at(self.directive, format!("expected {what}, but the import ends")),
        }
    }

    fn list(&mut self, prefix: &str, depth: usize) -> Result<(), Fault> {
        if depth > limits::CONDITION_NESTING {
            let what = "this import is nested too deeply";
            return Err(Fault::past_limit(self.directive, what, limits::CONDITION_NESTING));
        }
        let at_end = |parser: &Self| parser.rest.first().is_none_or(|next| next.is("}"));
        while !(depth > 0 && at_end(self)) {
            self.tree(prefix, depth)?;
            let separated = self.eat(",") || self.rest.first().is_some_and(|t| t.starts_line);
            if !separated || at_end(self) {
                break;
            }
        }
        Ok(())
    }

    fn tree(&mut self, prefix: &str, depth: usize) -> Result<(), Fault> {
        let mut path = prefix.to_owned();
        let start = self.rest.first().map_or(self.directive, |token| token.span);
        let last = loop {
            let quotable = path.is_empty();
            let segment = self
                .take_if(|t| t.kind == Kind::Word || quotable && t.kind == Kind::Quoted)
                .ok_or_else(|| self.expected("a name"))?;
            path.push_str(segment.str());
            if !self.eat("::") {
                break segment;
            }
            path.push_str("::");
            if self.eat("{") {
                self.list(&path, depth + 1)?;
                return if self.eat("}") { Ok(()) } else { Err(self.expected("`,` or `}`")) };
            }
        };
        let name = if self.eat("as") {
            self.take_if(|token| token.kind == Kind::Word).ok_or_else(|| self.expected("a name"))?
        } else if depth == 0 && self.rest.first().is_some_and(|next| next.kind == Kind::Word) {
            // The older form, `#import module item, item`.
            return self.list(&format!("{path}::"), 1);
        } else {
            last
        };
        self.imports.push(Import { name: name.text, path: path.into(), span: start.to(last.span) });
        Ok(())
    }
}
