//! What every stage of a build shares: its files, its errors, its limits and its progress.

mod diagnostic;
mod error;
mod excerpt;
pub(crate) mod files;
pub(crate) mod limits;
pub(crate) mod parallel;
mod progress;
mod render;
mod sources;
pub(crate) mod unwind;

pub use diagnostic::Diagnostic;
pub use error::Error;
#[cfg(feature = "analysis")]
pub(crate) use excerpt::Excerpt;
pub(crate) use progress::Progress;
#[cfg(feature = "analysis")]
pub(crate) use sources::Unsaved;
pub use sources::canonical;
pub(crate) use sources::{Source, Sources};
