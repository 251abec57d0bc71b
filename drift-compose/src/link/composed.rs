//! The declarations of one text, and the mistakes that only a whole text can have.

use super::linked::{Edge, LinkedDecl, Order, reach};
use crate::base::{ComposedId, Digest, Fault, FaultKind, SelectionId, digest};
use crate::front::{Declaration, DeclarationKind};
use crate::syntax::words::is_predeclared;
use drift_types::order;
use drift_types::table::join_declarations;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The `enable`, `requires` and `diagnostic` lines of a text. They bear on all of it, so a
/// declaration is checked once for each distinct set.
pub struct Directives {
    /// Distinct, and sorted by [`Self::order`].
    pub lines: Vec<Arc<Declaration>>,
    /// Of the text of the lines.
    pub digest: Digest,
}

impl Directives {
    pub(super) fn new(mut lines: Vec<Arc<Declaration>>) -> Self {
        lines.retain(|line| line.text.trim_end() != "enable subgroups;");
        order::sort_by(&mut lines, |a, b| Self::order(&a.text).cmp(&Self::order(&b.text)));
        lines.dedup_by_key(|line| line.digest);
        Self { digest: digest(&Vec::from_iter(lines.iter().map(|line| line.digest))), lines }
    }

    /// Sorts the lines that turn extensions on before those that set diagnostics.
    pub fn order(text: &str) -> (bool, &str) {
        (text.starts_with("diagnostic"), text)
    }
}

/// Some declarations, and the directives under which they must be valid.
pub struct Selection {
    /// Its id in its session.
    pub id: SelectionId,
    /// The directives of the modules that the declarations draw on.
    pub directives: Arc<Directives>,
    /// The declarations, which bring all that they reach.
    pub roots: Vec<Arc<LinkedDecl>>,
}

/// One text of a shader. Variants that have the same text share one.
pub struct ComposedShader {
    /// Its id in its session.
    pub id: ComposedId,
    /// What the text is for: its entry points, and its root's overrides and assertions.
    pub emitted: Arc<Selection>,
    /// What is checked and left out: the rest of the root, and the assertions of its modules.
    pub checked: Arc<Selection>,
    /// All that `emitted` reaches, in the order of the text.
    pub decls: Vec<Arc<LinkedDecl>>,
    /// The faults that are in no declaration.
    pub faults: Vec<Fault>,
    /// What is allowed in the modules that it draws on, and probably not meant.
    pub warnings: Vec<Fault>,
}

impl ComposedShader {
    pub(super) fn new(
        id: ComposedId,
        emitted: Arc<Selection>,
        checked: Arc<Selection>,
        mut faults: Vec<Fault>,
        warnings: Vec<Fault>,
    ) -> Self {
        let decls = in_text_order(&emitted.roots);
        faults.extend(name_clashes(&decls));
        Self { id, emitted, checked, decls, faults, warnings }
    }

    /// Its entry points.
    pub fn entry_points(&self) -> impl Iterator<Item = &Arc<LinkedDecl>> {
        let roots = self.emitted.roots.iter();
        roots.filter(|decl| matches!(decl.kind(), DeclarationKind::EntryPoint(_)))
    }

    /// Its WGSL, with only the entry points that `is_wanted` picks.
    pub fn wgsl(&self, is_wanted: impl Fn(&LinkedDecl) -> bool) -> String {
        let roots = self.emitted.roots.iter().filter(|decl| {
            !matches!(decl.kind(), DeclarationKind::EntryPoint(_)) || is_wanted(decl)
        });
        let decls = in_text_order(roots);
        let directives = self.emitted.directives.lines.iter().map(|line| line.text.as_str());
        join_declarations(directives.chain(decls.iter().map(|decl| decl.text())))
    }
}

fn in_text_order<'a>(roots: impl IntoIterator<Item = &'a Arc<LinkedDecl>>) -> Vec<Arc<LinkedDecl>> {
    let mut decls: Vec<_> = reach(roots, false).into_iter().cloned().collect();
    decls.sort_by_key(place_in_text);
    decls
}

/// A closure would have a type, and so a copy of the sort, for each caller.
fn place_in_text(decl: &Arc<LinkedDecl>) -> Order {
    decl.order
}

/// Entry points and overrides keep their names, so two may clash, or one may hide a name that WGSL
/// declares from another module. Two names at different places of one file are reported there.
fn name_clashes(decls: &[Arc<LinkedDecl>]) -> Vec<Fault> {
    let (mut faults, mut by_name) = (Vec::new(), FxHashMap::<&str, &LinkedDecl>::default());
    for decl in decls.iter().filter(|decl| decl.kind() != DeclarationKind::Assertion) {
        let (name, span) = (&decl.name, decl.name_span());
        if let Some(other) = by_name.insert(name, decl)
            && (other.name_span().file != span.file || other.name_span() == span)
        {
            let fault = Fault::at(span, FaultKind::KeptNamesClash(name.clone()));
            faults.push(fault.label(other.name_span(), "this is the other"));
        }
        if !decl.kind().keeps_name() || !is_predeclared(name) {
            continue;
        }
        let hidden = decls.iter().find_map(|user| {
            let index = user.declaration.uses.iter().position(|used| used == name)?;
            matches!(user.edges[index], Edge::Builtin).then(|| user.declaration.use_span(index))
        });
        faults.extend(hidden.map(|used| {
            Fault::at(span, FaultKind::HidesBuiltin(name.clone())).label(used, "which is used here")
        }));
    }
    faults
}
