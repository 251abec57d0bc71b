//! A WGSL module that is made only for naga to check, and the way back from it to the sources.
//!
//! One sheet may hold several forms of one declaration, so each name has a numbered suffix.

use super::wording;
use crate::compose::{Directives, Edge, Node, reach};
use crate::diagnostic::{Fault, Span};
use crate::memo::Digest;
use crate::syntax::{Declaration, DeclarationKind, Filled, Name};
use crate::unwind;
use indexmap::IndexMap;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rustc_hash::FxBuildHasher;
use std::fmt::Write;
use std::sync::Arc;

pub(super) const SUFFIX: &str = "_0drift";

/// By [`Node::content`], each node and whether its body is left out.
type Members<'a> = IndexMap<Digest, (&'a Arc<Node>, bool), FxBuildHasher>;

pub(super) struct Sheet<'a> {
    pub text: String,
    members: Members<'a>,
    /// Each declaration, with where it starts in `text`.
    parts: Vec<(usize, &'a Declaration, Filled)>,
}

/// A sheet in naga's IR.
pub(super) struct Lowered<'a> {
    pub sheet: &'a Sheet<'a>,
    /// Its bindings are renumbered and its overrides have no ids, since those of several variants
    /// would clash. The packer checks both for each text.
    pub module: naga::Module,
    /// As written, for each global variable and for each override.
    pub bindings: Vec<Option<naga::ResourceBinding>>,
    pub ids: Vec<Option<u16>>,
}

impl<'a> Sheet<'a> {
    /// `tops` and all that they reach.
    pub fn whole(
        directives: &'a Directives,
        tops: impl IntoIterator<Item = &'a Arc<Node>>,
    ) -> Self {
        let mut nodes = reach(tops, true);
        // Overrides lead, for the reason that `Order` gives.
        nodes.sort_by_key(|node| node.parsed.kind != DeclarationKind::Override);
        Self::new(directives, nodes.into_iter().map(|node| (node.content, (node, false))).collect())
    }

    /// `node`, with only the signatures of the functions that it calls. `None` if a name in that
    /// leads nowhere.
    pub fn alone(directives: &'a Directives, node: &'a Arc<Node>) -> Option<Self> {
        let (mut members, mut open) = (Members::default(), vec![(node, false)]);
        while let Some((node, is_stub)) = open.pop() {
            if members.insert(node.content, (node, is_stub)).is_some() {
                continue;
            }
            let edges =
                if is_stub { &node.edges[..node.parsed.signature().1] } else { &node.edges };
            if !(is_stub || node.is_whole) || edges.iter().any(|edge| matches!(edge, Edge::Miss(_)))
            {
                return None;
            }
            let replaced = node.replaces.iter().filter(|_| !is_stub);
            let children = edges.iter().filter_map(Edge::node).chain(replaced);
            open.extend(children.map(|child| (child, child.parsed.kind.is_callable())));
        }
        Some(Self::new(directives, members))
    }

    fn new(directives: &'a Directives, members: Members<'a>) -> Self {
        let spell = |node: &Node, text: &mut String| {
            let number = members.get_index_of(&node.content);
            number.is_some_and(|number| {
                write!(text, "{}{SUFFIX}{number}", node.written_name()).is_ok()
            })
        };
        let lines =
            directives.lines.iter().map(|line| (&line.declaration, line.fill(|_, _| false)));
        let nodes = members.values().map(|&(node, is_stub)| {
            let spell = |name, text: &mut String| match name {
                Name::Own => spell(node, text),
                Name::Use(index) => node.edges[index].node().is_some_and(|used| spell(used, text)),
                Name::Local(_) => false,
            };
            let stub = if is_stub { node.parsed.fill_stub(spell) } else { None };
            (&node.parsed.declaration, stub.unwrap_or_else(|| node.parsed.fill(spell)))
        });
        let (mut text, mut parts) = (String::new(), Vec::new());
        for (declaration, mut filled) in lines.chain(nodes) {
            let start = text.len();
            text.push_str(&std::mem::take(&mut filled.text));
            parts.push((start, declaration, filled));
        }
        Self { text, members, parts }
    }

    /// Makes a constant of an override, as a pipeline does.
    pub fn set_override(&mut self, node: &Node, value: &str) {
        let Some(number) = self.members.get_index_of(&node.content) else { return };
        let part = self.parts.len() - self.members.len() + number;
        let end = self.parts.get(part + 1).map_or(self.text.len(), |(start, ..)| *start);
        let range = self.parts[part].0..end;
        self.text.replace_range(range.clone(), &" ".repeat(range.len()));
        _ = writeln!(self.text, "const {}{SUFFIX}{number} = {value};", node.written_name());
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &'a Arc<Node>> {
        self.members.values().map(|(node, _)| *node)
    }

