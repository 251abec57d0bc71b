//! What depends on the device: its room, its layouts and its cache.

mod disk_cache;
pub(crate) mod fit;
mod formats;
pub(crate) mod layouts;
pub(crate) mod needs;
pub(crate) mod scope;

use disk_cache::DiskCache;
use needs::Capabilities;
use std::path::Path;

pub(crate) struct Device {
    pub raw: wgpu::Device,
    pub backend: wgpu::Backend,
    pub capabilities: Capabilities,
    pub cache: Option<DiskCache>,
}

impl Device {
    pub fn new(raw: wgpu::Device, downlevel: wgpu::DownlevelFlags, cache: Option<&Path>) -> Self {
        let capabilities =
            Capabilities { limits: raw.limits(), features: raw.features(), downlevel };
        let mut device =
            Self { backend: raw.adapter_info().backend, raw, capabilities, cache: None };
        device.cache = cache.and_then(|folder| DiskCache::open(&device, folder));
        device
    }
}
