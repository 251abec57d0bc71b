//! A device, with all that is learnt of it once.

use super::disk_cache::DiskCache;
use super::needs::Capabilities;
use super::scope;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) struct Device {
    pub raw: wgpu::Device,
    pub backend: wgpu::Backend,
    pub capabilities: Capabilities,
    pub cache: Option<DiskCache>,
}

impl Device {
    pub fn new(
        adapter: wgpu::Adapter,
        raw: wgpu::Device,
        cache: Option<&Path>,
        is_lost: Arc<AtomicBool>,
    ) -> Self {
        let backend = raw.adapter_info().backend;
        let capabilities = Capabilities::new(adapter, &raw, backend);
        let cache = cache.and_then(|folder| DiskCache::open(&raw, folder, is_lost));
        Self { raw, backend, capabilities, cache }
    }

    /// As [`scope::catch_now`].
    pub fn catch_now<T>(&self, create: impl FnOnce() -> T) -> Result<T, String> {
        scope::catch_now(&self.raw, self.backend, create)
    }
}
