//! The compiler, through its public API.

mod files;
mod tables;
mod tree;
