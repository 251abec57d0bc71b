//! The buffers and the compute pass of `CLUSTERED`.
//!
//! The first block of froxels lists point lights. A second lists the local lights and the area lights
//! past 32, by their spheres, once a frame has any.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::records::{ClusteredLights, FROXELS, Froxel};
use crate::shaders::{BIN_LIGHTS, BinLightsGroup0, BinLightsKey};
use drift_runtime::wgpu::{self, BufferUsages};
use drift_runtime::{ComputePipelines, ComputeState};
use drift_types::GpuType;

const BLOCK_BYTES: u64 = Froxel::SIZE as u64 * (FROXELS[0] * FROXELS[1] * FROXELS[2]) as u64;
const _: () = assert!(BLOCK_BYTES.is_multiple_of(256), "the second block is bound at this offset");

#[derive(Debug)]
pub(super) struct Clusters {
    pub lights: wgpu::Buffer,
    pub froxels: wgpu::Buffer,
    pipelines: ComputePipelines<BinLightsKey>,
    group: wgpu::BindGroup,
    second: Option<SecondBlock>,
}

#[derive(Debug)]
struct SecondBlock {
    spheres: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl Clusters {
    /// Has room for `lights` and `spheres`, and for as many again if the device has.
    pub fn new(
        context: &Context,
        view: &wgpu::Buffer,
        lights: &ClusteredLights,
        spheres: &ClusteredLights,
    ) -> Result<Self, Error> {
        let has_stored_panels = lights.lights.len() > lights.count as usize;
        let what = if has_stored_panels { "frame.area_lights" } else { "frame.point_lights" };
        let lights = buffer_for(context, what, lights)?;
        let spheres =
            (spheres.count > 0).then(|| buffer_for(context, what, spheres)).transpose()?;
        let size = BLOCK_BYTES * (1 + u64::from(spheres.is_some()));
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let froxels = context.gpu.zeroed_buffer("froxels", usage, size)?;
        let pipelines = context.compiler().compute(&BIN_LIGHTS, ComputeState::default());
        pipelines.warm([BinLightsKey::new()])?;
        let binning = |lights: &wgpu::Buffer, offset| {
            let group = BinLightsGroup0 {
                view: view.as_entire_buffer_binding(),
                lights: lights.as_entire_buffer_binding(),
                froxels: wgpu::BufferBinding { offset, ..froxels.as_entire_buffer_binding() },
            };
            pipelines.bind_group(BinLightsKey::new(), &group)
        };
        let group = binning(&lights, 0)?;
        let second = match spheres {
            Some(spheres) => Some(SecondBlock { group: binning(&spheres, BLOCK_BYTES)?, spheres }),
            None => None,
        };
        Ok(Self { lights, froxels, pipelines, group, second })
    }

    pub fn has_room(&self, lights: &ClusteredLights, spheres: &ClusteredLights) -> bool {
        let holds =
            |buffer: &wgpu::Buffer, all: &ClusteredLights| buffer.size() >= all.byte_len() as u64;
        let second = self.second.as_ref();
        holds(&self.lights, lights)
            && second.map_or(spheres.count == 0, |second| holds(&second.spheres, spheres))
    }

    /// Uploads what it has room for, and records the pass that bins it.
    pub fn bin(
        &self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        lights: &ClusteredLights,
        spheres: &ClusteredLights,
    ) -> Result<(), Error> {
        // Nothing can stand in for it, and it is small, and it has been warming since it was made.
        let pick = self.pipelines.wait(BinLightsKey::new())?;
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("bin lights"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        pick.bind(&mut pass);
        let second = self.second.as_ref().filter(|_| spheres.count > 0);
        let second = second.map(|second| (&second.spheres, spheres, &second.group));
        for (buffer, records, group) in
            [(&self.lights, lights, &self.group)].into_iter().chain(second)
        {
            context.gpu.write(buffer, records);
            pass.set_bind_group(BinLightsGroup0::INDEX, group, &[]);
            pass.dispatch_workgroups(1, 1, FROXELS[2]);
        }
        Ok(())
    }
}

fn buffer_for(
    context: &Context,
    what: &str,
    lights: &ClusteredLights,
) -> Result<wgpu::Buffer, Error> {
    let limits = context.gpu.device().limits();
    let most = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    let (size, most) = (lights.byte_len() as u64, most - most % wgpu::COPY_BUFFER_ALIGNMENT);
    let cause = format_args!("takes {size} bytes, and the device allows {most}");
    check::that(size <= most, what, cause)?;
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
    context.gpu.zeroed_buffer("clustered lights", usage, (2 * size).min(most))
}
