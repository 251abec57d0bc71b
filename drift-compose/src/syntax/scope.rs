//! Says of each word in an item whether it names a local or something outside.

use super::token::TokenKind;
use super::tree::{Node, NodeKind, Tree};
use super::words::is_keyword;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// What a token refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    /// It is punctuation, a keyword, a member, or a word that only its context gives meaning.
    Nothing,
    /// It is the name of the item, where that is declared.
    Item,
    /// A parameter or a local, where it is declared or used.
    Local,
    /// A name from module scope, an import, or WGSL itself.
    Outer,
}

/// What each token of `tree` refers to.
pub fn referents(tree: &Tree) -> Vec<Referent> {
    let mut scopes = Scopes {
        tree,
        is_contextual: contextual_words(tree),
        referents: vec![Referent::Nothing; tree.tokens.len()],
        locals: Vec::new(),
        counts: FxHashMap::default(),
    };
    scopes.visit(&tree.root);
    scopes.referents
}

struct Scopes<'a> {
    tree: &'a Tree,
    is_contextual: Vec<bool>,
    referents: Vec<Referent>,
    /// The locals that are in scope, the innermost last.
    locals: Vec<&'a str>,
    /// How many of `locals` have each name.
    counts: FxHashMap<&'a str, usize>,
}

impl Scopes<'_> {
    fn visit(&mut self, node: &Node) {
        if matches!(node.kind, NodeKind::Directive | NodeKind::Import | NodeKind::Visibility) {
            return;
        }
        let outer_locals = self.locals.len();
        let mut at = node.range.start;
        for child in &node.children {
            self.resolve(at..child.range.start);
            at = child.range.end;
            match (node.kind, child.kind) {
                (NodeKind::Member, NodeKind::DeclaredName) => {}
                (NodeKind::Local | NodeKind::Parameter, NodeKind::DeclaredName) => {
                    self.referents[child.range.start] = Referent::Local;
                }
                (_, NodeKind::DeclaredName) => self.referents[child.range.start] = Referent::Item,
                // Parameters are in scope in the body, and not in the signature.
                (NodeKind::Function, NodeKind::Braces) => {
                    let parameters = node.child(NodeKind::Parentheses).map(|list| &list.children);
                    parameters.into_iter().flatten().for_each(|parameter| self.declare(parameter));
                    self.visit(child);
                }
                _ => self.visit(child),
            }
        }
        self.resolve(at..node.range.end);
        match node.kind {
            // A local is in scope after its own statement.
            NodeKind::Local => self.declare(node),
            NodeKind::Braces | NodeKind::For | NodeKind::Function => {
                for name in self.locals.drain(outer_locals..) {
                    self.counts.entry(name).and_modify(|count| *count -= 1);
                }
            }
            _ => {}
        }
    }

    fn declare(&mut self, node: &Node) {
        if let Some(name) = self.tree.declared_name(node).map(|at| self.tree.text(at)) {
            self.locals.push(name);
            *self.counts.entry(name).or_default() += 1;
        }
    }

    fn resolve(&mut self, range: Range<usize>) {
        for at in range {
            let token = &self.tree.tokens[at];
            if token.is_word() && !self.is_contextual[at] && !is_keyword(token.str()) {
                let is_local = self.counts.get(token.str()).is_some_and(|&count| count > 0);
                self.referents[at] = if is_local { Referent::Local } else { Referent::Outer };
            }
        }
    }
}

/// Marks the words that no declaration can shadow: members, modifiers, attribute names, the
/// arguments of some attributes, address spaces, access modes, texel formats and the roles of
/// matrices.
fn contextual_words(tree: &Tree) -> Vec<bool> {
    let mut marked = vec![false; tree.tokens.len()];
    for (at, pair) in tree.tokens.windows(2).enumerate() {
        match (pair[0].str(), pair[1].str()) {
            ("@", "builtin" | "interpolate" | "diagnostic" | "early_depth_test") => {
                let last = if tree.text(at + 2) == "(" { tree.closer(at + 2) } else { at + 1 };
                marked[at..=last].fill(true);
            }
            ("@" | ".", _) => marked[at + 1] = true,
            ("virtual", "fn") => marked[at] = true,
            (name, _) if pair[1].kind == TokenKind::TemplateOpen && takes_enumerants(name) => {
                let arguments = tree.split(at + 2..tree.closer(at + 1).max(at + 2), ",");
                for (index, argument) in arguments.into_iter().enumerate() {
                    let is_type =
                        name == "ptr" && index == 1 || name.starts_with("coop_mat") && index == 0;
                    // A path is a name all the same, such as WESL's `constants::FORMAT`.
                    if !is_type && !tree.text(argument.start).contains("::") {
                        marked[argument].fill(true);
                    }
                }
            }
            _ => {}
        }
    }
    marked
}

fn takes_enumerants(name: &str) -> bool {
    matches!(name, "var" | "ptr" | "ray_query" | "acceleration_structure")
        || name.starts_with("texture_storage_")
        || matches!(name, "coop_mat8x8" | "coop_mat16x16")
}
