//! The pipelines of particles, and how each kind of target lets them meet its depth.

use crate::attachments::Attachments;
use crate::context::Context;
use crate::error::Error;
use crate::records::Particle;
use crate::shaders::{PARTICLES, ParticlesGroup2, ParticlesKey, PbrKey, particles};
use crate::state::in_target;
use drift_runtime::{RenderPipelines, RenderState, wgpu};
use std::sync::OnceLock;

/// The slices of a soft particle where the depth buffer cannot be read.
pub(crate) const SOFT_SLICES: u32 = 4;

/// What it takes to draw particles into one target.
#[derive(Debug)]
pub(crate) struct ParticlePass {
    pub pipelines: RenderPipelines<ParticlesKey>,
    /// It is false under MSAA on GL.
    pub reads_depth: bool,
    reads_samples: bool,
    depth_group: OnceLock<wgpu::BindGroup>,
}

impl ParticlePass {
    pub fn new(context: &Context, target: &Attachments) -> Self {
        let (formats, texture) = (target.formats, target.depth.texture());
        let reads_depth = texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING);
        let reads_samples = reads_depth && formats.samples > 1;
        let tested = || in_target(RenderState::new, "particles", formats, false);
        let state = match (reads_depth, reads_samples) {
            (_, true) => {
                tested().with_override(particles::overrides::SAMPLE_COUNT, formats.samples)
            }
            (false, _) => tested(),
            (true, _) => RenderState::new(format!("particles {:?}", formats.color)),
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let slices = if reads_depth { 1 } else { SOFT_SLICES };
        let state = state
            .with_vertex_buffer::<Particle>()
            .with_target(wgpu::ColorTargetState { blend, ..formats.color.into() })
            .with_override(particles::overrides::SOFT_SLICES, slices);
        let pipelines = context.compiler().render(&PARTICLES, state);
        Self { pipelines, reads_depth, reads_samples, depth_group: OnceLock::new() }
    }

    /// Unlit particles have one key under any lights.
    pub fn key(&self, view: PbrKey, is_unlit: bool) -> ParticlesKey {
        let key = match is_unlit {
            true => ParticlesKey::new().with_unlit(true),
            false => ParticlesKey::from(view)
                .with_transmission(true)
                .with_moving_sun(view.moving_sun())
                .with_environment(view.environment())
                .with_local_lights(view.local_lights()),
        };
        key.with_multisampled(self.reads_samples)
    }

    /// Begins a pass that goes on from the last of the target that it was made for, with its depth bound.
    pub fn begin<'e>(
        &self,
        context: &Context,
        encoder: &'e mut wgpu::CommandEncoder,
        target: &Attachments,
    ) -> Result<wgpu::RenderPass<'e>, Error> {
        let group = self.depth_group(context, target)?;
        let mut pass = match self.reads_depth {
            // With one sample the shader's own test is exact, and GL could not read an attached buffer.
            true => target.depth_reading_pass(encoder, self.reads_samples),
            false => target.pass(encoder, None),
        };
        pass.set_bind_group(ParticlesGroup2::INDEX, group, &[]);
        Ok(pass)
    }

    /// It is made at the first draw, so a target that has no particles never needs it.
    fn depth_group(
        &self,
        context: &Context,
        target: &Attachments,
    ) -> Result<&wgpu::BindGroup, Error> {
        if let Some(group) = self.depth_group.get() {
            return Ok(group);
        }
        let aspect = wgpu::TextureAspect::DepthOnly;
        let descriptor = wgpu::TextureViewDescriptor { aspect, ..Default::default() };
        let view = || target.depth.texture().create_view(&descriptor);
        let depth = match self.reads_depth {
            true => context.gpu.guard("target.depth()", view)?,
            false => context.neutral.zeroes.clone(),
        };
        let nearest_sampler = context.gpu.device().create_sampler(&Default::default());
        let group = ParticlesGroup2 {
            samples: self.reads_samples.then_some(&depth),
            depth: (!self.reads_samples).then_some(&depth),
            nearest_sampler: (!self.reads_samples).then_some(&nearest_sampler),
        };
        let group = self.pipelines.bind_group(self.key(PbrKey::new(), true), &group)?;
        Ok(self.depth_group.get_or_init(|| group))
    }
}
