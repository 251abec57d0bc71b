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
mod sources;
mod syntax;
#[doc(hidden)]
pub mod tool;
mod unwind;
mod variants;
mod verify;

pub use builder::{Build, Output};
pub use diagnostic::{Diagnostic, Error};
