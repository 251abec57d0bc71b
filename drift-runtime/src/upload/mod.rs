//! Keeping records on the device, and sending only those that changed.

mod instances;
mod mirror;
mod ring;

pub use instances::{Instance, InstanceBuffer};
pub use mirror::Upload;
pub use ring::{Mark, UniformRing};
