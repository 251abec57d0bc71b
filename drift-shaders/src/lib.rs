//! The build side of drift: composes, checks and packs every variant of a WGSL shader.
//!
//! A build script needs one line:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     drift_shaders::Build::new().run()
//! }
//! ```
//!
//! It reads the `drift.toml` beside `Cargo.toml`, and leaves a table and its Rust for
//! `drift_runtime::include_shaders!` to embed.
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `snapshot` | `assert_snapshots!`, which pins what a build generates |
//! | `watch` | `Build::watch`, which builds again when a file is saved |

mod builder;
mod cache;
mod compile;
mod compose;
mod diagnostic;
mod discover;
mod emit;
mod files;
mod job;
mod limits;
mod manifest;
mod memo;
mod modules;
mod pack;
mod progress;
mod project;
mod records;
mod report;
mod script;
#[cfg(feature = "snapshot")]
#[doc(hidden)]
pub mod snapshot;
mod sources;
mod syntax;
#[doc(hidden)]
pub mod tool;
mod unwind;
mod variants;
mod verify;
#[cfg(feature = "watch")]
mod watch;

pub use builder::{Build, Output};
pub use diagnostic::{Diagnostic, Error};
#[cfg(feature = "watch")]
pub use watch::Watcher;
