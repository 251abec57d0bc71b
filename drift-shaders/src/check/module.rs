//! A WGSL module that is made only for naga to check, and the way back from it to the sources.
//!
//! One such module may hold several versions of one declaration, so each name has a numbered suffix.

use drift_compose::base::{Digest, Span};
use drift_compose::front::{Declaration, DeclarationKind, Filled, Hole};
use drift_compose::link::{ComposedShader, Directives, Edge, LinkedDecl, reach};
use drift_types::order;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

const SUFFIX: &str = "_0drift";

/// By [`LinkedDecl::content`], each declaration and whether its body is left out.
type Members<'a> = IndexMap<Digest, (&'a Arc<LinkedDecl>, bool), FxBuildHasher>;

/// Each declaration of a text, with where it starts.
type Parts<'a> = Vec<(usize, &'a Declaration, Filled)>;

/// Some declarations as one text, with a name for each that no other has.
pub(super) struct CheckModule<'a> {
    pub text: String,
    members: Members<'a>,
    parts: Parts<'a>,
}

/// A [`CheckModule`] in naga's IR.
pub(super) struct Lowered<'a> {
    pub source: &'a CheckModule<'a>,
    /// Its bindings are renumbered and its overrides have no ids, since those of several variants
    /// would clash. The packer checks both for each text.
    pub module: naga::Module,
    /// As written, for each global variable and for each override.
    pub bindings: Vec<Option<naga::ResourceBinding>>,
    pub ids: Vec<Option<u16>>,
}

impl<'a> CheckModule<'a> {
    /// `tops` and all that they reach.
    pub fn whole(
        directives: &'a Directives,
        tops: impl IntoIterator<Item = &'a Arc<LinkedDecl>>,
    ) -> Self {
        let mut decls = reach(tops, true);
        // Overrides lead, for the reason that `Order` gives.
        order::sort_by_key(&mut decls, |decl| decl.kind() != DeclarationKind::Override);
        Self::new(
            directives,
            decls.into_iter().map(|decl| (decl.content, (decl, false))).collect(),
            &|_| None,
        )
    }

    /// `decl`, with only the signatures of the functions that it calls. `None` if a name in that
    /// leads nowhere.
    pub fn alone(directives: &'a Directives, decl: &'a Arc<LinkedDecl>) -> Option<Self> {
        Self::alone_with(directives, decl, &|_| None)
    }

    /// The same, with what `respell` gives in place of each literal for a dynamic feature.
    pub fn alone_with(
        directives: &'a Directives,
        decl: &'a Arc<LinkedDecl>,
        respell: &dyn Fn(&str) -> Option<String>,
    ) -> Option<Self> {
        let (mut members, mut open) = (Members::default(), vec![(decl, false)]);
        while let Some((decl, is_stub)) = open.pop() {
            if members.insert(decl.content, (decl, is_stub)).is_some() {
                continue;
            }
            let edges =
                if is_stub { &decl.edges[..decl.declaration.signature().1] } else { &decl.edges };
            if !(is_stub || decl.is_whole) || edges.iter().any(|edge| matches!(edge, Edge::Miss(_)))
            {
                return None;
            }
            let replaced = decl.replaces.iter().filter(|_| !is_stub);
            let children = edges.iter().filter_map(Edge::target).chain(replaced);
            open.extend(children.map(|child| (child, child.kind().is_callable())));
        }
        Some(Self::new(directives, members, respell))
    }

    /// A text just as a table would have it, with no name changed.
    pub fn verbatim(text: &'a ComposedShader) -> Self {
        let decls = text.decls.iter().map(|decl| (&*decl.declaration, decl.fill()));
        let (wgsl, parts) = join(&text.emitted.directives, decls);
        let members = text.decls.iter().map(|decl| (decl.content, (decl, false))).collect();
        Self { text: wgsl, members, parts }
    }

