//! The sun's shadow map, and fitting its light matrices.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::gpu::layer_view;
use crate::records::{Caster, ShadowLayer, ShadowView};
use crate::shaders::LitCasterGroup;
use crate::shadow_settings::VirtualShadowSettings;
use crate::target::SHADOW_FORMAT;
use drift_runtime::wgpu::{self, TextureViewDimension};
use drift_runtime::{Pick, UniformRing};
use drift_types::glam::camera::rh::{proj::directx::orthographic, view::look_to_mat4};
use drift_types::glam::{Mat4, UVec2, Vec3, Vec4};

/// The texels on each side that snapping and filtering may use up.
const MARGIN: u32 = 3;
const LEAST_SIZE: u32 = 16;
/// The layers of the map that the sun has. Any others hold tiles.
pub(crate) const SUN_LAYERS: u32 = 2;

/// The part of the world that a shadow layer covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    /// It may move freely: shadows do not shimmer.
    pub center: Vec3,
    /// Keep it the same from frame to frame, since it sets the size of a texel.
    pub radius: f32,
}

/// How the sun casts shadows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SunShadows {
    /// It casts none.
    #[default]
    Off,
    /// A map with a layer for still casters and a layer for moving ones.
    Map {
        /// Holds every caster.
        still: Sphere,
        /// A tighter sphere for the moving layer, which turns `MOVING_SUN` on. Moving casters get
        /// sharper shadows within it, and none outside it.
        moving: Option<Sphere>,
    },
    /// A [virtual shadow map](crate::VirtualShadows) in place of the still layer. On a device with
    /// no room for one, it is [`Self::Map`].
    Virtual {
        /// The shape of the map.
        settings: VirtualShadowSettings,
        /// What the ordinary map covers, as for [`Self::Map`].
        still: Sphere,
        /// As for [`Self::Map`].
        moving: Option<Sphere>,
    },
}

impl ShadowView {
    /// The view of a map of `size` by `size` texels that holds `bounds`, for light that comes from
    /// the direction `to_light`. Texels stay where they are in the world as `bounds` moves.
    pub fn fit(to_light: Vec3, bounds: Sphere, size: u32) -> Result<Self, Error> {
        let to_light = check::direction("to_light", to_light)?;
        bounds.check("bounds")?;
        check::within("size", size, LEAST_SIZE..=1 << 16)?;
        let up = if to_light.y.abs() > 0.99 { Vec3::NEG_Z } else { Vec3::Y };
        let rotation = look_to_mat4(Vec3::ZERO, -to_light, up);
        let texel_size = 2.0 * bounds.radius / (size - 2 * MARGIN) as f32;
        let width = texel_size * size as f32;
        let center = (rotation.transform_point3(bounds.center) / texel_size).round() * texel_size;
        let (low, high) = (center - width / 2.0, center + width / 2.0);
        let projection = orthographic(low.x, high.x, low.y, high.y, -high.z, -low.z);
        Ok(Self { clip_from_world: projection * rotation, width, texel_size, depth_span: width })
    }

    /// A view that has all of the world outside it, and so shadows nothing.
    pub(crate) fn of_nothing() -> Self {
        let outside = Vec4::new(2.0, 0.0, 0.0, 1.0);
        Self {
            clip_from_world: Mat4::from_cols(Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, outside),
            ..Self::default()
        }
    }
}

impl Sphere {
    pub(crate) fn check(&self, what: &str) -> Result<(), Error> {
        check::finite(format_args!("{what}.center"), self.center.to_array())?;
        check::positive(format_args!("{what}.radius"), self.radius)
    }
}

/// The layers, and what a depth shader needs to draw into the sun's.
#[derive(Debug)]
pub(crate) struct ShadowMap {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    layers: Vec<wgpu::TextureView>,
    casters: UniformRing<Caster>,
    offsets: [wgpu::DynamicOffset; 2],
    group: wgpu::BindGroup,
}

impl ShadowMap {
    pub fn new(context: &Context, size: u32, layers: u32) -> Result<Self, Error> {
        context.gpu.guard("shadow map", || Self::create(context, size, layers))?
    }

