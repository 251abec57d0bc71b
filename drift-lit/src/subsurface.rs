//! The targets that skin is drawn into in parts, and the blur that puts those together.

use crate::attachments::{Attachments, ColorTarget};
use crate::context::Context;
use crate::error::Error;
use crate::shaders::{LitSubsurfaceGroup, SUBSURFACE_BLUR, SubsurfaceBlurKey};
use crate::state::in_target;
use crate::target::TargetFormats;
use crate::view::View;
use drift_runtime::{Compiler, Pick, RenderPipelines, RenderState, wgpu};
use drift_types::glam::{Vec2, Vec4};

/// The targets besides the picture: the diffuse light, the albedo and the profile.
pub(crate) const PARTS: usize = 3;
/// As in `groups/subsurface.wgsl`.
const RINGS: usize = 64;
const GOLDEN_ANGLE: f32 = 2.399_963_2;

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
        let rings = context.gpu.uniform("the blur of skin", &rings())?;
        let rings = rings.as_entire_buffer_binding();
        let group = LitSubsurfaceGroup { diffuse_lights, albedos, profiles, rings };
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

/// Where the blur's taps lie. To work that out in each pixel would nearly double their cost.
fn rings() -> [Vec4; RINGS] {
    std::array::from_fn(|ring| {
        let edge = |part: f32| scattering_radius(((ring as f32 + part) / RINGS as f32).min(0.9999));
        let offset = edge(0.5) * Vec2::from_angle(GOLDEN_ANGLE * ring as f32);
        offset.extend(edge(0.5)).extend(edge(1.0))
    })
}

/// As the function of this name in `subsurface.wgsl`.
fn scattering_radius(share: f32) -> f32 {
    let left = 1.0 - share;
    let root = (1.0 + 4.0 * left * (2.0 * left + (1.0 + 4.0 * left * left).sqrt())).cbrt();
    3.0 * ((1.0 + root + 1.0 / root) / (4.0 * left)).ln()
}

#[cfg(test)]
mod tests {
    use super::{RINGS, rings};

    #[test]
    fn the_shader_has_as_many_rings() {
        let group = include_str!("../shaders/drift_lit/groups/subsurface.wgsl");
        assert!(group.contains(&format!("const RINGS: u32 = {RINGS}u;")));
    }

    #[test]
    fn each_ring_holds_an_equal_share_of_burleys_profile() {
        let within = |radius: f32| 1.0 - 0.25 * (-radius).exp() - 0.75 * (-radius / 3.0).exp();
        for (before, ring) in rings().into_iter().enumerate() {
            let share = |part: f32| (before as f32 + part) / RINGS as f32;
            assert!((within(ring.z) - share(0.5)).abs() < 2e-4, "{before}: {ring}");
            assert!((within(ring.w) - share(1.0)).abs() < 2e-4, "{before}: {ring}");
        }
    }
}
