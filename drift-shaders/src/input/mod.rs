//! What a build reads: the manifest, its libraries, their modules and the records.

mod discover;
pub(crate) mod manifest;
mod project;
pub(crate) mod records;

#[cfg(feature = "watch")]
pub(crate) use discover::folders_under;
pub(crate) use discover::is_module_file;
pub(crate) use project::{Inputs, Project, Watched};
