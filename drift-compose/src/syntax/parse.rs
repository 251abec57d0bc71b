//! Builds the tree. Any tokens give one: what fits no rule stays among its parent's own tokens.

use super::outline::{Extent, outline};
use super::token::{Token, TokenKind};
use super::tree::{Node, NodeKind, Tree};
use std::ops::Range;

/// The tree of some [grouped](super::group) tokens: a whole file, or one item.
pub fn parse(tokens: Vec<Token>) -> Tree {
    let items = outline(&tokens);
    let mut closers = Vec::from_iter(0..tokens.len() as u32);
    pair_brackets(&tokens, &items, &mut closers);
    let mut tree = Tree { root: Node::leaf(NodeKind::File, 0..tokens.len()), tokens, closers };
    tree.root.children = items.iter().map(|item| Parser(&tree).item(item)).collect();
    tree
}

/// Brackets pair up within one item, so that a broken one disturbs no other.
fn pair_brackets(tokens: &[Token], items: &[Extent], closers: &mut [u32]) {
    for item in items {
        let is_compound = item.kind == NodeKind::Compound;
        let mut open = Vec::new();
        let own = item.range.start..if is_compound { item.keyword } else { item.range.end };
        for (at, token) in own.clone().zip(&tokens[own]) {
            match token.nesting() {
                1 => open.push(at),
                -1 => open.pop().into_iter().for_each(|open| closers[open] = at as u32),
                _ => {}
            }
        }
        if is_compound {
            closers[item.keyword] = item.range.end as u32 - 1;
            pair_brackets(tokens, &item.items, closers);
        }
    }
}

/// Whether `token` can only start a statement, so that one before it must have ended.
fn starts_statement(token: &Token) -> bool {
    matches!(
        token.str(),
        "@" | "{" | "let" | "var" | "const" | "if" | "switch" | "loop" | "for" | "while" | "return"
    )
}

#[derive(Clone, Copy)]
struct Parser<'a>(&'a Tree);

/// Parses the construct that starts a range, which is not empty. The node has at least one token.
type Rule<'a> = fn(Parser<'a>, Range<usize>) -> Node;

impl<'a> Parser<'a> {
    /// The first outermost token of `range` that is `wanted`, or else the end of `range`.
    fn find(self, range: Range<usize>, wanted: impl Fn(&Token) -> bool) -> usize {
        let end = range.end;
        self.0.outermost(range).find(|&at| wanted(&self.0.tokens[at])).unwrap_or(end)
    }

