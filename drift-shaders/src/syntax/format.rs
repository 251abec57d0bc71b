//! Lays out one declaration. Only blanks are chosen here: the tokens stay as they are.

use super::lex::{Kind, OPERATORS, Token};
use super::split::{closer, nesting};
use super::words::is_keyword;
use std::ops::Range;

const INDENT: &str = "    ";
const WIDTH: usize = 100;

/// The text of a declaration, and where in it each token starts.
pub(super) fn format(tokens: &[Token]) -> (String, Vec<u32>) {
    let spaced = (0..tokens.len()).map(|at| at > 0 && has_space_before(tokens, at)).collect();
    let mut page = Page { tokens, spaced, text: String::new(), starts: Vec::new() };
    let is_struct = tokens.iter().any(|token| token.is("struct"));
    let (mut start, mut indent, mut brackets) = (0, 0usize, 0);
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).map_or("", Token::str);
        if !token.is("{") && !token.is("}") {
            brackets += nesting(token);
        }
        let ends_line = match token.str() {
            _ if next.is_empty() => true,
            "{" => next != "}",
            _ if next == "}" || next == "fn" => true,
            "}" => next != "else",
            ";" => brackets == 0,
            "," => is_struct && brackets == 0,
            _ => false,
        };
        if ends_line {
            indent = indent.saturating_sub(tokens[start].is("}").into());
            page.line(start..at + 1, indent);
            indent += usize::from(token.is("{"));
            start = at + 1;
        }
    }
    (page.text, page.starts)
}

struct Page<'a> {
    tokens: &'a [Token],
    spaced: Vec<bool>,
    text: String,
    starts: Vec<u32>,
}

impl Page<'_> {
    /// Writes the tokens as one line, or as several if they have a list and are too wide.
    fn line(&mut self, range: Range<usize>, indent: usize) {
        let widths =
            range.clone().map(|at| self.tokens[at].text.len() + usize::from(self.spaced[at]));
        if indent * INDENT.len() + widths.sum::<usize>() > WIDTH
            && let Some(cuts) = self.longest_list(range.clone())
        {
            self.plain_line(range.start..cuts[0], indent);
            for item in cuts.windows(2).filter(|item| item[0] < item[1]) {
                self.line(item[0]..item[1], indent + 1);
            }
            return self.plain_line(cuts[cuts.len() - 1]..range.end, indent);
        }
        self.plain_line(range, indent);
    }

    fn plain_line(&mut self, range: Range<usize>, indent: usize) {
        self.text.push_str(&INDENT.repeat(indent));
        for at in range.clone() {
            if at > range.start && self.spaced[at] {
                self.text.push(' ');
            }
            self.starts.push(self.text.len() as u32);
            self.text.push_str(self.tokens[at].str());
        }
        self.text.push('\n');
    }

    /// Where to cut the longest list in parentheses: after its `(`, after each comma, and before
    /// its `)`. A list that takes less than half of the line is not worth cutting.
    fn longest_list(&self, range: Range<usize>) -> Option<Vec<usize>> {
        let tokens = &self.tokens[..range.end];
        let mut longest: Option<Range<usize>> = None;
        let mut at = range.start;
        while at < range.end {
            let end = if tokens[at].is("(") { closer(tokens, at) } else { at };
            if end < range.end && end - at > longest.as_ref().map_or(range.len() / 2, Range::len) {
                longest = Some(at..end);
            }
            at = end + 1;
        }
        let list = longest?;
        let mut depth = 0;
        let commas = (list.start + 1..list.end).filter(|&at| {
            depth += nesting(&tokens[at]);
            depth == 0 && tokens[at].is(",")
        });
        let mut cuts = vec![list.start + 1];
        cuts.extend(commas.map(|comma| comma + 1));
        cuts.push(list.end);
        Some(cuts)
    }
}

fn ends_operand(token: &Token) -> bool {
    match token.kind {
        Kind::Word => !is_keyword(token.str()) || token.is("true") || token.is("false"),
        Kind::Number | Kind::TemplateClose => true,
        _ => token.is(")") || token.is("]"),
    }
}

fn has_space_before(tokens: &[Token], at: usize) -> bool {
    let (last, next) = (&tokens[at - 1], &tokens[at]);
    let before_last = at.checked_sub(2).map(|at| &tokens[at]);
    let is_prefix =
        matches!(last.str(), "-" | "!" | "~" | "*" | "&") && !before_last.is_some_and(ends_operand);
    let is_called = ends_operand(last) || last.is("diagnostic");
    let tight = is_prefix
        || last.kind == Kind::TemplateOpen
        || matches!(next.kind, Kind::TemplateOpen | Kind::TemplateClose)
        || matches!(last.str(), "(" | "[" | "." | "@")
        || matches!(next.str(), ")" | "]" | "," | ";" | "." | ":" | "++" | "--")
        || matches!(next.str(), "(" | "[") && is_called
        || last.is("{") && next.is("}");
    !tight || would_merge(last, next)
}

/// Whether two tokens would be read otherwise with nothing between them.
fn would_merge(last: &Token, next: &Token) -> bool {
    match (last.kind, next.kind) {
        (Kind::Number, _) => next.is("."),
        (_, Kind::Number) => last.is("."),
        (Kind::TemplateClose, Kind::TemplateClose) | (Kind::Word, _) | (_, Kind::Word) => false,
        _ => OPERATORS.iter().any(|operator| {
            operator
                .strip_prefix(last.str())
                .is_some_and(|rest| !rest.is_empty() && next.str().starts_with(rest))
        }),
    }
}
