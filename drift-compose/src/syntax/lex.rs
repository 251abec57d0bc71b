//! Cuts text into WGSL's tokens, and the few that directives add.

use super::token::{Provenance, Token, TokenKind};
use crate::base::{Fault, FaultKind, FileId, Span};
use std::ops::Range;

/// Longest first, so that the first match is the right one.
pub(super) const OPERATORS: &[&str] = &[
    "<<=", ">>=", "::", "->", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "++", "--", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=",
];

fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\u{b}' | '\u{c}' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{200e}' | '\u{200f}')
}

pub(super) fn is_word_start(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

fn span_of(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn word_len(text: &str) -> usize {
    span_of(text, unicode_ident::is_xid_continue)
}

/// The length of the number that starts `text`, with any suffix, valid or not.
fn number_len(text: &str) -> usize {
    let hex = text.starts_with("0x") || text.starts_with("0X");
    let digits = |at: usize| at + span_of(&text[at..], |c| c.is_digit(if hex { 16 } else { 10 }));
    let mut end = digits(if hex { 2 } else { 0 });
    if text[end..].starts_with('.') {
        end = digits(end + 1);
    }
    if let Some(exponent) = text[end..].strip_prefix(if hex { ['p', 'P'] } else { ['e', 'E'] })
        && let Some(unsigned) = exponent.strip_prefix(['+', '-'])
        && unsigned.starts_with(|c: char| c.is_ascii_digit())
    {
        end += 2;
    }
    end + word_len(&text[end..])
}

/// If `text` starts with `#NAME` or `#{NAME}`, the name and the length of the whole.
pub fn substitution(text: &str) -> Option<(&str, usize)> {
    let rest = text.strip_prefix('#')?;
    let Some(inner) = rest.strip_prefix('{') else {
        let len = word_len(rest);
        return rest.starts_with(is_word_start).then(|| (&rest[..len], len + 1));
    };
    let inner = inner.trim_start_matches(is_blank);
    let (name, after) = inner.split_at(word_len(inner));
    let after = after.trim_start_matches(is_blank).strip_prefix('}')?;
    name.starts_with(is_word_start).then(|| (name, text.len() - after.len()))
}

/// The length of the substitutions that start `text`, with the characters that touch them.
fn pasted_len(text: &str) -> usize {
    let mut end = 0;
    while let Some((_, len)) = substitution(&text[end..]) {
        end += len;
        end += span_of(&text[end..], |c| c == '.' || unicode_ident::is_xid_continue(c));
        // The sign of an exponent, as in `#{N}e-3`.
        if let [.., b'e' | b'E'] = text.as_bytes()[..end]
            && text[..end - 1].ends_with(|c: char| c == '}' || c == '.' || c.is_ascii_digit())
            && let [b'+' | b'-', b'0'..=b'9', ..] = text.as_bytes()[end..]
        {
            end += 1 + word_len(&text[end + 1..]);
        }
    }
    end
}

/// The length of the block comment that starts `text`, if it ends. They nest.
fn block_comment_len(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0usize, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

fn next_token(rest: &str, first: char) -> (TokenKind, usize) {
    let is_number = first.is_ascii_digit()
        || first == '.' && rest[1..].starts_with(|c: char| c.is_ascii_digit());
    let (kind, mut len) = if is_word_start(first) {
        (TokenKind::Word, word_len(rest))
    } else if is_number {
        (TokenKind::Number, number_len(rest))
    } else if substitution(rest).is_some() {
        (TokenKind::Substitution, 0)
    } else if first == '"'
        && let Some(end) = rest[1..].find(|c| c == '"' || is_line_break(c))
        && rest[1 + end..].starts_with('"')
    {
        return (TokenKind::Quoted, end + 2);
    } else {
        let operator = OPERATORS.iter().find(|operator| rest.starts_with(**operator));
        return (TokenKind::Punct, operator.map_or(first.len_utf8(), |operator| operator.len()));
    };
    // The sign of an exponent, as in `1e-#{N}`.
    if is_number
        && rest[..len].ends_with(['e', 'E'])
        && !rest.starts_with("0x")
        && rest[len..].strip_prefix(['+', '-']).and_then(substitution).is_some()
    {
        len += 1;
    }
    match pasted_len(&rest[len..]) {
        0 => (kind, len),
        pasted => (TokenKind::Substitution, len + pasted),
    }
}

/// The tokens of `text[range]`. A comment that never ends is a fault, and ends the tokens.
pub fn lex(file: FileId, text: &str, range: Range<usize>) -> (Vec<Token>, Option<Fault>) {
    let mut tokens = Vec::new();
    let mut at = range.start;
    let mut starts_line = true;
    while let Some(first) = text[at..range.end].chars().next() {
        let rest = &text[at..range.end];
        at += if is_blank(first) || is_line_break(first) {
            starts_line |= is_line_break(first);
            first.len_utf8()
        } else if rest.starts_with("//") {
            span_of(rest, |c| !is_line_break(c))
        } else if rest.starts_with("/*") {
            let Some(len) = block_comment_len(rest) else {
                let fault = Fault::at(Span::new(file, at..at + 2), FaultKind::UnclosedComment);
                return (tokens, Some(fault));
            };
            starts_line |= rest[..len].contains(is_line_break);
            len
        } else {
            let (kind, len) = next_token(rest, first);
            tokens.push(Token {
                text: rest[..len].into(),
                span: Span::new(file, at..at + len),
                kind,
                provenance: Provenance::Written,
                starts_line: std::mem::take(&mut starts_line),
            });
            len
        };
    }
    (tokens, None)
}

/// The tokens of `text`, all placed where `at` is.
pub(crate) fn lex_in_place(
    text: &str,
    at: &Token,
    provenance: Provenance,
) -> impl Iterator<Item = Token> + use<> {
    let span = at.span;
    let (tokens, _) = lex(span.file, text, 0..text.len());
    tokens.into_iter().map(move |token| Token { span, provenance, starts_line: false, ..token })
}
