//! Values as the bytes of a uniform or storage buffer.

mod arrays;
mod glam;
mod lanes;
#[cfg(feature = "mint")]
mod mint;
mod scalars;
mod tuples;
mod value;

pub use scalars::Atomic;
pub use tuples::GpuValues;
pub use value::{BytesError, GpuType, as_bytes};
