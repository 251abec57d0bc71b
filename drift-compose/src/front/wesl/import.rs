//! The grammar of WESL's `import`.

use crate::base::{Fault, FaultKind, limits};
use crate::front::document::Import;
use crate::syntax::{Cursor, Token};

/// Parses the ungrouped tokens of one import, from `import` to `;`.
pub(super) fn parse(tokens: &[Token]) -> Result<Vec<Import>, Fault> {
    let tokens = Cursor { rest: &tokens[1..], construct: "import", whole: tokens[0].span };
    let mut parser = Parser { tokens, imports: Vec::new() };
    parser.tree(String::new(), true, 0)?;
    if parser.tokens.eat(";") { Ok(parser.imports) } else { Err(parser.tokens.expected("`;`")) }
}

struct Parser<'a> {
    tokens: Cursor<'a>,
    imports: Vec<Import>,
}

impl<'a> Parser<'a> {
    /// A path or a list in braces, after `path`, which is empty or ends in `::`.
    fn tree(&mut self, mut path: String, mut may_be_list: bool, depth: usize) -> Result<(), Fault> {
        let start = self.tokens.rest.first().map_or(self.tokens.whole, |token| token.span);
        let last = loop {
            if may_be_list && self.tokens.eat("{") {
                return self.list(&path, depth + 1);
            }
            let may_climb = path.split_terminator("::").all(|segment| segment == "super");
            let is_anchor = |token: &Token| {
                token.is("package") && path.is_empty() || token.is("super") && may_climb
            };
            let anchor = self.tokens.take_if(is_anchor);
            let segment = anchor.map_or_else(|| self.name(), Ok)?;
            path.push_str(segment.str());
            match self.tokens.eat("::") {
                true => path.push_str("::"),
                false if anchor.is_some() => return Err(self.tokens.expected("`::`")),
                false => break segment,
            }
            may_be_list = true;
        };
        let name = if self.tokens.eat("as") { self.name()? } else { last };
        self.imports.push(Import::new(name.text.clone(), path.into(), start.to(last.span)));
        Ok(())
    }

    /// What follows a `{`, which may be neither empty nor another list.
    fn list(&mut self, prefix: &str, depth: usize) -> Result<(), Fault> {
        if depth > limits::CONDITION_NESTING {
            let what = "this import is nested too deeply";
            return Err(Fault::past_limit(self.tokens.whole, what, limits::CONDITION_NESTING));
        }
        loop {
            self.tree(prefix.to_owned(), false, depth)?;
            let is_separated = self.tokens.eat(",");
            if self.tokens.eat("}") {
                return Ok(());
            }
            if !is_separated {
                return Err(self.tokens.expected("`,` or `}`"));
            }
        }
    }

    /// A word that WGSL reserves may name a module, but these three may not.
    fn name(&mut self) -> Result<&'a Token, Fault> {
        match self.tokens.rest.first() {
            Some(star) if star.is("*") => Err(Fault::at(star.span, FaultKind::Wildcard)),
            Some(word) if matches!(word.str(), "as" | "package" | "super") => {
                Err(word.unexpected("a name"))
            }
            _ => self.tokens.word(),
        }
    }
}
