//! wgpu's pipeline cache, kept in a file.

use super::scope;
use crate::lock::lock;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

/// The file is this, a little-endian CRC-32 of the rest, then wgpu's data. wgpu checks the adapter
/// and the driver, but hands damaged data to the driver.
const MAGIC: &[u8; 8] = b"DRIFTPC1";

pub(crate) struct DiskCache {
    pub raw: wgpu::PipelineCache,
    /// How many bytes wgpu accepted from the file.
    pub loaded: usize,
    path: PathBuf,
    /// The checksum of what the file is known to hold.
    saved: Mutex<Option<u32>>,
    /// What a lost device reports must not replace a good file.
    is_lost: Arc<AtomicBool>,
}

impl DiskCache {
    /// `None` if the backend has no cache.
    pub fn open(device: &wgpu::Device, folder: &Path, is_lost: Arc<AtomicBool>) -> Option<Self> {
        if !device.features().contains(wgpu::Features::PIPELINE_CACHE) {
            log::info!("there is no disk cache: the device lacks `Features::PIPELINE_CACHE`");
            return None;
        }
        let path = folder.join(wgpu::util::pipeline_cache_key(&device.adapter_info())?);
        let file = std::fs::read(&path).ok();
        let restored = file.as_deref().and_then(|file| {
            let data = unseal(file).ok_or_else(|| "it is damaged".to_owned());
            let restored = data.and_then(|data| Ok((create(device, Some(data))?, data)));
            restored.inspect_err(|cause| log::warn!("ignoring {}: {cause}", path.display())).ok()
        });
        let (raw, data) = match restored {
            Some((raw, data)) => (raw, Some(data)),
            None => (create(device, None).ok()?, None),
        };
        Some(Self {
            raw,
            loaded: data.map_or(0, <[u8]>::len),
            path,
            saved: Mutex::new(data.map(crc32fast::hash)),
            is_lost,
        })
    }

    pub fn save(&self) -> std::io::Result<()> {
        if self.is_lost.load(Ordering::Acquire) {
            return Ok(());
        }
        let Some(data) = self.raw.get_data() else { return Ok(()) };
        let checksum = crc32fast::hash(&data);
        let mut saved = lock(&self.saved);
        if *saved != Some(checksum) {
            let file = [&MAGIC[..], &checksum.to_le_bytes(), &data].concat();
            crate::file::replace(&self.path, &file)?;
            *saved = Some(checksum);
        }
        Ok(())
    }
}

impl Drop for DiskCache {
    fn drop(&mut self) {
        if let Err(error) = self.save() {
            log::warn!("cannot save {}: {error}", self.path.display());
        }
    }
}

fn unseal(file: &[u8]) -> Option<&[u8]> {
    let (checksum, data) = file.strip_prefix(MAGIC)?.split_first_chunk()?;
    (u32::from_le_bytes(*checksum) == crc32fast::hash(data)).then_some(data)
}

#[expect(unsafe_code, reason = "wgpu has no safe way to make a pipeline cache")]
fn create(device: &wgpu::Device, data: Option<&[u8]>) -> Result<wgpu::PipelineCache, String> {
    // No fallback, so that a refusal is seen: a refused cache fails every pipeline that uses it.
    let descriptor = wgpu::PipelineCacheDescriptor { label: Some("drift"), data, fallback: false };
    // SAFETY: wgpu requires that `data` came from `PipelineCache::get_data`. `save` writes nothing
    // else, replaces the file whole, and seals it with the checksum that `unseal` has verified.
    scope::catch_now(device, device.adapter_info().backend, || unsafe {
        device.create_pipeline_cache(&descriptor)
    })
}