    fn new(
        directives: &'a Directives,
        members: Members<'a>,
        respell: &dyn Fn(&str) -> Option<String>,
    ) -> Self {
        let spell = |decl: &LinkedDecl, text: &mut String| {
            let number = members.get_index_of(&decl.content);
            number.is_some_and(|number| {
                write!(text, "{}{SUFFIX}{number}", decl.written_name()).is_ok()
            })
        };
        let decls = members.values().map(|&(decl, is_stub)| {
            let spell = |hole: Hole<'_>, text: &mut String| match hole {
                Hole::Own => spell(decl, text),
                Hole::Use(index) => {
                    decl.edges[index].target().is_some_and(|used| spell(used, text))
                }
                Hole::Local(_) => false,
                Hole::DynamicValue(literal) => {
                    respell(literal).map(|word| text.push_str(&word)).is_some()
                }
            };
            let stub = if is_stub { decl.declaration.fill_stub(spell) } else { None };
            (&*decl.declaration, stub.unwrap_or_else(|| decl.declaration.fill(spell)))
        });
        let (text, parts) = join(directives, decls);
        Self { text, members, parts }
    }

    /// Where `decl` is in the text.
    fn range_of(&self, decl: &LinkedDecl) -> Option<Range<usize>> {
        let part = self.parts.len() - self.members.len() + self.number(decl)?;
        Some(
            self.parts[part].0
                ..self.parts.get(part + 1).map_or(self.text.len(), |(start, ..)| *start),
        )
    }

    /// Makes a constant of an override, as a pipeline does that gives it `value`.
    pub fn set_override(&mut self, decl: &LinkedDecl, value: &str) {
        let Some((range, number)) = self.range_of(decl).zip(self.number(decl)) else { return };
        self.text.replace_range(range.clone(), &" ".repeat(range.len()));
        _ = writeln!(self.text, "const {}{SUFFIX}{number} = {value};", decl.written_name());
    }

    /// Makes a constant of an override, as a pipeline does that leaves it its default.
    pub fn default_override(&mut self, decl: &LinkedDecl) {
        let Some(range) = self.range_of(decl) else { return };
        let name = format!("override {}{SUFFIX}", decl.written_name());
        let Some(len) = self.text[range.clone()].find(&name).map(|at| at + "override".len()) else {
            return;
        };
        self.text.replace_range(range.start..range.start + len, &format!("{:>len$}", "const"));
    }

    /// The place of `decl` among [`Self::decls`].
    pub fn number(&self, decl: &LinkedDecl) -> Option<usize> {
        self.members.get_index_of(&decl.content)
    }

    pub fn decls(&self) -> impl ExactSizeIterator<Item = &'a Arc<LinkedDecl>> {
        self.members.values().map(|(decl, _)| *decl)
    }

    /// The place among [`Self::decls`] of the declaration that has this name here.
    pub fn number_of(name: Option<&str>) -> Option<usize> {
        name?.rsplit_once(SUFFIX)?.1.parse().ok()
    }

    pub fn decl_named(&self, name: Option<&str>) -> Option<&'a Arc<LinkedDecl>> {
        self.members.get_index(Self::number_of(name)?).map(|(_, (decl, _))| *decl)
    }

    /// `message` with the author's names. A name that two of the declarations have gets its module.
    pub fn in_authors_words(&self, message: &str) -> String {
        let is_word_part = |c: char| unicode_ident::is_xid_continue(c);
        let restate = |piece: &str| {
            let word = piece.trim_end_matches(|c| !is_word_part(c));
            let is_namesake = |decl: &LinkedDecl, other: &LinkedDecl| {
                other.written_name() == decl.written_name() && other.module != decl.module
            };
            match self.decl_named(Some(word)) {
                Some(decl) if self.decls().any(|other| is_namesake(decl, other)) => {
                    format!("{}::{}", decl.module, as_written(piece))
                }
                _ => as_written(piece),
            }
        };
        message.split_inclusive(|c| !is_word_part(c)).map(restate).collect()
    }

    /// Where a part of the text was written.
    pub fn locate(&self, span: naga::Span) -> Option<Span> {
        let range = span.to_range()?;
        let part =
            self.parts.partition_point(|(start, ..)| *start <= range.start).checked_sub(1)?;
        let (start, declaration, filled) = &self.parts[part];
        Some(declaration.locate(filled, range.start - start..range.end - start))
    }

    /// What to blame when naga names no place: the declaration that the module was made for.
    pub fn subject(&self) -> Option<Span> {
        let deepest = self.decls().max_by_key(|decl| decl.depth).map(|decl| decl.name_span());
        deepest.or(self.parts.first().map(|(_, declaration, _)| declaration.name.span))
    }
}

fn join<'a>(
    directives: &'a Directives,
    declarations: impl Iterator<Item = (&'a Declaration, Filled)>,
) -> (String, Parts<'a>) {
    let lines = directives.lines.iter().map(|line| (&**line, line.fill(|_, _| false)));
    let (mut text, mut parts) = (String::new(), Vec::new());
    for (declaration, mut filled) in lines.chain(declarations) {
        let start = text.len();
        text.push_str(&std::mem::take(&mut filled.text));
        parts.push((start, declaration, filled));
    }
    (text, parts)
}

/// `text` without the suffixes that names have in a [`CheckModule`].
pub(super) fn as_written(text: &str) -> String {
    let mut pieces = text.split(SUFFIX);
    let first = pieces.next().into_iter();
    first
        .chain(pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit())))
        .collect()
}
