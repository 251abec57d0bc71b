//! The rules for statements.

use super::graph::Point;
use super::walk::{Operand, Place, Root, Walk};
use crate::check::ways::{Ways, body, loop_body};
use drift_compose::syntax::{Node, NodeKind, expression};

/// How a statement ends, and the control flow after it.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub ways: Ways,
    flow: Point,
}

impl End {
    fn next(flow: Point) -> Self {
        Self { ways: Ways::NEXT, flow }
    }
}

impl Walk<'_> {
    /// The statements in the braces of `node`, in a scope of their own.
    pub(super) fn block(&mut self, node: &Node, flow: Point) -> End {
        self.scoped(|walk| walk.sequence(body(node), flow))
    }

    /// What follows a statement that never ends normally cannot be reached, and is not analysed.
    fn sequence(&mut self, statements: &[Node], flow: Point) -> End {
        let mut end = End::next(flow);
        for statement in statements {
            if end.ways.has(Ways::NEXT) {
                let last = self.statement(statement, end.flow);
                end = End { ways: end.ways.without(Ways::NEXT) | last.ways, flow: last.flow };
            }
        }
        end
    }

    /// The expression at the token `at` of `node`, if one is there.
    fn expression_at(&self, at: usize, node: &Node) -> Option<Node> {
        expression(self.tree, at.min(node.range.end)..node.range.end).ok()
    }

    /// The control flow that the condition at `at` decides.
    fn condition(&mut self, at: usize, node: &Node, flow: Point) -> Option<Point> {
        let condition = self.expression_at(at, node)?;
        let value = self.value(&condition, flow);
        Some(self.graph.branch(value, self.tree.span(&condition)))
    }

    fn statement(&mut self, node: &Node, flow: Point) -> End {
        let head = node.head();
        match node.kind {
            NodeKind::Compound => {
                let (before, end) = (self.values.clone(), self.block(node, flow));
                self.resume((!end.ways.has(Ways::NEXT)).then_some(before));
                return end;
            }
            NodeKind::If => return self.if_chain(node, flow),
            NodeKind::Switch => return self.switch(node, flow),
            NodeKind::Loop | NodeKind::While | NodeKind::For => {
                return self.scoped(|walk| walk.any_loop(node, flow));
            }
            NodeKind::Jump => return self.jump(node, flow),
            NodeKind::Return => {
                if let Some(result) = self.expression_at(head + 1, node) {
                    let value = self.value(&result, flow);
                    self.graph.link(self.result, value);
                }
                self.leave();
                return End { ways: Ways::RETURN, flow };
            }
            NodeKind::Local => self.local(node, flow),
            NodeKind::Simple => self.assignment_or_call(node, flow),
            _ => {}
        }
        End::next(flow)
    }

    fn local(&mut self, node: &Node, flow: Point) {
        let tree = self.tree;
        let equals = tree.outermost(node.range.clone()).find(|&at| tree.text(at) == "=");
        let initial = equals.and_then(|at| self.expression_at(at + 1, node));
        let mut meaning = initial.map_or(Operand::Value(flow), |value| self.loaded(&value, flow));
        if tree.text(node.head()) == "var" {
            let value = self.load(meaning);
            meaning = Operand::Reference(self.variable(value, flow));
        }
        if let Some(name) = tree.declared_name(node) {
            self.declare(tree.text(name), meaning);
        }
    }

    fn assignment_or_call(&mut self, node: &Node, flow: Point) {
        let (left, operator) = match self.expression_at(node.head(), node) {
            Some(left) => (self.operand(&left, flow), left.range.end),
            None => (Operand::Value(flow), node.head() + 1),
        };
        let target = match left {
            Operand::Reference(place @ Place { root: Root::Local(index), .. }) => {
                Some((place, self.values[index]))
            }
            _ => None,
        };
        let right = self.expression_at(operator + 1, node);
        let value = right.map_or(flow, |right| self.value(&right, flow));
        if let Some((place, old)) = target {
            let is_whole = place.is_whole && self.tree.text(operator) == "=";
            self.store(Place { is_whole, ..place }, old, value);
        }
    }

    fn jump(&mut self, node: &Node, flow: Point) -> End {
        let head = node.head();
        match (self.tree.text(head), self.tree.text(head + 1)) {
            ("break", "if") => self.break_if(head + 2, node, flow),
            ("break", _) => {
                self.note_break();
                End { ways: Ways::BREAK, flow }
            }
            ("continue", _) => {
                let meeting = self.continues.pop().map(|meeting| self.arrive(meeting));
                self.continues.extend(meeting);
                End { ways: Ways::CONTINUE, flow }
            }
            _ => End::next(flow),
        }
    }

    fn note_break(&mut self) {
        let meeting = self.breaks.pop().map(|meeting| self.arrive(meeting));
        self.breaks.extend(meeting);
    }

    /// Leaves the loop or not, by the condition at `at`, if there is one.
    fn break_if(&mut self, at: usize, node: &Node, flow: Point) -> End {
        let Some(flow) = self.condition(at, node, flow) else { return End::next(flow) };
        self.note_break();
        End { ways: Ways::BREAK | Ways::NEXT, flow }
    }

    /// Invocations meet again after a construct that all of them leave by its end.
    fn rejoin(&mut self, ways: Ways, before: Point, ends: Vec<Point>) -> End {
        End { ways, flow: if ways == Ways::NEXT { before } else { self.graph.open(ends) } }
    }

    fn if_chain(&mut self, node: &Node, before: Point) -> End {
        // For each arm, the control flow before its condition, and its end.
        let (mut arms, mut meeting) = (Vec::new(), None);
        let (mut flow, mut otherwise) = (before, None);
        for arm in node.children.iter().filter(|child| child.kind == NodeKind::Arm) {
            let keyword = arm.range.start + usize::from(self.tree.text(arm.range.start) == "else");
            let outside = flow;
            let has_condition = self.tree.text(keyword) == "if";
            if has_condition {
                flow = self.condition(keyword + 1, arm, flow).unwrap_or(flow);
            }
            let skipped = self.values.clone();
            let end = self.block(arm, flow);
            if end.ways.has(Ways::NEXT) {
                meeting = self.arrive(meeting);
            }
            self.values = skipped;
            if has_condition { arms.push((outside, end)) } else { otherwise = Some(end) }
        }
        if otherwise.is_none() {
            meeting = self.arrive(meeting);
        }
        self.resume(meeting);
        // `else if` is an `if` inside an `else`.
        arms.into_iter().rfold(otherwise.unwrap_or(End::next(flow)), |rest, (outside, end)| {
            self.rejoin(end.ways | rest.ways, outside, vec![end.flow, rest.flow])
        })
    }

    fn switch(&mut self, node: &Node, before: Point) -> End {
        let flow = self.condition(node.head() + 1, node, before).unwrap_or(before);
        let (entering, mut ways, mut ends) = (self.values.clone(), Ways::NONE, Vec::new());
        self.breaks.push(None);
        for clause in body(node) {
            let end = self.block(clause, flow);
            if end.ways.has(Ways::NEXT) {
                self.note_break();
            }
            ways = ways | end.ways;
            ends.push(end.flow);
            self.values.clone_from(&entering);
        }
        let meeting = self.breaks.pop().flatten();
        self.resume(meeting);
        self.rejoin(ways.after_breaks(), before, ends)
    }

    /// A `for` or a `while` is a `loop` that starts with a conditional `break`.
    fn any_loop(&mut self, node: &Node, before: Point) -> End {
        let header = node.child(NodeKind::Parentheses).map_or(&[][..], |list| &list.children);
        self.sequence(header.get(..1).unwrap_or_default(), before);
        let start = self.graph.open([before]);
        for value in &mut self.values {
            *value = self.graph.open([*value]);
        }
        let at_start = self.values.clone();
        self.breaks.push(None);
        self.continues.push(None);
        let test = match (node.kind, header.get(1)) {
            (NodeKind::While, _) => self.break_if(node.head() + 1, node, start),
            (_, Some(condition)) => self.break_if(condition.range.start, condition, start),
            _ => End::next(start),
        };
        let (statements, continuing) = loop_body(node);

        // A `continuing` block sees the body's names, and the update of a `for` does not.
        let mut end = self.scoped(|walk| {
            let mut end = walk.sequence(statements, test.flow);
            let mut meeting = walk.continues.pop().flatten();
            // Tint carries the values at the end of a `loop`'s body round, even after a `break`.
            if end.ways.has(Ways::NEXT) || node.kind == NodeKind::Loop {
                meeting = walk.arrive(meeting);
            }
            walk.resume(meeting);
            if let Some(continuing) = continuing
                && end.ways.has(Ways::NEXT | Ways::CONTINUE)
            {
                let last = walk.block(continuing, end.flow);
                end = End { ways: end.ways | last.ways, flow: last.flow };
            }
            end
        });
        if end.ways.has(Ways::NEXT | Ways::CONTINUE) {
            self.sequence(header.get(2..).unwrap_or_default(), end.flow);
            self.graph.link(start, end.flow);
            for (&first, &last) in at_start.iter().zip(&self.values) {
                self.graph.link(first, last);
            }
        }
        let meeting = self.breaks.pop().flatten();
        self.resume(meeting);
        end.ways = (end.ways | test.ways).without(Ways::NEXT | Ways::CONTINUE).after_breaks();
        self.rejoin(end.ways, before, vec![end.flow])
    }
}
