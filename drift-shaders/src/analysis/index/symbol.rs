//! The things that have names, and the declarations that give them their forms.

use super::branching::BranchId;
use super::file::File;
use super::view::View;
use drift_compose::base::{FileId, Name, Span};
use drift_compose::syntax::{Node, NodeKind, Token};
use std::ops::Range;

/// What a name means. Features may give one symbol several declarations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Item(FileId, Name),
    /// A struct, and a member of it.
    Member(FileId, Name, Name),
    /// A parameter or a local, by where its name is declared.
    Local(Span),
    /// A name that an import gives with `as`.
    Alias(FileId, Name),
    Module(FileId),
    /// A feature, or a define of a manifest or of a `#define`.
    Switch(Name),
    /// A feature, and one of its named values.
    Value(Name, Name),
    Builtin(Name),
}

/// One declaration of an item, a member, a parameter or a local.
#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    pub file: &'a File,
    pub view: &'a View,
    pub node: &'a Node,
}

impl<'a> Form<'a> {
    /// The name that it declares, or else its first token.
    pub fn name(self) -> &'a Token {
        let tree = &self.view.tree;
        &tree.tokens[tree.declared_name(self.node).unwrap_or(self.node.range.start)]
    }

    pub fn span(self) -> Span {
        self.view.tree.span(self.node)
    }

    pub fn branch(self) -> BranchId {
        self.file.branching.at(self.name().span.start as usize)
    }

    pub fn keyword(self) -> &'a str {
        self.view.tree.text(self.node.head())
    }

    /// A struct's members, or a function's parameters.
    pub fn fields(self) -> impl Iterator<Item = Self> {
        let list = match self.node.kind {
            NodeKind::Struct => self.node.child(NodeKind::Braces),
            NodeKind::Function => self.node.child(NodeKind::Parentheses),
            _ => None,
        };
        let fields = list.into_iter().flat_map(|list| &list.children);
        let named = fields.filter(|node| node.child(NodeKind::DeclaredName).is_some());
        named.map(move |node| Self { node, ..self })
    }

    /// The tokens that follow each `sign` after its name, up to its end. Branches may give several.
    fn after(self, sign: &'a str) -> impl Iterator<Item = Range<usize>> {
        let (tree, end) = (&self.view.tree, self.node.range.end);
        let start = tree.declared_name(self.node).map_or(end, |name| name + 1);
        tree.outermost(start..end)
            .filter(move |&at| tree.text(at) == sign)
            .map(move |at| at + 1..end)
    }

    /// The types that it is written with: a value's own, an alias's, or a function's result.
    pub fn written_types(self) -> Vec<Node> {
        let ranges = match self.node.kind {
            NodeKind::Function => Vec::from_iter(self.after("->").map(|range| {
                let (tree, mut at) = (&self.view.tree, range.start);
                while tree.text(at) == "@" {
                    at = if tree.text(at + 2) == "(" { tree.closer(at + 2) + 1 } else { at + 2 };
                }
                at..self.node.child(NodeKind::Braces).map_or(range.end, |body| body.range.start)
            })),
            NodeKind::Alias => self.after("=").collect(),
            _ => self.after(":").collect(),
        };
        ranges.into_iter().filter_map(|range| self.view.expression(range)).collect()
    }

    /// The expressions that give it its first value.
    pub fn values(self) -> impl Iterator<Item = Node> {
        self.after("=").filter_map(move |range| self.view.expression(range))
    }

    /// Some of its tokens on one line, spaced as they are written.
    pub fn spell(self, range: Range<usize>) -> String {
        let (mut text, mut end) = (String::new(), None);
        for token in &self.view.tree.tokens[range] {
            let is_apart = end.replace(token.span.end).is_some_and(|end| end < token.span.start);
            let closes = matches!(token.str(), ")" | ",");
            if token.is(")") && text.ends_with(',') {
                text.pop();
            }
            text.extend([
                if is_apart && !closes && !text.ends_with('(') { " " } else { "" },
                token.str(),
            ]);
        }
        text
    }

    /// Its text on one line, less a body, and less the `,` or `;` that ends it.
    pub fn signature(self) -> String {
        /// A constant may be a table of any length.
        const MOST_TOKENS: usize = 400;
        let Range { start, end } = self.node.range;
        let end = self.node.child(NodeKind::Braces).map_or(end, |body| body.range.start);
        let text = self.spell(start..end.min(start + MOST_TOKENS));
        text.trim_end_matches([',', ';']).to_owned()
            + if end > start + MOST_TOKENS { " ..." } else { "" }
    }

    /// The comment on the lines right above it, or else at the end of its only line.
    pub fn comment(self) -> String {
        let (source, span) = (&self.file.source, self.span());
        let line = source.line_around(span.start as usize);
        let is_condition = |text: &str| {
            ["#if", "#el", "@if", "@el"].iter().any(|start| text.starts_with(start))
                && !text.ends_with([',', ';', '}'])
        };
        let before = source.text[line.start..span.start as usize].trim();
        let mut lines = Vec::new();
        if before.is_empty() || is_condition(before) {
            let above = source.text[..line.start].lines().rev().map(str::trim);
            let mut above = above.skip_while(|line| is_condition(line)).peekable();
            if above.peek().is_some_and(|line| line.ends_with("*/")) {
                let mut is_inside = true;
                let block = above
                    .take_while(|line| std::mem::replace(&mut is_inside, !line.contains("/*")));
                lines.extend(
                    block.map(|line| line.trim_end_matches("*/").trim_start_matches(['/', '*'])),
                );
            } else {
                lines.extend(above.map_while(|line| line.strip_prefix("//")));
            }
        }
        if lines.is_empty() {
            let after = source.text.get(span.end as usize..line.end).unwrap_or_default();
            lines.extend(after.trim_start().strip_prefix("//"));
        }
        let lines = lines.into_iter().rev().map(|line| line.trim_start_matches(['/', '!']));
        let lines = lines.map(|line| line.strip_prefix(' ').unwrap_or(line));
        Vec::from_iter(lines.filter(|line| !line.starts_with("drift-")))
            .join("\n")
            .trim()
            .to_owned()
    }
}
