//! Parses one expression of a tree, for the few readers that need its structure.

use super::token::TokenKind;
use super::tree::{Node, NodeKind, Tree};
use super::words::is_keyword;
use crate::base::{Fault, FaultKind};
use std::ops::Range;

/// The longest expression that starts `range`. A type is an expression too.
///
/// It recurses as deeply as the expression nests, so the tokens must be within the limits.
pub fn expression(tree: &Tree, range: Range<usize>) -> Result<Node, Fault> {
    Parser { tree, at: range.start, end: range.end }.binary(0)
}

/// The fault of not finding `expected` at index `at` of the tree's tokens.
pub(super) fn expected_at(tree: &Tree, at: usize, expected: &str) -> Fault {
    match tree.tokens.get(at) {
        Some(found) => found.unexpected(expected),
        None => {
            let kind = FaultKind::EndsEarly { expected: expected.into(), construct: "declaration" };
            Fault { span: tree.tokens.last().map(|last| last.span), ..Fault::new(kind) }
        }
    }
}

/// How tightly a binary operator binds. WGSL asks for parentheses between some of these, and naga
/// does not, so this follows naga.
fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 0,
        "&&" => 1,
        "|" => 2,
        "^" => 3,
        "&" => 4,
        "==" | "!=" => 5,
        "<" | "<=" | ">" | ">=" => 6,
        "<<" | ">>" => 7,
        "+" | "-" => 8,
        "*" | "/" | "%" => 9,
        _ => return None,
    })
}

struct Parser<'a> {
    tree: &'a Tree,
    at: usize,
    end: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> (Option<TokenKind>, &'a str) {
        let next = self.tree.tokens[..self.end].get(self.at);
        (next.map(|token| token.kind), next.map_or("", |token| token.str()))
    }

    fn node(&self, kind: NodeKind, start: usize, children: Vec<Node>) -> Node {
        Node { kind, range: start..self.at, children }
    }

    fn binary(&mut self, loosest: u8) -> Result<Node, Fault> {
        let mut left = self.unary()?;
        while let Some(binds) = precedence(self.peek().1).filter(|&binds| binds >= loosest) {
            self.at += 1;
            let right = self.binary(binds + 1)?;
            left = self.node(NodeKind::Binary, left.range.start, vec![left, right]);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Node, Fault> {
        let start = self.at;
        if matches!(self.peek().1, "-" | "!" | "~" | "*" | "&") {
            self.at += 1;
            let operand = self.unary()?;
            return Ok(self.node(NodeKind::Unary, start, vec![operand]));
        }
        let mut base = self.primary()?;
        loop {
            base = match self.peek().1 {
                "[" => {
                    let index = self.enclosed()?;
                    self.node(NodeKind::Index, start, vec![base, index])
                }
                "." => {
                    self.at += 1;
                    if self.peek().0 != Some(TokenKind::Word) {
                        return Err(expected_at(self.tree, self.at, "a name"));
                    }
                    self.at += 1;
                    self.node(NodeKind::Access, start, vec![base])
                }
                _ => return Ok(base),
            };
        }
    }

    fn primary(&mut self) -> Result<Node, Fault> {
        let start = self.at;
        match self.peek() {
            (Some(TokenKind::Number | TokenKind::Quoted), _) | (_, "true" | "false") => {
                self.at += 1;
                Ok(self.node(NodeKind::Literal, start, Vec::new()))
            }
            (Some(TokenKind::Word), word) if !is_keyword(word) => {
                self.at += 1;
                let has_list = self.peek().0 == Some(TokenKind::TemplateOpen);
                let template = if has_list { self.arguments(Vec::new())? } else { Vec::new() };
                let identifier = self.node(NodeKind::Identifier, start, template);
                if self.peek().1 != "(" {
                    return Ok(identifier);
                }
                let children = self.arguments(vec![identifier])?;
                Ok(self.node(NodeKind::Call, start, children))
            }
            (_, "(") => {
                let inner = self.enclosed()?;
                Ok(self.node(NodeKind::Parenthesized, start, vec![inner]))
            }
            _ => Err(expected_at(self.tree, start, "an expression")),
        }
    }

    /// The one expression in the brackets that come next.
    fn enclosed(&mut self) -> Result<Node, Fault> {
        let close = self.tree.closer(self.at);
        let inner = expression(self.tree, self.at + 1..close)?;
        if inner.range.end < close {
            let closing = format!("`{}`", self.tree.text(close));
            return Err(expected_at(self.tree, inner.range.end, &closing));
        }
        self.at = close + 1;
        Ok(inner)
    }

    /// `nodes`, and then the expressions in the brackets that come next.
    fn arguments(&mut self, mut nodes: Vec<Node>) -> Result<Vec<Node>, Fault> {
        let (mut at, close) = (self.at + 1, self.tree.closer(self.at));
        while at < close {
            let argument = expression(self.tree, at..close)?;
            at = argument.range.end;
            if at < close && self.tree.text(at) != "," {
                let expected = format!("`,` or `{}`", self.tree.text(close));
                return Err(expected_at(self.tree, at, &expected));
            }
            at += 1;
            nodes.push(argument);
        }
        self.at = close + 1;
        Ok(nodes)
    }
}