    /// The place among [`Self::nodes`] of the node that has this name in the sheet.
    pub fn number_of(name: Option<&str>) -> Option<usize> {
        name?.rsplit_once(SUFFIX)?.1.parse().ok()
    }

    pub fn node_named(&self, name: Option<&str>) -> Option<&'a Arc<Node>> {
        self.members.get_index(Self::number_of(name)?).map(|(_, (node, _))| *node)
    }

    /// Where a part of the sheet was written.
    pub fn locate(&self, span: naga::Span) -> Option<Span> {
        let range = span.to_range()?;
        let part =
            self.parts.partition_point(|(start, ..)| *start <= range.start).checked_sub(1)?;
        let (start, declaration, filled) = &self.parts[part];
        Some(declaration.locate(filled, range.start - start..range.end - start))
    }

    /// What to blame when naga names no place: the declaration that the sheet was made for.
    pub fn subject(&self) -> Option<Span> {
        let deepest = self.nodes().max_by_key(|node| node.depth).map(|node| node.parsed.name.span);
        deepest.or(self.parts.first().map(|(_, declaration, _)| declaration.name.span))
    }

    /// Runs some of naga, and makes a fault of its panic.
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T, Fault> {
        unwind::guard(work).map_err(|cause| {
            let message = "naga, which wgpu reads WGSL with, fails on this declaration";
            let fault = Fault::new(message).note(format!("it says: {}", wording::plain(&cause)));
            Fault { span: self.subject(), ..fault }
        })
    }

    pub fn parse(&self, capabilities: Capabilities) -> Result<Lowered<'_>, Fault> {
        use naga::front::wgsl::{Frontend, Options};

        let mut frontend = Frontend::new_with_options(Options { capabilities, ..Options::new() });
        let parsed = self.guard(|| frontend.parse(&self.text))?;
        let mut module = parsed.map_err(|error| wording::parse_fault(self, &error))?;
        let variables = module.global_variables.iter_mut().zip(0..);
        let bindings = variables.map(|((_, variable), binding)| {
            let apart = variable.binding.map(|_| naga::ResourceBinding { group: 0, binding });
            std::mem::replace(&mut variable.binding, apart)
        });
        let bindings = bindings.collect();
        let ids = module.overrides.iter_mut().map(|(_, constant)| constant.id.take()).collect();
        Ok(Lowered { sheet: self, module, bindings, ids })
    }
}

impl Lowered<'_> {
    /// naga's analysis, if the module is valid on a device with these capabilities.
    pub fn accepts(&self, capabilities: Capabilities) -> Option<ModuleInfo> {
        self.replaces_like_with_like().ok()?;
        let mut validator = Validator::new(ValidationFlags::all(), capabilities);
        self.sheet.guard(|| validator.validate(&self.module).ok()).ok()?
    }

    pub fn validate(&self) -> Result<ModuleInfo, Fault> {
        self.replaces_like_with_like()?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        let verdict = self.sheet.guard(|| validator.validate(&self.module))?;
        verdict.map_err(|error| wording::validation_fault(self, &error))
    }

    /// A call with literals could fit two signatures, so a mismatch would not always show there.
    fn replaces_like_with_like(&self) -> Result<(), Fault> {
        use naga::proc::TypeResolution::Handle;

        let signature = |node: &Node| {
            let number = self.sheet.members.get_index_of(&node.content)?;
            let mut functions = self.module.functions.iter().map(|(_, function)| function);
            let function =
                functions.find(|f| Sheet::number_of(f.name.as_deref()) == Some(number))?;
            let result = function.result.as_ref().map(|result| result.ty);
            Some(function.arguments.iter().map(|argument| Some(argument.ty)).chain([result]))
        };
        for node in self.sheet.nodes() {
            let Some(original) = &node.replaces else { continue };
            let Some((ours, theirs)) = signature(node).zip(signature(original)) else { continue };
            let is_like = |pair| match pair {
                (Some(a), Some(b)) => self.module.compare_types(&Handle(a), &Handle(b)),
                (a, b) => a == b,
            };
            if ours.clone().count() != theirs.clone().count() || !ours.zip(theirs).all(is_like) {
                let name = node.parsed.name;
                let message = format!("this replacement of `{}` has another signature", name.text);
                let original = original.parsed.name.span;
                return Err(Fault::at(name.span, message).label(original, "it must match this one"));
            }
        }
        Ok(())
    }
}
