//! The declarations of one text, and the mistakes that only a whole text can have.

use super::{Composer, Edge, Node, Parsed, reach};
use crate::diagnostic::Fault;
use crate::memo::{Digest, digest};
use crate::syntax::DeclarationKind;
use drift_types::table::join_declarations;
use std::sync::Arc;
use ustr::UstrMap;

/// The `enable`, `requires` and `diagnostic` lines of a text. They bear on all of it, so a
/// declaration is checked once for each distinct set.
pub(crate) struct Directives {
    /// Distinct, and sorted by [`Self::order`].
    pub lines: Vec<Arc<Parsed>>,
    pub digest: Digest,
}

impl Directives {
    /// Sorts the lines that turn extensions on before those that set diagnostics.
    pub fn order(text: &str) -> (bool, &str) {
        (text.starts_with("diagnostic"), text)
    }
}

/// Some nodes, and the directives under which they must be valid.
pub(crate) struct Scope {
    pub id: u32,
    pub directives: Arc<Directives>,
    pub roots: Vec<Arc<Node>>,
}

pub(crate) struct Unit {
    pub id: u32,
    /// What the text is for: its entry points, and its root's overrides and assertions.
    pub emitted: Arc<Scope>,
    /// What is checked and left out: the rest of the root, and the assertions of its modules.
    pub checked: Arc<Scope>,
    /// All that `emitted` reaches, in the order of the text.
    pub nodes: Vec<Arc<Node>>,
    /// The faults that are in no node.
    pub faults: Vec<Fault>,
}

impl Composer<'_> {
    pub(super) fn scope(&self, mut lines: Vec<Arc<Parsed>>, roots: Vec<Arc<Node>>) -> Arc<Scope> {
        let ids = Vec::from_iter(lines.iter().map(|line| line.id));
        self.scopes.get_or(digest(&(&ids, &roots)), || {
            let directives = self.directives.get_or(ids, || {
                lines.sort_by(|a, b| Directives::order(&a.text).cmp(&Directives::order(&b.text)));
                lines.dedup_by_key(|line| line.digest);
                let digest = digest(&Vec::from_iter(lines.iter().map(|line| line.digest)));
                Arc::new(Directives { lines, digest })
            });
            Arc::new(Scope { id: self.workshop.new_id(), directives, roots })
        })
    }

    pub(super) fn unit(
        &self,
        emitted: Arc<Scope>,
        checked: Arc<Scope>,
        mut faults: Vec<Fault>,
    ) -> Arc<Unit> {
        self.units.get_or(digest(&(emitted.id, checked.id, &faults)), || {
            let nodes = in_text_order(&emitted.roots);
            faults.extend(self.name_clashes(&nodes));
            Arc::new(Unit { id: self.workshop.new_id(), emitted, checked, nodes, faults })
        })
    }

    /// Entry points and overrides keep their names, so two may clash, or one may hide a name
    /// that WGSL declares from another module.
    fn name_clashes(&self, nodes: &[Arc<Node>]) -> Vec<Fault> {
        const WHY: &str = "pipelines name entry points and overrides, so drift cannot rename them";
        let (mut faults, mut by_name) = (Vec::new(), UstrMap::<&Node>::default());
        for node in nodes.iter().filter(|node| node.parsed.kind != DeclarationKind::Assertion) {
            let (name, span) = (node.name, node.parsed.name.span);
            if let Some(other) = by_name.insert(name, node)
                && other.parsed.name.span.file != span.file
            {
                let fault = Fault::at(span, format!("two declarations are called `{name}`"));
                faults.push(fault.label(other.parsed.name.span, "this is the other").note(WHY));
            }
            if !node.parsed.kind.keeps_name() || !self.workshop.is_predeclared(name) {
                continue;
            }
            let hidden = nodes.iter().find_map(|user| {
                let index = user.parsed.uses.iter().position(|used| *used == name)?;
                matches!(user.edges[index], Edge::Builtin).then(|| user.parsed.use_span(index))
            });
            faults.extend(hidden.map(|used| {
                let fault = Fault::at(span, format!("`{name}` would hide WGSL's own `{name}`"));
                fault.label(used, "which is used here").note(WHY)
            }));
        }
        faults
    }
}

fn in_text_order<'a>(roots: impl IntoIterator<Item = &'a Arc<Node>>) -> Vec<Arc<Node>> {
    let mut nodes: Vec<_> = reach(roots, false).into_iter().cloned().collect();
    nodes.sort_by_key(|node| node.order);
    nodes
}

impl Unit {
    pub fn entry_points(&self) -> impl Iterator<Item = &Arc<Node>> {
        let roots = self.emitted.roots.iter();
        roots.filter(|node| matches!(node.parsed.kind, DeclarationKind::EntryPoint(_)))
    }

    /// Its WGSL, with only the entry points that `is_wanted` picks.
    pub fn wgsl(&self, is_wanted: impl Fn(&Node) -> bool) -> String {
        let roots = self.emitted.roots.iter().filter(|node| {
            !matches!(node.parsed.kind, DeclarationKind::EntryPoint(_)) || is_wanted(node)
        });
        let nodes = in_text_order(roots);
        let directives = self.emitted.directives.lines.iter().map(|line| line.text.as_str());
        join_declarations(directives.chain(nodes.iter().map(|node| node.text())))
    }
}
