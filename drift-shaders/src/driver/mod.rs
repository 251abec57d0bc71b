//! Runs the stages: for a call, for a build script, for a watcher and for the command.

mod builder;
mod cache;
mod compile;
mod script;
mod session;
pub mod tool;
#[cfg(feature = "watch")]
mod watch;

pub use builder::{Build, Output};
#[cfg(feature = "watch")]
pub use watch::Watcher;
