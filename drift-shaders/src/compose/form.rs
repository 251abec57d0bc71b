//! One file under one set of values: its live declarations, and what their names point to.

use super::link::{Link, Linker};
use super::setting::Setting;
use super::{Choice, Composer, Role};
use crate::diagnostic::{Fault, FileId, Span};
use crate::memo::{Digest, digest};
use crate::syntax::{Declaration, DeclarationKind, Defines, Import, Token, preprocess, split};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use ustr::UstrMap;

/// A large file that tests every feature has a form for each variant, and none is used twice. So
/// forms are forgotten whenever they hold this many items.
const MOST_KEPT_ITEMS: usize = 100_000;

/// A declaration, once for each distinct run of tokens at one place.
pub(crate) struct Parsed {
    pub id: u32,
    pub declaration: Declaration,
    /// Of its text and kind, wherever it is written.
    pub digest: Digest,
}

impl std::ops::Deref for Parsed {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        &self.declaration
    }
}

pub(super) struct Item {
    pub parsed: Arc<Parsed>,
    /// One for each of the declaration's `uses`.
    pub links: Vec<Link>,
    /// What an `override fn` names.
    pub replaces: Option<Link>,
    /// Whether a fault of the form lies inside it, so that some of its tokens are missing.
    pub is_torn: bool,
}

pub(super) struct Form {
    pub file: FileId,
    pub items: Vec<Item>,
    pub by_name: UstrMap<usize>,
    pub imports: Vec<Import>,
    /// The files that its live code names, each with a place that does.
    pub dependencies: Vec<(FileId, Span)>,
    /// The defines in force at its end.
    pub defines: Defines,
    pub faults: Vec<Fault>,
    /// Whether a fault may have taken declarations or imports away. A name that is missing is
    /// then no news.
    pub is_incomplete: bool,
}

impl Composer<'_> {
    pub(super) fn form(&self, file: FileId, choice: Choice, root_defines: &Defines) -> Arc<Form> {
        let document = &self.workshop.project.modules.get(file).document;
        let mentioned = root_defines.iter().filter(|(name, _)| document.mentions.contains(name));
        let defines = || mentioned.clone().map(|(name, value)| (*name, value.clone())).collect();
        let choice = choice.seen_through(self.mask_of(file));
        self.forms.get_or((file, choice, defines()), || {
            let form = self.new_form(file, choice, defines());
            let weight = form.items.len() + form.defines.len();
            if self.kept_items.fetch_add(weight, Ordering::Relaxed) > MOST_KEPT_ITEMS {
                self.kept_items.store(0, Ordering::Relaxed);
                self.forms.clear();
            }
            Arc::new(form)
        })
    }

    fn new_form(&self, file: FileId, choice: Choice, defines: Defines) -> Form {
        let document = &self.workshop.project.modules.get(file).document;
        let live = preprocess(document, &Setting { composer: self, choice, file }, defines);
        let mut faults = live.faults;
        let runs = split(&live.tokens).unwrap_or_else(|fault| {
            // Brackets that do not match are to be expected once a directive has failed.
            faults.extend(faults.is_empty().then_some(fault));
            Vec::new()
        });
        let mut declarations = Vec::new();
        for tokens in runs {
            match self.parse(tokens, file == self.root && self.role != Role::Group) {
                Ok(parsed) => declarations.push(parsed),
                Err(fault) => faults.push(fault),
            }
        }
        let torn: Vec<_> = faults.iter().map(|fault| fault.span).collect();
        let is_in_a_body = |span: Span| {
            declarations.iter().any(|d| d.body_span().is_some_and(|body| body.contains(span)))
        };
        let is_incomplete = !torn.iter().all(|span| span.is_some_and(is_in_a_body));

        let by_name = index_names(&declarations, &mut faults);
        let mut linker = Linker::new(self, file, &by_name, &live.imports);
        let items = linker.link(&declarations).into_iter().zip(declarations);
        let items = items.map(|((links, replaces), parsed)| {
            let is_torn = torn.iter().flatten().any(|&span| parsed.span().contains(span));
            Item { parsed, links, replaces, is_torn }
        });
        let items = items.collect();
        let dependencies = linker.into_dependencies();
        let (imports, defines) = (live.imports, live.defines);
        Form { file, items, by_name, imports, dependencies, defines, faults, is_incomplete }
    }

    fn parse(&self, tokens: &[Token], in_root: bool) -> Result<Arc<Parsed>, Fault> {
        // A written token is known by its place. The same file may be a root here and a module
        // there, which matters only to entry points.
        let places = tokens.iter().map(|token| {
            token.text.precomputed_hash() ^ u64::from(token.span.start) << 8 ^ token.origin as u64
        });
        let key = digest(&(tokens[0].span.file, in_root, Vec::from_iter(places)));
        self.workshop.declarations.get_or(key, || {
            let declaration = Declaration::parse(tokens, in_root)?;
            let digest = digest(&(&declaration.text, declaration.kind));
            Ok(Arc::new(Parsed { id: self.workshop.new_id(), declaration, digest }))
        })
    }
}

fn index_names(declarations: &[Arc<Parsed>], faults: &mut Vec<Fault>) -> UstrMap<usize> {
    use DeclarationKind::{Assertion, Directive, Replacement};

    let mut by_name = UstrMap::default();
    for (index, parsed) in declarations.iter().enumerate() {
        if matches!(parsed.kind, Assertion | Directive | Replacement) {
            continue;
        }
        let first = *by_name.entry(parsed.name.text).or_insert(index);
        if first != index {
            let fault =
                Fault::at(parsed.name.span, format!("redefinition of `{}`", parsed.name.text));
            faults.push(fault.label(declarations[first].name.span, "it is first defined here"));
        }
    }
    by_name
}
