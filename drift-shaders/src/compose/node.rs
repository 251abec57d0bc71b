//! A declaration together with all that it reaches.

use super::form::{Form, Item};
use super::miss::{Miss, syntax_fault};
use super::{Composer, Parsed};
use crate::diagnostic::Fault;
use crate::memo::{Digest, digest};
use crate::syntax::{DeclarationKind, Name};
use rustc_hash::FxHashSet;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};
use ustr::{Ustr, UstrMap, UstrSet};

/// What one name in a declaration means.
#[derive(Clone, Hash)]
pub(crate) enum Edge {
    Builtin,
    Node(Arc<Node>),
    Miss(Arc<Miss>),
}

/// Sorts the declarations of a text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Order {
    /// naga 31 panics when it sets an override that follows an array whose length is an override
    /// expression. So where modules are joined, and the order is drift's to choose, overrides lead.
    follows_overrides: bool,
    module_rank: u32,
    /// Its offset in its file.
    pub place: u32,
}

pub(crate) struct Node {
    pub id: u32,
    pub parsed: Arc<Parsed>,
    /// The name of its module.
    pub module: Ustr,
    /// Its name in the output.
    pub name: Ustr,
    pub order: Order,
    /// One for each of the declaration's `uses`.
    pub edges: Vec<Edge>,
    /// For an `override fn`, the virtual function whose signature it must have. That is in a text
    /// only if it is also called.
    pub replaces: Option<Arc<Node>>,
    pub faults: Vec<Fault>,
    /// Whether it has all its tokens, and each of its own names leads somewhere.
    pub is_whole: bool,
    /// Whether all that it reaches is whole too.
    pub is_sound: bool,
    pub depth: usize,
    /// Of its text and of all that it reaches. Nodes that are equal in this pass or fail together.
    pub content: Digest,
    /// The same, less the bodies of the functions that it calls.
    pub local: Digest,
    /// What the `local` of a user sees of it.
    outward: Digest,
    text: OnceLock<String>,
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Edge {
    pub fn node(&self) -> Option<&Arc<Node>> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

impl Composer<'_> {
    /// The one node for an item whose names mean `edges`.
    pub(super) fn node(
        &self,
        form: &Form,
        item: &Item,
        edges: Vec<Edge>,
        replaces: Option<Arc<Node>>,
    ) -> Arc<Node> {
        let key = digest(&(item.parsed.id, item.is_torn, &edges, &replaces));
        self.nodes.get_or(key, || Arc::new(self.new_node(form, item, edges, replaces)))
    }

    fn new_node(
        &self,
        form: &Form,
        item: &Item,
        edges: Vec<Edge>,
        replaces: Option<Arc<Node>>,
    ) -> Node {
        let parsed = &item.parsed;
        let module = self.workshop.project.modules.get(form.file);
        let misses = edges.iter().enumerate().filter_map(|(index, edge)| match edge {
            Edge::Miss(miss) => Some((index, miss)),
            _ => None,
        });
        let has_misses = misses.clone().next().is_some();
        let mut faults = parsed.faults.clone();
        if has_misses && !item.is_torn {
            match syntax_fault(parsed) {
                Some(fault) => faults.push(fault),
                None => faults.extend(misses.filter_map(|(index, miss)| {
                    self.explain(miss, (parsed.uses[index], parsed.use_span(index)), parsed, form)
                })),
            }
        }

        let children = || edges.iter().filter_map(Edge::node).chain(&replaces);
        let over = |edges: &[Edge], part: fn(&Node) -> Digest| -> Vec<Digest> {
            edges.iter().map(|edge| edge.node().map_or(0, |node| part(node))).collect()
        };
        let whole = |part: fn(&Node) -> Digest| {
            let replaced = replaces.as_deref().map(part);
            digest(&(module.name.as_str(), parsed.digest, over(&edges, part), replaced))
        };
        let content = whole(|node| node.content);
        let (signature, uses) = parsed.signature();
        let is_whole = !has_misses && !item.is_torn && faults.is_empty();
        let rank = if form.file == self.root { u32::MAX } else { module.rank };
        Node {
            id: self.workshop.new_id(),
            parsed: parsed.clone(),
            module: module.name,
            name: self.names.of(form.file, parsed),
            order: Order {
                follows_overrides: parsed.kind != DeclarationKind::Override
                    || !self.names.root_may_import,
                module_rank: rank,
                place: parsed.name.span.start,
            },
            faults,
            is_whole,
            is_sound: is_whole && children().all(|child| child.is_sound),
            depth: children().map(|child| child.depth + 1).max().unwrap_or(0),
            content,
            local: whole(|node| node.outward),
            outward: match parsed.kind.is_callable() {
                true => digest(&(signature, over(&edges[..uses], |node| node.content))),
                false => content,
            },
            text: OnceLock::new(),
            edges,
            replaces,
        }
    }
}

impl Node {
    /// What it uses, and what it replaces.
    pub fn children(&self) -> impl Iterator<Item = &Arc<Node>> {
        self.edges.iter().filter_map(Edge::node).chain(&self.replaces)
    }

    /// Its name as the author wrote it, less any path.
    pub fn written_name(&self) -> &'static str {
        self.parsed.name.str().rsplit("::").next().unwrap_or_default()
    }

    /// Its text in the output.
    pub fn text(&self) -> &str {
        self.text.get_or_init(|| {
            let renamed = self.renamed_locals();
            let filled = self.parsed.fill(|name, text| {
                let spelling = match name {
                    Name::Own => Some(&self.name),
                    Name::Use(index) => self.edges[index].node().map(|node| &node.name),
                    Name::Local(local) => renamed.get(&local),
                };
                spelling.inspect(|spelling| text.push_str(spelling)).is_some()
            });
            filled.text
        })
    }

    /// New names for the locals that would capture what is written under another name.
    fn renamed_locals(&self) -> UstrMap<Ustr> {
        let spelt = self
            .edges
            .iter()
            .zip(&self.parsed.uses)
            .map(|(edge, &written)| (edge.node().map_or(written, |node| node.name), written));
        let changed: UstrSet = spelt.clone().filter(|(new, old)| new != old).map(|s| s.0).collect();
        let mut taken: UstrSet = spelt.map(|(new, _)| new).chain(self.parsed.locals()).collect();
        let mut renamed = UstrMap::default();
        for local in self.parsed.locals().filter(|local| changed.contains(local)) {
            renamed.entry(local).or_insert_with(|| {
                let mut candidates = (1..).map(|number| Ustr::from(&format!("{local}_{number}")));
                candidates.find(|&candidate| taken.insert(candidate)).unwrap_or(local)
            });
        }
        renamed
    }
}

/// `roots` and all that they reach, each after its children. `with_replaced` follows
/// [`Node::replaces`] too.
pub(crate) fn reach<'a>(
    roots: impl IntoIterator<Item = &'a Arc<Node>>,
    with_replaced: bool,
) -> Vec<&'a Arc<Node>> {
    fn visit<'a>(
        node: &'a Arc<Node>,
        with_replaced: bool,
        seen: &mut FxHashSet<u32>,
        found: &mut Vec<&'a Arc<Node>>,
    ) {
        if seen.insert(node.id) {
            let replaced = node.replaces.iter().filter(|_| with_replaced);
            for child in node.edges.iter().filter_map(Edge::node).chain(replaced) {
                visit(child, with_replaced, seen, found);
            }
            found.push(node);
        }
    }

    let (mut seen, mut found) = Default::default();
    roots.into_iter().for_each(|root| visit(root, with_replaced, &mut seen, &mut found));
    found
}
