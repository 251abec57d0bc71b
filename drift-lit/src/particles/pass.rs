//! The pipelines of particles, and how each kind of target lets them meet its depth.

use super::indirect::SOFT_SLICES;
use crate::context::Context;
use crate::error::Error;
use crate::hdr::HdrTarget;
use crate::records::Particle;
use crate::shaders::{PARTICLES, ParticlesGroup2, ParticlesKey, PbrKey, particles};
use crate::state::in_target;
use drift_runtime::{RenderPipelines, RenderState, wgpu};

/// What it takes to draw particles into targets of one set of formats.
#[derive(Clone, Debug)]
pub(super) struct ParticlePass {
    pub pipelines: RenderPipelines<ParticlesKey>,
    /// It is false under MSAA on GL.
    pub reads_depth: bool,
    /// With one sample the shader's own test is exact, and GL could not read an attached buffer.
    attaches_depth: bool,
    nearest_sampler: wgpu::Sampler,
}

impl ParticlePass {
    pub fn new(context: &Context, target: &HdrTarget) -> Self {
        let formats = target.formats();
        let usage = target.depth().texture().usage();
        let reads_depth = usage.contains(wgpu::TextureUsages::TEXTURE_BINDING);
        let attaches_depth = formats.samples > 1;
        let tested = || in_target(RenderState::new, "particles", formats, false);
        let state = match (attaches_depth, reads_depth) {
            (true, true) => {
                tested().with_override(particles::overrides::SAMPLE_COUNT, formats.samples)
            }
            (true, false) => tested(),
            (false, _) => RenderState::new(format!("particles {:?}", formats.color)),
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let slices = if reads_depth { 1 } else { SOFT_SLICES };
        let state = state
            .with_vertex_buffer::<Particle>()
            .with_target(wgpu::ColorTargetState { blend, ..formats.color.into() })
            .with_override(particles::overrides::SOFT_SLICES, slices);
        Self {
            pipelines: context.compiler().render(&PARTICLES, state),
            reads_depth,
            attaches_depth,
            nearest_sampler: context.gpu.device().create_sampler(&Default::default()),
        }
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
        key.with_multisampled(self.reads_depth && self.attaches_depth)
    }

    /// Begins a pass that goes on from the target's last, with its depth bound.
    pub fn begin<'e>(
        &self,
        context: &Context,
        encoder: &'e mut wgpu::CommandEncoder,
        target: &HdrTarget,
    ) -> Result<wgpu::RenderPass<'e>, Error> {
        let aspect = wgpu::TextureAspect::DepthOnly;
        let descriptor = wgpu::TextureViewDescriptor { aspect, ..Default::default() };
        let depth = match self.reads_depth {
            true => target.depth().texture().create_view(&descriptor),
            false => context.neutral.zeroes.clone(),
        };
        let key = self.key(PbrKey::new(), true);
        let is_single = !key.multisampled();
        let group = ParticlesGroup2 {
            samples: key.multisampled().then_some(&depth),
            depth: is_single.then_some(&depth),
            nearest_sampler: is_single.then_some(&self.nearest_sampler),
        };
        let group = self.pipelines.bind_group(key, &group)?;
        let mut pass = match self.reads_depth {
            true => target.attachments().depth_reading_pass(encoder, self.attaches_depth),
            false => target.pass(encoder),
        };
        pass.set_bind_group(ParticlesGroup2::INDEX, &group, &[]);
        Ok(pass)
    }
}
