//! Analyses the entry points of a shader, each distinct function once.

use super::builtins::{Filters, Severity};
use super::module_scope::{Storage, Type, spread_of_parameter, storage_of};
use super::summary::{Cause, Failure, Input, Source, Summary};
use super::walk::{Operand, Outer, Place, Root, Walk};
use crate::base::Progress;
use crate::check::ledger::Ledgers;
use crate::check::ways::Ways;
use crate::variants::{Composed, Report};
use drift_compose::base::{DeclarationId, Digest, LinkedId, Memo, digest};
use drift_compose::front::DeclarationKind;
use drift_compose::link::{LinkedDecl, reach};
use drift_compose::syntax::{Node, NodeKind};
use drift_types::reflect::Stage;
use indexmap::IndexMap;
use std::sync::Arc;

/// Reports what a browser would say of the uniformity of `programs`, which are valid and belong to
/// the job at `job`.
pub(in crate::check) fn check_uniformity<'a>(
    (job, programs): (usize, impl Iterator<Item = &'a Composed>),
    (ledgers, progress): (&Ledgers, &Progress),
    report: &mut Report,
) {
    let mut wanted = IndexMap::<_, (_, Vec<_>)>::new();
    for composed in programs {
        for text in &composed.texts {
            let lines = text.emitted.directives.lines.iter();
            let filters = lines.fold(Filters::STRICT, |filters, line| filters.with(&line.tree, 0));
            for entry in text.entry_points() {
                let users = wanted.entry((filters, entry.id)).or_insert((entry, Vec::new()));
                users.1.push(composed.index);
            }
        }
    }
    let (wanted, analyser) = (Vec::from_iter(wanted), Analyser::default());
    let found = progress.map("checking uniformity", &wanted, |&((filters, _), (entry, _))| {
        let key = digest(&(filters, entry.content));
        if ledgers.uniform.get(key).is_some() || analyser.of(entry, filters).1 {
            ledgers.uniform.put(key, ());
            return Vec::new();
        }
        let functions = reach([entry], false).into_iter().filter(|decl| is_function(decl));
        functions.map(|function| analyser.of(function, filters).0).collect()
    });
    for ((_, (_, users)), analyses) in wanted.iter().zip(found) {
        for failure in analyses.iter().flat_map(|analysis| &analysis.failures) {
            let findings = match failure.demand.severity {
                Severity::Error => &mut report.errors,
                Severity::Warning => &mut report.warnings,
            };
            findings.add(&failure.fault(), job, users.iter().copied());
        }
    }
}

fn is_function(decl: &LinkedDecl) -> bool {
    decl.declaration.node().kind == NodeKind::Function
}

struct Analysis {
    summary: Summary,
    /// Of `summary`.
    digest: Digest,
    failures: Vec<Failure>,
}

#[derive(Default)]
struct Analyser {
    linked: Memo<(Filters, LinkedId), (Arc<Analysis>, bool)>,
    /// A function is analysed again only if a summary of its callees has changed, not their text.
    alike: Memo<(Filters, DeclarationId, Digest), Arc<Analysis>>,
}

impl Analyser {
    /// The analysis of a function, and whether it and all that it calls are free of failures.
    fn of(&self, function: &LinkedDecl, filters: Filters) -> (Arc<Analysis>, bool) {
        self.linked.get_or((filters, function.id), || {
            let targets = function.edges.iter().map(|edge| edge.target());
            let callees = Vec::from_iter(targets.clone().map(|target| {
                target.filter(|target| is_function(target)).map(|callee| self.of(callee, filters))
            }));
            let meanings = Vec::from_iter(targets.zip(&callees).map(|(target, callee)| {
                callee.as_ref().map(|(callee, _)| callee.digest).or(target.map(|to| to.content))
            }));
            let key = (filters, function.declaration.id, digest(&meanings));
            let analysis = self.alike.get_or(key, || {
                let callees = callees.iter().map(|callee| Some(&callee.as_ref()?.0.summary));
                Arc::new(analyse(function, filters, callees))
            });
            let is_clean = callees.iter().flatten().all(|(_, is_clean)| *is_clean);
            let is_clean = is_clean && analysis.failures.is_empty();
            (analysis, is_clean)
        })
    }
}

/// `callees` has a summary for each of the function's edges that leads to a function.
fn analyse<'a>(
    function: &'a LinkedDecl,
    filters: Filters,
    callees: impl Iterator<Item = Option<&'a Summary>>,
) -> Analysis {
    let (tree, node) = (&function.declaration.tree, function.declaration.node());
    let meanings = function.edges.iter().zip(callees).map(|(edge, callee)| {
        match (edge.target().map(|target| (target, target.kind())), callee) {
            (None, _) => Outer::Builtin,
            (_, Some(summary)) => Outer::Function(summary),
            (Some((to, DeclarationKind::Variable { .. })), _) => Outer::Variable(storage_of(to)),
            _ => Outer::Other,
        }
    });
    let outer = function.declaration.uses.iter().map(|name| name.as_str()).zip(meanings).collect();
    let attributes = node.children.iter().filter(|child| child.kind == NodeKind::Attribute);
    let filters = attributes.fold(filters, |filters, at| filters.with(tree, at.range.start + 1));

    let mut walk = Walk::new(tree, filters, outer);
    let parameters = node.child(NodeKind::Parentheses).map_or(&[][..], |list| &list.children);
    let pointers = declare_parameters(&mut walk, function, parameters);
    let flow = walk.graph.input(Input::Flow);
    if walk.block(node, flow).ways.has(Ways::NEXT) {
        walk.leave();
    }
    let (demands, failures) = walk.graph.settle();
    let left = walk.left_behind.iter().map(|&left| walk.graph.dependence(left));
    let contents = pointers.into_iter().zip(left).collect();
    let summary = Summary { demands, result: walk.graph.dependence(walk.result), contents };
    Analysis { digest: digest(&summary), summary, failures }
}

/// Returns the indices of the parameters that point to a caller's variables.
fn declare_parameters(walk: &mut Walk<'_>, function: &LinkedDecl, list: &[Node]) -> Vec<usize> {
    let (tree, mut pointers) = (walk.tree, Vec::new());
    for (index, parameter) in list.iter().enumerate() {
        let (Some(at), Some(ty)) = (tree.declared_name(parameter), Type::of(function, parameter))
        else {
            continue;
        };
        let name = &tree.tokens[at];
        let spread = match function.kind() {
            DeclarationKind::EntryPoint(stage) => {
                spread_of_parameter(function, parameter, stage == Stage::Compute)
            }
            _ => None,
        };
        let value = match spread {
            Some(spread) => {
                let kind = if ty.is_struct() { Cause::Inputs } else { Cause::Input };
                let cause = kind(name.text.clone());
                walk.graph.source(Source { spread, span: name.span, cause })
            }
            None => walk.graph.input(Input::Value(index)),
        };
        let meaning = match ty.pointee() {
            Some(Storage::Function) => {
                pointers.push(index);
                walk.left_behind.push(walk.graph.open([]));
                let contents = walk.graph.input(Input::Contents(index));
                Operand::Pointer(walk.variable(contents, value))
            }
            Some(storage) => {
                let root = Root::Outer(storage, at);
                Operand::Pointer(Place { root, address: value, is_whole: true })
            }
            None if ty.is_written_texture() => Operand::WrittenTexture(value),
            None => Operand::Value(value),
        };
        walk.declare(name.str(), meaning);
    }
    pointers
}