    fn create(context: &Context, size: u32, layer_count: u32) -> Result<Self, Error> {
        let device = context.gpu.device();
        check::within("shadow_size", size, LEAST_SIZE..=device.limits().max_texture_dimension_2d)?;
        let extent = [size as usize, size as usize, layer_count as usize];
        let mut descriptor = context.gpu.describe(
            "shadow map",
            SHADOW_FORMAT,
            TextureViewDimension::D2Array,
            extent,
        )?;
        descriptor.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
        let texture = device.create_texture(&descriptor);
        let layers = Vec::from_iter((0..layer_count).map(|layer| layer_view(&texture, layer)));
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("shadow map"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let casters = UniformRing::new(device);
        let group = context.compiler().bind_group(&LitCasterGroup { caster: casters.binding() })?;
        let view = context.gpu.view_as("shadow map", &texture, TextureViewDimension::D2Array)?;
        let map = Self { texture, view, sampler, layers, casters, offsets: [0; 2], group };

        // A new texture holds zeroes, so a layer that is never drawn would shadow everything.
        let mut encoder = device.create_command_encoder(&Default::default());
        for layer in 0..layer_count {
            map.layer_pass(&mut encoder, layer, wgpu::LoadOp::Clear(1.0));
        }
        context.queue().submit([encoder.finish()]);
        Ok(map)
    }

    /// Sets the view of each layer.
    pub fn aim(
        &mut self,
        context: &Context,
        views: [ShadowView; 2],
        time: f32,
    ) -> Result<(), Error> {
        self.casters.clear();
        for (offset, view) in self.offsets.iter_mut().zip(views) {
            *offset = self.casters.push(&Caster { clip_from_world: view.clip_from_world, time })?;
        }
        if self.casters.upload(context.queue()).grew {
            self.group = context
                .compiler()
                .bind_group(&LitCasterGroup { caster: self.casters.binding() })?;
        }
        Ok(())
    }

    pub fn pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        layer: ShadowLayer,
    ) -> wgpu::RenderPass<'e> {
        let mut pass = self.layer_pass(encoder, layer as u32, wgpu::LoadOp::Clear(1.0));
        self.bind(&mut pass, layer);
        pass
    }

    /// Sets the group that has the view of a layer.
    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>, layer: ShadowLayer) {
        pass.set_bind_group(LitCasterGroup::INDEX, &self.group, &[self.offsets[layer as usize]]);
    }

    pub fn layer_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        layer: u32,
        load: wgpu::LoadOp<f32>,
    ) -> wgpu::RenderPass<'e> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadow map"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.layers[layer as usize],
                depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

/// Confines a pass to one cell of a grid of squares that have `size` texels to a side, and clears that.
pub(crate) fn begin_slot(
    pass: &mut wgpu::RenderPass<'_>,
    clear: Pick<'_, wgpu::RenderPipeline>,
    cell: UVec2,
    size: u32,
) {
    let UVec2 { x, y } = cell * size;
    pass.set_viewport(x as f32, y as f32, size as f32, size as f32, 0.0, 1.0);
    pass.set_scissor_rect(x, y, size, size);
    clear.bind(pass);
    pass.draw(0..3, 0..1);
}

#[cfg(test)]
mod tests {
    use super::*;
    use drift_types::glam::Vec3Swizzles;

    #[test]
    fn a_fitted_view_holds_its_sphere_and_moves_by_whole_texels() {
        for to_light in [Vec3::new(1.0, 2.0, -0.5), Vec3::Y, Vec3::NEG_X] {
            let fit =
                |center| ShadowView::fit(to_light, Sphere { center, radius: 7.0 }, 256).unwrap();
            let texel_of_origin =
                |view: ShadowView| view.clip_from_world.project_point3(Vec3::ZERO).xy() * 128.0;
            for step in 0..50 {
                let center = Vec3::new(0.137, 0.021, -0.093) * step as f32;
                let shift = texel_of_origin(fit(center)) - texel_of_origin(fit(Vec3::ZERO));
                assert!(shift.abs_diff_eq(shift.round(), 1e-3), "{shift}");

                let depth = |point| fit(center).clip_from_world.project_point3(center + point);
                let sunward = to_light.normalize() * 7.0;
                assert!(
                    (0.0..0.02).contains(&depth(sunward).z)
                        && (0.98..1.0).contains(&depth(-sunward).z)
                );
                assert!(
                    depth(sunward.any_orthogonal_vector().normalize() * 7.0)
                        .xy()
                        .abs()
                        .max_element()
                        < 1.0
                );
            }
        }
    }
}
