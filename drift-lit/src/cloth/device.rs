//! Solves a cloth with compute shaders.

use super::weave::Weave;
use crate::context::Context;
use crate::error::Error;
use crate::records::{ClothBatch, ClothLink, ClothStep, Joints, MeshVertex};
use crate::shaders::{
    SOLVE_CLOTH, SolveClothGroup0, SolveClothKey, WRITE_CLOTH, WriteClothGroup0, WriteClothKey,
    solve_cloth,
};
use drift_runtime::wgpu::{self, BufferUsages, DynamicOffset};
use drift_runtime::{ComputePipelines, ComputeState, Kernel, UniformRing};
use drift_types::glam::Affine3A;
use drift_types::{GpuType, Vertex};

/// The most substeps of one step.
pub(super) const MOST_SUBSTEPS: u32 = 64;

const _: () = assert!(MeshVertex::STRIDE == 48, "`write_cloth.wgsl` writes twelve floats a vertex");

#[derive(Debug)]
pub(super) struct DeviceSolver {
    step: wgpu::Buffer,
    joints: wgpu::Buffer,
    /// To aim, predict, solve and settle.
    stages: [ComputePipelines<SolveClothKey>; 4],
    group: wgpu::BindGroup,
    /// The offset of the `ClothBatch` of each substep.
    substeps: Vec<DynamicOffset>,
    /// That of each batch of links, and how many it has.
    batches: Vec<(DynamicOffset, u32)>,
    write: Kernel<WriteClothKey>,
    particle_count: u32,
    vertex_count: u32,
}

impl DeviceSolver {
    pub fn new(context: &Context, weave: &Weave, vertices: &wgpu::Buffer) -> Result<Self, Error> {
        let (gpu, compiler) = (&context.gpu, context.compiler());
        let storage = |bytes: Vec<u8>| gpu.buffer("cloth", BufferUsages::STORAGE, &bytes);
        let particles = storage(weave.particles.to_bytes())?;
        let (corners, sources) =
            (storage(weave.corners.to_bytes())?, storage(weave.sources.to_bytes())?);
        // A cloth that is pinned all over has no links, and a binding cannot be empty.
        let links = storage(match weave.links.is_empty() {
            true => ClothLink::default().to_bytes(),
            false => weave.links.to_bytes(),
        })?;
        let step = gpu.uniform("cloth", &ClothStep::default())?;
        let joints = gpu.uniform("cloth", &Joints::REST)?;

        let mut ring = UniformRing::new(gpu.device());
        let (mut substeps, mut batches) = (Vec::new(), Vec::new());
        for substep in 1..=MOST_SUBSTEPS {
            substeps.push(ring.push(&ClothBatch { substep, ..ClothBatch::default() })?);
        }
        for &links in &weave.batches {
            batches.push((ring.push(&ClothBatch { links, substep: 0 })?, links.y - links.x));
        }
        _ = ring.upload(context.queue());

        let entries =
            [solve_cloth::AIM, solve_cloth::PREDICT, solve_cloth::SOLVE, solve_cloth::SETTLE];
        let stages = entries.map(|entry| {
            compiler.compute(&SOLVE_CLOTH, ComputeState::new(entry).with_entry(entry))
        });
        stages.iter().try_for_each(|stage| stage.warm([SolveClothKey::new()]).map(drop))?;
        let group = SolveClothGroup0::of(&step, &ring, &joints, &particles, &links, &corners);
        let group = stages[0].bind_group(SolveClothKey::new(), &group)?;
        let write = compiler.compute(&WRITE_CLOTH, ComputeState::default());
        write.warm([WriteClothKey::new()])?;
        let written = WriteClothGroup0::of(&step, &particles, &corners, &sources, vertices);
        Ok(Self {
            write: write.kernel(WriteClothKey::new(), &[&written])?,
            step,
            joints,
            stages,
            group,
            substeps,
            batches,
            particle_count: weave.particles.len() as u32,
            vertex_count: weave.sources.len() as u32,
        })
    }

    /// Submits a step. Its uniforms are the queue's to send, so two steps cannot share a submission.
    pub fn step(
        &self,
        context: &Context,
        step: &ClothStep,
        joints: &[Affine3A],
    ) -> Result<(), Error> {
        let gpu = &context.gpu;
        // Nothing can stand in for them, and they have been warming since the cloth was made.
        let [aim, predict, solve, settle] =
            self.stages.each_ref().map(|stage| stage.wait(SolveClothKey::new()));
        let (aim, predict, solve, settle) = (aim?, predict?, solve?, settle?);
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("cloth"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        let mut dispatch = |stage: &drift_runtime::Pick<'_, _>, (batch, items): (_, u32)| {
            pass.set_bind_group(SolveClothGroup0::INDEX, &self.group, &[batch]);
            stage.dispatch(&mut pass, items)
        };
        dispatch(&aim, (self.substeps[0], self.particle_count))?;
        for &substep in &self.substeps[..step.substep_count as usize] {
            dispatch(&predict, (substep, self.particle_count))?;
            self.batches.iter().try_for_each(|&batch| dispatch(&solve, batch))?;
            dispatch(&settle, (substep, self.particle_count))?;
        }
        self.write.dispatch(&mut pass, self.vertex_count)?;
        drop(pass);
        gpu.write(&self.step, step);
        gpu.write(&self.joints, joints);
        gpu.guard("cloth", || _ = gpu.queue.submit([encoder.finish()]))
    }
}
