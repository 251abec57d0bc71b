//! The targets that skin is drawn into in parts, and the blur that puts those together.

use crate::attachments::{Attachments, ColorTarget};
use crate::context::Context;
use crate::error::Error;
use crate::shaders::{LitSubsurfaceGroup, SUBSURFACE_BLUR, SubsurfaceBlurKey};
use crate::state::in_target;
use crate::target::TargetFormats;
use crate::view::View;
use drift_runtime::{Compiler, Pick, RenderPipelines, RenderState, wgpu};

/// The targets besides the picture: the diffuse light, the albedo and the profile.
pub(crate) const PARTS: usize = 3;

pub(crate) fn blur_pipelines(
    compiler: &Compiler,
    formats: TargetFormats,
) -> RenderPipelines<SubsurfaceBlurKey> {
    // Its alpha is 0, so this adds.
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let state = in_target(RenderState::new, "blur", formats, false)
        .with_target(wgpu::ColorTargetState { blend, ..formats.color.into() })
        .with_depth_stencil(crate::state::ignoring_depth(formats.depth));
    compiler.render(&SUBSURFACE_BLUR, state)
}

#[derive(Debug)]
pub(crate) struct SubsurfaceBlur {
    parts: [ColorTarget; PARTS],
    group: wgpu::BindGroup,
}

impl SubsurfaceBlur {
    pub fn new(context: &Context, size: [u32; 2], formats: TargetFormats) -> Result<Self, Error> {
        let part = || ColorTarget::new(context, size, formats);
        let parts = [part()?, part()?, part()?];
        let [diffuse_lights, albedos, profiles] = parts.each_ref().map(|part| &part.resolved);
        let group = LitSubsurfaceGroup { diffuse_lights, albedos, profiles };
        let group = context.compiler().bind_group(&group)?;
        Ok(Self { parts, group })
    }

    /// `pick` is from [`blur_pipelines`].
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pick: Pick<'_, wgpu::RenderPipeline>,
        picture: &Attachments,
        view: &View,
        draw_objects: impl FnOnce(&mut wgpu::RenderPass<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut pass = picture.pass_with(encoder, None, &self.parts);
        view.bind_pbr(&mut pass);
        draw_objects(&mut pass)?;
        drop(pass);
        let mut pass = picture.pass(encoder, None);
        pick.bind(&mut pass);
        view.bind(&mut pass);
        pass.set_bind_group(LitSubsurfaceGroup::INDEX, &self.group, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}
