//! Visits the modules and then the declarations of one variant.

use super::form::Form;
use super::link::Link;
use super::miss::Miss;
use super::unit::Scope;
use super::{Choice, Composer, Edge, Node, Role, Unit};
use crate::diagnostic::{Fault, FileId, Span};
use crate::limits;
use crate::syntax::{DeclarationKind, Defines};
use drift_types::reflect::Stage;
use drift_types::table::Key;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Modules that all import each other have countless cycles.
const MOST_CYCLES: usize = 64;

/// An index into [`Walk::modules`], and one into that module's items.
pub(super) type Place = (usize, usize);

#[derive(Clone)]
enum Slot {
    Unvisited,
    Open,
    Done(Arc<Node>),
}

pub(super) struct Loaded {
    pub form: Arc<Form>,
    importer: Option<usize>,
    slots: Vec<Slot>,
    /// Whether the variant needs anything of it. Only then can it fail the build.
    pub is_reached: bool,
}

pub(super) struct Walk<'a> {
    pub composer: &'a Composer<'a>,
    choice: Choice,
    /// The root comes first.
    pub modules: Vec<Loaded>,
    pub by_file: FxHashMap<FileId, usize>,
    /// The modules, each after those that it imports.
    pub import_order: Vec<usize>,
    /// Each module of a cycle, with where it names the next.
    cycles: Vec<Vec<(usize, Span)>>,
    /// For a virtual function, its replacements, from the one that callers reach.
    pub replacements: FxHashMap<Place, Vec<Place>>,
    open: Vec<Place>,
    pub faults: Vec<Fault>,
}

impl<'a> Walk<'a> {
    pub fn new(composer: &'a Composer<'a>, choice: Choice) -> Self {
        let (modules, by_file, import_order, cycles, replacements, open, faults) =
            Default::default();
        Self {
            composer,
            choice,
            modules,
            by_file,
            import_order,
            cycles,
            replacements,
            open,
            faults,
        }
    }

    pub fn unit(&mut self) -> Arc<Unit> {
        let root = self.composer.form(self.composer.root, self.choice, &Defines::new());
        if let Err(fault) = self.load(root.clone(), &root.defines, &mut Vec::new()) {
            let nothing = self.composer.scope(Vec::new(), Vec::new());
            return self.composer.unit(nothing.clone(), nothing, vec![fault]);
        }
        self.modules[0].is_reached = true;
        self.find_replacements();

        let (mut emitted, mut unchecked) = (Vec::new(), Vec::new());
        for (index, item) in root.items.iter().enumerate() {
            match self.composer.emits(item.parsed.kind) {
                _ if item.parsed.kind == DeclarationKind::Directive => {}
                true => emitted.extend(self.visit((0, index)).node().cloned()),
                false if self.composer.role == Role::Group => {}
                false => unchecked.push((0, index)),
            }
        }
        let emitted = self.scope(emitted);
        let mut checked = Vec::new();
        // An assertion may reach a module that has more.
        loop {
            for place in unchecked {
                if self.is_unvisited(place) {
                    checked.extend(self.visit(place).node().cloned());
                }
            }
            unchecked = self.unvisited_assertions();
            if unchecked.is_empty() {
                break;
            }
        }
        let checked = self.scope(checked);

        let mut faults = std::mem::take(&mut self.faults);
        faults.extend(self.reached().flat_map(|form| form.faults.clone()));
        // Cycles that share a module are one tangle.
        let mut tangled = FxHashSet::default();
        for cycle in &self.cycles {
            let is_known = cycle.iter().any(|(module, _)| tangled.contains(module));
            let fault = if is_known { None } else { self.cycle_fault(cycle) };
            if is_known || fault.is_some() {
                tangled.extend(cycle.iter().map(|&(module, _)| module));
            }
            faults.extend(fault);
        }
        self.composer.unit(emitted, checked, faults)
    }

