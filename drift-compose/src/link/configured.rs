//! One file under one set of values: its live declarations, and what their names point to.

use super::resolve::{Dependency, ItemIndex, Link, Resolver, Wildcard};
use super::root::{Root, Supplies};
use crate::base::{Fault, FaultKind, FileId, NameMap, NameSet, Span};
use crate::front::{Choice, Declaration, DeclarationKind, Defines, Environment, Import, configure};
use crate::syntax::{self, NodeKind, Token};
use std::sync::Arc;

pub(super) struct Item {
    pub declaration: Arc<Declaration>,
    /// One for each of the declaration's `uses`.
    pub links: Vec<Link>,
    /// What an `override fn` names.
    pub replaces: Option<Link>,
    /// Whether a fault of the module lies inside it, so that some of its tokens are missing.
    pub is_torn: bool,
}

pub(super) struct ConfiguredModule {
    pub file: FileId,
    /// Whether it is the root or its text is included there, so that its entry points are the shader's.
    pub is_in_root: bool,
    pub items: Vec<Item>,
    pub by_name: NameMap<ItemIndex>,
    pub imports: Vec<Import>,
    pub wildcards: Vec<Wildcard>,
    pub dependencies: Vec<Dependency>,
    /// The defines in force at its end.
    pub defines: Defines,
    pub faults: Vec<Fault>,
    pub warnings: Vec<Fault>,
    /// Whether a failed condition or import may have taken any name away.
    is_incomplete: bool,
    /// The words of the items that could not be read, any of which they may declare.
    unread_words: NameSet,
}

impl ConfiguredModule {
    /// `file` under `choice`, where the shader's root has given `defines`.
    pub fn new(
        root: &Root,
        file: FileId,
        is_in_root: bool,
        choice: Choice,
        defines: Defines,
    ) -> Self {
        let module = root.modules().get(file);
        let environment = Environment {
            switches: &root.switches,
            choice,
            root: &root.modules().get(root.file).document,
            undeclared_is_off: module.place.undeclared_is_off,
        };
        let live = configure(&module.document, &environment, defines);
        let torn = Vec::from_iter(live.faults.iter().map(|fault| fault.span));
        let mut faults = live.faults;

        let in_root =
            is_in_root && !matches!(root.supplies, Supplies::Bindings | Supplies::Function);
        let (mut declarations, mut unread_words) = (Vec::new(), NameSet::default());
        for extent in syntax::outline(&live.tokens) {
            let tokens = &live.tokens[extent.range];
            let read = match (extent.kind, extent.fault) {
                // Brackets that do not match are to be expected once a directive has failed.
                (_, Some(fault)) => Err(torn.is_empty().then_some(fault)),
                (NodeKind::Function, _) if root.supplies == Supplies::Data => continue,
                (NodeKind::Compound, _) => {
                    Err(Some(live.tokens[extent.keyword].unexpected("a declaration")))
                }
                _ => root.session.declaration(tokens, in_root, &live.constants).map_err(Some),
            };
            match read {
                Ok(declaration) => declarations.push(declaration),
                Err(fault) => {
                    faults.extend(fault);
                    unread_words.extend(possible_names(tokens).map(|token| token.text.clone()));
                }
            }
        }
        let is_in_a_body = |span: Span| {
            declarations.iter().any(|d| d.body_span().is_some_and(|body| body.contains(span)))
        };
        let mut is_incomplete = !torn.iter().all(|span| span.is_some_and(is_in_a_body));
        if root.supplies == Supplies::Bindings {
            // A group takes no function, and the features that one reads may be a single shader's.
            faults.retain(|fault| !fault.span.is_some_and(is_in_a_body));
        }

        let by_name = index_names(&declarations, &mut faults);
        if module.is_wesl() {
            faults.extend(import_clashes(&live.imports, &by_name, &declarations));
        }
        let mut resolver = Resolver::new(root, file, &by_name, &live.imports);
        let found_before = faults.len();
        let wildcards = resolver.wildcards(&mut faults);
        is_incomplete |= faults.len() > found_before;
        let items = Vec::from_iter(declarations.into_iter().map(|declaration| {
            let Declaration { kind, name, uses, .. } = &*declaration;
            let is_replacement = *kind == DeclarationKind::Replacement;
            let replaces = is_replacement.then(|| resolver.link(&name.text, name.span));
            if root.modules().has_replacements {
                declaration.unfolded_uses.iter().for_each(|(name, at)| resolver.mention(name, *at));
            }
            let uses = uses.iter().enumerate();
            let links =
                uses.map(|(at, name)| resolver.link(name, declaration.use_span(at))).collect();
            let is_torn = torn.iter().flatten().any(|&span| declaration.span().contains(span));
            Item { declaration, links, replaces, is_torn }
        }));
        let mut dependencies = resolver.into_dependencies();
        if file == root.file {
            let named = root.replacements.iter().filter(|(other, _)| *other != file);
            dependencies.extend(named.map(|&(file, span)| Dependency {
                file,
                span,
                is_used: false,
            }));
        }
        let (imports, defines, mut warnings) = (live.imports, live.defines, live.warnings);
        if !module.is_wesl() {
            warnings
                .extend(imports.iter().filter_map(|import| root.session.import_of_nothing(import)));
        }
        Self {
            file,
            items,
            by_name,
            imports,
            wildcards,
            dependencies,
            warnings,
            defines,
            faults,
            is_in_root,
            is_incomplete,
            unread_words,
        }
    }

