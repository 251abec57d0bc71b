//! Buffers that know their records.

pub(crate) mod bytes;
pub(crate) mod known;
mod options;
mod readback;
mod source;
mod typed;

pub use options::BufferOptions;
pub use readback::Readback;
pub use source::BufferSource;
pub use typed::{StorageBuffer, TypedBuffer, UniformBuffer};