    /// The bits of every feature that the walk depended on.
    pub fn features_read(&self) -> Key {
        let masks = self.modules.iter().map(|module| self.composer.mask_of(module.form.file));
        masks.fold(0, |all, mask| all | mask)
    }

    pub fn import_chain(&self, file: FileId) -> Option<Vec<FileId>> {
        let last = self.by_file.get(&file).copied()?;
        let chain = std::iter::successors(Some(last), |&module| self.modules[module].importer);
        let mut chain: Vec<_> = chain.map(|module| self.modules[module].form.file).collect();
        chain.reverse();
        Some(chain)
    }

    /// Loads a module and all that its live code names. `path` holds its importers.
    fn load(
        &mut self,
        form: Arc<Form>,
        defines: &Defines,
        path: &mut Vec<(usize, Span)>,
    ) -> Result<(), Fault> {
        let index = self.modules.len();
        self.by_file.insert(form.file, index);
        self.modules.push(Loaded {
            form: form.clone(),
            importer: path.last().map(|&(importer, _)| importer),
            slots: vec![Slot::Unvisited; form.items.len()],
            is_reached: false,
        });
        for &(file, span) in &form.dependencies {
            path.push((index, span));
            match self.by_file.get(&file) {
                Some(known) => {
                    let start = path.iter().position(|(open, _)| open == known);
                    let start = start.filter(|_| self.cycles.len() < MOST_CYCLES);
                    self.cycles.extend(start.map(|start| path[start..].to_vec()));
                }
                None if path.len() >= limits::IMPORT_DEPTH => {
                    let what = "this chain of imports is too deep";
                    return Err(Fault::past_limit(span, what, limits::IMPORT_DEPTH));
                }
                None => self.load(self.composer.form(file, self.choice, defines), defines, path)?,
            }
            path.pop();
        }
        self.import_order.push(index);
        Ok(())
    }

    fn reached(&self) -> impl Iterator<Item = &Form> {
        self.modules.iter().filter(|module| module.is_reached).map(|module| &*module.form)
    }

    fn scope(&self, roots: Vec<Arc<Node>>) -> Arc<Scope> {
        let items = self.reached().flat_map(|form| &form.items);
        let lines = items.filter(|item| item.parsed.kind == DeclarationKind::Directive);
        self.composer.scope(lines.map(|item| item.parsed.clone()).collect(), roots)
    }

    fn is_unvisited(&self, (module, item): Place) -> bool {
        matches!(self.modules[module].slots[item], Slot::Unvisited)
    }

    fn unvisited_assertions(&self) -> Vec<Place> {
        let reached = self.modules.iter().enumerate().filter(|(_, module)| module.is_reached);
        let assertions = reached.flat_map(|(index, module)| {
            let items = module.form.items.iter().enumerate();
            let items = items.filter(|(_, item)| item.parsed.kind == DeclarationKind::Assertion);
            items.map(move |(item, _)| (index, item))
        });
        assertions.filter(|&place| self.is_unvisited(place)).collect()
    }

    fn cycle_fault(&self, cycle: &[(usize, Span)]) -> Option<Fault> {
        let modules = || cycle.iter().map(|&(module, _)| &self.modules[module]);
        // The function that supplies a stand-in's bits may share a module with code that reads them.
        if modules().any(|module| Some(module.form.file) == self.composer.generated)
            || !modules().any(|module| module.is_reached)
        {
            return None;
        }
        let all = &self.composer.workshop.project.modules;
        let names =
            modules().chain(modules().next()).map(|m| format!("`{}`", all.get(m.form.file).name));
        let names: Vec<_> = names.collect();
        let mut fault = Fault::at(cycle.last()?.1, format!("import cycle: {}", names.join(" -> ")));
        for ((_, span), pair) in cycle.iter().zip(names.windows(2)) {
            fault = fault.label(*span, format!("{} imports {}", pair[0], pair[1]));
        }
        Some(fault.help("move what both need into a module of its own"))
    }

