//! What each name means, in every branch at once and in text that does not parse.
//!
//! A build reads one variant's tokens at a time, and stops at what is broken. This gives the same
//! lexer, parser and rules for paths all of a file's branches together, with their brackets mended.
//! It finds no faults but those of grammar: all others come from the build.

mod branching;
pub(super) mod builtins;
mod file;
mod infer;
mod lookup;
mod manifest;
mod mend;
mod occurrences;
mod regions;
mod rust;
mod snapshot;
mod symbol;
mod types;
mod view;

pub(super) use file::File;
pub(super) use lookup::Site;
pub(super) use manifest::{ManifestIndex, Mention};
pub(super) use occurrences::Occurrence;
pub(super) use regions::{Region, import_segments};
pub(super) use snapshot::Snapshot;
pub(super) use symbol::{Form, Symbol};
pub(super) use types::Type;
pub(super) use view::locals_at;
