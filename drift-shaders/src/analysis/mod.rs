//! What an editor asks of shaders, for `drift lsp`. It knows nothing of that protocol, and none of it
//! is a promise.
//!
//! Errors, warnings and unused code come from the build itself, run on the editor's unsaved texts.
//! Names and types must be known in branches that are off and in text that does not parse, so they
//! come from an index, over the build's own lexer, parser and rules for paths.

// Each uses only those before it in this order: text, index, pick, problem, checked, unused,
// queries, workspace.
mod checked;
mod index;
mod pick;
mod problem;
mod queries;
mod text;
mod unused;
mod workspace;

pub use crate::base::canonical;
pub use pick::Pick;
pub use problem::{Problem, Severity};
pub use queries::{
    Call, Cursor, Fix, Heading, Hover, Kind, Paragraph, ShaderChoices, Signature, Suggestion,
};
pub use text::{Edit, Location, Position};
pub use workspace::{Event, Workspace};

/// The stack that a thread needs to use a [`Workspace`].
pub const STACK_BYTES: usize = crate::base::limits::STACK_BYTES;
