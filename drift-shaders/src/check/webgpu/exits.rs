//! WGSL's behaviour analysis: loops end, functions return, and `continue` skips nothing needed.

use crate::check::ways::{Ways, body, loop_body};
use drift_compose::base::Fault;
use drift_compose::front::Declaration;
use drift_compose::syntax::{Node, NodeKind, Tree, expression};

pub(super) fn faults(function: &Declaration) -> Vec<Fault> {
    let (tree, node) = (&function.tree, function.node());
    let mut analysis = Analysis { tree, faults: Vec::new() };
    if analysis.sequence(body(node)).has(Ways::NEXT) && node.child(NodeKind::ReturnType).is_some() {
        let message = "browsers refuse this function, which can reach its end without a `return`";
        let help = "end it with one; `discard` does not leave a function";
        analysis.faults.push(Fault::at(function.name.span, message).help(help));
    }
    analysis.faults
}

struct Analysis<'a> {
    tree: &'a Tree,
    faults: Vec<Fault>,
}

impl Analysis<'_> {
    /// A statement that cannot be reached is held to the rules too.
    fn sequence(&mut self, statements: &[Node]) -> Ways {
        statements.iter().fold(Ways::NEXT, |before, statement| {
            let ways = self.statement(statement);
            if before.has(Ways::NEXT) { before.without(Ways::NEXT) | ways } else { before }
        })
    }

    fn either<'n>(&mut self, branches: impl Iterator<Item = &'n Node>) -> Ways {
        branches.fold(Ways::NONE, |ways, branch| ways | self.sequence(body(branch)))
    }

    fn statement(&mut self, node: &Node) -> Ways {
        let (tree, head) = (self.tree, node.head());
        match (node.kind, tree.text(head), tree.text(head + 1)) {
            (NodeKind::Compound, ..) => self.sequence(body(node)),
            (NodeKind::If, ..) => {
                let arms = node.children.iter().filter(|child| child.kind == NodeKind::Arm);
                let is_else = |arm: &Node| {
                    tree.text(arm.range.start) == "else" && tree.text(arm.range.start + 1) != "if"
                };
                let skipped = if arms.clone().any(is_else) { Ways::NONE } else { Ways::NEXT };
                self.either(arms) | skipped
            }
            (NodeKind::Switch, ..) => self.either(body(node).iter()).after_breaks(),
            (NodeKind::Loop | NodeKind::While | NodeKind::For, ..) => self.any_loop(node),
            (NodeKind::Jump, "break", "if") => Ways::BREAK | Ways::NEXT,
            (NodeKind::Jump, "break", _) => Ways::BREAK,
            (NodeKind::Jump, "continue", _) => Ways::CONTINUE,
            (NodeKind::Return, ..) => Ways::RETURN,
            _ => Ways::NEXT,
        }
    }

    fn any_loop(&mut self, node: &Node) -> Ways {
        let (statements, continuing) = loop_body(node);
        let mut ways = self.sequence(statements);
        if let Some(continuing) = continuing {
            let last = self.sequence(body(continuing));
            ways = if ways.has(Ways::NEXT | Ways::CONTINUE) { ways | last } else { ways };
            self.faults.extend(self.skipped_declaration(statements, continuing));
        }
        let condition = node.child(NodeKind::Parentheses).and_then(|list| list.children.get(1));
        if node.kind == NodeKind::While
            || condition.is_some_and(|at| expression(self.tree, at.range.clone()).is_ok())
        {
            ways = ways | Ways::BREAK;
        }
        let ways = ways.without(Ways::NEXT | Ways::CONTINUE).after_breaks();
        if ways == Ways::NONE {
            let message = "browsers refuse this loop, which no `break` or `return` leaves";
            self.faults.push(Fault::at(self.tree.tokens[node.head()].span, message));
        }
        ways
    }

    fn skipped_declaration(&self, statements: &[Node], continuing: &Node) -> Option<Fault> {
        let tree = self.tree;
        let mut jumps = statements.iter().enumerate();
        let (at, jump) = jumps.find_map(|(at, node)| Some((at, self.first_continue(node)?)))?;
        // Chrome goes by the name, even where `continuing` declares it again.
        let is_read = |&name: &usize| {
            let mut names = continuing.range.clone().filter(|at| tree.text(at - 1) != ".");
            names.any(|at| tree.text(at) == tree.text(name))
        };
        let locals = statements[at..].iter().filter(|node| node.kind == NodeKind::Local);
        let name =
            &tree.tokens[locals.filter_map(|node| tree.declared_name(node)).find(is_read)?];
        let message = format!("browsers refuse this `continue`, which skips `{}`", name.text);
        Some(Fault::at(tree.span(jump), message).label(name.span, "`continuing` reads this"))
    }

    /// Among those that belong to the loop round `node`.
    fn first_continue<'n>(&self, node: &'n Node) -> Option<&'n Node> {
        match node.kind {
            NodeKind::Loop | NodeKind::While | NodeKind::For => None,
            NodeKind::Jump => (self.tree.text(node.head()) == "continue").then_some(node),
            _ => node.children.iter().find_map(|child| self.first_continue(child)),
        }
    }
}
