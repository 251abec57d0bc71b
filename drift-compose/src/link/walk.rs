//! Visits the declarations that one variant reaches.

use super::composed::{ComposedShader, Selection};
use super::graph::{ItemRef, ModuleGraph, ModuleIndex};
use super::linked::{Edge, LinkedDecl, reach};
use super::miss::Miss;
use super::replace::Replacements;
use super::root::Supplies;
use crate::base::{Fault, Name, Span, limits};
use crate::front::DeclarationKind;
use crate::syntax::TokenKind;
use drift_types::reflect::Stage;
use rustc_hash::FxHashSet;
use std::sync::Arc;

#[derive(Clone)]
enum Visit {
    NotYet,
    Open,
    Done(Arc<LinkedDecl>),
}

/// The text of the variant whose modules are `graph`.
pub(super) fn walk(graph: &mut ModuleGraph<'_>) -> Arc<ComposedShader> {
    let mut faults = Vec::new();
    let replacements = Replacements::find(graph, &mut faults);
    let visits = vec![Visit::NotYet; graph.item_count()];
    let mut walk = Walk { graph, replacements, visits, open: Vec::new() };
    let (emitted, unused) = walk.emitted();
    let checked = walk.checked(unused);

    faults.extend(graph.reached().flat_map(|module| graph[module].module.faults.clone()));
    faults.extend(graph.cycle_faults());
    let warnings = graph.reached().flat_map(|module| &graph[module].module.warnings);
    graph.store.composed(emitted, checked, faults, warnings.collect())
}

/// A text with only `item` of `graph`, as a caller from outside reaches it, and all that it uses.
pub(super) fn walk_item(graph: &mut ModuleGraph<'_>, item: Option<ItemRef>) -> Arc<ComposedShader> {
    let mut faults = Vec::new();
    let replacements = Replacements::find(graph, &mut faults);
    let item = item.map(|item| replacements.redirect(item, item));
    let visits = vec![Visit::NotYet; graph.item_count()];
    let mut walk = Walk { graph, replacements, visits, open: Vec::new() };
    let emitted = Vec::from_iter(item.and_then(|item| walk.visit(item).target().cloned()));
    let (emitted, checked) = (walk.selection(emitted), walk.selection(Vec::new()));
    for module in walk.graph.reached() {
        // Another function may read what only some shader defines.
        let unused = walk.graph.items(module).filter(|&(at, _)| walk.is_unvisited(at));
        let unused = Vec::from_iter(unused.filter_map(|(_, item)| item.declaration.body_span()));
        let matters = |fault: &&Fault| {
            !fault.span.is_some_and(|at| unused.iter().any(|body| body.contains(at)))
        };
        faults.extend(walk.graph[module].module.faults.iter().filter(matters).cloned());
    }
    faults.extend(graph.cycle_faults());
    graph.store.composed(emitted, checked, faults, Vec::new())
}

struct Walk<'a, 'g> {
    graph: &'g mut ModuleGraph<'a>,
    replacements: Replacements,
    /// By [`ModuleGraph::number`].
    visits: Vec<Visit>,
    /// The chain of uses that leads to the item that is being visited.
    open: Vec<ItemRef>,
}

impl Walk<'_, '_> {
    /// Visits what the text is for. Also returns the root's other items.
    fn emitted(&mut self) -> (Arc<Selection>, Vec<ItemRef>) {
        let items =
            self.graph.items(ModuleIndex::ROOT).map(|(at, item)| (at, item.declaration.kind));
        let (mut emitted, mut unused) = (Vec::new(), Vec::new());
        for (item, kind) in Vec::from_iter(items) {
            match self.emits(kind) {
                _ if kind == DeclarationKind::Directive => {}
                true => emitted.extend(self.visit(item).target().cloned()),
                false if self.graph.store.root.supplies == Supplies::Bindings => {}
                false => unused.push(item),
            }
        }
        let included =
            self.graph.reached().skip(1).filter(|&module| self.graph[module].module.is_in_root);
        let entry_points =
            included.flat_map(|module| self.graph.items(module)).filter(|(_, item)| {
                let kind = item.declaration.kind;
                matches!(kind, DeclarationKind::EntryPoint(_)) && self.emits(kind)
            });
        for item in Vec::from_iter(entry_points.map(|(at, _)| at)) {
            emitted.extend(self.visit(item).target().cloned());
        }
        for (name, span) in &self.graph.store.root.kept_overrides {
            emitted.extend(self.unread_override(name, *span, &emitted));
        }
        (self.selection(emitted), unused)
    }

    /// An override of a module, if this variant declares it, does not read it, and can have it
    /// beside `emitted` with no new fault or need.
    fn unread_override(
        &mut self,
        name: &Name,
        span: Span,
        emitted: &[Arc<LinkedDecl>],
    ) -> Option<Arc<LinkedDecl>> {
        let module = self.graph.load_late(ModuleIndex::ROOT, span.file, span).ok()?;
        let item = ItemRef { module, item: *self.graph[module].module.by_name.get(name)? };
        if self.graph.item(item).declaration.kind != DeclarationKind::Override
            || !self.is_unvisited(item)
        {
            return None;
        }
        let reached = Vec::from_iter(self.graph.reached());
        let directives = self.reached_items(DeclarationKind::Directive).count();
        let decl = self.visit(item).target().cloned();
        let has_new_directives =
            self.reached_items(DeclarationKind::Directive).count() > directives;
        // The variant has no use for the module, so its other faults are none of the variant's.
        self.graph.set_reached(&reached);

        let decl = decl.filter(|decl| decl.is_sound)?;
        let added = reach([&decl], false);
        let mut tokens = added.iter().flat_map(|decl| &decl.declaration.tree.tokens);
        let needs_directive = has_new_directives
            && tokens.any(|token| {
                token.is("f16") || token.kind == TokenKind::Number && token.str().ends_with('h')
            });
        let mut taken = FxHashSet::default();
        let all = reach(emitted.iter().chain([&decl]), false);
        let mut keys =
            all.iter().filter(|decl| decl.kind().keeps_name()).flat_map(|decl| pipeline_keys(decl));
        (!needs_directive && keys.all(|key| taken.insert(key))).then(|| decl.clone())
    }

