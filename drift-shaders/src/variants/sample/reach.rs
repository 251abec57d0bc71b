//! The declarations that the keys so far have reached, and the branches on the way to each.

use crate::input::Project;
use crate::variants::guards::{BranchId, Guards};
use drift_compose::base::{DeclarationId, FileId, LinkedId, Span};
use drift_compose::front::{Declaration, DeclarationKind, Switches};
use drift_compose::link::{ComposedShader, reach};
use drift_types::order;
use drift_types::table::Key;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// More ways than this to one declaration are not followed.
const MOST_PATHS: usize = 8;

/// All the forms of one declaration.
pub(super) struct Site {
    /// From the start of its longest form to the end.
    pub extent: Span,
    pub is_function: bool,
    pub is_binding: bool,
    /// Whether a text has it even if nothing uses it.
    is_root: bool,
    /// The branch that it is declared in.
    pub guard: Option<BranchId>,
    /// The bits of the features that are tested or read inside it.
    pub reads: Key,
    /// The sites that use it, each with the branch of that use.
    pub users: BTreeSet<(Span, Option<BranchId>)>,
    pub used: BTreeSet<Span>,
}

/// The ways to a site. Each is some branches that bring a key there if it takes them all.
#[derive(Default)]
pub(super) struct Paths {
    pub ways: Vec<BTreeSet<BranchId>>,
    /// Whether there are others.
    pub is_cut: bool,
}

/// For each name that a declaration uses, the branches in which it does.
type UseBranches = Vec<FxHashSet<Option<usize>>>;

pub(super) struct Reach<'a> {
    project: &'a Project,
    switches: &'a Switches,
    pub guards: Guards<'a>,
    /// By where the name is written.
    pub sites: BTreeMap<Span, Site>,
    /// The branches of which some token is in a text.
    pub taken: FxHashSet<BranchId>,
    seen: FxHashSet<LinkedId>,
    forms: FxHashMap<DeclarationId, Rc<UseBranches>>,
}

impl<'a> Reach<'a> {
    pub fn new(project: &'a Project, switches: &'a Switches, roots: Vec<FileId>) -> Self {
        let guards = Guards::new(project.modules(), switches, roots);
        let (sites, taken, seen, forms) = Default::default();
        Self { project, switches, guards, sites, taken, seen, forms }
    }

    pub fn observe(&mut self, text: &ComposedShader) {
        let roots = || text.emitted.roots.iter().chain(&text.checked.roots);
        for decl in reach(roots(), true) {
            if !self.seen.insert(decl.id) {
                continue;
            }
            let (name, uses) = (decl.name_span(), self.form(&decl.declaration));
            for (edge, branches) in decl.edges.iter().zip(&*uses) {
                let Some(target) = edge.target().map(|target| target.name_span()) else { continue };
                let users = branches.iter().map(|b| (name, b.map(|branch| (name.file, branch))));
                self.sites.entry(target).and_modify(|site| site.users.extend(users));
                self.sites.entry(name).and_modify(|site| _ = site.used.insert(target));
            }
        }
        for root in roots() {
            self.sites.entry(root.name_span()).and_modify(|site| site.is_root = true);
        }
    }

    /// Notes one form of a declaration.
    fn form(&mut self, declaration: &Declaration) -> Rc<UseBranches> {
        if let Some(known) = self.forms.get(&declaration.id) {
            return known.clone();
        }
        let (file, name, extent) = (declaration.file(), declaration.name.span, declaration.span());
        let branches = &self.guards.read(file).branches;
        let places = FxHashMap::from_iter(declaration.uses.iter().zip(0..));
        let (mut uses, mut last) = (vec![FxHashSet::default(); places.len()], None);
        for token in &declaration.tree.tokens {
            let branch = branches.at(token.span.start);
            if std::mem::replace(&mut last, branch) != branch {
                self.taken.extend(branches.enclosing(branch).map(|branch| (file, branch)));
            }
            if let Some(&at) = places.get(&token.text) {
                FxHashSet::insert(&mut uses[at], branch);
            }
        }
        let site = self.sites.entry(name).or_insert_with(|| Site {
            extent: name,
            is_function: declaration.body_span().is_some(),
            is_binding: declaration.kind == DeclarationKind::Variable { is_bound: true },
            is_root: false,
            guard: branches.at(name.start).map(|branch| (file, branch)),
            reads: 0,
            users: BTreeSet::new(),
            used: BTreeSet::new(),
        });
        let (start, end) = (site.extent.start.min(extent.start), site.extent.end.max(extent.end));
        if (start, end) != (site.extent.start, site.extent.end) {
            site.extent = Span { file, start, end };
            let text = &self.project.sources.get(file).text;
            let words = text.get(start as usize..end as usize).unwrap_or_default();
            let words = words.split(|c| !unicode_ident::is_xid_continue(c));
            let mentions = &self.project.modules().get(file).document.mentions;
            site.reads = self.switches.mask(words.filter_map(|word| mentions.get(word)));
        }
        self.forms.entry(declaration.id).or_insert(Rc::new(uses)).clone()
    }

    /// The ways to each site, less its own guard.
    pub fn paths(&self) -> FxHashMap<Span, Paths> {
        let mut all = FxHashMap::default();
        self.sites.keys().for_each(|&site| self.find_paths(site, &mut all));
        all
    }

    fn find_paths(&self, at: Span, all: &mut FxHashMap<Span, Paths>) {
        if all.contains_key(&at) {
            return;
        }
        // Under different keys, two declarations may each use the other.
        all.insert(at, Paths { ways: Vec::new(), is_cut: true });
        let (site, mut found, mut paths) = (&self.sites[&at], Vec::new(), Paths::default());
        found.extend(site.is_root.then(BTreeSet::new));
        for &(user, branch) in site.users.iter().filter(|_| !site.is_root) {
            self.find_paths(user, all);
            paths.is_cut |= all[&user].is_cut;
            found.extend(
                all[&user].ways.iter().map(|way| way.iter().copied().chain(branch).collect()),
            );
        }
        // Nothing names a function that another replaces, and it is reached all the same.
        paths.is_cut |= found.is_empty();
        order::sort_by_key(&mut found, BTreeSet::len);
        for way in found {
            if !paths.ways.iter().any(|shorter| shorter.is_subset(&way)) {
                paths.is_cut |= paths.ways.len() == MOST_PATHS;
                paths.ways.extend((paths.ways.len() < MOST_PATHS).then_some(way));
            }
        }
        all.insert(at, paths);
    }
}
