//! Uniform records that are bound at dynamic offsets.

use super::mirror::{Mirror, Upload};
use crate::error::Error;
use drift_types::GpuType;
use std::marker::PhantomData;

/// WebGL2 binds uniform buffers in multiples of this.
const BINDING_ALIGN: usize = 16;

/// A frame's worth of uniform records in one buffer, each bound by a dynamic offset.
///
/// Each frame, [`clear`](Self::clear) it, [`push`](Self::push) the records, [`upload`](Self::upload)
/// them, and then record the passes. A record that equals the one last uploaded to its place is not
/// sent again.
#[derive(Debug)]
pub struct UniformRing<T> {
    mirror: Mirror,
    len: usize,
    record: PhantomData<fn(&T)>,
}

/// A place in a [`UniformRing`] to rewind to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(usize);

impl<T: GpuType> UniformRing<T> {
    /// A binding cannot be empty, though an array of no elements is.
    const BINDING_SIZE: usize =
        if T::SIZE == 0 { BINDING_ALIGN } else { T::SIZE.next_multiple_of(BINDING_ALIGN) };

    /// An empty ring. It does not compile if `T` ends in a runtime-sized array.
    pub fn new(device: &wgpu::Device) -> Self {
        const { assert!(!T::TYPE.is_runtime_sized(), "a uniform cannot hold a runtime-sized array") };
        let align = device.limits().min_uniform_buffer_offset_alignment as usize;
        let stride = Self::BINDING_SIZE.next_multiple_of(align);
        let mirror = Mirror::new(device, "uniform ring", wgpu::BufferUsages::UNIFORM, stride);
        Self { mirror, len: 0, record: PhantomData }
    }

    /// Adds a record, and returns the offset to give `set_bind_group`. It fails when the device
    /// allows no larger buffer.
    pub fn push(&mut self, record: &T) -> Result<wgpu::DynamicOffset, Error> {
        self.mirror.check_room(self.len)?;
        self.mirror.write(self.len, |row| record.encode(&mut row[..T::SIZE]));
        self.len += 1;
        Ok(((self.len - 1) * self.mirror.stride) as wgpu::DynamicOffset)
    }

    /// Sends the records that the device does not hold. If the result says that the buffer
    /// [grew](Upload::grew), make the bind group again from [`Self::binding`].
    #[must_use = "a bind group must be made again if the buffer grew"]
    pub fn upload(&mut self, queue: &wgpu::Queue) -> Upload {
        self.mirror.upload(queue)
    }

    /// The buffer, one record wide, for a binding with `dynamic_offset = true`.
    pub fn binding(&self) -> wgpu::BufferBinding<'_> {
        let size = wgpu::BufferSize::new(Self::BINDING_SIZE as u64);
        wgpu::BufferBinding { buffer: &self.mirror.buffer, offset: 0, size }
    }

    /// The place after the last record.
    pub fn mark(&self) -> Mark {
        Mark(self.len)
    }

    /// Frees the records pushed since `mark`, whose places the next pushes take. Submit the work
    /// that reads them before the next upload.
    pub fn rewind(&mut self, mark: Mark) {
        self.len = self.len.min(mark.0);
    }

    /// Rewinds to the start, for a new frame.
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// How many records there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no records.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}
