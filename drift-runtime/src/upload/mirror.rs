//! A buffer that follows records on the host.

use crate::device::scope;
use crate::error::Error;

const FIRST_CAPACITY: usize = 64;

/// What an upload did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Upload {
    /// How many bytes were sent.
    pub bytes: u64,
    /// How many writes that took.
    pub writes: u32,
    /// Whether a larger buffer replaced the old one, so that bind groups and render bundles that
    /// hold the old one must be made again.
    pub grew: bool,
}

/// Rows of bytes on the host, and a buffer that catches up with them at each upload.
#[derive(Debug)]
pub(super) struct Mirror {
    device: wgpu::Device,
    backend: wgpu::Backend,
    pub buffer: wgpu::Buffer,
    label: &'static str,
    pub stride: usize,
    max_rows: usize,
    bytes: Vec<u8>,
    /// The rows that differ from the buffer's, each once.
    dirty: Vec<usize>,
    is_dirty: Vec<bool>,
    scratch: Vec<u8>,
}

impl Mirror {
    /// `stride` is a multiple of 4, as writes must be, and is not 0.
    pub fn new(
        device: &wgpu::Device,
        label: &'static str,
        usage: wgpu::BufferUsages,
        stride: usize,
    ) -> Self {
        // Dynamic offsets have 32 bits, and an allocation on wasm has 31.
        let max_bytes = device.limits().max_buffer_size.min(i32::MAX as u64);
        let max_rows = max_bytes as usize / stride;
        let usage = usage | wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC;
        Self {
            buffer: create(device, label, usage, FIRST_CAPACITY.min(max_rows) * stride),
            device: device.clone(),
            backend: device.adapter_info().backend,
            label,
            stride,
            max_rows,
            bytes: Vec::new(),
            dirty: Vec::new(),
            is_dirty: Vec::new(),
            scratch: vec![0; stride],
        }
    }

    pub fn check_room(&self, row: usize) -> Result<(), Error> {
        if row < self.max_rows {
            return Ok(());
        }
        let (limit, stride) = (self.device.limits().max_buffer_size, self.stride);
        Err(Error::DoesNotFit {
            what: format!("record {} of the {}", row + 1, self.label),
            cause: format!("`max_buffer_size` is {limit} and each takes {stride} bytes"),
        })
    }

    /// Has `encode` fill in a zeroed row. The row is dirty only if that changes it.
    pub fn write(&mut self, row: usize, encode: impl FnOnce(&mut [u8])) {
        self.scratch.fill(0);
        encode(&mut self.scratch);
        if row >= self.is_dirty.len() {
            // A new buffer is zeroed too.
            self.bytes.resize((row + 1) * self.stride, 0);
            self.is_dirty.resize(row + 1, false);
        }
        let held = &mut self.bytes[row * self.stride..][..self.stride];
        if *held != self.scratch {
            held.copy_from_slice(&self.scratch);
            if !std::mem::replace(&mut self.is_dirty[row], true) {
                self.dirty.push(row);
            }
        }
    }

    pub fn upload(&mut self, queue: &wgpu::Queue) -> Upload {
        let mut upload =
            Upload { grew: self.bytes.len() as u64 > self.buffer.size(), ..Upload::default() };
        if upload.grew || !self.dirty.is_empty() {
            // A buffer that was made on a lost device is invalid, and wgpu panics at a write to one.
            let (device, backend) = (self.device.clone(), self.backend);
            if let Err(cause) = scope::catch_now(&device, backend, || self.send(queue, &mut upload))
            {
                log::error!("cannot upload the {}: {cause}", self.label);
                (upload.bytes, upload.writes) = (0, 0);
            }
        }
        upload
    }

    fn send(&mut self, queue: &wgpu::Queue, upload: &mut Upload) {
        let rows = self.is_dirty.len();
        if upload.grew {
            let size = rows.next_power_of_two().min(self.max_rows) * self.stride;
            self.buffer = create(&self.device, self.label, self.buffer.usage(), size);
            self.dirty = (0..rows).collect();
        }
        self.dirty.sort_unstable();
        for run in self.dirty.chunk_by(|row, next| row + 1 == *next) {
            let start = run[0] * self.stride;
            let bytes = &self.bytes[start..][..run.len() * self.stride];
            queue.write_buffer(&self.buffer, start as u64, bytes);
            upload.bytes += bytes.len() as u64;
            upload.writes += 1;
        }
        self.dirty.drain(..).for_each(|row| self.is_dirty[row] = false);
    }
}

fn create(
    device: &wgpu::Device,
    label: &str,
    usage: wgpu::BufferUsages,
    size: usize,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size: size as u64,
        usage,
        mapped_at_creation: false,
    })
}
