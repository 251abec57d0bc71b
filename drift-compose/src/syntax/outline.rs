//! The top level of the tree: where each item starts and ends.
//!
//! It needs only the brackets, so it is cheap enough to run on every configuration of a file. An
//! item is parsed further only if its tokens are new.

use super::token::{Token, TokenKind};
use super::tree::NodeKind;
use crate::base::{Fault, FaultKind, limits};
use std::ops::Range;

/// One top-level item.
#[derive(Debug)]
pub struct Extent {
    /// What it is.
    pub kind: NodeKind,
    /// Its tokens, attributes included. It has at least one.
    pub range: Range<usize>,
    /// The index of its keyword, or for a [`NodeKind::Compound`] of its `{`.
    pub keyword: usize,
    /// Why it is [`NodeKind::Broken`].
    pub fault: Option<Fault>,
    /// The items in a [`NodeKind::Compound`].
    pub items: Vec<Extent>,
}

/// The items of a module. In each that is not broken, every bracket is closed by its like. A
/// broken one ends where the next seems to start, so it takes no other with it.
pub fn outline(tokens: &[Token]) -> Vec<Extent> {
    Scanner { tokens }.items(0, 0).0
}

fn kind_of(keyword: &str) -> Option<NodeKind> {
    Some(match keyword {
        "fn" => NodeKind::Function,
        "struct" => NodeKind::Struct,
        "alias" => NodeKind::Alias,
        "var" => NodeKind::Variable,
        "const" => NodeKind::Constant,
        "override" => NodeKind::Override,
        "const_assert" => NodeKind::Assertion,
        "enable" | "requires" | "diagnostic" => NodeKind::Directive,
        "import" => NodeKind::Import,
        _ => return None,
    })
}

/// Whether meeting `word` inside an item shows that the item should have ended. The words that can
/// also start a statement show it only `at_top`, outside all brackets.
fn starts_item(word: &str, at_top: bool) -> bool {
    matches!(word, "fn" | "struct" | "alias")
        || at_top && matches!(word, "var" | "const" | "override" | "const_assert" | "import")
}

struct Scanner<'a> {
    tokens: &'a [Token],
}

