//! A buffer's bytes, with wgpu's errors as values. Typed buffers share this code.

use crate::device::scope;
use crate::error::Error;
use wgpu::{BufferUsages, COPY_BUFFER_ALIGNMENT as WORD};

/// Hands over some bytes in pieces, each with its offset.
pub(crate) type Pieces<'a> = &'a dyn Fn(&mut dyn FnMut(usize, &[u8]));

/// Work that the queue has taken, with its index where there is one to wait for.
pub(crate) struct Submitted(pub Option<wgpu::SubmissionIndex>);

/// A buffer's device and name.
#[derive(Clone, Debug)]
pub(crate) struct Owner {
    pub device: wgpu::Device,
    pub backend: wgpu::Backend,
    pub label: String,
}

impl Owner {
    pub fn new(device: &wgpu::Device, label: String) -> Self {
        Self { device: device.clone(), backend: device.adapter_info().backend, label }
    }

    /// The error for a request that is wrong.
    pub fn refusal(&self, cause: String) -> Error {
        Error::Buffer { label: self.label.clone(), cause }
    }

    /// The error for something that wgpu has failed to do.
    pub fn failure(&self, cause: String) -> Error {
        if self.is_lost() { Error::DeviceLost } else { self.refusal(cause) }
    }

    /// wgpu tells only its callback that a device is lost, but a buffer that is made on one has no
    /// memory.
    fn is_lost(&self) -> bool {
        let probe = || self.allocate(BufferUsages::COPY_SRC, WORD, true).get_mapped_range_mut(..);
        scope::catch_now(&self.device, self.backend, || probe().is_ok()) == Ok(false)
    }

    /// Runs `work`, which gives `None` if wgpu has refused it.
    pub fn attempt<T>(&self, work: impl FnOnce() -> Option<T>) -> Result<T, Error> {
        let done = scope::catch_now(&self.device, self.backend, work);
        let done = done.and_then(|value| value.ok_or_else(|| "wgpu gave no memory for it".into()));
        done.map_err(|cause| self.failure(cause))
    }

    pub fn allocate(&self, usage: BufferUsages, size: u64, is_mapped: bool) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(&self.label),
            size,
            usage,
            mapped_at_creation: is_mapped,
        })
    }

    /// A buffer that starts with `contents`, and has zeroes after them.
    pub fn create(
        &self,
        usage: BufferUsages,
        size: u128,
        contents: Option<Pieces<'_>>,
    ) -> Result<wgpu::Buffer, Error> {
        let limit = self.device.limits().max_buffer_size;
        let size = u64::try_from(size).ok().filter(|&size| size <= limit).ok_or_else(|| {
            Error::DoesNotFit {
                what: format!("the buffer `{}`", self.label),
                cause: format!("`max_buffer_size` is {limit} and it needs {size}"),
            }
        })?;
        self.attempt(|| {
            let buffer = self.allocate(usage, size, contents.is_some());
            if let Some(contents) = contents {
                let mut view = buffer.get_mapped_range_mut(..).ok()?;
                contents(&mut |at, piece| view.slice(at..at + piece.len()).copy_from_slice(piece));
                drop(view);
                buffer.unmap();
            }
            (contents.is_some() || !self.is_lost()).then_some(buffer)
        })
    }

    /// Writes `len` bytes at `offset`, which are both even.
    pub fn write(
        &self,
        queue: &wgpu::Queue,
        buffer: &wgpu::Buffer,
        (offset, len): (u64, u64),
        contents: Pieces<'_>,
    ) -> Result<(), Error> {
        let Some(size) = wgpu::BufferSize::new(len) else { return Ok(()) };
        self.attempt(|| {
            if offset.is_multiple_of(WORD) && len.is_multiple_of(WORD) {
                let mut view = queue.write_buffer_with(buffer, offset, size)?;
                contents(&mut |at, piece| view.slice(at..at + piece.len()).copy_from_slice(piece));
                return Some(());
            }
            let mut bytes = Vec::new();
            contents(&mut |_, piece| bytes.extend_from_slice(piece));
            let (head, rest) = bytes.split_at((offset % WORD) as usize);
            let (words, tail) = rest.split_at(rest.len() - rest.len() % WORD as usize);
            if !words.is_empty() {
                queue.write_buffer(buffer, offset + head.len() as u64, words);
            }
            for (at, half) in [(offset, head), (offset + len - tail.len() as u64, tail)] {
                if !half.is_empty() {
                    self.write_half(queue, buffer, at, half);
                }
            }
            Some(())
        })
    }

    /// Writes one `f16` and leaves the other half of its word alone. A copy from a texture is the
    /// only command that can.
    fn write_half(&self, queue: &wgpu::Queue, buffer: &wgpu::Buffer, offset: u64, half: &[u8]) {
        let texel = self.device.create_texture(&wgpu::TextureDescriptor {
            format: wgpu::TextureFormat::R16Uint,
            usage: wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST,
            ..crate::version::plain_texture(wgpu::TextureViewDimension::D2)
        });
        queue.write_texture(texel.as_image_copy(), half, Default::default(), texel.size());
        let layout = wgpu::TexelCopyBufferLayout { offset, ..Default::default() };
        self.submit(queue, |encoder| {
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texel.as_image_copy(), target, texel.size());
        });
    }

    /// Submits the commands that `record` encodes, unless wgpu refuses them.
    pub fn submit(
        &self,
        queue: &wgpu::Queue,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Option<Submitted> {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some(&self.label) };
        let mut encoder = self.device.create_command_encoder(&descriptor);
        record(&mut encoder);
        let index = crate::version::submit(queue, encoder.finish());
        (index.is_some() || self.backend == wgpu::Backend::BrowserWebGpu)
            .then_some(Submitted(index))
    }
}
