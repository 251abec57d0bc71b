//! Runs the stages: for a call, for a build script, for a watcher and for the command.

mod builder;
mod cache;
mod compile;
mod expand;
mod generate;
mod judge;
mod script;
mod session;
mod stages;
pub mod tool;
#[cfg(feature = "watch")]
mod watch;
#[cfg(feature = "watch")]
mod watched_folders;

pub use builder::{Build, Output};
#[cfg(any(feature = "analysis", feature = "calls"))]
pub(crate) use session::Session;
#[cfg(feature = "watch")]
pub use watch::Watcher;
#[cfg(feature = "analysis")]
pub(crate) use {
    compile::{check_all, check_one},
    judge::Judge,
    watch::may_matter,
    watched_folders::WatchedFolders,
};
