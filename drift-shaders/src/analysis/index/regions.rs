//! Finds the stretches of a file that are not code, whether or not they parse.

use drift_compose::base::Name;
use drift_compose::front::DIRECTIVES;
use drift_compose::syntax::words::is_keyword;
use drift_compose::syntax::{Token, TokenKind};
use std::ops::Range;

/// What follows a directive, an `import` or an `@if`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Region {
    Condition,
    Import,
    Define,
    /// What follows `#define_import_path`.
    OwnPath,
}

/// The regions of a file, in order, each with the indices of its tokens. One may have none.
pub(super) fn regions(tokens: &[Token], is_wesl: bool) -> Vec<(Region, Range<usize>)> {
    let (mut regions, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let found = directive(tokens, at).or_else(|| wesl(tokens, at).filter(|_| is_wesl));
        at = found.as_ref().map_or(at + 1, |(_, range)| range.end);
        regions.extend(found);
    }
    regions
}

/// From `start` up to the first token that `ends` accepts, given the depth of brackets before it.
fn up_to(tokens: &[Token], start: usize, ends: impl Fn(&Token, isize) -> bool) -> Range<usize> {
    let mut depth = 0;
    let len = tokens[start..].iter().position(|token| {
        let has_ended = ends(token, depth);
        depth += token.nesting();
        has_ended
    });
    start..len.map_or(tokens.len(), |len| start + len)
}

/// Whether an import or a condition that runs on to `token` must have been left unfinished.
fn is_foreign(token: &Token) -> bool {
    token.str().starts_with(['@', '#', ';']) && token.starts_line
        || token.is("import")
        || is_keyword(token.str()) && !matches!(token.str(), "true" | "false")
}

fn directive(tokens: &[Token], at: usize) -> Option<(Region, Range<usize>)> {
    let (word, start) = match &tokens[at..] {
        [first, ..] if !first.starts_line => return None,
        [hash, word, ..] if hash.is("#") && !word.starts_line => (word.str(), at + 2),
        [first, ..] => (first.str().strip_prefix('#')?, at + 1),
        [] => return None,
    };
    let region = match word {
        "import" => Region::Import,
        "define" => Region::Define,
        "define_import_path" => Region::OwnPath,
        _ => DIRECTIVES.contains(&word).then_some(Region::Condition)?,
    };
    let ends = |token: &Token, depth| {
        token.starts_line && (region != Region::Import || depth <= 0 || is_foreign(token))
    };
    Some((region, up_to(tokens, start, ends)))
}

fn wesl(tokens: &[Token], at: usize) -> Option<(Region, Range<usize>)> {
    match &tokens[at..] {
        [word, ..] if word.is("import") => {
            let ends = |token: &Token, _| token.is(";") || token.is("@") || is_foreign(token);
            Some((Region::Import, up_to(tokens, at + 1, ends)))
        }
        [sign, word, open, ..]
            if sign.is("@") && matches!(word.str(), "if" | "elif") && open.is("(") =>
        {
            let ends = |token: &Token, depth| {
                depth == 0 && token.is(")")
                    || matches!(token.str(), ";" | "{" | "}")
                    || is_foreign(token)
            };
            Some((Region::Condition, up_to(tokens, at + 3, ends)))
        }
        _ => None,
    }
}

/// One word of an import.
pub(crate) struct Segment<'a> {
    pub token: &'a Token,
    /// The path up to and with it. For a name after `as`, the path that it renames.
    pub path: Name,
    /// Whether the path goes on after it.
    pub is_inner: bool,
    /// Whether it follows `as`.
    pub is_alias: bool,
}

/// The words in the tokens of an import, and the path that one more word would continue.
pub(crate) fn import_segments(tokens: &[Token]) -> (Vec<Segment<'_>>, String) {
    let (mut segments, mut lists, mut path) =
        (Vec::<Segment<'_>>::new(), Vec::new(), String::new());
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map_or("", |at| tokens[at].str());
        match token.str() {
            "{" => lists.push(path.clone()),
            "," => path = lists.last().cloned().unwrap_or_default(),
            "}" => drop(lists.pop()),
            "::" => segments.last_mut().into_iter().for_each(|last| last.is_inner = true),
            "as" => {}
            word if token.is_word() || token.kind == TokenKind::Quoted => {
                if !matches!(before, "" | "::" | "{" | "," | "as") {
                    // With directives a line break separates too, and `#import module item` is allowed.
                    match lists.last() {
                        Some(list) => path.clone_from(list),
                        None => lists.push(path.clone()),
                    }
                }
                if before != "as" {
                    path.extend([if path.is_empty() { "" } else { "::" }, word]);
                }
                let (path, is_alias) = (path.as_str().into(), before == "as");
                segments.push(Segment { token, path, is_inner: false, is_alias });
            }
            _ => {}
        }
    }
    (segments, path)
}
