//! The buffers and the compute pass of `CLUSTERED`.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::records::{ClusteredLights, FROXELS, Froxel};
use crate::shaders::{BIN_LIGHTS, BinLightsGroup0, BinLightsKey};
use drift_runtime::wgpu::{self, BufferUsages};
use drift_runtime::{ComputePipelines, ComputeState};
use drift_types::GpuType;

#[derive(Debug)]
pub(super) struct Clusters {
    pub lights: wgpu::Buffer,
    pub froxels: wgpu::Buffer,
    pipelines: ComputePipelines<BinLightsKey>,
    group: wgpu::BindGroup,
}

impl Clusters {
    /// Has room for `lights`, and for as many again if the device has.
    pub fn new(
        context: &Context,
        view: &wgpu::Buffer,
        lights: &ClusteredLights,
    ) -> Result<Self, Error> {
        let (gpu, limits) = (&context.gpu, context.gpu.device().limits());
        let most = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let (size, most) = (lights.byte_len() as u64, most - most % wgpu::COPY_BUFFER_ALIGNMENT);
        let cause = format_args!("takes {size} bytes, and the device allows {most}");
        check::that(size <= most, "frame.point_lights", cause)?;
        let buffer =
            |label, size, usage| gpu.zeroed_buffer(label, usage | BufferUsages::STORAGE, size);
        let lights = buffer("clustered lights", (2 * size).min(most), BufferUsages::COPY_DST)?;
        let froxel_bytes = Froxel::SIZE as u64 * u64::from(FROXELS.iter().product::<u32>());
        let froxels = buffer("froxels", froxel_bytes, BufferUsages::COPY_SRC)?;
        let pipelines = context.compiler().compute(&BIN_LIGHTS, ComputeState::default());
        pipelines.warm([BinLightsKey::new()])?;
        let group = BinLightsGroup0 {
            view: view.as_entire_buffer_binding(),
            lights: lights.as_entire_buffer_binding(),
            froxels: froxels.as_entire_buffer_binding(),
        };
        let group = pipelines.bind_group(BinLightsKey::new(), &group)?;
        Ok(Self { lights, froxels, pipelines, group })
    }

    pub fn bin(&self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        // Nothing can stand in for it, and it is small, and it has been warming since it was made.
        let pick = self.pipelines.wait(BinLightsKey::new())?;
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("bin lights"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        pick.bind(&mut pass);
        pass.set_bind_group(BinLightsGroup0::INDEX, &self.group, &[]);
        pass.dispatch_workgroups(1, 1, FROXELS[2]);
        Ok(())
    }
}
