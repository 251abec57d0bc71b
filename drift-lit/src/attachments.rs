//! A colour target with its depth buffer.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::target::TargetFormats;
use drift_runtime::wgpu::{self, LoadOp, TextureUsages};

#[derive(Debug)]
pub(crate) struct Attachments {
    pub formats: TargetFormats,
    /// It has one sample.
    pub color: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    pub depth: wgpu::TextureView,
}

impl Attachments {
    pub fn new(context: &Context, size: [u32; 2], formats: TargetFormats) -> Result<Self, Error> {
        let (gpu, TargetFormats { color, depth, samples, .. }) = (&context.gpu, formats);
        let cause = format_args!("is {color:?}, which holds no colour");
        check::that(color.has_color_aspect(), "formats.color", cause)?;
        let cause = format_args!("is {depth:?}, which holds no depth");
        check::that(depth.has_depth_aspect(), "formats.depth", cause)?;
        let (read, unread) = (TextureUsages::TEXTURE_BINDING, TextureUsages::empty());
        let multisampled = || gpu.attachment("formats.color", color, size, samples, unread);
        // WebGL2 has no multisampled texture that a shader can read.
        let is_gl = gpu.device().adapter_info().backend == wgpu::Backend::Gl;
        let depth_usage = if is_gl && samples > 1 { unread } else { read };
        Ok(Self {
            formats,
            color: gpu.attachment("target", color, size, 1, read | TextureUsages::COPY_SRC)?,
            multisampled: (samples != 1).then(multisampled).transpose()?,
            depth: gpu.attachment("formats.depth", depth, size, samples, depth_usage)?,
        })
    }

    /// Goes on from the last pass, and lets shaders read the depth buffer, which is attached only if
    /// `tests_depth`. GL cannot do both.
    pub fn depth_reading_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        tests_depth: bool,
    ) -> wgpu::RenderPass<'e> {
        let (view, depth_ops, stencil_ops) = (&self.depth, None, None);
        let depth = wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("over the scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.color),
                depth_slice: None,
                resolve_target: self.multisampled.as_ref().map(|_| &self.color),
                ops: wgpu::Operations { load: LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: tests_depth.then_some(depth),
            ..Default::default()
        })
    }

    /// With `clear`, the pass starts from that colour and the far plane.
    pub fn pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        clear: Option<wgpu::Color>,
    ) -> wgpu::RenderPass<'e> {
        let store = wgpu::StoreOp::Store;
        let far = clear.map_or(LoadOp::Load, |_| LoadOp::Clear(self.formats.far_depth()));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.color),
                depth_slice: None,
                resolve_target: self.multisampled.as_ref().map(|_| &self.color),
                ops: wgpu::Operations { load: clear.map_or(LoadOp::Load, LoadOp::Clear), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: far, store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
