//! One module, read in all its branches.

use super::branching::Branching;
use super::regions::{Region, regions};
use super::view::{View, grammar_faults};
use crate::base::Source;
use drift_compose::base::{Fault, FileId, Name, NameMap, Span};
use drift_compose::front::{Branches, Module, WrittenImport};
use drift_compose::syntax::{Node, Token, lex};
use std::ops::Range;
use std::sync::Arc;

pub(crate) struct File {
    pub id: FileId,
    pub module: Arc<Module>,
    pub source: Arc<Source>,
    /// As the lexer gave them.
    pub tokens: Vec<Token>,
    pub regions: Vec<(Region, Range<usize>)>,
    pub branching: Branching,
    pub imports: Vec<WrittenImport>,
    pub views: Vec<View>,
    /// Each form of each top-level name: its view, and its place among the items there.
    items: NameMap<Vec<(usize, usize)>>,
}

impl File {
    pub fn new(module: Arc<Module>, source: Arc<Source>) -> Self {
        let id = module.place.file;
        let (tokens, _) = lex(id, &source.text, 0..source.text.len());
        let branches = Branches::new(&module.document);
        let branching = Branching::new(&branches);
        let views = View::all(&branches, &branching);
        let (mut items, mut seen) =
            (NameMap::<Vec<_>>::default(), rustc_hash::FxHashSet::default());
        for (view, View { tree, .. }) in views.iter().enumerate() {
            for (index, item) in tree.root.children.iter().enumerate() {
                let name = tree.declared_name(item).map(|at| &tree.tokens[at]);
                if let Some(name) = name.filter(|name| seen.insert(name.span)) {
                    items.entry(name.text.clone()).or_default().push((view, index));
                }
            }
        }
        let (regions, imports) = (regions(&tokens, module.is_wesl()), branches.imports);
        Self { id, module, source, tokens, regions, branching, imports, views, items }
    }

    pub fn text(&self, span: Span) -> &str {
        &self.source.text[span.start as usize..span.end as usize]
    }

    /// The names that it declares at its top level, in no order.
    pub fn item_names(&self) -> impl Iterator<Item = &Name> {
        self.items.keys()
    }

    /// The declarations of a top-level name.
    pub fn items(&self, name: &str) -> impl Iterator<Item = (&View, &Node)> + use<'_> {
        let places = self.items.get(name).into_iter().flatten();
        places
            .map(|&(view, index)| (&self.views[view], &self.views[view].tree.root.children[index]))
    }

    /// How many of its tokens end at or before `offset`.
    pub fn tokens_before(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.span.end as usize <= offset)
    }

    /// The region that holds the token at `index`.
    pub fn region_of(&self, index: usize) -> Option<&(Region, Range<usize>)> {
        let next = self.regions.get(self.regions.partition_point(|(_, range)| range.end <= index));
        next.filter(|(_, range)| range.start <= index)
    }

    /// The names that follow its `#define`s.
    pub fn defines(&self) -> impl Iterator<Item = &Token> {
        let defines = self.regions.iter().filter(|(region, _)| *region == Region::Define);
        defines.filter_map(|(_, range)| self.tokens[range.clone()].first())
    }

    /// Its mistakes of syntax, in any branch.
    pub fn syntax_faults(&self) -> Vec<Fault> {
        let document = &self.module.document;
        let branches = Branches::new(document);
        let mut faults =
            Vec::from_iter(document.written_faults().chain(&branches.import_faults).cloned());
        // As in a build, brackets mean little once a condition has failed.
        if faults.is_empty() {
            faults = grammar_faults(&branches, &self.branching);
        }
        faults.sort();
        faults.dedup();
        faults
    }
}
