//! What an editor underlines or greys.

use super::text::{Location, Position, utf16_len};
use crate::base::{Diagnostic, Excerpt, canonical};
use drift_compose::base::Offer;
use std::path::Path;

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It fails the build.
    Error,
    /// The build warns of it.
    Warning,
    /// A mistake of syntax that no variant meets, so that the build passes over it.
    Unreached,
    /// Code that no variant uses, or that the chosen one leaves out.
    Unused,
}

/// An error, a warning, or some unused code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// Where it is.
    pub location: Location,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, as `drift check` says it.
    pub message: String,
    /// The variants that have it, what explains it, and what to do.
    pub notes: Vec<String>,
    /// Other places that bear on it, each with words.
    pub related: Vec<(Location, String)>,
    pub(super) offers: Box<[Offer]>,
}

fn locate(place: &Excerpt) -> Location {
    let position = |line: usize, offset: usize| {
        let before = place.lines[..offset].rsplit('\n').next().unwrap_or_default();
        Position { line: line as u32 - 1, column: utf16_len(before) }
    };
    Location {
        path: canonical(Path::new(&place.path)),
        start: position(place.start.0, place.range.start),
        end: position(place.end.0, place.range.end),
    }
}

impl Problem {
    /// What a build of `manifest` has found. One that is in no file goes at the manifest's start.
    pub(super) fn new(diagnostic: &Diagnostic, manifest: &Path) -> Self {
        let start = Position::default();
        let top = || Location { path: manifest.to_owned(), start, end: start };
        let (first, others) = diagnostic.places.split_first().unzip();
        // `drift check` gives paths from the manifest's folder too.
        let folder = manifest
            .parent()
            .filter(|dir| dir.parent().is_some())
            .map(|dir| dir.join("").display().to_string());
        let shorten =
            |text: &str| folder.as_ref().map_or(text.to_owned(), |folder| text.replace(folder, ""));
        let label = first.map(|place| place.label.clone()).filter(|label| !label.is_empty());
        let help = diagnostic.help.as_ref().map(|help| format!("help: {help}"));
        let notes = label.iter().chain(&diagnostic.notes).chain(&help);
        let related =
            others.into_iter().flatten().map(|place| (locate(place), place.label.clone()));
        Self {
            // A file that drift made up has no path of its own.
            location: first.map(locate).filter(|at| at.path.is_absolute()).unwrap_or_else(top),
            severity: if diagnostic.is_error() { Severity::Error } else { Severity::Warning },
            message: shorten(diagnostic.message()),
            notes: notes.map(|note| shorten(note)).collect(),
            related: related.filter(|(at, _)| at.path.is_absolute()).collect(),
            offers: diagnostic.offers.clone(),
        }
    }

    pub(super) fn unused(location: Location, message: String) -> Self {
        let (notes, related, offers) = Default::default();
        Self { location, severity: Severity::Unused, message, notes, related, offers }
    }
}
