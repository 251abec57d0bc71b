//! Writes the Rust that users include: keys, groups and entry points, beside the embedded table.
//!
//! The text must build anywhere: through `include!` or as a module's file, and under any lints. So
//! it has no inner attributes, spells every path from `::core` or `::drift_runtime`, and gives each
//! item its own `allow`.

#[cfg(feature = "analysis")]
mod clashes;
mod constants;
mod constructors;
mod enums;
mod file;
mod groups;
mod input;
mod keys;
mod library_records;
mod names;
mod records;
#[cfg(test)]
mod tests;

#[cfg(feature = "analysis")]
pub(crate) use clashes::clash_in_rust;
pub(crate) use file::rust;
pub(crate) use input::{Input, LibraryKey, LibraryRecords, RUST_FILE, TABLE_FILE};
