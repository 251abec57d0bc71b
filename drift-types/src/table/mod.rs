//! The table: every variant of a manifest's shaders, as `drift-shaders` writes it and
//! `drift-runtime` reads it.
//!
//! This module is the private vocabulary of those two crates. The *bytes* of a table are stable
//! (`docs/formats.md`); these Rust types are not.

mod codec;
mod contents;
mod deltas;
mod features;
mod layout;
mod limits;
mod needs;
mod slot_needs;
mod solve;
mod source_map;
mod sources;
mod usage;
mod verify;

pub use codec::{FORMAT_VERSION, TableError};
pub use contents::{
    Coverage, Entry, Group, Interface, Item, NamedGroup, OnDemand, Program, Programs, Shader,
    Table, join_declarations,
};
pub use features::{
    Comparison, Condition, Feature, FeatureSet, Key, KeyError, Meanings, Rule, Values, holds,
    mask_of,
};
pub use layout::{GroupLayout, LayoutConflict, LayoutEntry, Separation};
pub use limits::Limit;
pub use needs::Needs;
pub use slot_needs::ADAPTER_FORMATS;
pub use solve::{Solver, Unsolved, last_key, scattered_key};
pub use source_map::{Mark, SourceMap, offset_at};
pub use sources::{Constant, Sources, StoredModule, StoredRoot};
pub use usage::{USAGE_HEADER, USAGE_VERSION, read_usage};
