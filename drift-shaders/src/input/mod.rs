//! What a build reads: the manifest, its libraries, their modules and the records.

mod dependency;
mod discover;
pub(crate) mod manifest;
mod project;
pub(crate) mod records;
mod walk;

pub(crate) use project::{Inputs, Project, Watched};
#[cfg(feature = "watch")]
pub(crate) use walk::folders_under;
#[cfg(feature = "analysis")]
pub(crate) use walk::is_passed_over;
pub(crate) use walk::{is_module_file, walk};