    /// Whether a declaration of the root is in the text even if nothing uses it.
    fn emits(&self, kind: DeclarationKind) -> bool {
        match (self.graph.store.root.supplies, kind) {
            (Supplies::Bindings, _) => kind == DeclarationKind::Variable { is_bound: true },
            (Supplies::AllStages, DeclarationKind::EntryPoint(_)) => true,
            (supplies, DeclarationKind::EntryPoint(stage)) => {
                (stage == Stage::Vertex) == (supplies == Supplies::Vertex)
            }
            // wgpu refuses a value for an override that a text lacks.
            (_, DeclarationKind::Override | DeclarationKind::Assertion) => true,
            // naga never drops a constant, so only thus is a plain file the same module to it.
            (_, DeclarationKind::Constant) => self.graph.store.root_is_plain,
            _ => false,
        }
    }

    /// Visits `items`, and the assertions of every module that is reached.
    fn checked(&mut self, mut items: Vec<ItemRef>) -> Arc<Selection> {
        let mut checked = Vec::new();
        // An assertion may reach a module that has more.
        loop {
            for item in items {
                if self.is_unvisited(item) {
                    checked.extend(self.visit(item).target().cloned());
                }
            }
            let assertions = self.reached_items(DeclarationKind::Assertion);
            items = assertions.filter(|&item| self.is_unvisited(item)).collect();
            if items.is_empty() {
                return self.selection(checked);
            }
        }
    }

    /// The items of one kind in the modules that are reached.
    fn reached_items(&self, kind: DeclarationKind) -> impl Iterator<Item = ItemRef> {
        let items = self.graph.reached().flat_map(|module| self.graph.items(module));
        items.filter(move |(_, item)| item.declaration.kind == kind).map(|(at, _)| at)
    }

    fn selection(&self, roots: Vec<Arc<LinkedDecl>>) -> Arc<Selection> {
        let directives = self.reached_items(DeclarationKind::Directive);
        let directives = directives.map(|item| self.graph.item(item).declaration.clone());
        self.graph.store.selection(directives.collect(), roots)
    }

    fn is_unvisited(&self, item: ItemRef) -> bool {
        matches!(self.visits.get(self.graph.number(item)), None | Some(Visit::NotYet))
    }

    fn visit(&mut self, at: ItemRef) -> Edge {
        let number = self.graph.number(at);
        // Following a name can load more modules.
        if number >= self.visits.len() {
            self.visits.resize(self.graph.item_count(), Visit::NotYet);
        }
        match &self.visits[number] {
            Visit::Done(decl) if decl.depth + self.open.len() > limits::USE_DEPTH => {
                return Edge::miss(Miss::TooDeep);
            }
            Visit::Done(decl) => return Edge::To(decl.clone()),
            Visit::Open => return Edge::miss(self.recursion(at)),
            Visit::NotYet if self.open.len() > limits::USE_DEPTH => {
                return Edge::miss(Miss::TooDeep);
            }
            Visit::NotYet => {}
        }
        self.visits[number] = Visit::Open;
        self.graph[at.module].is_reached = true;
        self.open.push(at);

        let module = self.graph[at.module].module.clone();
        let item = module.item(at.item);
        let mut edges = Vec::with_capacity(item.links.len());
        for (name, link) in item.declaration.uses.iter().zip(&item.links) {
            edges.push(match self.graph.locate(at.module, name, link) {
                Ok(target) => self.visit(self.replacements.redirect(at, target)),
                Err(edge) => edge,
            });
        }
        let name = &item.declaration.name.text;
        let replaced =
            item.replaces.as_ref().and_then(|l| self.graph.locate(at.module, name, l).ok());
        let replaced = replaced.filter(|&replaced| self.replacements.is_replaced(replaced));
        let replaced = replaced.and_then(|replaced| self.visit(replaced).target().cloned());
        let decl = self.graph.store.linked(&module, item, edges, replaced);

        self.open.pop();
        self.visits[number] = Visit::Done(decl.clone());
        Edge::To(decl)
    }

    fn recursion(&self, item: ItemRef) -> Miss {
        let cycle = self.open.iter().skip_while(|&&open| open != item);
        let leaves_module = cycle.clone().any(|open| open.module != item.module);
        if leaves_module && !self.graph.cycle_faults().is_empty() {
            return Miss::Explained;
        }
        let names = cycle.map(|&open| self.graph.item(open).declaration.name.text.clone());
        Miss::Recursion(names.collect())
    }
}

/// What a pipeline calls a declaration: its name, and its `@id` if it has one.
fn pipeline_keys(decl: &LinkedDecl) -> impl Iterator<Item = String> {
    let (tree, item) = (&decl.declaration.tree, decl.declaration.node());
    let id =
        tree.attribute(item, "id").map(|id| id.range.clone().map(|at| tree.text(at)).collect());
    [decl.name.to_string()].into_iter().chain(id)
}
