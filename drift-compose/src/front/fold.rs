//! Leaves out the branches of `if #{FEATURE}` that a variant does not take.
//!
//! Only conditions that hold a substitution are folded, so plain WGSL passes through untouched.

use super::evaluate::{Scalar, binary, evaluate};
use crate::syntax::{Node, NodeKind, Provenance, Token, TokenKind, Tree};
use std::ops::Range;

/// The tokens of `tree` that are left, or `None` if it has no substitution.
pub(super) fn fold(tree: &Tree) -> Option<Vec<Token>> {
    let mut folder = Folder { tree, out: Vec::new() };
    folder.has_substitution(tree.root.range.clone()).then(|| {
        folder.node(&tree.root);
        folder.out
    })
}

/// What the statements that were written do to the block that they are in.
#[derive(Clone, Copy, Default)]
struct Effect {
    /// They are sure to reach a `return`.
    returns: bool,
    /// They declare a local, so they need their braces.
    declares: bool,
}

struct Folder<'a> {
    tree: &'a Tree,
    out: Vec<Token>,
}

impl Folder<'_> {
    fn has_substitution(&self, range: Range<usize>) -> bool {
        self.tree.tokens[range].iter().any(|token| token.provenance != Provenance::Written)
    }

    fn copy(&mut self, range: Range<usize>) {
        self.out.extend_from_slice(&self.tree.tokens[range]);
    }

    /// Writes a token that the author did not, in the place of the one at `at`.
    fn insert(&mut self, at: usize, kind: TokenKind, text: &str) {
        self.out.push(self.tree.tokens[at].respelt(kind, text));
    }

    /// Writes a node, and folds only the blocks in it.
    fn node(&mut self, node: &Node) {
        if node.kind == NodeKind::Braces {
            self.block(node);
            return;
        }
        let mut at = node.range.start;
        for child in &node.children {
            self.copy(at..child.range.start);
            self.node(child);
            at = child.range.end;
        }
        self.copy(at..node.range.end);
    }

    fn block(&mut self, braces: &Node) -> Effect {
        // A `continuing` block may use what is declared after a `return`.
        let can_stop_early = braces.child(NodeKind::Continuing).is_none();
        let mut effect = Effect::default();
        self.copy(braces.range.start..braces.range.start + 1);
        for statement in &braces.children {
            // An attribute needs its statement, so a statement that has one stays.
            let is_bare = statement.prefixes().is_empty();
            effect.returns |= is_bare && statement.kind == NodeKind::Return;
            effect.declares |= statement.kind == NodeKind::Local;
            match statement.kind {
                NodeKind::If if is_bare && statement.children.iter().all(|a| self.is_plain(a)) => {
                    if self.if_statement(statement) && can_stop_early {
                        effect.returns = true;
                        break;
                    }
                }
                NodeKind::Switch if is_bare => self.switch_statement(statement),
                _ => self.node(statement),
            }
        }
        self.copy(braces.range.end - 1..braces.range.end);
        effect
    }

    /// Whether an arm has a body, and an `else` nothing before that.
    fn is_plain(&self, arm: &Node) -> bool {
        arm.child(NodeKind::Braces).is_some_and(|body| {
            self.keyword_of(arm).is_some() || body.range.start == arm.range.start + 1
        })
    }

    /// The index of an arm's `if`.
    fn keyword_of(&self, arm: &Node) -> Option<usize> {
        arm.range.clone().take(2).find(|&at| self.tree.text(at) == "if")
    }

    /// Writes the arms that can be taken. Returns whether the one that is sure to be reaches a
    /// `return`.
    fn if_statement(&mut self, statement: &Node) -> bool {
        let mut is_first = true;
        for arm in &statement.children {
            let Some(body) = arm.child(NodeKind::Braces) else { continue };
            let keyword = self.keyword_of(arm);
            let known = match keyword {
                Some(keyword) => self.decide(keyword, body.range.start, is_first),
                None => Some(true),
            };
            if known == Some(false) {
                continue;
            }
            if !is_first {
                self.insert(body.range.start, TokenKind::Word, "else");
            }
            if let Some(keyword) = keyword.filter(|_| known.is_none()) {
                self.copy(keyword..body.range.start);
                self.block(body);
                is_first = false;
                continue;
            }
            let open = self.out.len();
            let effect = self.block(body);
            if is_first && !effect.declares {
                self.out.pop();
                self.out.remove(open);
            }
            return is_first && effect.returns;
        }
        false
    }

    /// The value of the condition between an `if` and its body, if substitutions decide it. A call
    /// that comes before the deciding flag must still be made, so the first arm's is written out.
    fn decide(&mut self, keyword: usize, body: usize, is_first: bool) -> Option<bool> {
        let condition = keyword + 1..body;
        self.value_of(condition.clone(), false).or_else(|| {
            let value = self.value_of(condition.clone(), true).filter(|_| is_first)?;
            self.insert(keyword, TokenKind::Word, "_");
            self.insert(keyword, TokenKind::Punct, "=");
            self.copy(condition);
            self.insert(keyword, TokenKind::Punct, ";");
            Some(value)
        })
    }

    /// The value of a condition, if its substitutions decide it. Unless the caller evaluates it
    /// anyway, one that makes a call first has none.
    fn value_of(&self, range: Range<usize>, is_evaluated: bool) -> Option<bool> {
        let tree = self.tree;
        if !self.has_substitution(range.clone()) {
            return None;
        }
        for (operator, decisive) in [("||", true), ("&&", false)] {
            let operands = tree.split(range.clone(), operator);
            if operands.len() == 1 {
                continue;
            }
            let mut all_known = true;
            for operand in operands {
                match self.value_of(operand.clone(), is_evaluated) {
                    Some(value) if value == decisive => return Some(decisive),
                    Some(_) => {}
                    // A call may have effects, which must happen before a later operand decides.
                    None if !is_evaluated && has_call(&tree.tokens[operand]) => return None,
                    None => all_known = false,
                }
            }
            return all_known.then_some(!decisive);
        }
        let open = range.clone().find(|&at| tree.text(at) != "!")?;
        if tree.text(open) == "(" && tree.closer(open) == range.end - 1 {
            let is_negated = (open - range.start) % 2 == 1;
            return Some(self.value_of(open + 1..range.end - 1, is_evaluated)? ^ is_negated);
        }
        match evaluate(tree, range)? {
            Scalar::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// Where substitutions decide a `switch`, only the clause that is taken is written. The
    /// `switch` itself stays, for any `break` in that clause.
    fn switch_statement(&mut self, switch: &Node) {
        let clauses = switch.child(NodeKind::Braces);
        let taken = clauses.and_then(|clauses| self.taken_clause(switch.range.start + 1, clauses));
        let Some((clauses, body)) = clauses.zip(taken) else { return self.node(switch) };
        self.copy(switch.range.start..clauses.range.start + 1);
        self.insert(body.range.start, TokenKind::Word, "default");
        self.block(body);
        self.copy(clauses.range.end - 1..clauses.range.end);
    }

    /// The body that is taken of a `switch` whose selector starts at `selector`.
    fn taken_clause<'n>(&self, selector: usize, clauses: &'n Node) -> Option<&'n Node> {
        let (tree, selector) = (self.tree, selector..clauses.range.start);
        let value = self.has_substitution(selector.clone()).then(|| evaluate(tree, selector))??;
        let (mut taken, mut default) = (None, None);
        for clause in &clauses.children {
            let body = clause.child(NodeKind::Braces)?;
            let start = clause.range.start + usize::from(tree.text(clause.range.start) == "case");
            let end = body.range.start - usize::from(tree.text(body.range.start - 1) == ":");
            for case in tree.split(start..end.max(start), ",").into_iter().filter(|c| !c.is_empty())
            {
                let chosen = match tree.text(case.start) {
                    "default" if case.len() == 1 => &mut default,
                    _ if binary("==", value, evaluate(tree, case)?)? == Scalar::Bool(true) => {
                        &mut taken
                    }
                    _ => continue,
                };
                // A second is a mistake, which naga should see.
                if chosen.replace(body).is_some() {
                    return None;
                }
            }
        }
        // So is the lack of a `default`.
        Some(taken.unwrap_or(default?))
    }
}

fn has_call(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|pair| pair[1].is("(") && pair[0].kind != TokenKind::Punct)
}
