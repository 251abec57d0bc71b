//! What depends on the device: its room, its layouts and its cache.

mod disk_cache;
pub(crate) mod fit;
mod formats;
mod handle;
pub(crate) mod layouts;
pub(crate) mod needs;
pub(crate) mod scope;
pub(crate) mod threads;

pub(crate) use handle::Device;
