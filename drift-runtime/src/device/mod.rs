//! What depends on the device: its room, its layouts and its cache.

#[cfg_attr(not(all(target_family = "wasm", target_os = "unknown")), path = "no_browser.rs")]
pub(crate) mod browser;
mod disk_cache;
pub(crate) mod fit;
mod formats;
mod handle;
pub(crate) mod layouts;
pub(crate) mod needs;
pub(crate) mod scope;
pub(crate) mod second;
pub(crate) mod threads;

pub(crate) use handle::Device;
