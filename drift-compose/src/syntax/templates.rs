//! Groups the tokens of a declaration as its grammar needs: paths into words, and angle brackets
//! into template lists.

use super::token::{Token, TokenKind};
use crate::base::{Fault, limits};

/// Makes one word of each `a::b::c`, and marks template lists by the WGSL specification's
/// "template list discovery". A `>>` or `>=` that closes one is split.
pub fn group(mut tokens: &[Token]) -> Vec<Token> {
    let mut out: Vec<Token> = Vec::with_capacity(tokens.len());
    // Each `<` that may yet open a list: its index in `out`, and the depth of brackets there.
    let mut pending: Vec<(usize, usize)> = Vec::new();
    let mut depth = 0usize;
    while let Some(mut token) = take_path(&mut tokens) {
        while token.str().starts_with('>')
            && let Some((open, _)) = pending.pop_if(|(_, at)| *at == depth)
        {
            out[open].kind = TokenKind::TemplateOpen;
            out.push(token.respelt(TokenKind::TemplateClose, ">"));
            token = token.respelt(TokenKind::Punct, &token.str()[1..]);
        }
        let mut abandon_at_depth = || while pending.pop_if(|(_, at)| *at >= depth).is_some() {};
        match token.str() {
            "" => continue,
            "(" | "[" => depth += 1,
            ")" | "]" => {
                abandon_at_depth();
                depth = depth.saturating_sub(1);
            }
            "&&" | "||" => abandon_at_depth(),
            "<" => {
                let is_name =
                    |last: &Token| last.is_word() && !last.is("true") && !last.is("false");
                pending.extend(out.last().is_some_and(is_name).then_some((out.len(), depth)));
            }
            "==" | "!=" | "<=" | ">=" => {}
            text if matches!(text, ";" | "{" | "}" | ":") || text.ends_with('=') => {
                pending.clear();
                depth = 0;
            }
            _ => {}
        }
        out.push(token);
    }
    out
}

/// Takes the next token, joined with the rest of the path that it starts.
fn take_path(tokens: &mut &[Token]) -> Option<Token> {
    let first = tokens.split_off_first()?;
    let (mut tail, mut span) = (String::new(), first.span);
    while let [colons, segment, rest @ ..] = *tokens
        && matches!(first.kind, TokenKind::Word | TokenKind::Quoted)
        && colons.is("::")
        && segment.is_word()
    {
        tail.extend(["::", segment.str()]);
        (span, *tokens) = (span.to(segment.span), rest);
    }
    Some(match tail.as_str() {
        "" => first.clone(),
        tail => Token { span, ..first.respelt(TokenKind::Word, &format!("{}{tail}", first.text)) },
    })
}

/// Refuses what naga would recurse through too deeply: it lowers `a + b + c`, `a.b.c` and
/// `else if` one level at a time.
pub fn check_depth(tokens: &[Token]) -> Result<(), Fault> {
    #[derive(Clone, Copy, Default)]
    struct Level {
        brackets: usize,
        /// The length of the chains around this level.
        outer: usize,
        chain: usize,
    }

    let (mut level, mut stack) = (Level::default(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token.nesting() {
            1 => {
                level.chain += usize::from(token.is("["));
                stack.push(level);
                let brackets = level.brackets + usize::from(!token.is("{"));
                level = Level { brackets, outer: level.outer + level.chain, chain: 0 };
            }
            -1 => {
                level = stack.pop().unwrap_or_default();
                if token.is("}") && !tokens.get(at + 1).is_some_and(|next| next.is("else")) {
                    level.chain = 0;
                }
            }
            _ if token.is(",") || token.is(";") => level.chain = 0,
            _ => level.chain += usize::from(token.kind == TokenKind::Punct || token.is("else")),
        }
        if level.brackets > limits::BRACKET_NESTING {
            let what = "this expression is nested too deeply";
            return Err(Fault::past_limit(token.span, what, limits::BRACKET_NESTING));
        }
        if level.outer + level.chain > limits::CHAIN_LENGTH {
            let what = "too many operators and `else if`s are chained here";
            return Err(Fault::past_limit(token.span, what, limits::CHAIN_LENGTH));
        }
    }
    Ok(())
}
