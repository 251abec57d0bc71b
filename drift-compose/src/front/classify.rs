//! Says what an item declares, and makes plain WGSL of it.

use super::generated::GENERATED_MODULE;
use crate::base::{Fault, FaultKind};
use crate::syntax::words::is_reserved;
use crate::syntax::{self, Node, NodeKind, Provenance, Token, TokenKind, Tree};
use drift_types::reflect::Stage;
use std::ops::Range;

/// Stages that wgpu has as experiments, and that a table cannot describe.
const OTHER_STAGES: &[&str] = &["mesh", "task", "ray_generation", "any_hit", "closest_hit", "miss"];

/// What a declaration declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeclarationKind {
    /// `enable`, `requires` or `diagnostic`.
    Directive,
    /// A `const_assert`.
    Assertion,
    /// A `struct` or an `alias`.
    Type,
    /// A `const`.
    Constant,
    /// A `var`.
    Variable {
        /// Whether it has a `@binding`.
        is_bound: bool,
    },
    /// A pipeline-overridable constant.
    Override,
    /// A plain function.
    Function,
    /// `virtual fn`
    Virtual,
    /// `override fn`. The declaration's name is the path of what it replaces.
    Replacement,
    /// An entry point of the shader.
    EntryPoint(Stage),
}

impl DeclarationKind {
    /// Whether it is a function that others may call.
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Virtual | Self::Replacement)
    }

    /// Whether a pipeline names it, so that its name must stay as written.
    pub(crate) fn keeps_name(self) -> bool {
        matches!(self, Self::EntryPoint(_) | Self::Override)
    }
}

/// The kind of the one item of `tree`, and the tree as the output has it.
pub(super) fn classify(
    tree: Tree,
    in_root: bool,
    faults: &mut Vec<Fault>,
) -> Result<(DeclarationKind, Tree), Fault> {
    let item = &tree.root.children[0];
    let head = item.head();
    if let Some(visibility) = item.child(NodeKind::Visibility) {
        let word = &tree.tokens[visibility.range.start];
        let help = format!("`{}` is WESL's: let this file's name end in `.wesl`", word.text);
        return Err(word.unexpected("a declaration").help(help));
    }
    let mut removed = Vec::new();
    let kind = match (item.kind, tree.text(head)) {
        (NodeKind::Directive, "enable") => {
            return Ok((DeclarationKind::Directive, without_subgroups(tree)));
        }
        (NodeKind::Directive, _) => DeclarationKind::Directive,
        (NodeKind::Assertion, _) => DeclarationKind::Assertion,
        (NodeKind::Constant, _) => DeclarationKind::Constant,
        (NodeKind::Override, _) => DeclarationKind::Override,
        (NodeKind::Alias, _) => DeclarationKind::Type,
        (NodeKind::Struct, _) => return Ok((DeclarationKind::Type, with_last_comma(tree))),
        (NodeKind::Variable, _) => {
            DeclarationKind::Variable { is_bound: tree.attribute(item, "binding").is_some() }
        }
        (NodeKind::Function, modifier @ ("virtual" | "override")) => {
            removed.push(head..head + 1);
            if modifier == "virtual" {
                DeclarationKind::Virtual
            } else {
                DeclarationKind::Replacement
            }
        }
        (NodeKind::Function, _) => match stage_of(&tree, item, faults) {
            Some(stage) if in_root => DeclarationKind::EntryPoint(stage),
            Some(_) => {
                removed = stage_attributes(&tree, item);
                DeclarationKind::Function
            }
            None => DeclarationKind::Function,
        },
        _ => return Err(tree.tokens[head.min(item.range.end - 1)].unexpected("a declaration")),
    };
    if removed.is_empty() {
        return Ok((kind, tree));
    }
    let mut tokens = tree.tokens;
    removed.into_iter().rev().for_each(|range| drop(tokens.drain(range)));
    Ok((kind, syntax::parse(tokens)))
}

fn stage_of(tree: &Tree, function: &Node, faults: &mut Vec<Fault>) -> Option<Stage> {
    if let Some(stage) = OTHER_STAGES.iter().find_map(|stage| tree.attribute(function, stage)) {
        let name = &tree.tokens[stage.range.start + 1];
        faults.push(Fault::at(name.span, FaultKind::UnsupportedStage(name.text.clone())));
    }
    Stage::ALL.iter().copied().find(|stage| tree.attribute(function, &stage.to_string()).is_some())
}

