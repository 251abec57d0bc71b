//! The rules for expressions. Every value depends on the control flow that computes it.

use super::builtins::Spread;
use super::graph::Point;
use super::module_scope::Storage;
use super::summary::{Cause, Source};
use super::walk::{Operand, Outer, Place, Root, Walk};
use drift_compose::syntax::{Node, NodeKind};

impl Walk<'_> {
    /// The value of an expression under the control flow `flow`.
    pub(super) fn value(&mut self, node: &Node, flow: Point) -> Point {
        let operand = self.operand(node, flow);
        self.load(operand)
    }

    /// The same, where a pointer or a texture stays one.
    pub(super) fn loaded(&mut self, node: &Node, flow: Point) -> Operand {
        match self.operand(node, flow) {
            Operand::Reference(place) => Operand::Value(self.read(place)),
            other => other,
        }
    }

    pub(super) fn load(&mut self, operand: Operand) -> Point {
        match operand {
            Operand::Value(value) | Operand::WrittenTexture(value) => value,
            Operand::Pointer(place) => place.address,
            Operand::Reference(place) => self.read(place),
        }
    }

    pub(super) fn read(&mut self, place: Place) -> Point {
        let contents = match place.root {
            Root::Local(index) => self.values[index],
            Root::Outer(Storage::Written(space), name) => {
                let name = &self.tree.tokens[name];
                let cause = Cause::Memory(name.text.clone(), space);
                self.graph.source(Source { spread: Spread::Invocations, span: name.span, cause })
            }
            Root::Outer(..) => place.address,
        };
        self.graph.join(place.address, contents)
    }

    pub(super) fn operand(&mut self, node: &Node, flow: Point) -> Operand {
        match (node.kind, &node.children[..]) {
            (NodeKind::Identifier, _) => self.identifier(node.range.start, flow),
            (NodeKind::Call, [callee, arguments @ ..]) => {
                Operand::Value(self.call(callee.range.start, arguments, flow))
            }
            (NodeKind::Parenthesized, [inner]) => self.operand(inner, flow),
            (NodeKind::Unary, [inner]) => {
                match (self.tree.text(node.range.start), self.operand(inner, flow)) {
                    ("&", Operand::Reference(place)) => Operand::Pointer(place),
                    ("*", Operand::Pointer(place)) => Operand::Reference(place),
                    (_, operand) => Operand::Value(self.load(operand)),
                }
            }
            (NodeKind::Binary, [left, right]) => {
                let first = self.value(left, flow);
                let flow = match self.tree.text(left.range.end) {
                    "&&" | "||" => self.graph.branch(first, self.tree.span(left)),
                    _ => flow,
                };
                let second = self.value(right, flow);
                Operand::Value(self.graph.join(first, second))
            }
            (NodeKind::Index | NodeKind::Access, [base, index @ ..]) => {
                let base = self.operand(base, flow);
                let index = index.first().map_or(flow, |index| self.value(index, flow));
                self.depending_on(index, base, |place| {
                    Operand::Reference(Place { is_whole: false, ..place })
                })
            }
            _ => Operand::Value(flow),
        }
    }

    /// `operand`, chosen by `point`. `memory` gives the result for a reference or a pointer.
    fn depending_on(
        &mut self,
        point: Point,
        operand: Operand,
        memory: impl FnOnce(Place) -> Operand,
    ) -> Operand {
        match operand {
            Operand::Value(value) => Operand::Value(self.graph.join(value, point)),
            Operand::WrittenTexture(value) => {
                Operand::WrittenTexture(self.graph.join(value, point))
            }
            Operand::Reference(place) | Operand::Pointer(place) => {
                memory(Place { address: self.graph.join(place.address, point), ..place })
            }
        }
    }

    fn identifier(&mut self, at: usize, flow: Point) -> Operand {
        let name = self.tree.text(at);
        if let Some(&local) = self.locals.get(name).and_then(|meanings| meanings.last()) {
            return self.depending_on(flow, local, |place| match local {
                Operand::Pointer(_) => Operand::Pointer(place),
                _ => Operand::Reference(place),
            });
        }
        match self.outer.get(name) {
            Some(Outer::Variable(Storage::WrittenTexture)) => Operand::WrittenTexture(flow),
            Some(&Outer::Variable(storage)) => {
                let root = Root::Outer(storage, at);
                Operand::Reference(Place { root, address: flow, is_whole: true })
            }
            _ => Operand::Value(flow),
        }
    }
}