    /// A module whose items are already linked, to each other alone.
    pub fn of_items(file: FileId, items: Vec<Item>) -> Self {
        let (by_name, imports, wildcards, dependencies, defines, faults, warnings, unread_words) =
            Default::default();
        Self {
            file,
            items,
            by_name,
            imports,
            wildcards,
            dependencies,
            defines,
            faults,
            warnings,
            is_in_root: true,
            is_incomplete: false,
            unread_words,
        }
    }

    pub fn item(&self, index: ItemIndex) -> &Item {
        &self.items[index.0]
    }

    /// Its items, each with its index.
    pub fn indexed_items(&self) -> impl Iterator<Item = (ItemIndex, &Item)> {
        (0..).map(ItemIndex).zip(&self.items)
    }

    /// Whether one of its faults may be why it lacks `name`, which then needs no error of its own.
    pub fn may_have_lost(&self, name: &str) -> bool {
        self.is_incomplete || self.unread_words.contains(name)
    }
}

/// The words that an unreadable item may declare: those that follow a word, or a template list.
fn possible_names(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let pairs = tokens.windows(2).filter(|pair| pair[0].is_word() || pair[0].is(">"));
    pairs.map(|pair| &pair[1]).filter(|token| token.is_word())
}

/// WESL refuses a name that is bound twice, whether or not anything uses it.
fn import_clashes(
    imports: &[Import],
    by_name: &NameMap<ItemIndex>,
    declarations: &[Arc<Declaration>],
) -> Vec<Fault> {
    let mut seen = NameMap::default();
    let clash = |import: &Import| {
        let Import { name, span, .. } = import.clone();
        if let Some(earlier) = seen.insert(name.clone(), span) {
            return Some(
                Fault::at(span, FaultKind::AmbiguousImport(name))
                    .label(earlier, "this is the other"),
            );
        }
        let declared = declarations[by_name.get(&name)?.0].name.span;
        Some(
            Fault::at(declared, FaultKind::ImportedAndDeclared(name))
                .label(span, "it is imported here"),
        )
    };
    imports.iter().filter_map(clash).collect()
}

fn index_names(declarations: &[Arc<Declaration>], faults: &mut Vec<Fault>) -> NameMap<ItemIndex> {
    use DeclarationKind::{Assertion, Directive, Replacement};

    let mut by_name = NameMap::default();
    for (index, declaration) in declarations.iter().enumerate() {
        if matches!(declaration.kind, Assertion | Directive | Replacement) {
            continue;
        }
        let name = &declaration.name;
        let ItemIndex(first) = *by_name.entry(name.text.clone()).or_insert(ItemIndex(index));
        if first != index {
            let fault = Fault::at(name.span, FaultKind::Redefinition(name.text.clone()));
            faults.push(fault.label(declarations[first].name.span, "it is first defined here"));
        }
    }
    by_name
}
