//! What there is to say of the word and the line under the cursor.

use super::cursor::Cursor;
use super::layout::Layout;
use crate::analysis::index::{Form, Occurrence, Site, Symbol, Type, builtins};
use crate::analysis::text::Location;
use drift_compose::syntax::NodeKind;

/// More declarations than this of one name are too many to read.
const MOST_FORMS: usize = 6;

/// One part of a [`Hover`].
#[derive(Clone, Debug, PartialEq)]
pub enum Paragraph {
    /// Some code, after the name of its language.
    Code(&'static str, String),
    /// Sentences, with any names in backticks.
    Prose(String),
}

/// What is shown at a place.
#[derive(Clone, Debug)]
pub struct Hover {
    /// The word that it is about, if it is about one.
    pub word: Option<Location>,
    /// There is at least one.
    pub paragraphs: Vec<Paragraph>,
}

fn when(features: &str) -> String {
    if features.is_empty() { String::new() } else { format!(", when {features}") }
}

impl Cursor<'_> {
    /// The declarations of the name here, and the variants that have its line.
    pub fn hover(&self) -> Option<Hover> {
        let origin = self.occurrence();
        let mut paragraphs = origin.as_ref().map_or_else(Vec::new, |origin| self.describe(origin));
        let word = origin
            .filter(|_| !paragraphs.is_empty())
            .map(|origin| self.snapshot.locate(origin.span));
        paragraphs.extend(self.key_description().map(|words| Paragraph::Prose(words.into())));
        paragraphs.extend(self.liveness().into_iter().map(Paragraph::Prose));
        paragraphs.retain(|paragraph| *paragraph != Paragraph::Prose(String::new()));
        (!paragraphs.is_empty()).then_some(Hover { word, paragraphs })
    }

    fn describe(&self, origin: &Occurrence) -> Vec<Paragraph> {
        let (snapshot, mut found) = (self.snapshot, Vec::new());
        let mut forms =
            Vec::from_iter(origin.symbols.iter().flat_map(|symbol| snapshot.forms(symbol)));
        if let Some(file) = self.file() {
            let from = file.branching.at(origin.span.start as usize);
            forms.retain(|form| {
                form.file.id != file.id || !file.branching.exclude(form.branch(), from)
            });
        }
        forms
            .into_iter()
            .take(MOST_FORMS)
            .for_each(|form| self.describe_form(form, origin, &mut found));
        for symbol in &origin.symbols {
            match symbol {
                Symbol::Builtin(name) if builtins::named(name).is_none() => {
                    let spelt = Type::spelt(name).map_or(name.to_string(), |ty| ty.to_string());
                    found.push(Paragraph::Code("wgsl", spelt));
                    found.push(Paragraph::Prose("Part of WGSL.".into()));
                }
                Symbol::Builtin(name) => {
                    found.extend(builtins::named(name).into_iter().flat_map(|function| {
                        [
                            Paragraph::Code("wgsl", function.signature()),
                            Paragraph::Prose(function.comment.into()),
                        ]
                    }))
                }
                Symbol::Module(id) => {
                    let module = snapshot.project.modules().get(*id);
                    found.push(Paragraph::Prose(format!(
                        "The module `{}`, in `{}`.",
                        module.name, module.place.manifest_path
                    )));
                }
                Symbol::Switch(name) | Symbol::Value(name, _) => {
                    let places = snapshot.declarations(symbol, origin.span);
                    for span in places.iter().take(MOST_FORMS) {
                        let (source, language) = (
                            snapshot.source(span.file),
                            if snapshot.file(span.file).is_some() { "wgsl" } else { "toml" },
                        );
                        let line = source.line_around(span.start as usize);
                        let comments = source.text[..line.start]
                            .lines()
                            .rev()
                            .take_while(|line| language == "toml" && line.starts_with('#'));
                        let start = line.start - comments.map(|line| line.len() + 1).sum::<usize>();
                        found.push(Paragraph::Code(
                            language,
                            source.text[start..line.end].trim().into(),
                        ));
                    }
                    let shaders = snapshot.project.manifest.shaders.iter().filter(|shader| {
                        shader.features.iter().any(|spec| spec.feature.name == *name)
                    });
                    let names =
                        Vec::from_iter(shaders.map(|shader| format!("`{}`", shader.name.value)));
                    found.extend(
                        (!names.is_empty()).then(|| {
                            Paragraph::Prose(format!("A feature of {}.", names.join(", ")))
                        }),
                    );
                    found.extend(
                        places
                            .is_empty()
                            .then(|| Paragraph::Prose(format!("`{name}` is declared nowhere."))),
                    );
                }
                _ => {}
            }
        }
        // A swizzle has a type and no declaration.
        let site = self.file().and_then(|file| Site::all(file, origin.span.start as usize).next());
        if let Some(site) = site.filter(|site| {
            found.is_empty() && site.view.tree.text(site.token.wrapping_sub(1)) == "."
        }) {
            let (mut inference, word) = (snapshot.inference(), snapshot.text(origin.span));
            let bases = inference.of_base(Site { token: site.token - 1, ..site });
            found.extend(
                inference
                    .of_access(&bases, word)
                    .iter()
                    .map(|ty| Paragraph::Code("wgsl", format!("{word}: {ty}"))),
            );
        }
        found
    }

