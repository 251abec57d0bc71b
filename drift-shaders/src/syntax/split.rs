//! Cuts live tokens into top-level declarations.

use super::lex::{Kind, Token};
use crate::diagnostic::Fault;
use crate::limits;

/// Words that can only start a top-level declaration, so that meeting one inside another shows
/// where that one should have ended.
fn starts_declaration(word: &str, at_top: bool) -> bool {
    matches!(word, "fn" | "struct" | "alias")
        || at_top && matches!(word, "var" | "const" | "override" | "const_assert")
}

/// The declarations and directives of a module. In each, every bracket is closed by its like.
pub(crate) fn split(mut tokens: &[Token]) -> Result<Vec<&[Token]>, Fault> {
    let mut declarations = Vec::new();
    while let Some(first) = tokens.first() {
        let len = if first.is(";") { 1 } else { declaration_len(tokens)? };
        let (declaration, rest) = tokens.split_at(len);
        declarations.extend((len > 1).then_some(declaration));
        tokens = rest;
    }
    Ok(declarations)
}

/// The index after the attributes that start at `at`. Their brackets need not match.
pub(super) fn skip_attributes(tokens: &[Token], mut at: usize) -> usize {
    while tokens.get(at).is_some_and(|token| token.is("@")) {
        at = attribute_end(tokens, at);
    }
    at
}

/// The index after the attribute whose `@` is at `at`.
pub(super) fn attribute_end(tokens: &[Token], at: usize) -> usize {
    match tokens.get(at + 2) {
        Some(open) if open.is("(") => (closer(tokens, at + 2) + 1).min(tokens.len()),
        _ => (at + 2).min(tokens.len()),
    }
}

/// How a token changes the depth of brackets.
pub(super) fn nesting(token: &Token) -> isize {
    match (token.kind, token.str()) {
        (Kind::TemplateOpen, _) | (Kind::Punct, "(" | "[" | "{") => 1,
        (Kind::TemplateClose, _) | (Kind::Punct, ")" | "]" | "}") => -1,
        _ => 0,
    }
}

/// The index of what closes the bracket at `open`, or the length if nothing does.
pub(super) fn closer(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token| {
        depth += nesting(token);
        depth <= 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |offset| open + offset)
}

fn declaration_len(tokens: &[Token]) -> Result<usize, Fault> {
    let mut head = skip_attributes(tokens, 0);
    let is = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.is(text));
    if (is(head, "virtual") || is(head, "override")) && is(head + 1, "fn") {
        head += 1;
    }
    let Some(keyword) = tokens.get(head) else {
        return Err(Fault::at(tokens[0].span, "no declaration follows this attribute"));
    };
    let ending = match keyword.str() {
        "fn" | "struct" => "}",
        word if starts_declaration(word, true) => ";",
        "enable" | "requires" | "diagnostic" => ";",
        found => {
            let fault = Fault::at(keyword.span, format!("expected a declaration, found `{found}`"));
            return Err(fault.suggest(found, ["const", "struct", "override", "alias", "var"]));
        }
    };

    let unclosed =
        |open: &Token| Fault::at(open.span, format!("this `{}` is never closed", open.text));
    let mut open: Vec<&Token> = Vec::new();
    let mut braces = 0;
    for (at, token) in tokens.iter().enumerate() {
        if token.kind == Kind::Word {
            if at > head && starts_declaration(token.str(), open.is_empty()) {
                return Err(match open.last() {
                    Some(open) => unclosed(open).label(token.span, "a new declaration starts here"),
                    None => unfinished(&tokens[..at], ending),
                });
            }
            continue;
        }
        match token.str() {
            "(" | "[" | "{" => {
                open.push(token);
                braces += usize::from(token.is("{"));
                if braces > limits::BRACE_NESTING {
                    let what = "braces are nested too deeply";
                    return Err(Fault::past_limit(token.span, what, limits::BRACE_NESTING));
                }
            }
            closing @ (")" | "]" | "}") => {
                let fault = || Fault::at(token.span, format!("unexpected `{closing}`"));
                let opening = open.pop().ok_or_else(fault)?;
                if !matches!((opening.str(), closing), ("(", ")") | ("[", "]") | ("{", "}")) {
                    return Err(fault().label(opening.span, "this is still open"));
                }
                braces -= usize::from(closing == "}");
            }
            _ => {}
        }
        if at > head && open.is_empty() && token.is(ending) {
            return Ok(at + 1);
        }
    }
    Err(open.last().map_or_else(|| unfinished(tokens, ending), |open| unclosed(open)))
}

/// The fault of a declaration that stops short. `tokens` may run on into the attributes of the
/// next one.
fn unfinished(tokens: &[Token], ending: &str) -> Fault {
    let head = skip_attributes(tokens, 0).min(tokens.len() - 1);
    let own = tokens[head..].iter().take_while(|token| !(token.is("@") && token.starts_line));
    let last = own.last().unwrap_or(&tokens[head]);
    let expected = if ending == ";" { "`;`" } else { "a body in braces" };
    Fault::at(last.span, format!("expected {expected} after `{}`", last.text))
}
