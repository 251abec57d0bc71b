//! One top-level declaration: its formatted text, with a hole for each name that may change.

use super::classify::{DeclarationKind, check_name, classify, misplaced_run_time_features};
use super::fold::fold;
use crate::base::{DeclarationId, Digest, Fault, FileId, Name, NameMap, Span, digest};
use crate::syntax::{self, Node, NodeKind, Provenance, Referent, Token, Tree};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::ops::Range;

/// Names as a WESL file writes them, each with the WGSL for the feature or define that it means.
pub(crate) type Constants = NameMap<(Name, Provenance)>;

/// What a hole in the text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hole<'a> {
    /// The declaration's own name.
    Own,
    /// An index into [`Declaration::uses`].
    Use(usize),
    /// A parameter or a local.
    Local(&'a Name),
    /// The literal that a variant has for a dynamic feature, where its stand-in reads a value.
    DynamicValue(&'a Name),
}

/// A token whose spelling may change.
#[derive(Debug)]
struct Slot {
    token: usize,
    kind: SlotKind,
}

/// A [`Hole`], less the text that its token has.
#[derive(Clone, Copy, Debug, PartialEq)]
enum SlotKind {
    Own,
    Use(usize),
    Local,
    DynamicValue,
}

/// A declaration, folded and printed. A session has one for each distinct run of tokens.
#[derive(Debug)]
pub struct Declaration {
    /// Its id in its session.
    pub id: DeclarationId,
    /// What it declares.
    pub kind: DeclarationKind,
    /// Its name. For a directive or an assertion, its keyword.
    pub name: Token,
    /// The distinct names and paths from outside that it uses.
    pub uses: Vec<Name>,
    /// The names and paths from outside that it had before folding, with where each is first
    /// written. Empty if nothing was folded.
    pub(crate) unfolded_uses: Vec<(Name, Span)>,
    /// Formatted, with names as they were written.
    pub text: String,
    /// Of its text and kind, wherever it is written.
    pub digest: Digest,
    /// Mistakes that naga would miss, or put less clearly.
    pub faults: Vec<Fault>,
    /// The tokens of `text`, with their structure.
    pub tree: Tree,
    /// Where each token starts in `text`.
    starts: Vec<u32>,
    slots: Vec<Slot>,
    has_dynamic_values: bool,
    /// For each of `uses`, the token of the first.
    first_uses: Vec<usize>,
}

/// A declaration's text with its holes filled.
pub struct Filled {
    /// The text.
    pub text: String,
    /// For each hole, where it ends in `text` and in the declaration's own text.
    ends: Vec<(u32, u32)>,
}

impl Declaration {
    /// Reads the tokens of one item that is not broken. Outside a shader's root, an entry point
    /// becomes a plain function, so that others can call it.
    pub(crate) fn new(
        id: DeclarationId,
        tokens: &[Token],
        in_root: bool,
        constants: &Constants,
    ) -> Result<Self, Fault> {
        let tokens = syntax::group(tokens);
        syntax::check_depth(&tokens)?;
        let written = with_constants(syntax::parse(tokens), constants);
        let mut faults = misplaced_run_time_features(&written);
        let (unfolded_uses, folded) = match fold(&written) {
            Some(tokens) => (outer_names(&written), syntax::parse(tokens)),
            None => (Vec::new(), written),
        };
        let (kind, tree) = classify(folded, in_root, &mut faults)?;
        let name = check_name(&tree, kind)?.clone();

        let (text, starts) = syntax::print(&tree);
        let mut uses = IndexSet::<_, FxBuildHasher>::default();
        let (mut slots, mut first_uses) = (Vec::new(), Vec::new());
        for (token, referent) in syntax::referents(&tree).into_iter().enumerate() {
            let kind = match referent {
                Referent::Nothing if is_dynamic_value(&tree.tokens, token) => {
                    SlotKind::DynamicValue
                }
                Referent::Nothing => continue,
                Referent::Item => SlotKind::Own,
                Referent::Local => SlotKind::Local,
                Referent::Outer => {
                    let (used, is_new) = uses.insert_full(&tree.tokens[token].text);
                    first_uses.extend(is_new.then_some(token));
                    SlotKind::Use(used)
                }
            };
            slots.push(Slot { token, kind });
        }
        let (uses, digest) = (uses.into_iter().cloned().collect(), digest(&(&text, kind)));
        let has_dynamic_values = slots.iter().any(|slot| slot.kind == SlotKind::DynamicValue);
        Ok(Self {
            has_dynamic_values,
            id,
            kind,
            name,
            uses,
            unfolded_uses,
            text,
            digest,
            faults,
            tree,
            starts,
            slots,
            first_uses,
        })
    }

    /// The node of the whole declaration.
    pub fn node(&self) -> &Node {
        &self.tree.root.children[0]
    }

    /// The file that it is written in.
    pub fn file(&self) -> FileId {
        self.name.span.file
    }

    /// The parameters and locals, once for each time that one is written.
    pub fn locals(&self) -> impl Iterator<Item = &Name> {
        let locals = self.slots.iter().filter(|slot| slot.kind == SlotKind::Local);
        locals.map(|slot| &self.tree.tokens[slot.token].text)
    }

    /// Where the first use of `uses[index]` is written.
    pub(crate) fn use_span(&self, index: usize) -> Span {
        self.tree.tokens[self.first_uses[index]].span
    }

    /// Whether it has any [`Self::dynamic_values`].
    pub fn has_dynamic_values(&self) -> bool {
        self.has_dynamic_values
    }

    /// The literals that it has for dynamic features.
    pub fn dynamic_values(&self) -> impl Iterator<Item = &Token> {
        let values = self.slots.iter().filter(|slot| slot.kind == SlotKind::DynamicValue);
        values.map(|slot| &self.tree.tokens[slot.token])
    }

    /// Where it is written.
    pub fn span(&self) -> Span {
        self.tree.span(self.node())
    }

    /// The index of the token that starts where `span` does.
    pub fn token_at(&self, span: Span) -> Option<usize> {
        let is_there = |at: Span| (at.file, at.start) == (span.file, span.start);
        self.tree.tokens.iter().position(|token| is_there(token.span))
    }

    fn body(&self) -> Option<&Node> {
        self.node().child(NodeKind::Braces).filter(|_| self.node().kind == NodeKind::Function)
    }

    /// Where the body of this function is written.
    pub fn body_span(&self) -> Option<Span> {
        self.body().map(|body| self.tree.span(body))
    }

    /// The text of a function up to its body, and how many of `uses` lie in that. They are the
    /// first ones.
    pub fn signature(&self) -> (&str, usize) {
        let Some(body) = self.body().map(|body| body.range.start) else {
            return (&self.text, self.uses.len());
        };
        (&self.text[..self.starts[body] as usize], self.first_uses.partition_point(|&at| at < body))
    }

    /// The text with `spell`'s word in each hole. `spell` leaves a hole as written by returning
    /// `false`.
    pub fn fill(&self, spell: impl Fn(Hole<'_>, &mut String) -> bool) -> Filled {
        self.fill_tokens(0..self.starts.len(), &spell)
    }

    /// The same for a function, with a body that only returns. Its callers can then be checked
    /// without it.
    pub fn fill_stub(&self, spell: impl Fn(Hole<'_>, &mut String) -> bool) -> Option<Filled> {
        let mut stub = self.fill_tokens(0..self.body()?.range.start, &spell);
        stub.text += &match self.node().child(NodeKind::ReturnType) {
            Some(result) => {
                let ty = result.children.last().map_or(result.range.start + 1, |a| a.range.end);
                format!("{{ return {}(); }}\n", self.fill_tokens(ty..result.range.end, &spell).text)
            }
            None => "{}\n".into(),
        };
        Some(stub)
    }

    fn fill_tokens(
        &self,
        tokens: Range<usize>,
        spell: &impl Fn(Hole<'_>, &mut String) -> bool,
    ) -> Filled {
        let offset =
            |token: usize| self.starts.get(token).map_or(self.text.len(), |&at| at as usize);
        let (mut done, end) = (offset(tokens.start), offset(tokens.end));
        let mut filled = Filled { text: String::with_capacity((end - done) * 3 / 2), ends: vec![] };
        for slot in self.slots.iter().filter(|slot| tokens.contains(&slot.token)) {
            let written = &self.tree.tokens[slot.token].text;
            let hole = match slot.kind {
                SlotKind::Own => Hole::Own,
                SlotKind::Use(index) => Hole::Use(index),
                SlotKind::Local => Hole::Local(written),
                SlotKind::DynamicValue => Hole::DynamicValue(written),
            };
            filled.text.push_str(&self.text[done..offset(slot.token)]);
            done = offset(slot.token);
            if spell(hole, &mut filled.text) {
                done += written.len();
                filled.ends.push((filled.text.len() as u32, done as u32));
            }
        }
        filled.text.push_str(&self.text[done..end]);
        filled
    }

    /// Where a range of `filled`'s text was written.
    pub fn locate(&self, filled: &Filled, range: Range<usize>) -> Span {
        let unfill = |at: u32| {
            let passed = filled.ends.partition_point(|&(end, _)| end <= at);
            let (from, to) = passed.checked_sub(1).map_or((0, 0), |last| filled.ends[last]);
            // Inside a hole, stay inside it however short its written name is.
            let limit = filled.ends.get(passed).map_or(u32::MAX, |&(_, end)| end - 1);
            (to + (at - from)).min(limit)
        };
        let span_at = |at: u32| {
            let token = self.starts.partition_point(|&start| start <= at).saturating_sub(1);
            self.tree.tokens[token].span
        };
        span_at(unfill(range.start as u32)).to(span_at(unfill(range.end as u32).saturating_sub(1)))
    }
}

/// Puts the values of `constants` in place of their names, where no local hides those.
fn with_constants(tree: Tree, constants: &Constants) -> Tree {
    if constants.is_empty() {
        return tree;
    }
    let mut tokens = Vec::with_capacity(tree.tokens.len());
    for (token, referent) in tree.tokens.iter().zip(syntax::referents(&tree)) {
        match constants.get(&token.text).filter(|_| referent == Referent::Outer) {
            Some((value, provenance)) => {
                tokens.extend(syntax::lex_in_place(value, token, *provenance))
            }
            None => tokens.push(token.clone()),
        }
    }
    syntax::parse(syntax::group(&tokens))
}

/// The names from outside in a tree, each with its place.
fn outer_names(tree: &Tree) -> Vec<(Name, Span)> {
    let tokens = tree.tokens.iter().zip(syntax::referents(tree));
    let outer = tokens.filter(|(_, referent)| *referent == Referent::Outer);
    outer.map(|(token, _)| (token.text.clone(), token.span)).collect()
}

/// Whether the token at `at` is all that a dynamic feature has become. Where a text reads the
/// feature, several tokens share its place.
fn is_dynamic_value(tokens: &[Token], at: usize) -> bool {
    let shares_place = |other: usize| tokens.get(other).is_some_and(|t| t.span == tokens[at].span);
    tokens[at].provenance == Provenance::RunTimeFeature
        && !shares_place(at + 1)
        && !shares_place(at.wrapping_sub(1))
}
