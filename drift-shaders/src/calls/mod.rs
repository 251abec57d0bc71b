//! Makes a whole shader that calls one function, for drift-runtime's `testing`. None of it is a
//! promise.

mod catalogue;
mod harness;
mod marshal;

pub use catalogue::{Catalogue, Request};
pub use harness::{COLUMNS, COMPUTE_ENTRY, Harness, Packing};