    /// The item that a link of the module `from` means, before any replacement.
    pub fn locate(&mut self, from: usize, link: &Link) -> Result<Place, Edge> {
        let miss = |miss| Edge::Miss(Arc::new(miss));
        match *link {
            Link::Builtin => Err(Edge::Builtin),
            Link::Own(item) => Ok((from, item)),
            Link::Miss(ref why)
                if **why == Miss::Unknown && self.modules[from].form.is_incomplete =>
            {
                Err(miss(Miss::Explained))
            }
            Link::Miss(ref why) => Err(Edge::Miss(why.clone())),
            Link::Imported { file, item, import } => {
                let index = self.by_file[&file];
                let module = &mut self.modules[index];
                module.is_reached = true;
                match module.form.by_name.get(&item) {
                    Some(&item) => Ok((index, item)),
                    None if module.form.is_incomplete => Err(miss(Miss::Explained)),
                    None => Err(miss(Miss::NoItem { file, item, import })),
                }
            }
        }
    }

    fn visit(&mut self, place @ (module, index): Place) -> Edge {
        let miss = |miss| Edge::Miss(Arc::new(miss));
        match &self.modules[module].slots[index] {
            Slot::Done(node) if node.depth + self.open.len() > limits::USE_DEPTH => {
                return miss(Miss::TooDeep);
            }
            Slot::Done(node) => return Edge::Node(node.clone()),
            Slot::Open => return miss(self.recursion(place)),
            Slot::Unvisited if self.open.len() > limits::USE_DEPTH => return miss(Miss::TooDeep),
            Slot::Unvisited => {}
        }
        self.modules[module].slots[index] = Slot::Open;
        self.modules[module].is_reached = true;
        self.open.push(place);

        let form = self.modules[module].form.clone();
        let item = &form.items[index];
        let mut edges = Vec::with_capacity(item.links.len());
        for link in &item.links {
            edges.push(match self.locate(module, link) {
                Ok(target) => self.visit(self.redirect(place, target)),
                Err(edge) => edge,
            });
        }
        let replaced = item.replaces.as_ref().and_then(|link| self.locate(module, link).ok());
        let replaced = replaced.filter(|replaced| self.replacements.contains_key(replaced));
        let replaced = replaced.and_then(|replaced| self.visit(replaced).node().cloned());
        let node = self.composer.node(&form, item, edges, replaced);

        self.open.pop();
        self.modules[module].slots[index] = Slot::Done(node.clone());
        Edge::Node(node)
    }

    fn recursion(&self, place: Place) -> Miss {
        let cycle = self.open.iter().skip_while(|&&open| open != place);
        let leaves_module = cycle.clone().any(|&(module, _)| module != place.0);
        if leaves_module && self.cycles.iter().any(|cycle| self.cycle_fault(cycle).is_some()) {
            return Miss::Explained;
        }
        let name = |&(module, item): &Place| self.modules[module].form.items[item].parsed.name.text;
        Miss::Recursion(cycle.map(name).collect())
    }
}

impl Composer<'_> {
    /// Whether a declaration of the root is in the text even if nothing uses it.
    fn emits(&self, kind: DeclarationKind) -> bool {
        match (self.role, kind) {
            (Role::Group, _) => kind == DeclarationKind::Variable { is_bound: true },
            (Role::AllStages, DeclarationKind::EntryPoint(_)) => true,
            (role, DeclarationKind::EntryPoint(stage)) => {
                (stage == Stage::Vertex) == (role == Role::Vertex)
            }
            // wgpu refuses a value for an override that a text lacks.
            (_, DeclarationKind::Override | DeclarationKind::Assertion) => true,
            // naga never drops a constant, so only thus is a plain file the same module to it.
            (_, DeclarationKind::Constant) => self.root_is_plain,
            _ => false,
        }
    }
}
