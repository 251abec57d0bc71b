//! Bounds the size of constants before naga sees them.
//!
//! naga writes out every element of a constant, so a few lines of `const b = array(a, a);` can ask
//! for more memory than there is.

use crate::base::{Fault, Span, limits};
use crate::front::{Declaration, DeclarationKind, Scalar, constant_value};
use crate::syntax::{Node, NodeKind, Tree, expression};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// What is known of a type or a constant. A scalar, a vector and a matrix each count as one value.
#[derive(Clone, Default)]
pub(super) struct Size {
    /// For each level of arrays and structs in it, from the innermost out, the most values that
    /// one thing on that level holds.
    levels: Vec<u64>,
    /// The value of a scalar, which may be the length of an array.
    value: Option<Scalar>,
}

impl Size {
    fn values(&self) -> u64 {
        self.levels.last().copied().unwrap_or(1)
    }

    fn larger(self, other: Self) -> Self {
        Self { value: None, ..if other.values() > self.values() { other } else { self } }
    }

    /// An array or a struct of `count` times these `parts`.
    fn of_parts(parts: impl Iterator<Item = Self>, count: u64) -> Self {
        let (mut largest, mut total) = (Self::default(), 0u64);
        for part in parts {
            total = total.saturating_add(part.values());
            largest = largest.larger(part);
        }
        largest.levels.push(total.saturating_mul(count));
        largest
    }
}

/// The size of a type or a constant, given that of each of its `uses`. A constant that is past the
/// limit, in a function too, is a fault.
pub(super) fn measure<'a>(
    declaration: &'a Declaration,
    uses: impl Iterator<Item = Option<&'a Size>>,
) -> Result<Size, Fault> {
    let (tree, item) = (&declaration.tree, declaration.node());
    let uses = Vec::from_iter(uses);
    // Nothing grows large but from a type, a `const`, or something that is large already.
    const LARGE: u64 = 64;
    if declaration.kind != DeclarationKind::Type
        && uses.iter().flatten().all(|size| size.values() < LARGE)
        && !tree.tokens.iter().any(|token| token.is("const"))
    {
        return Ok(Size::default());
    }
    let known = declaration.uses.iter().zip(uses);
    let names = known.filter_map(|(name, size)| Some((name.as_str(), size?.clone()))).collect();
    let mut scope = Scope { tree, names };
    match item.kind {
        NodeKind::Struct => {
            let members = item.child(NodeKind::Braces).into_iter().flat_map(|list| &list.children);
            Ok(Size::of_parts(
                members.map(|member| scope.after(":", member.head()..member.range.end)),
                1,
            ))
        }
        NodeKind::Alias => Ok(scope.after("=", item.range.clone())),
        _ => {
            let mut constants = Vec::new();
            item.for_each(&mut |node| {
                let declares = matches!(node.kind, NodeKind::Constant | NodeKind::Local);
                constants.extend((declares && tree.text(node.head()) == "const").then_some(node));
            });
            let last =
                constants.into_iter().try_fold(Size::default(), |_, node| scope.declare(node))?;
            if item.kind == NodeKind::Constant {
                return Ok(last);
            }
            scope.check_constructors().map(|()| Size::default())
        }
    }
}

/// Refuses this many `values` at `span`, unless there are no more of them than of `tokens`.
fn refuse_past_limit(values: u64, tokens: usize, span: Span) -> Result<(), Fault> {
    if values <= limits::CONSTANT_VALUES.max(tokens as u64) {
        return Ok(());
    }
    let limit = format!("{} values", limits::CONSTANT_VALUES);
    Err(Fault::past_limit(span, "this constant is too large", limit)
        .help("put a large table in a buffer"))
}

struct Scope<'a> {
    tree: &'a Tree,
    names: FxHashMap<&'a str, Size>,
}

impl Scope<'_> {
    fn declare(&mut self, constant: &Node) -> Result<Size, Fault> {
        let size = self.after("=", constant.range.clone());
        let Some(name) = self.tree.declared_name(constant).map(|at| &self.tree.tokens[at]) else {
            return Ok(size);
        };
        refuse_past_limit(size.values(), constant.range.len(), name.span)?;
        self.names.insert(name.str(), size.clone());
        Ok(size)
    }

    /// naga also writes out each array or struct that is made of constants where it stands.
    fn check_constructors(&self) -> Result<(), Fault> {
        let (tokens, mut at, mut total) = (&self.tree.tokens, 0, 0u64);
        while let Some(token) = tokens.get(at) {
            let has_parts = token.is("array")
                || self.names.get(token.str()).is_some_and(|size| !size.levels.is_empty());
            let open =
                if self.tree.text(at + 1) == "<" { self.tree.closer(at + 1) + 1 } else { at + 1 };
            let call =
                (has_parts && self.tree.text(open) == "(").then(|| at..self.tree.closer(open) + 1);
            let Some(call) = call.and_then(|call| expression(self.tree, call).ok()) else {
                at += 1;
                continue;
            };
            total = call
                .children
                .iter()
                .skip(1)
                .fold(total, |sum, part| sum.saturating_add(self.size(part).values()));
            refuse_past_limit(total, tokens.len(), token.span)?;
            at = call.range.end;
        }
        Ok(())
    }

    /// The size of the expression that follows `introducer` in `range`.
    fn after(&self, introducer: &str, range: Range<usize>) -> Size {
        let at = self.tree.outermost(range.clone()).find(|&at| self.tree.text(at) == introducer);
        let node = at.and_then(|at| expression(self.tree, at + 1..range.end).ok());
        node.map(|node| Size { value: self.value(&node), ..self.size(&node) }).unwrap_or_default()
    }

    fn value(&self, node: &Node) -> Option<Scalar> {
        constant_value(self.tree, node, &|name| self.names.get(name)?.value)
    }

    fn size(&self, node: &Node) -> Size {
        let name = self.tree.text(node.range.start);
        let is_array = name == "array" && !self.names.contains_key(name);
        let largest = |nodes: &[Node]| {
            nodes.iter().map(|node| self.size(node)).fold(Size::default(), Size::larger)
        };
        match (node.kind, &node.children[..]) {
            (NodeKind::Identifier, [element, length]) if is_array => {
                let count = match self.value(length) {
                    Some(Scalar::Int(count, _)) => u64::try_from(count).unwrap_or(0),
                    _ => 1,
                };
                Size::of_parts([self.size(element)].into_iter(), count)
            }
            (NodeKind::Identifier, _) => self.names.get(name).cloned().unwrap_or_default(),
            (NodeKind::Call, [callee, arguments @ ..])
                if is_array || !self.size(callee).levels.is_empty() =>
            {
                Size::of_parts(arguments.iter().map(|argument| self.size(argument)), 1)
                    .larger(self.size(callee))
            }
            (NodeKind::Index | NodeKind::Access, [base, ..]) => {
                let mut part = self.size(base);
                part.levels.pop();
                part
            }
            (_, operands) => largest(operands),
        }
    }
}
