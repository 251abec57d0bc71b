//! Closes the brackets and ends the items that someone has not finished typing, so that the parser
//! gives them a structure.

use drift_compose::base::Span;
use drift_compose::syntax::{NodeKind, Token, TokenKind, outline};

/// `tokens`, with each broken item mended. The tokens that are added have empty spans.
pub(super) fn mend(tokens: &[Token]) -> Vec<Token> {
    let mut mended = Vec::with_capacity(tokens.len());
    for item in outline(tokens) {
        let own = &tokens[item.range.clone()];
        match item.kind {
            NodeKind::Broken => mend_item(own, item.keyword - item.range.start, &mut mended),
            _ => mended.extend_from_slice(own),
        }
    }
    mended
}

fn closer_of(open: &str) -> &'static str {
    match open {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

/// Adds a token just before the place `at`.
fn invent(text: &str, like: &Token, at: u32, out: &mut Vec<Token>) {
    let span = Span { start: at, end: at, ..like.span };
    out.push(Token { span, ..like.respelt(TokenKind::Punct, text) });
}

fn mend_item(tokens: &[Token], keyword: usize, out: &mut Vec<Token>) {
    // What closes each open bracket, and whether it holds the header of a `for`.
    let mut open = Vec::<(&str, bool)>::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_outside = |&(closer, is_header): &(&str, bool)| match token.str() {
            _ if closer == "}" => false,
            ";" | "let" | "var" | "const" => !is_header,
            "{" | "}" | "->" | "if" | "for" | "while" | "loop" | "switch" | "return" => {
                at == 0 || !tokens[at - 1].is("@")
            }
            _ => at == keyword,
        };
        while let Some((closer, _)) = open.pop_if(|last| is_outside(last)) {
            invent(closer, token, token.span.start, out);
        }
        match token.str() {
            "(" | "[" | "{" => {
                open.push((closer_of(token.str()), at > 0 && tokens[at - 1].is("for")))
            }
            closer @ (")" | "]" | "}") => {
                let mut reachable = open.iter().rev().take_while(|(other, _)| *other != "}");
                let has_partner = match closer {
                    "}" => !open.is_empty(),
                    _ => reachable.any(|(other, _)| *other == closer),
                };
                if !has_partner {
                    continue;
                }
                while let Some((other, _)) = open.pop().filter(|(other, _)| *other != closer) {
                    invent(other, token, token.span.start, out);
                }
            }
            _ => {}
        }
        out.push(token.clone());
    }
    let last = &tokens[tokens.len() - 1];
    let has_body = tokens.get(keyword).is_some_and(|word| word.is("fn") || word.is("struct"));
    let ending: &[&str] = match has_body {
        true if tokens.iter().any(|token| token.is("{")) => &[],
        true => &["{", "}"],
        false => &[";"],
    };
    for text in open.iter().rev().map(|(closer, _)| closer).chain(ending) {
        invent(text, last, last.span.end, out);
    }
}
