//! Finds the first place where a tree departs from WGSL's grammar.
//!
//! naga decides whether a declaration is valid. This says whether one that fails does so by a slip
//! of grammar, which no other declaration and no rule on features can cure.

use super::expression::{expected_at, expression};
use super::token::TokenKind;
use super::tree::{Node, NodeKind, Tree};
use crate::base::Fault;

/// The first mistake of grammar in the items of `tree` that are not broken.
pub fn first_grammar_fault(tree: &Tree) -> Option<Fault> {
    tree.root.children.iter().find_map(|item| check(tree, item, true).err())
}

/// `needs_ending` is false for the last thing in a list, which needs no `,` or `;`.
fn check(tree: &Tree, node: &Node, needs_ending: bool) -> Result<(), Fault> {
    if matches!(node.kind, NodeKind::Import | NodeKind::Directive | NodeKind::Broken) {
        return Ok(());
    }
    let prefixes = node.prefixes().len();
    let mut reader = Reader { tree, node, at: node.head(), children: &node.children[prefixes..] };
    reader.own_tokens()?;
    let ending = match node.kind {
        NodeKind::Member | NodeKind::Parameter => ",",
        _ if reader.is_statement_or_value() => ";",
        _ => return Ok(()),
    };
    match reader.eat(ending) || !needs_ending && reader.at == node.range.end {
        true => Ok(()),
        false => Err(reader.expected(&format!("`{ending}`"))),
    }
}

/// Reads one node from left to right.
struct Reader<'a> {
    tree: &'a Tree,
    node: &'a Node,
    at: usize,
    /// Those that lie ahead.
    children: &'a [Node],
}

impl<'a> Reader<'a> {
    fn is_statement_or_value(&self) -> bool {
        use NodeKind::*;
        matches!(
            self.node.kind,
            Assertion | Alias | Constant | Variable | Override | Local | Return | Jump | Simple
        )
    }

    fn peek(&self) -> &'a str {
        if self.at < self.node.range.end { self.tree.text(self.at) } else { "" }
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    fn expected(&self, what: &str) -> Fault {
        expected_at(self.tree, self.at, what)
    }

    fn expression(&mut self) -> Result<(), Fault> {
        self.at = expression(self.tree, self.at..self.node.range.end)?.range.end;
        Ok(())
    }

    /// Takes the child that starts here, if it is of this kind.
    fn child(&mut self, kind: NodeKind) -> Option<&'a Node> {
        self.children.first().filter(|next| next.kind == kind && next.range.start == self.at)?;
        let child = self.children.split_off_first()?;
        self.at = child.range.end;
        Some(child)
    }

    fn name(&mut self) -> Result<(), Fault> {
        self.child(NodeKind::DeclaredName).map(drop).ok_or_else(|| self.expected("a name"))
    }

    fn list(&mut self, kind: NodeKind) -> Result<(), Fault> {
        while self.child(NodeKind::Attribute).is_some() {}
        let opening = if kind == NodeKind::Braces { "`{`" } else { "`(`" };
        let list = self.child(kind).ok_or_else(|| self.expected(opening))?;
        let last_is_open = kind == NodeKind::Parentheses || self.node.kind == NodeKind::Struct;
        let mut children = list.children.iter().enumerate();
        children.try_for_each(|(index, child)| {
            check(self.tree, child, !last_is_open || index + 1 < list.children.len())
        })
    }

    /// Reads all of the node but the `;` or `,` that ends it.
    fn own_tokens(&mut self) -> Result<(), Fault> {
        use NodeKind::*;

        match self.node.kind {
            Function => self.function(),
            Struct => {
                self.at += 1;
                self.name()?;
                self.list(Braces)
            }
            Alias | Constant | Variable | Override | Local => self.value(),
            Member | Parameter => {
                self.name()?;
                if self.eat(":") { self.expression() } else { Err(self.expected("`:`")) }
            }
            If => self.children.iter().try_for_each(|arm| check(self.tree, arm, true)),
            Arm | Switch | While | Loop | Continuing | Compound => {
                self.eat("else");
                if self.eat("if") || self.eat("switch") || self.eat("while") {
                    self.expression()?;
                }
                _ = self.eat("loop") || self.eat("continuing");
                self.list(Braces)
            }
            For => {
                self.at += 1;
                self.list(Parentheses)?;
                self.list(Braces)
            }
            Clause => self.clause(),
            Assertion | Return | Jump => {
                self.at += 1;
                let has_operand = match self.node.kind {
                    Return => self.peek() != ";",
                    kind => kind == Assertion || self.eat("if"),
                };
                if has_operand { self.expression() } else { Ok(()) }
            }
            _ => self.simple_statement(),
        }
    }

    fn function(&mut self) -> Result<(), Fault> {
        _ = self.eat("virtual") || self.eat("override");
        self.at += 1;
        self.name()?;
        self.list(NodeKind::Parentheses)?;
        if let Some(result) = self.child(NodeKind::ReturnType) {
            self.at = result.children.last().map_or(result.range.start + 1, |last| last.range.end);
            self.expression()?;
        }
        self.list(NodeKind::Braces)
    }

    /// `keyword<list> name: type = value`, in which each part but the name may be left out.
    fn value(&mut self) -> Result<(), Fault> {
        self.at += 1;
        if self.tree.tokens.get(self.at).is_some_and(|next| next.kind == TokenKind::TemplateOpen) {
            self.at = self.tree.closer(self.at) + 1;
        }
        self.name()?;
        for introducer in [":", "="] {
            if self.eat(introducer) {
                self.expression()?;
            }
        }
        Ok(())
    }

    fn clause(&mut self) -> Result<(), Fault> {
        if self.eat("case") {
            while !matches!(self.peek(), ":" | "{" | "@") {
                if !self.eat("default") {
                    self.expression()?;
                }
                if !self.eat(",") {
                    break;
                }
            }
        } else if !self.eat("default") {
            return Err(self.expected("`case` or `default`"));
        }
        self.eat(":");
        self.list(NodeKind::Braces)
    }

    fn simple_statement(&mut self) -> Result<(), Fault> {
        if self.peek() == ";" {
            return Ok(());
        }
        if !self.eat("_") {
            self.expression()?;
        }
        if self.peek().ends_with('=') {
            self.at += 1;
            return self.expression();
        }
        _ = self.eat("++") || self.eat("--");
        Ok(())
    }
}
