//! The projects that an editor has open, kept up to date with its texts and with the disk.

mod checker;
mod disk;
mod event;
mod picking;
mod problems;
mod served;
mod state;

pub use event::Event;
pub use state::Workspace;
