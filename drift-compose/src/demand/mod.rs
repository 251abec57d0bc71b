//! Shaders with more keys than can be listed: composing one key from a table, and finding the
//! smallest condition under which a key fails.

#[cfg(feature = "reflect")]
mod program;
mod shrink;
mod stored;
mod term;

#[cfg(feature = "reflect")]
pub use program::Refusal;
pub use shrink::{Outcome, Shrinker};
pub use stored::TableComposer;
pub use term::Term;