/// The attributes in a function's signature that only an entry point may have, in order.
fn stage_attributes(tree: &Tree, function: &Node) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for part in function.children.iter().filter(|part| part.kind != NodeKind::Braces) {
        part.for_each(&mut |node| {
            if !matches!(tree.attribute_name(node), "" | "diagnostic" | "must_use") {
                found.push(node.range.clone());
            }
        });
    }
    found
}

/// naga has subgroups with no `enable`, and refuses that one, so texts leave it to the runtime to add
/// in a browser. This takes it out of a list of others. Alone it stays, and is dropped with its line.
fn without_subgroups(mut tree: Tree) -> Tree {
    while let Some(at) = (1..tree.tokens.len()).find(|&at| tree.text(at) == "subgroups") {
        let gone = match [tree.text(at - 1), tree.text(at + 1), tree.text(at + 2)] {
            [",", ..] => at - 1..at + 1,
            [_, ",", ";"] => at + 1..at + 2,
            [_, ",", _] => at..at + 2,
            _ => break,
        };
        tree.tokens.drain(gone);
        tree = syntax::parse(tree.tokens);
    }
    tree
}

/// Gives a struct's last member a comma, so that its line is the same whatever follows it.
fn with_last_comma(mut tree: Tree) -> Tree {
    match &tree.tokens[..] {
        [.., last, _] if !last.is(",") && !last.is("{") => {
            let comma = last.respelt(TokenKind::Punct, ",");
            tree.tokens.insert(tree.tokens.len() - 1, comma);
            syntax::parse(tree.tokens)
        }
        _ => tree,
    }
}

/// The declared name, or for a directive or an assertion its keyword.
pub(super) fn check_name(tree: &Tree, kind: DeclarationKind) -> Result<&Token, Fault> {
    let item = &tree.root.children[0];
    if matches!(kind, DeclarationKind::Directive | DeclarationKind::Assertion) {
        return Ok(&tree.tokens[item.head()]);
    }
    let Some(name) = tree.declared_name(item).map(|at| &tree.tokens[at]) else {
        let unexpected = || tree.tokens[item.range.end - 1].unexpected("a name");
        return Err(syntax::first_grammar_fault(tree).unwrap_or_else(unexpected));
    };
    let refusal = match name.str() {
        _ if kind == DeclarationKind::Replacement => return Ok(name),
        path if path.contains("::") => FaultKind::DeclaredPath,
        word if is_reserved(word) => FaultKind::ReservedName,
        _ => return Ok(name),
    };
    Err(Fault::at(name.span, refusal(name.text.clone())))
}

/// Finds `override` and `dynamic` features where WGSL needs a constant.
pub(super) fn misplaced_run_time_features(tree: &Tree) -> Vec<Fault> {
    let is_run_time = |token: &&Token| token.provenance == Provenance::RunTimeFeature;
    if !tree.tokens.iter().any(|token| is_run_time(&token)) {
        return Vec::new();
    }
    let mut is_constant = vec![false; tree.tokens.len()];
    tree.root.for_each(&mut |node| {
        use NodeKind::*;

        let end = match node.kind {
            Constant | Assertion | Override | Variable | Attribute => node.range.end,
            Local if tree.text(node.head()) == "const" => node.range.end,
            Clause => node.child(Braces).map_or(node.range.end, |body| body.range.start),
            _ => return,
        };
        is_constant[node.range.start..end].fill(true);
    });
    for (at, token) in tree.tokens.iter().enumerate() {
        if token.kind == TokenKind::TemplateOpen {
            is_constant[at..tree.closer(at)].fill(true);
        }
    }
    // WGSL lets an override size a workgroup and its memory.
    tree.root.for_each(&mut |node| {
        let is_shared =
            node.kind == NodeKind::Variable && tree.text(node.head() + 2) == "workgroup";
        if is_shared || tree.attribute_name(node) == "workgroup_size" {
            let is_override = |&at: &usize| {
                tree.text(at).starts_with(GENERATED_MODULE) && tree.text(at + 1) != "("
            };
            node.range.clone().filter(is_override).for_each(|at| is_constant[at] = false);
        }
    });
    let constants = tree.tokens.iter().zip(is_constant).filter(|(_, is_constant)| *is_constant);
    let misplaced = constants.map(|(token, _)| token).filter(is_run_time);
    let mut faults =
        Vec::from_iter(misplaced.map(|t| Fault::at(t.span, FaultKind::RunTimeValueInConstant)));
    faults.dedup();
    faults
}