impl Scanner<'_> {
    fn is(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(text))
    }

    /// The items from `at` to the end, or inside `depth` blocks to the `}` of the innermost. Also
    /// returns where they stop.
    fn items(&self, mut at: usize, depth: usize) -> (Vec<Extent>, usize) {
        let mut items = Vec::new();
        while at < self.tokens.len() && !(depth > 0 && self.is(at, "}")) {
            if self.is(at, ";") {
                at += 1;
                continue;
            }
            let item = self.item(at, depth);
            at = item.range.end;
            items.push(item);
        }
        (items, at)
    }

    fn item(&self, start: usize, depth: usize) -> Extent {
        let keyword = self.skip_prefixes(start);
        let extent =
            |kind, end, fault| Extent { kind, range: start..end, keyword, fault, items: vec![] };
        let Some(word) = self.tokens.get(keyword).filter(|word| !(word.is("}") && keyword > start))
        else {
            let fault = Fault::at(self.tokens[start].span, FaultKind::DanglingAttribute);
            return Extent { keyword: start, ..extent(NodeKind::Broken, keyword, Some(fault)) };
        };
        if word.is("{") && depth < limits::BRACE_NESTING {
            let (items, close) = self.items(keyword + 1, depth + 1);
            return match close < self.tokens.len() {
                true => Extent { items, ..extent(NodeKind::Compound, close + 1, None) },
                false => extent(NodeKind::Broken, close, Some(unclosed(word))),
            };
        }
        let scanned = match kind_of(word.str()) {
            Some(kind) => self.end_of(kind, start, keyword).map(|end| (kind, end)),
            None => {
                let meant = ["const", "struct", "override", "alias", "var"];
                Err((word.unexpected("a declaration").suggest(word.str(), meant), keyword))
            }
        };
        match scanned {
            Ok((kind, end)) => extent(kind, end, None),
            Err((fault, at)) => extent(NodeKind::Broken, self.resume(keyword, at), Some(fault)),
        }
    }

    /// The index after the attributes and modifiers that start at `at`.
    fn skip_prefixes(&self, mut at: usize) -> usize {
        loop {
            let next = self.tokens.get(at + 1).map_or("", Token::str);
            at = match self.tokens.get(at).map_or("", Token::str) {
                "@" => self.attribute_end(at),
                "virtual" | "override" if next == "fn" => at + 1,
                "public" | "private" if next == "@" || kind_of(next).is_some() => at + 1,
                _ => return at,
            };
        }
    }

    /// The index after the attribute whose `@` is at `at`. If its parenthesis is never closed, it
    /// ends before the keyword of its item.
    fn attribute_end(&self, at: usize) -> usize {
        if !self.is(at + 2, "(") {
            return (at + 2).min(self.tokens.len());
        }
        let mut depth = 0;
        let ends = |token: &Token| {
            depth += token.nesting();
            depth <= 0 || starts_item(token.str(), true)
        };
        match self.tokens[at + 2..].iter().position(ends).map(|offset| at + 2 + offset) {
            Some(end) => end + usize::from(!self.tokens[end].is_word()),
            None => self.tokens.len(),
        }
    }

    /// The index after an item, or its fault and the index of the token that shows it.
    fn end_of(
        &self,
        kind: NodeKind,
        start: usize,
        keyword: usize,
    ) -> Result<usize, (Fault, usize)> {
        let ending = if matches!(kind, NodeKind::Function | NodeKind::Struct) { "}" } else { ";" };
        let mut open: Vec<&Token> = Vec::new();
        let mut braces = 0;
        for (at, token) in self.tokens.iter().enumerate().skip(start) {
            if at == keyword
                && let Some(open) = open.last()
            {
                return Err((unclosed(open), at));
            }
            if token.kind != TokenKind::Punct {
                if at > keyword && starts_item(token.str(), open.is_empty()) {
                    let fault = match open.last() {
                        Some(open) => {
                            unclosed(open).label(token.span, "a new declaration starts here")
                        }
                        None => unfinished(&self.tokens[keyword..at], ending),
                    };
                    return Err((fault, at));
                }
                continue;
            }
            match token.str() {
                "(" | "[" | "{" => {
                    open.push(token);
                    braces += usize::from(token.is("{"));
                    if braces > limits::BRACE_NESTING {
                        let what = "braces are nested too deeply";
                        return Err((
                            Fault::past_limit(token.span, what, limits::BRACE_NESTING),
                            at,
                        ));
                    }
                }
                closing @ (")" | "]" | "}") => {
                    let fault =
                        || Fault::at(token.span, FaultKind::UnexpectedBracket(closing.into()));
                    let opening = open.pop().ok_or_else(|| (fault(), at))?;
                    if !matches!((opening.str(), closing), ("(", ")") | ("[", "]") | ("{", "}")) {
                        return Err((fault().label(opening.span, "this is still open"), at));
                    }
                    braces -= usize::from(closing == "}");
                }
                _ => {}
            }
            if at > keyword && open.is_empty() && token.is(ending) {
                return Ok(at + 1);
            }
        }
        let unfinished = || unfinished(&self.tokens[keyword..], ending);
        Err((open.last().map_or_else(unfinished, |open| unclosed(open)), self.tokens.len()))
    }

    /// Where the item after a broken one starts. The broken one's fault showed at `noticed`.
    fn resume(&self, keyword: usize, noticed: usize) -> usize {
        // Only braces are counted, since a stray parenthesis is the likelier slip. If they are not
        // even by the next function, they say nothing of what comes before it.
        let (mut braces, mut next) = (0isize, None);
        for (at, token) in self.tokens.iter().enumerate().skip(keyword) {
            braces += isize::from(token.is("{")) - isize::from(token.is("}"));
            if at > keyword && at >= noticed && starts_item(token.str(), braces <= 0) {
                next = Some(at);
                break;
            }
        }
        let Some(mut next) = next else { return self.tokens.len() };
        // The next item's attributes and modifiers are its own.
        while let Some(prefix) = self.prefix_before(next).filter(|&prefix| prefix > keyword) {
            next = prefix;
        }
        next
    }

    /// The start of the attribute or the modifier that ends just before `end`.
    fn prefix_before(&self, end: usize) -> Option<usize> {
        let last = end.checked_sub(1)?;
        let name = match self.tokens[last].str() {
            "virtual" | "override" | "public" | "private" => return Some(last),
            ")" => {
                let mut depth = 0;
                let opens = |token: &Token| {
                    depth += token.nesting();
                    depth == 0
                };
                self.tokens[..end].iter().rposition(opens)?.checked_sub(1)?
            }
            _ => last,
        };
        name.checked_sub(1).filter(|&at| self.is(at, "@"))
    }
}

fn unclosed(open: &Token) -> Fault {
    Fault::at(open.span, FaultKind::UnclosedBracket(open.text.clone()))
}

/// The fault of an item that stops short. `tokens` start at its keyword, and may run on into the
/// attributes of the next item.
fn unfinished(tokens: &[Token], ending: &str) -> Fault {
    let own = tokens.iter().take_while(|token| !(token.is("@") && token.starts_line));
    let last = own.last().unwrap_or(&tokens[0]);
    let expected = if ending == ";" { "`;`" } else { "a body in braces" };
    Fault::at(last.span, FaultKind::Unfinished { expected, last: last.text.clone() })
}
