//! What a file or a workspace declares.

use super::cursor::Cursor;
use super::suggestion::Kind;
use crate::analysis::index::{Form, ManifestIndex, Mention, Snapshot};
use crate::analysis::text::Location;
use drift_compose::base::{FileId, Span};

/// One declaration in an outline.
#[derive(Clone, Debug)]
pub struct Heading {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// The condition that it is under, or else its signature.
    pub detail: String,
    /// All of it.
    pub whole: Location,
    /// Where its name is.
    pub name_at: Location,
    /// A struct's members.
    pub members: Vec<Self>,
}

impl Snapshot {
    fn heading(&self, form: Form<'_>) -> Heading {
        let (kind, condition) = (Kind::of(form), form.file.branching.condition(form.branch()));
        let members = form.fields().filter(|_| kind == Kind::Struct);
        Heading {
            name: form.name().str().into(),
            kind,
            detail: condition
                .map_or_else(|| form.signature(), |condition| format!("when {condition}")),
            whole: self.locate(form.span()),
            name_at: self.locate(form.name().span),
            members: members.map(|member| self.heading(member)).collect(),
        }
    }

    fn manifest_outline(&self, id: FileId, manifest: &ManifestIndex) -> Vec<Heading> {
        let headings =
            manifest.entries.iter().filter(|entry| !entry.text.is_empty()).filter_map(|entry| {
                let (kind, detail) = match entry.mention {
                    Mention::Feature => (Kind::Feature, "feature"),
                    Mention::Define => (Kind::Constant, "define"),
                    Mention::Shader => (Kind::Module, "shader"),
                    Mention::Group => (Kind::Module, "group"),
                    _ => return None,
                };
                let detail = entry
                    .owner
                    .as_ref()
                    .map_or(detail.into(), |owner| format!("{detail} of {owner}"));
                let name_at = self.locate(Span::new(id, entry.range.clone()));
                Some(Heading {
                    name: entry.text.to_string(),
                    kind,
                    detail,
                    whole: name_at.clone(),
                    name_at,
                    members: Vec::new(),
                })
            });
        headings.collect()
    }

    /// What a module or a manifest declares in any branch, in order.
    fn outline(&self, id: FileId) -> Vec<Heading> {
        let Some(file) = self.file(id) else {
            let manifest = self.manifests().find(|(other, _)| *other == id);
            return manifest
                .map_or_else(Vec::new, |(_, manifest)| self.manifest_outline(id, manifest));
        };
        let items = file.item_names().flat_map(|name| file.items(name));
        let mut headings =
            Vec::from_iter(items.map(|(view, node)| self.heading(Form { file, view, node })));
        headings.sort_by_key(|heading| heading.name_at.start);
        headings
    }

    /// The declarations whose names have the letters of `query` in its order, in either case.
    pub(in crate::analysis) fn search(&self, query: &str) -> Vec<Heading> {
        let query = query.to_lowercase();
        let matches = |heading: &Heading| {
            let mut letters = heading.name.chars().flat_map(char::to_lowercase);
            heading.name_at.path.is_absolute()
                && query.chars().all(|wanted| letters.any(|letter| letter == wanted))
        };
        let ids = self
            .files_where(|_| true)
            .map(|file| file.id)
            .chain(self.manifests().map(|(id, _)| id));
        ids.flat_map(|id| self.outline(id)).filter(matches).collect()
    }
}

impl Cursor<'_> {
    /// What its file declares in any branch, in order.
    pub fn outline(&self) -> Vec<Heading> {
        self.snapshot.outline(self.id)
    }
}
