//! A device, with all that is learnt of it once.

use super::browser::Browser;
use super::disk_cache::DiskCache;
use super::needs::Capabilities;
use super::scope;
use super::second::{Opener, SecondDevice};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) struct Device {
    pub raw: wgpu::Device,
    pub backend: wgpu::Backend,
    pub capabilities: Capabilities,
    pub cache: Option<DiskCache>,
    pub browser: Option<Browser>,
    pub second: Option<SecondDevice>,
}

impl Device {
    pub fn new(
        adapter: wgpu::Adapter,
        raw: wgpu::Device,
        cache: Option<&Path>,
        second: Option<Opener>,
        is_lost: Arc<AtomicBool>,
    ) -> Self {
        let backend = raw.adapter_info().backend;
        let capabilities = Capabilities::new(adapter, &raw, backend);
        let cache = cache.and_then(|folder| DiskCache::open(&raw, folder, is_lost));
        let second = second.filter(|_| backend == wgpu::Backend::Gl).and_then(SecondDevice::spawn);
        Self { browser: Browser::of(&raw), second, raw, backend, capabilities, cache }
    }

    /// As [`scope::catch_now`].
    pub fn catch_now<T>(&self, create: impl FnOnce() -> T) -> Result<T, String> {
        scope::catch_now(&self.raw, self.backend, create)
    }
}
