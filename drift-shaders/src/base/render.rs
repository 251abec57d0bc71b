//! Shows a diagnostic to a person, or to an editor.

use super::diagnostic::Diagnostic;
use super::excerpt::Excerpt;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::json;
use std::fmt;

impl Diagnostic {
    /// The text of `Display`, with ANSI colours.
    pub fn to_ansi(&self) -> String {
        text(self, true)
    }

    /// One line of JSON, in the format that `docs/command-line.md` gives.
    pub fn to_json(&self) -> String {
        json(self)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text(self, false))
    }
}

fn text(diagnostic: &Diagnostic, coloured: bool) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(diagnostic.message()));

    // Places on the same lines are drawn in one snippet.
    let same_lines =
        |a: &Excerpt, b: &Excerpt| (&a.path, a.start.0, a.end.0) == (&b.path, b.start.0, b.end.0);
    let places = &diagnostic.places;
    for (index, first) in places.iter().enumerate() {
        if places[..index].iter().any(|earlier| same_lines(earlier, first)) {
            continue;
        }
        let here = places.iter().enumerate().filter(|(_, place)| same_lines(first, place));
        let annotations = here.map(|(index, place)| {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            kind.span(place.range.clone()).label((!place.label.is_empty()).then_some(&place.label))
        });
        let snippet = Snippet::source(&first.lines).path(&first.path).line_start(first.start.0);
        group = group.element(snippet.annotations(annotations));
    }

    for note in &diagnostic.notes {
        group = group.element(Level::NOTE.no_name().message(note));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(help));
    }
    if coloured { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}

fn json(diagnostic: &Diagnostic) -> String {
    let primary = diagnostic.places.first();
    let spans = diagnostic.places.iter().map(|place| {
        json!({
            "file": place.path,
            "line": place.start.0,
            "column": place.start.1,
            "end_line": place.end.0,
            "end_column": place.end.1,
            "label": place.label,
        })
    });
    json!({
        "level": if diagnostic.is_error() { "error" } else { "warning" },
        "message": diagnostic.message(),
        "file": primary.map(|place| &place.path),
        "line": primary.map(|place| place.start.0),
        "column": primary.map(|place| place.start.1),
        "spans": spans.collect::<Vec<_>>(),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
        "rendered": text(diagnostic, false),
    })
    .to_string()
}