    /// The text of the first token of `range`.
    fn first(self, range: Range<usize>) -> &'a str {
        if range.is_empty() { "" } else { self.0.text(range.start) }
    }

    /// Adds the attributes that start `range` to `nodes`, and returns the index after them.
    fn attributes(
        self,
        Range { start: mut at, end }: Range<usize>,
        nodes: &mut Vec<Node>,
    ) -> usize {
        while self.first(at..end) == "@" {
            let name = self.0.tokens[at + 1..end].first().filter(|name| name.is_word());
            let after = match name {
                // `@else (*p) = 1;` has no arguments.
                Some(name) if !name.is("else") && self.first(at + 2..end) == "(" => {
                    (self.0.closer(at + 2) + 1).min(end)
                }
                Some(_) => at + 2,
                None => at + 1,
            };
            nodes.push(Node::leaf(NodeKind::Attribute, at..after));
            at = after;
        }
        at
    }

    /// The name that the keyword which starts `range` declares.
    fn name_after_keyword(self, range: Range<usize>) -> Option<Node> {
        let next = self.0.tokens.get(range.start + 1)?;
        let has_list = next.kind == TokenKind::TemplateOpen;
        let at = if has_list { self.0.closer(range.start + 1) + 1 } else { range.start + 1 };
        self.name(at..range.end)
    }

    fn name(self, range: Range<usize>) -> Option<Node> {
        let is_word = !range.is_empty() && self.0.tokens[range.start].is_word();
        is_word.then(|| Node::leaf(NodeKind::DeclaredName, range.start..range.start + 1))
    }

    /// The bracket that opens at `open`, with a child from `rule` for each thing in it.
    fn list(self, kind: NodeKind, open: usize, rule: Rule<'a>) -> Node {
        let (mut at, close) = (open + 1, self.0.closer(open));
        let mut children = Vec::new();
        while at < close {
            let child = rule(self, at..close);
            at = child.range.end;
            children.push(child);
        }
        Node { kind, range: open..close + 1, children }
    }

    fn item(self, extent: &Extent) -> Node {
        let Extent { kind, keyword, range: Range { start, end }, .. } = *extent;
        let mut children = Vec::new();
        let mut at = self.attributes(start..keyword, &mut children);
        while matches!(self.first(at..keyword), "public" | "private") {
            children.push(Node::leaf(NodeKind::Visibility, at..at + 1));
            at = self.attributes(at + 1..keyword, &mut children);
        }
        let is_named = matches!(
            self.0.text(keyword),
            "fn" | "struct" | "alias" | "var" | "const" | "override"
        );
        children.extend(is_named.then(|| self.name_after_keyword(keyword..end)).flatten());
        let body = || self.find(keyword..end, |token| token.is("{"));
        match kind {
            NodeKind::Function => self.function(keyword..end, body(), &mut children),
            NodeKind::Struct if body() < end => {
                children.push(
                    self.list(NodeKind::Braces, body(), |p, range| {
                        p.field(NodeKind::Member, range)
                    }),
                );
            }
            NodeKind::Compound => {
                let items = extent.items.iter().map(|item| self.item(item)).collect();
                children.push(Node {
                    kind: NodeKind::Braces,
                    range: keyword..end,
                    children: items,
                });
            }
            _ => {}
        }
        Node { kind, range: start..end, children }
    }

    fn function(self, range: Range<usize>, body: usize, children: &mut Vec<Node>) {
        let arrow = self.find(range.start..body, |token| token.is("->"));
        let open = self.find(range.start..arrow, |token| token.is("(") || token.is("@"));
        let mut at = open;
        if self.first(open..arrow) == "(" {
            children.push(self.list(NodeKind::Parentheses, open, |parser, range| {
                parser.field(NodeKind::Parameter, range)
            }));
            at = self.0.closer(open) + 1;
        }
        if arrow < body {
            let mut attributes = Vec::new();
            let ty = self.attributes(arrow + 1..body, &mut attributes);
            at = self.find(ty..body, |token| token.is("@"));
            children.push(Node {
                kind: NodeKind::ReturnType,
                range: arrow..at,
                children: attributes,
            });
        }
        self.body(at..range.end, Self::statement, children);
    }

    fn field(self, kind: NodeKind, range: Range<usize>) -> Node {
        let mut children = Vec::new();
        let head = self.attributes(range.clone(), &mut children);
        children.extend(self.name(head..range.end));
        let end = self.find(head..range.end, |token| token.is(",") || token.is("@"));
        let end = end + usize::from(self.first(end..range.end) == ",");
        Node { kind, range: range.start..end, children }
    }

    /// Passes over a header, and adds the braces after it and their attributes to `children`.
    /// Returns the index after them.
    fn body(self, range: Range<usize>, rule: Rule<'a>, children: &mut Vec<Node>) -> usize {
        let end = range.end;
        let header_end = self.find(range, |token| starts_statement(token) || token.is(";"));
        let open = self.attributes(header_end..end, children);
        if self.first(open..end) != "{" {
            return open;
        }
        children.push(self.list(NodeKind::Braces, open, rule));
        self.0.closer(open) + 1
    }

    fn statement(self, Range { start, end }: Range<usize>) -> Node {
        let mut children = Vec::new();
        let head = self.attributes(start..end, &mut children);
        let mut with_body = |kind, from, rule| (kind, self.body(from..end, rule, &mut children));
        let to_semicolon = |from: usize| {
            let stop = self.find(from..end, |token| token.is(";") || starts_statement(token));
            stop + usize::from(self.first(stop..end) == ";")
        };
        let (kind, after) = match self.first(head..end) {
            "{" => with_body(NodeKind::Compound, head, Self::statement as Rule<'a>),
            "switch" => with_body(NodeKind::Switch, head + 1, Self::clause),
            "loop" => with_body(NodeKind::Loop, head + 1, Self::statement),
            "while" => with_body(NodeKind::While, head + 1, Self::statement),
            "continuing" => with_body(NodeKind::Continuing, head + 1, Self::statement),
            "for" => {
                if self.first(head + 1..end) == "(" {
                    children.push(self.list(NodeKind::Parentheses, head + 1, Self::statement));
                }
                (NodeKind::For, self.body(head + 1..end, Self::statement, &mut children))
            }
            "if" => (NodeKind::If, self.arms(head..end, &mut children)),
            "let" | "var" | "const" => {
                let after = to_semicolon(head + 1);
                children.extend(self.name_after_keyword(head..after));
                (NodeKind::Local, after)
            }
            "const_assert" => (NodeKind::Assertion, to_semicolon(head + 1)),
            "return" => (NodeKind::Return, to_semicolon(head + 1)),
            "break" if self.first(head + 1..end) == "if" => {
                (NodeKind::Jump, to_semicolon(head + 2))
            }
            "break" | "continue" | "discard" => (NodeKind::Jump, to_semicolon(head + 1)),
            _ => (NodeKind::Simple, to_semicolon(head)),
        };
        Node { kind, range: start..after, children }
    }

    /// Adds the arms of the `if` that starts `range` to `arms`, and returns the index after them.
    fn arms(self, Range { start: mut at, end }: Range<usize>, arms: &mut Vec<Node>) -> usize {
        loop {
            let keyword = at + usize::from(self.0.text(at) == "else");
            let has_condition = self.first(keyword..end) == "if";
            let mut children = Vec::new();
            let after = self.body(
                keyword + usize::from(has_condition)..end,
                Self::statement,
                &mut children,
            );
            arms.push(Node { kind: NodeKind::Arm, range: at..after, children });
            at = after;
            if !has_condition || self.first(at..end) != "else" {
                return at;
            }
        }
    }

    fn clause(self, Range { start, end }: Range<usize>) -> Node {
        let mut children = Vec::new();
        let head = self.attributes(start..end, &mut children);
        let after = self.body(head..end, Self::statement, &mut children);
        // A token that can start no clause is one by itself, so that parsing moves on.
        Node { kind: NodeKind::Clause, range: start..after.max(start + 1), children }
    }
}