    fn describe_form(&self, form: Form<'_>, origin: &Occurrence, found: &mut Vec<Paragraph>) {
        let signature = self.snapshot.inference().signature(form);
        let name = form.name();
        match form.node.kind {
            NodeKind::Struct => {
                let layouts = self.layouts(form);
                found.extend(layouts.is_empty().then(|| struct_text(form, None)));
                for (features, layout) in &layouts {
                    let tail =
                        if layout.is_open { " with one element of its last member" } else { "" };
                    found.push(struct_text(form, Some(layout)));
                    found.push(Paragraph::Prose(format!(
                        "Size {} bytes{tail}, alignment {}{}.",
                        layout.size,
                        layout.alignment,
                        when(features)
                    )));
                }
            }
            NodeKind::Member => {
                found.push(Paragraph::Code("wgsl", signature));
                let owner = Form {
                    node: form.view.nodes_around(form.node.range.start).next().unwrap_or(form.node),
                    ..form
                };
                let layouts = self.layouts(owner);
                let mut places = Vec::from_iter(layouts.iter().filter_map(|(features, layout)| {
                    let (_, offset, size) =
                        layout.members.iter().find(|(member, ..)| name.is(member))?;
                    Some((features.as_str(), (offset, size)))
                }));
                places.dedup_by_key(|(_, place)| *place);
                for (features, (offset, size)) in &places {
                    let when = when(if places.len() > 1 { features } else { "" });
                    found.push(Paragraph::Prose(format!(
                        "Offset {offset} and size {size} in `{}`{when}.",
                        owner.name().text
                    )));
                }
            }
            _ => found.push(Paragraph::Code("wgsl", signature)),
        }
        let module = (form.file.id != self.id).then(|| format!(" in `{}`", form.file.module.name));
        let condition =
            form.file.branching.condition(form.branch()).filter(|_| name.span != origin.span);
        let place = String::from_iter(
            module.into_iter().chain(condition.map(|condition| format!(" when `{condition}`"))),
        );
        found.push(Paragraph::Prose(form.comment()));
        found.extend((!place.is_empty()).then(|| Paragraph::Prose(format!("Declared{place}."))));
    }
}

/// A struct with its members: all of them, or those of one layout with their places.
fn struct_text(form: Form<'_>, layout: Option<&Layout>) -> Paragraph {
    let mut text = format!("{} {{\n", form.signature());
    match layout {
        None => text.extend(form.fields().map(|member| format!("    {},\n", member.signature()))),
        Some(layout) => text.extend(layout.members.iter().map(|(name, offset, size)| {
            let mut forms = Vec::from_iter(
                form.fields().filter(|member| member.name().is(name)).map(Form::signature),
            );
            forms.dedup();
            // Which of several forms this variant has, the layout does not say.
            let member = if forms.len() == 1 { &forms[0] } else { name };
            format!("    {member}, // offset {offset}, size {size}\n")
        })),
    }
    Paragraph::Code("wgsl", text + "}")
}
