//! A declaration together with all that it reaches.

use super::configured::{ConfiguredModule, Item};
use super::explain::Usage;
use super::miss::Miss;
use super::modules::Modules;
use super::names::OutputNames;
use super::root::Root;
use super::size::{Size, measure};
use crate::base::{Digest, Fault, LinkedId, Name, NameMap, NameSet, Span, digest};
use crate::front::{Declaration, DeclarationKind, Filled, Guarded, Hole};
use crate::syntax::first_grammar_fault;
use rustc_hash::FxHashSet;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

/// What one name in a declaration means.
#[derive(Clone, Hash)]
pub enum Edge {
    /// Something that WGSL itself declares.
    Builtin,
    /// Another declaration.
    To(Arc<LinkedDecl>),
    /// Nothing.
    Miss(Arc<Miss>),
}

impl Edge {
    pub(super) fn miss(miss: Miss) -> Self {
        Self::Miss(Arc::new(miss))
    }

    /// The declaration that it leads to.
    pub fn target(&self) -> Option<&Arc<LinkedDecl>> {
        if let Self::To(target) = self { Some(target) } else { None }
    }
}

/// Sorts the declarations of a text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Order {
    /// naga 31 panics when it sets an override that follows an array whose length is an override
    /// expression. So where modules are joined, and the order is drift's to choose, overrides lead.
    follows_overrides: bool,
    module_rank: u32,
    /// Its offset in its file.
    pub place: u32,
}

/// A declaration in which each name has its meaning. A composer makes each distinct one once.
pub struct LinkedDecl {
    /// Its id in its session.
    pub id: LinkedId,
    /// Its own tokens.
    pub declaration: Arc<Declaration>,
    /// The name of its module.
    pub module: Name,
    /// Its name in the output.
    pub name: Name,
    /// Its place in a text.
    pub order: Order,
    /// One for each of the declaration's `uses`.
    pub edges: Vec<Edge>,
    /// For an `override fn`, the virtual function whose signature it must have. That is in a text
    /// only if it is also called.
    pub replaces: Option<Arc<LinkedDecl>>,
    /// What is wrong with it, as far as that shows without types.
    pub faults: Vec<Fault>,
    /// Whether it has all its tokens, and each of its own names leads somewhere.
    pub is_whole: bool,
    /// Whether all that it reaches is whole too.
    pub is_sound: bool,
    /// The length of the longest chain of uses that starts at it.
    pub depth: usize,
    /// Of its text and of all that it reaches. Those that are equal in this pass or fail together.
    pub content: Digest,
    /// The same, less the bodies of the functions that it calls.
    pub shallow_content: Digest,
    /// What the `shallow_content` of a user depends on: for a function, only its signature.
    interface: Digest,
    size: Size,
    text: OnceLock<String>,
}

impl Hash for LinkedDecl {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl LinkedDecl {
    /// An `item` of `module` whose names mean `edges`.
    pub(super) fn new(
        (root, names): (&Root, &OutputNames),
        (module, item): (&ConfiguredModule, &Item),
        edges: Vec<Edge>,
        replaces: Option<Arc<Self>>,
    ) -> Self {
        let (declaration, modules) = (&item.declaration, root.modules());
        let file = declaration.file();
        let has_misses = edges.iter().any(|edge| matches!(edge, Edge::Miss(_)));
        let mut faults = declaration.faults.clone();
        if has_misses && !item.is_torn {
            faults.extend(explain_misses(root, module, declaration, &edges));
        }

        let mut is_whole = !has_misses && !item.is_torn && faults.is_empty();
        let sizes = edges.iter().map(|edge| edge.target().map(|target| &target.size));
        let size = measure(declaration, sizes).unwrap_or_else(|fault| {
            // One that is made of a constant which is already refused needs no error of its own.
            let is_first = edges.iter().filter_map(Edge::target).all(|target| target.is_sound);
            faults.extend(is_first.then_some(fault));
            is_whole = false;
            Size::default()
        });

        let module = modules.get(file).name.clone();
        let children = || edges.iter().filter_map(Edge::target).chain(&replaces);
        let over = |edges: &[Edge], part: fn(&Self) -> Digest| -> Vec<Digest> {
            edges.iter().map(|edge| edge.target().map_or(0, |target| part(target))).collect()
        };
        let whole = |part: fn(&Self) -> Digest| {
            digest(&(
                &module,
                declaration.digest,
                over(&edges, part),
                replaces.as_deref().map(part),
            ))
        };
        let content = whole(|target| target.content);
        let (signature, uses) = declaration.signature();
        Self {
            id: LinkedId::new(&root.session.ids),
            declaration: declaration.clone(),
            name: names.of(root, declaration),
            order: Order {
                follows_overrides: declaration.kind != DeclarationKind::Override
                    || !names.root_may_import,
                module_rank: if file == root.file { u32::MAX } else { modules.rank(file) },
                place: declaration.name.span.start,
            },
            faults,
            is_whole,
            is_sound: is_whole && children().all(|child| child.is_sound),
            depth: children().map(|child| child.depth + 1).max().unwrap_or(0),
            content,
            shallow_content: whole(|target| target.interface),
            interface: match declaration.kind.is_callable() {
                true => digest(&(signature, over(&edges[..uses], |target| target.content))),
                false => content,
            },
            size,
            text: OnceLock::new(),
            module,
            edges,
            replaces,
        }
    }

