//! Lays out a tree as text. Only blanks are chosen here: the tokens stay as they are.

use super::lex::OPERATORS;
use super::token::{Token, TokenKind};
use super::tree::{Node, NodeKind, Tree};
use super::words::is_keyword;
use std::ops::Range;

const INDENT: &str = "    ";
const WIDTH: usize = 100;

/// The text of a tree, and where in it each token starts.
pub(crate) fn print(tree: &Tree) -> (String, Vec<u32>) {
    let tokens = &tree.tokens;
    let spaced = (0..tokens.len()).map(|at| at > 0 && has_space_before(tokens, at)).collect();
    let starts = Vec::with_capacity(tokens.len());
    let mut page = Page { tree, spaced, text: String::new(), starts };
    page.node(&tree.root, 0);
    page.end_line(tokens.len(), 0);
    (page.text, page.starts)
}

struct Page<'a> {
    tree: &'a Tree,
    spaced: Vec<bool>,
    text: String,
    /// One for each token that is written so far.
    starts: Vec<u32>,
}

impl Page<'_> {
    /// Writes the lines that end inside `node`. Its last line is left open, for an `else`.
    fn node(&mut self, node: &Node, indent: usize) {
        if node.kind == NodeKind::Function {
            self.end_line(node.head(), indent);
        }
        if node.kind != NodeKind::Braces || node.children.is_empty() {
            return node.children.iter().for_each(|child| self.node(child, indent));
        }
        self.end_line(node.range.start + 1, indent);
        for child in &node.children {
            self.node(child, indent + 1);
            self.end_line(child.range.end, indent + 1);
        }
    }

    /// Writes the tokens before `end` that are not yet written.
    fn end_line(&mut self, end: usize, indent: usize) {
        if self.starts.len() < end {
            self.line(self.starts.len()..end, indent);
        }
    }

    /// Writes the tokens as one line, or as several if they have a list and are too wide.
    fn line(&mut self, range: Range<usize>, indent: usize) {
        let widths =
            range.clone().map(|at| self.tree.tokens[at].text.len() + usize::from(self.spaced[at]));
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
            self.text.push_str(self.tree.tokens[at].str());
        }
        self.text.push('\n');
    }

    /// Where to cut the longest list in parentheses: after its `(`, after each comma, and before
    /// its `)`. A list that takes less than half of the line is not worth cutting.
    fn longest_list(&self, range: Range<usize>) -> Option<Vec<usize>> {
        let tree = self.tree;
        let mut longest: Option<Range<usize>> = None;
        let mut at = range.start;
        while at < range.end {
            let end = if tree.text(at) == "(" { tree.closer(at) } else { at };
            if end < range.end && end - at > longest.as_ref().map_or(range.len() / 2, Range::len) {
                longest = Some(at..end);
            }
            at = end + 1;
        }
        let list = longest?;
        let items = tree.split(list.start + 1..list.end, ",");
        Some(items.into_iter().map(|item| item.start).chain([list.end]).collect())
    }
}

fn ends_operand(token: &Token) -> bool {
    match token.kind {
        TokenKind::Word => !is_keyword(token.str()) || token.is("true") || token.is("false"),
        TokenKind::Number | TokenKind::TemplateClose => true,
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
        || last.kind == TokenKind::TemplateOpen
        || matches!(next.kind, TokenKind::TemplateOpen | TokenKind::TemplateClose)
        || matches!(last.str(), "(" | "[" | "." | "@")
        || matches!(next.str(), ")" | "]" | "," | ";" | "." | ":" | "++" | "--")
        || matches!(next.str(), "(" | "[") && is_called
        || last.is("{") && next.is("}");
    !tight || would_merge(last, next)
}

/// Whether two tokens would be read otherwise with nothing between them.
fn would_merge(last: &Token, next: &Token) -> bool {
    match (last.kind, next.kind) {
        (TokenKind::Number, _) => next.is("."),
        (_, TokenKind::Number) => last.is("."),
        (TokenKind::TemplateClose, TokenKind::TemplateClose)
        | (TokenKind::Word, _)
        | (_, TokenKind::Word) => false,
        _ => OPERATORS.iter().any(|operator| {
            operator
                .strip_prefix(last.str())
                .is_some_and(|rest| !rest.is_empty() && next.str().starts_with(rest))
        }),
    }
}
