//! Finds operators that WGSL wants parentheses between.

use drift_compose::base::Fault;
use drift_compose::syntax::{Node, NodeKind, Tree, expression};

pub(super) fn faults(tree: &Tree) -> Vec<Fault> {
    let operator = |node: &Node| {
        let left = node.children.first().filter(|_| node.kind == NodeKind::Binary)?;
        tree.tokens.get(left.range.end)
    };
    let (mut faults, mut at) = (Vec::new(), 0);
    while at < tree.tokens.len() {
        let found = expression(tree, at..tree.tokens.len()).ok();
        at = found.as_ref().map_or(at + 1, |found| found.range.end);
        let Some(found) = found else { continue };
        found.for_each(&mut |node| {
            let Some(outer) = operator(node) else { return };
            for (operand, inner) in node.children.iter().filter_map(|o| Some((o, operator(o)?))) {
                if needs_parentheses(inner.str(), outer.str()) {
                    let (inner, outer) = (inner.str(), outer.str());
                    let message =
                        format!("browsers refuse `{inner}` beside `{outer}` without parentheses");
                    let help = "put them round this, which is how wgpu reads it elsewhere";
                    faults.push(Fault::at(tree.span(operand), message).help(help));
                }
            }
        });
    }
    faults
}

/// Whether an operand of `outer` that is made with `inner` needs them.
fn needs_parentheses(inner: &str, outer: &str) -> bool {
    let compares = |operator| matches!(operator, "==" | "!=" | "<" | "<=" | ">" | ">=");
    match outer {
        "<<" | ">>" => true,
        "&" | "|" | "^" => inner != outer,
        "&&" | "||" => inner != outer && matches!(inner, "&&" | "&" | "|" | "^"),
        _ => compares(outer) && compares(inner),
    }
}
