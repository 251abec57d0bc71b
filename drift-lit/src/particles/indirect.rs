//! A count of particles that stays on the device.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::particle_pass::SOFT_SLICES;
use crate::shaders::{COUNT_PARTICLES, CountParticlesGroup0, CountParticlesKey};
use drift_runtime::wgpu::{self, BufferUsages};
use drift_runtime::{ComputeState, Kernel};

/// The vertices of one slice of a particle.
pub(super) const VERTICES: u32 = 6;
/// The offsets of these fields of `Counts`, in `count_particles.wgsl`.
const SLICED: u64 = 16;
const ASKED: u64 = 32;
const COUNT_BYTES: u64 = size_of::<u32>() as u64;

#[derive(Debug)]
pub(super) struct IndirectCount {
    source: wgpu::Buffer,
    offset: u64,
    counts: wgpu::Buffer,
    kernel: Kernel<CountParticlesKey>,
}

impl IndirectCount {
    pub fn new(
        context: &Context,
        source: &wgpu::Buffer,
        offset: u64,
        room: u32,
    ) -> Result<Self, Error> {
        let can_copy = source.usage().contains(BufferUsages::COPY_SRC);
        check::that(can_copy, "buffer", "needs the usage `COPY_SRC`")?;
        let size = source.size();
        let fits = offset.is_multiple_of(COUNT_BYTES) && size.saturating_sub(offset) >= COUNT_BYTES;
        let cause = format_args!("is {offset}, and a buffer of {size} bytes has no `u32` there");
        check::that(fits, "offset", cause)?;

        let words = [[VERTICES, 0, 0, 0], [VERTICES * SOFT_SLICES, 0, 0, 0], [0, room, 0, 0]];
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        let bytes = drift_types::as_bytes(words.as_flattened());
        let counts = context.gpu.buffer("particle counts", usage, bytes)?;
        let pipelines = context.compiler().compute(&COUNT_PARTICLES, ComputeState::default());
        pipelines.warm([CountParticlesKey::new()])?;
        let kernel =
            pipelines.kernel(CountParticlesKey::new(), &[&CountParticlesGroup0::of(&counts)])?;
        Ok(Self { source: source.clone(), offset, counts, kernel })
    }

    /// Records the work that `draw` reads the result of.
    pub fn fetch(&self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        encoder.copy_buffer_to_buffer(&self.source, self.offset, &self.counts, ASKED, COUNT_BYTES);
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("count particles"), timestamp_writes: None };
        Ok(self.kernel.dispatch(&mut encoder.begin_compute_pass(&descriptor), 1u32)?)
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, is_sliced: bool) {
        pass.draw_indirect(&self.counts, if is_sliced { SLICED } else { 0 });
    }
}
