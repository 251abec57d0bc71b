//! How a statement can end.

use drift_compose::syntax::{Node, NodeKind};
use std::ops::BitOr;

/// The ways in which a statement can end: the specification's "behaviors".
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ways(u8);

impl Ways {
    pub const NONE: Self = Self(0);
    pub const NEXT: Self = Self(1);
    pub const BREAK: Self = Self(2);
    pub const CONTINUE: Self = Self(4);
    pub const RETURN: Self = Self(8);

    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// As seen from outside the loop or switch that a `break` leaves.
    pub fn after_breaks(self) -> Self {
        if self.has(Self::BREAK) { self.without(Self::BREAK) | Self::NEXT } else { self }
    }
}

impl BitOr for Ways {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The statements or clauses in the braces of `node`.
pub(super) fn body(node: &Node) -> &[Node] {
    node.child(NodeKind::Braces).map_or(&[], |braces| &braces.children)
}

/// The statements of a loop's body, and its `continuing` block.
pub(super) fn loop_body(node: &Node) -> (&[Node], Option<&Node>) {
    match body(node) {
        [statements @ .., last] if last.kind == NodeKind::Continuing => (statements, Some(last)),
        statements => (statements, None),
    }
}