    /// What it declares.
    pub fn kind(&self) -> DeclarationKind {
        self.declaration.kind
    }

    /// Where its name is written.
    pub fn name_span(&self) -> Span {
        self.declaration.name.span
    }

    /// What it uses, and what it replaces.
    pub fn children(&self) -> impl Iterator<Item = &Arc<Self>> {
        self.edges.iter().filter_map(Edge::target).chain(&self.replaces)
    }

    /// Its name as the author wrote it, less any path.
    pub fn written_name(&self) -> &str {
        self.declaration.name.str().rsplit("::").next().unwrap_or_default()
    }

    /// If `at` is a member that it reads, the places where a struct that it reaches has that
    /// member only under a condition, each with words for the condition.
    pub fn hidden_members(self: &Arc<Self>, at: Span, modules: &Modules) -> Vec<(Span, String)> {
        let tree = &self.declaration.tree;
        let member =
            self.declaration.token_at(at).filter(|&at| tree.text(at.wrapping_sub(1)) == ".");
        let Some(member) = member.map(|at| tree.text(at)) else { return Vec::new() };
        let types =
            reach([self], false).into_iter().filter(|decl| decl.kind() == DeclarationKind::Type);
        let hidden = types.flat_map(|decl| {
            let ty = &decl.declaration;
            let members =
                modules.get(ty.file()).guarded(member, &[Guarded::Field], Some(ty.name.span));
            members
                .into_iter()
                .filter(|(span, _)| ty.span().contains(*span) && ty.token_at(*span).is_none())
        });
        hidden.collect()
    }

    /// Its text in the output.
    pub fn text(&self) -> &str {
        self.text.get_or_init(|| self.fill().text)
    }

    /// Its text in the output, with what [`Declaration::locate`] needs to find its source.
    pub fn fill(&self) -> Filled {
        let renamed = self.renamed_locals();
        self.declaration.fill(|hole, text| {
            let spelling = match hole {
                Hole::Own => Some(&self.name),
                Hole::Use(index) => self.edges[index].target().map(|target| &target.name),
                Hole::Local(local) => renamed.get(local),
                Hole::DynamicValue(_) => None,
            };
            spelling.inspect(|spelling| text.push_str(spelling)).is_some()
        })
    }

    /// New names for the locals that would capture what is written under another name.
    fn renamed_locals(&self) -> NameMap<Name> {
        let uses = self.edges.iter().zip(&self.declaration.uses);
        let spelt = uses.map(|(edge, old)| (edge.target().map_or(old, |target| &target.name), old));
        let changed = spelt.clone().filter(|(new, old)| new != old).map(|(new, _)| new);
        let changed = FxHashSet::from_iter(changed);
        let mut renamed = NameMap::default();
        if !self.declaration.locals().any(|local| changed.contains(local)) {
            return renamed;
        }
        let mut taken: NameSet =
            spelt.map(|(new, _)| new).chain(self.declaration.locals()).cloned().collect();
        for local in self.declaration.locals().filter(|local| changed.contains(local)) {
            renamed.entry(local.clone()).or_insert_with(|| {
                let mut candidates = (1..).map(|number| Name::from(format!("{local}_{number}")));
                candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
            });
        }
        renamed
    }
}

/// A slip of grammar makes names of words that are none, so it explains all that are unknown.
fn explain_misses(
    root: &Root,
    module: &ConfiguredModule,
    declaration: &Declaration,
    edges: &[Edge],
) -> Vec<Fault> {
    if let Some(fault) = first_grammar_fault(&declaration.tree) {
        return vec![fault];
    }
    let imported = module.imports.iter().map(|import| &import.name);
    let bound = &declaration.locals().chain(imported).collect();
    let explain = |(index, edge): (usize, &Edge)| {
        let Edge::Miss(miss) = edge else { return None };
        let (name, at) = (&declaration.uses[index], declaration.use_span(index));
        Usage { root, module, declaration, bound, name, at }.explain(miss)
    };
    edges.iter().enumerate().filter_map(explain).collect()
}

/// `roots` and all that they reach, each after its children. `with_replaced` follows
/// [`LinkedDecl::replaces`] too.
pub fn reach<'a>(
    roots: impl IntoIterator<Item = &'a Arc<LinkedDecl>>,
    with_replaced: bool,
) -> Vec<&'a Arc<LinkedDecl>> {
    fn visit<'a>(
        decl: &'a Arc<LinkedDecl>,
        with_replaced: bool,
        seen: &mut FxHashSet<LinkedId>,
        found: &mut Vec<&'a Arc<LinkedDecl>>,
    ) {
        if seen.insert(decl.id) {
            let replaced = decl.replaces.iter().filter(|_| with_replaced);
            for child in decl.edges.iter().filter_map(Edge::target).chain(replaced) {
                visit(child, with_replaced, seen, found);
            }
            found.push(decl);
        }
    }

    let (mut seen, mut found) = Default::default();
    roots.into_iter().for_each(|root| visit(root, with_replaced, &mut seen, &mut found));
    found
}
