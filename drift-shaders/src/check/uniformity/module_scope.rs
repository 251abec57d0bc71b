//! What the analysis needs to know of types and of variables at module scope. Their spelling
//! tells all of it, so no expression needs a type.

use super::builtins::{Spread, spread_of_input};
use drift_compose::link::LinkedDecl;
use drift_compose::syntax::{Node, NodeKind, Tree};

/// How a value or a variable behaves when it is read.
#[derive(Clone, Copy)]
pub(super) enum Storage {
    /// It is as uniform as the way to it.
    Fixed,
    /// It is in this address space, which invocations can write.
    Written(&'static str),
    /// It is a texture that invocations can both read and write.
    WrittenTexture,
    /// It is a function's variable, whose value the analysis follows.
    Function,
}

/// A type as it is written in a declaration: the index of its first token.
#[derive(Clone, Copy)]
pub(super) struct Type<'a> {
    decl: &'a LinkedDecl,
    at: usize,
}

impl<'a> Type<'a> {
    /// The type of a variable, a parameter or a member of `decl`, with aliases followed.
    pub fn of(decl: &'a LinkedDecl, node: &Node) -> Option<Self> {
        let mut ty = Self { decl, at: decl.declaration.tree.declared_name(node)? + 2 };
        while let Some(alias) =
            ty.target().filter(|to| to.declaration.node().kind == NodeKind::Alias)
        {
            let name = alias.declaration.tree.declared_name(alias.declaration.node())?;
            ty = Self { decl: alias, at: name + 2 };
        }
        Some(ty)
    }

    fn tree(self) -> &'a Tree {
        &self.decl.declaration.tree
    }

    fn target(self) -> Option<&'a LinkedDecl> {
        let name = self.tree().text(self.at);
        let index = self.decl.declaration.uses.iter().position(|used| used == name)?;
        self.decl.edges[index].target().map(|target| &**target)
    }

    /// For a pointer, how what it points to behaves.
    pub fn pointee(self) -> Option<Storage> {
        (self.tree().text(self.at) == "ptr").then(|| address_space(self.tree(), self.at + 1))
    }

    pub fn is_struct(self) -> bool {
        self.target().is_some()
    }

    pub fn is_written_texture(self) -> bool {
        self.tree().text(self.at).starts_with("texture_storage_")
            && arguments(self.tree(), self.at + 1).contains(&"read_write")
    }
}

/// The first word of each argument in the template list that opens at `open`.
fn arguments(tree: &Tree, open: usize) -> Vec<&str> {
    let list = open + 1..tree.closer(open).max(open + 1);
    tree.split(list, ",").into_iter().map(|argument| tree.text(argument.start)).collect()
}

fn address_space(tree: &Tree, open: usize) -> Storage {
    match arguments(tree, open)[..] {
        ["function", ..] => Storage::Function,
        ["private", ..] => Storage::Written("private"),
        ["workgroup", ..] => Storage::Written("workgroup"),
        ["storage", ref rest @ ..] if rest.contains(&"read_write") => {
            Storage::Written("`read_write` storage")
        }
        _ => Storage::Fixed,
    }
}

/// How a `var` at module scope behaves.
pub(super) fn storage_of(variable: &LinkedDecl) -> Storage {
    let (tree, node) = (&variable.declaration.tree, variable.declaration.node());
    match tree.text(node.head() + 1) {
        "<" => address_space(tree, node.head() + 1),
        _ if Type::of(variable, node).is_some_and(Type::is_written_texture) => {
            Storage::WrittenTexture
        }
        _ => Storage::Fixed,
    }
}

/// How a parameter of an entry point varies. A struct varies as much as any of its members.
pub(super) fn spread_of_parameter(
    decl: &LinkedDecl,
    parameter: &Node,
    is_compute: bool,
) -> Option<Spread> {
    let tree = &decl.declaration.tree;
    if let Some(builtin) = tree.attribute(parameter, "builtin") {
        return spread_of_input(tree.text(builtin.range.start + 3), is_compute);
    }
    let Some(record) = Type::of(decl, parameter).and_then(Type::target) else {
        return Some(Spread::Invocations);
    };
    let members = &record.declaration.node().child(NodeKind::Braces)?.children;
    members.iter().filter_map(|member| spread_of_parameter(record, member, is_compute)).max()
}
