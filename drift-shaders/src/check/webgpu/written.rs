//! The rules that a declaration's own tokens decide.

use super::{exits, operators};
use drift_compose::base::Fault;
use drift_compose::front::{Declaration, DeclarationKind};
use drift_compose::syntax::{Node, NodeKind, TokenKind, Tree};

const MOST_PARAMETERS: usize = 255;

/// What a browser refuses in a declaration that naga accepts.
pub(in crate::check) fn written_faults(declaration: &Declaration) -> Vec<Fault> {
    let (tree, node) = (&declaration.tree, declaration.node());
    if declaration.kind == DeclarationKind::Directive {
        let own = tree.tokens.iter().filter(|token| token.str().starts_with("wgpu_"));
        return Vec::from_iter(own.map(|token| {
            Fault::at(token.span, format!("browsers have no extension `{}`", token.text))
        }));
    }
    let mut faults = operators::faults(tree);
    faults.extend(rounded_maxima(tree));
    faults.extend(stray_attributes(declaration));
    if node.kind == NodeKind::Function {
        faults.extend(exits::faults(declaration));
        faults.extend(run_time_selectors(declaration));
        let parameters = node.child(NodeKind::Parentheses).map_or(&[][..], |list| &list.children);
        faults.extend(parameters.get(MOST_PARAMETERS).map(|extra| {
            Fault::at(tree.span(extra), format!("browsers allow {MOST_PARAMETERS} parameters"))
        }));
    }
    faults
}

/// The usual spellings of the largest `f32` are a little above it, and naga rounds them down.
fn rounded_maxima(tree: &Tree) -> impl Iterator<Item = Fault> {
    let numbers = tree.tokens.iter().filter(|token| token.kind == TokenKind::Number);
    numbers.filter_map(|token| {
        let value: f64 = token.str().trim_end_matches('f').parse().ok()?;
        (value > f32::MAX.into() && value as f32 == f32::MAX).then(|| {
            Fault::at(token.span, "browsers refuse this number, which is above the largest `f32`")
                .help("write `3.4028234e38`")
        })
    })
}

fn stray_attributes(declaration: &Declaration) -> impl Iterator<Item = Fault> {
    let (tree, node) = (&declaration.tree, declaration.node());
    let is_stray = move |attribute: &&Node| match (node.kind, tree.attribute_name(attribute)) {
        (_, "") | (NodeKind::Function, "diagnostic" | "must_use") => false,
        (NodeKind::Function, _) => !matches!(declaration.kind, DeclarationKind::EntryPoint(_)),
        (NodeKind::Variable, name) => !matches!(name, "group" | "binding"),
        (NodeKind::Override, name) => name != "id",
        _ => true,
    };
    node.prefixes().iter().filter(is_stray).map(move |attribute| {
        let name = tree.attribute_name(attribute);
        Fault::at(tree.span(attribute), format!("browsers refuse `@{name}` here"))
    })
}

/// naga takes a `let` of a constant for a constant.
fn run_time_selectors(declaration: &Declaration) -> Vec<Fault> {
    let tree = &declaration.tree;
    let (mut locals, mut faults) = (Vec::new(), Vec::new());
    declaration.node().for_each(&mut |node| match node.kind {
        NodeKind::Local => {
            let is_let = tree.text(node.head()) == "let";
            locals.extend(tree.declared_name(node).map(|name| (tree.text(name), is_let)));
        }
        NodeKind::Clause => {
            let end = node.child(NodeKind::Braces).map_or(node.range.end, |b| b.range.start);
            let names = (node.range.start..end).filter(|at| tree.text(at - 1) != ".");
            for token in names.map(|at| &tree.tokens[at]) {
                let mut namesakes = locals.iter().filter(|(name, _)| token.is(name)).peekable();
                if namesakes.peek().is_some()
                    && namesakes.all(|(_, is_let)| *is_let)
                    && !declaration.uses.contains(&token.text)
                {
                    let message = "browsers refuse a `let` as the value of a `case`";
                    faults.push(Fault::at(token.span, message).help("declare it with `const`"));
                }
            }
        }
        _ => {}
    });
    faults
}
