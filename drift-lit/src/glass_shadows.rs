//! The map of the tints that glass gives to the sun's light.

use crate::context::Context;
use crate::error::Error;
use crate::gpu::{color_pass, layer_view};
use crate::records::ShadowLayer;
use crate::shadow::SUN_LAYERS;
use crate::target::HDR_FORMAT;
use drift_runtime::wgpu::{
    self, BlendComponent, BlendFactor, BlendOperation, TextureViewDimension,
};

/// Tints multiply, and the least depth stays.
pub(crate) const BLENDING: wgpu::BlendState = wgpu::BlendState {
    color: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::Src,
        operation: BlendOperation::Add,
    },
    alpha: BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Min,
    },
};

/// A layer for each of the sun's.
#[derive(Debug)]
pub(crate) struct TintMap {
    pub view: wgpu::TextureView,
    layers: Vec<wgpu::TextureView>,
}

impl TintMap {
    /// It has half the side of the shadow map, since a texel takes twice the bytes, and starts white.
    pub fn new(context: &Context, shadow_size: u32) -> Result<Self, Error> {
        let (gpu, what, side) = (&context.gpu, "glass shadows", shadow_size as usize / 2);
        let dimension = TextureViewDimension::D2Array;
        let mut descriptor =
            gpu.describe(what, HDR_FORMAT, dimension, [side, side, SUN_LAYERS as usize])?;
        descriptor.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
        let texture = gpu.empty_texture(&descriptor)?;
        let layers = (0..SUN_LAYERS).map(|layer| layer_view(&texture, layer)).collect();
        let map = Self { view: gpu.view_as(what, &texture, dimension)?, layers };
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        for layer in [ShadowLayer::Still, ShadowLayer::Moving] {
            map.pass(&mut encoder, layer);
        }
        gpu.guard(what, || context.queue().submit([encoder.finish()])).map(|_| map)
    }

    /// Begins a pass that starts with no pane in a layer.
    pub fn pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        layer: ShadowLayer,
    ) -> wgpu::RenderPass<'e> {
        color_pass(encoder, "glass shadows", &self.layers[layer as usize], wgpu::Color::WHITE)
    }
}
