//! The syntax tree: which tokens each item, member, parameter and statement has.

use super::token::Token;
use crate::base::Span;
use std::ops::Range;

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// All the tokens. Its children are items.
    File,

    /// WESL's `import`.
    Import,
    /// `enable`, `requires` or `diagnostic`.
    Directive,
    /// `const_assert`, at the top level or in a function.
    Assertion,
    /// A function, with any `virtual` or `override` before it.
    Function,
    /// A `struct`.
    Struct,
    /// An `alias`.
    Alias,
    /// A `const` at the top level.
    Constant,
    /// A `var` at the top level.
    Variable,
    /// A pipeline-overridable constant.
    Override,
    /// An item whose brackets do not match, or that starts with no keyword. Only its attributes
    /// and its name are parsed.
    Broken,

    /// `@name` or `@name(...)`. A node's own attributes are its first children.
    Attribute,
    /// WESL's `public` or `private`.
    Visibility,
    /// The name that its parent declares.
    DeclaredName,
    /// A list in parentheses: a function's parameters, or the statements of a `for`'s header.
    Parentheses,
    /// A pair of braces, and the items, members, clauses or statements in them.
    Braces,
    /// A function's parameter, with the comma after it.
    Parameter,
    /// A struct's member, with the comma after it.
    Member,
    /// `->`, and the attributes and the type that follow.
    ReturnType,

    /// Braces that stand by themselves, as a statement or in WESL as an item.
    Compound,
    /// A whole `if` statement. Its children are its arms.
    If,
    /// `if c {}`, `else if c {}` or `else {}`.
    Arm,
    /// A `switch`.
    Switch,
    /// A `case` or `default` of a `switch`.
    Clause,
    /// A `loop`.
    Loop,
    /// The `continuing` block of a `loop`.
    Continuing,
    /// A `for`.
    For,
    /// A `while`.
    While,
    /// A `let`, `var` or `const` in a function.
    Local,
    /// A `return`.
    Return,
    /// `break`, `break if`, `continue` or `discard`.
    Jump,
    /// An assignment, an increment, a call, or a lone `;`.
    Simple,

    /// A number, a bool or a string. This and the kinds below come only from
    /// [`expression`](super::expression()): statements keep their expressions as runs of tokens.
    Literal,
    /// A name or a path. Its children are the arguments of its template list.
    Identifier,
    /// A call. Its children are the identifier and then the arguments.
    Call,
    /// An operator and its operand.
    Unary,
    /// Two operands, with the operator between them.
    Binary,
    /// A base and its index.
    Index,
    /// A base, and a member or a swizzle of it.
    Access,
    /// An expression in parentheses.
    Parenthesized,
}

/// A construct, as a range of tokens. The tokens that are in none of its children are its own.
#[derive(Clone, Debug)]
pub struct Node {
    /// What it is.
    pub kind: NodeKind,
    /// Indices into [`Tree::tokens`]. Only a [file](NodeKind::File) may have none.
    pub range: Range<usize>,
    /// In order, and inside `range`.
    pub children: Vec<Node>,
}

impl Node {
    pub(super) fn leaf(kind: NodeKind, range: Range<usize>) -> Self {
        Self { kind, range, children: Vec::new() }
    }

    /// Its first child of a kind.
    pub fn child(&self, kind: NodeKind) -> Option<&Self> {
        self.children.iter().find(|child| child.kind == kind)
    }

    /// The attributes and the visibility that it starts with.
    pub fn prefixes(&self) -> &[Self] {
        let mut next = self.range.start;
        let leads = |child: &&Self| {
            matches!(child.kind, NodeKind::Attribute | NodeKind::Visibility)
                && std::mem::replace(&mut next, child.range.end) == child.range.start
        };
        &self.children[..self.children.iter().take_while(leads).count()]
    }

    /// The index of the token after its [prefixes](Self::prefixes), which is usually a keyword.
    pub fn head(&self) -> usize {
        self.prefixes().last().map_or(self.range.start, |last| last.range.end)
    }

    /// Calls `visit` with this node and each one under it, parents first.
    pub fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.children.iter().for_each(|child| child.for_each(visit));
    }
}

/// Some tokens, and their structure.
#[derive(Clone, Debug)]
pub struct Tree {
    /// With paths and template lists [grouped](super::group).
    pub tokens: Vec<Token>,
    /// A [`NodeKind::File`].
    pub root: Node,
    /// For a token that opens a bracket, the index of its partner. For any other, its own.
    pub(super) closers: Vec<u32>,
}

impl Tree {
    /// The index of what closes the bracket or the template list that opens at `open`.
    pub fn closer(&self, open: usize) -> usize {
        self.closers[open] as usize
    }

    /// The indices in `range` that are inside no brackets. A bracket counts as its opening token.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        let inside = move |at: usize| (at < range.end).then_some(at);
        std::iter::successors(inside(range.start), move |&at| inside(self.closer(at) + 1))
    }

    /// The parts of `range` between the outermost tokens that are `separator`.
    pub fn split(&self, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let cuts = self.outermost(range.clone()).filter(|&at| self.tokens[at].is(separator));
        let mut start = range.start;
        cuts.chain([range.end]).map(|cut| std::mem::replace(&mut start, cut + 1)..cut).collect()
    }

    /// The text of the token at `at`, or nothing past the last.
    pub fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", Token::str)
    }

    /// Where a node is written.
    pub fn span(&self, node: &Node) -> Span {
        self.tokens[node.range.start].span.to(self.tokens[node.range.end - 1].span)
    }

    /// The word after an attribute's `@`.
    pub fn attribute_name(&self, attribute: &Node) -> &str {
        match attribute.kind {
            NodeKind::Attribute if attribute.range.len() > 1 => {
                self.text(attribute.range.start + 1)
            }
            _ => "",
        }
    }

    /// The attribute of `node` that is called `name`.
    pub fn attribute<'a>(&self, node: &'a Node, name: &str) -> Option<&'a Node> {
        node.prefixes().iter().find(|attribute| self.attribute_name(attribute) == name)
    }

    /// The index of the name that `node` declares.
    pub fn declared_name(&self, node: &Node) -> Option<usize> {
        node.child(NodeKind::DeclaredName).map(|name| name.range.start)
    }
}
