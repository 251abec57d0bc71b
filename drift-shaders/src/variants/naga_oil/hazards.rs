//! Finds the WGSL that would mean something else after a trip through naga_oil and naga's writer.

use super::imports::Imports;
use drift_compose::base::{Fault, FileId, Name, NameSet, Span};
use drift_compose::link::ComposedShader;
use drift_compose::syntax::{Token, TokenKind, group};

/// Something that the trip does not survive, in any branch of a file.
struct Hazard {
    fault: Fault,
    file: FileId,
    /// The top-level declaration that has it, unless it bears on whatever the file supplies.
    owner: Option<Name>,
    /// Whether the trip changes it in silence. Any other makes naga_oil or the writer fail.
    is_silent: bool,
}

pub(super) struct Hazards(Vec<Hazard>);

impl Hazards {
    pub fn of(imports: &Imports<'_>) -> Self {
        let modules = || imports.files().map(|file| imports.project.modules().get(file));
        let overrides = NameSet::from_iter(modules().flat_map(|module| &module.overrides).cloned());
        let mut found = Vec::new();
        for module in modules() {
            let tokens = group(&Vec::from_iter(module.document.code().flatten().cloned()));
            top_level_items(&tokens).for_each(|item| scan(item, &overrides, &mut found));
        }
        Self(found)
    }

    /// The faults of those that have changed the meaning of `text`.
    pub fn in_text(&self, text: &ComposedShader) -> Vec<Fault> {
        let is_in_text = |hazard: &&Hazard| {
            let mut own = text.decls.iter().filter(|decl| decl.declaration.file() == hazard.file);
            hazard.is_silent
                && own.any(|decl| {
                    hazard.owner.as_ref().is_none_or(|owner| owner == decl.written_name())
                })
        };
        self.0.iter().filter(is_in_text).map(|hazard| hazard.fault.clone()).collect()
    }

    /// What may have caused a `failure` of naga_oil or the writer that is about no place in the
    /// source. Any other failure speaks for itself.
    pub fn explaining(&self, failure: Fault) -> Vec<Fault> {
        match self.0.is_empty() || failure.kind.is_nagas() {
            true => vec![failure],
            false => self.0.iter().map(|hazard| hazard.fault.clone()).collect(),
        }
    }
}

/// Cuts the code of all branches where a top-level item seems to end.
fn top_level_items(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let mut braces = 0usize;
    tokens.split_inclusive(move |token| {
        match token.str() {
            "fn" | "struct" => braces = 0,
            "{" => braces += 1,
            "}" => braces = braces.saturating_sub(1),
            _ => {}
        }
        braces == 0 && (token.is("}") || token.is(";"))
    })
}

fn scan(item: &[Token], overrides: &NameSet, found: &mut Vec<Hazard>) {
    let text = |at: usize| item.get(at).map_or("", Token::str);
    let keyword =
        item.iter().position(|token| matches!(token.str(), "fn" | "struct" | "var" | "override"));
    let after_list = |at: usize| match text(at) {
        "<" => item[at..].iter().position(|token| token.is(">")).map_or(at, |len| at + len + 1),
        "fn" => at + 1,
        _ => at,
    };
    let owner =
        keyword.map(|keyword| text(after_list(keyword + 1))).filter(|name| !name.contains("::"));
    let mut add = |span: Span, what: &str, why: &str, is_silent| {
        let fault = Fault::at(span, format!("naga_oil cannot compose {what}")).note(why);
        let fault = fault.help("let drift compose this shader: remove its `composer`");
        found.push(Hazard { fault, file: span.file, owner: owner.map(Name::from), is_silent });
    };

    let is_value = keyword.is_some_and(|keyword| matches!(text(keyword), "var" | "override"));
    let (mut lists, mut in_size, mut initializer) = (0usize, 0usize, None);
    for (at, token) in item.iter().enumerate() {
        let is_attribute = text(at.wrapping_sub(1)) == "@";
        match (token.kind, token.str()) {
            (TokenKind::TemplateOpen, _) => lists += 1,
            (TokenKind::TemplateClose, _) => lists = lists.saturating_sub(1),
            (_, "(") if in_size > 0 || text(at.wrapping_sub(1)) == "workgroup_size" => in_size += 1,
            (_, ")") => in_size = in_size.saturating_sub(1),
            (_, "=") if is_value => initializer = Some(&item[at + 1..]),
            (_, word @ ("size" | "align")) if is_attribute => {
                add(
                    token.span,
                    &format!("`@{word}`"),
                    "naga's writer drops it, which changes the struct's layout",
                    true,
                );
            }
            (_, "early_depth_test") if is_attribute => {
                add(token.span, "`@early_depth_test`", "naga's writer drops it", true)
            }
            (_, "diagnostic") => add(
                token.span,
                "a `diagnostic` filter",
                "it drops the filter, which a browser may need",
                true,
            ),
            (_, "auto") if text(at.wrapping_sub(2)) == "binding" => {
                add(
                    token.span,
                    "`@binding(auto)`",
                    "its numbers would differ from variant to variant",
                    true,
                );
            }
            (_, "ray_query") => add(token.span, "a ray query", "naga's writer fails on one", false),
            (_, name)
                if overrides.contains(name.rsplit("::").next().unwrap_or(name))
                    && text(at.wrapping_sub(1)) != "." =>
            {
                if in_size > 0 {
                    add(
                        token.span,
                        &format!("the override `{name}` in `@workgroup_size`"),
                        "naga's writer makes that size 1",
                        true,
                    );
                } else if lists > 0 {
                    add(
                        token.span,
                        &format!("the override `{name}` in the length of an array"),
                        "it loses track of that length",
                        true,
                    );
                } else if initializer.is_some_and(|value| value.len() > 2) {
                    add(
                        token.span,
                        &format!("an initial value that is computed from the override `{name}`"),
                        "naga's writer fails on one",
                        false,
                    );
                }
            }
            _ => {}
        }
    }
}
