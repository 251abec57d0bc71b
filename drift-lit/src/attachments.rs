//! A colour target with its depth buffer.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::target::TargetFormats;
use drift_runtime::wgpu::{self, LoadOp, TextureUsages};

#[derive(Debug)]
pub(crate) struct ColorTarget {
    /// It has one sample.
    pub resolved: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl ColorTarget {
    pub fn new(context: &Context, size: [u32; 2], formats: TargetFormats) -> Result<Self, Error> {
        let (gpu, TargetFormats { color, samples, .. }) = (&context.gpu, formats);
        let cause = format_args!("is {color:?}, which holds no colour");
        check::that(color.has_color_aspect(), "formats.color", cause)?;
        let read = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let multisampled =
            || gpu.attachment("formats.color", color, size, samples, TextureUsages::empty());
        Ok(Self {
            resolved: gpu.attachment("target", color, size, 1, read)?,
            multisampled: (samples != 1).then(multisampled).transpose()?,
        })
    }

    /// With `clear`, a pass starts from that colour.
    pub fn attachment(&self, clear: Option<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
        let load = clear.map_or(LoadOp::Load, LoadOp::Clear);
        wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(&self.resolved),
            depth_slice: None,
            resolve_target: self.multisampled.as_ref().map(|_| &self.resolved),
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        }
    }

    /// For a pass that starts from zeroes, and after which only the resolved texture is read.
    fn scratch_attachment(&self) -> wgpu::RenderPassColorAttachment<'_> {
        let mut attachment = self.attachment(Some(wgpu::Color::TRANSPARENT));
        if self.multisampled.is_some() {
            attachment.ops.store = wgpu::StoreOp::Discard;
        }
        attachment
    }
}

#[derive(Debug)]
pub(crate) struct Attachments {
    pub formats: TargetFormats,
    pub color: ColorTarget,
    pub depth: wgpu::TextureView,
}

impl Attachments {
    pub fn new(context: &Context, size: [u32; 2], formats: TargetFormats) -> Result<Self, Error> {
        let (gpu, TargetFormats { depth, samples, .. }) = (&context.gpu, formats);
        let color = ColorTarget::new(context, size, formats)?;
        let cause = format_args!("is {depth:?}, which holds no depth");
        check::that(depth.has_depth_aspect(), "formats.depth", cause)?;
        let (read, unread) = (TextureUsages::TEXTURE_BINDING, TextureUsages::empty());
        // WebGL2 has no multisampled texture that a shader can read.
        let is_gl = gpu.device().adapter_info().backend == wgpu::Backend::Gl;
        let depth_usage = if is_gl && samples > 1 { unread } else { read };
        Ok(Self {
            formats,
            color,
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
            color_attachments: &[Some(self.color.attachment(None))],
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
        self.pass_with(encoder, clear, &[])
    }

    /// The same with `more` targets after its own, which start as zeroes.
    pub fn pass_with<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        clear: Option<wgpu::Color>,
        more: &[ColorTarget],
    ) -> wgpu::RenderPass<'e> {
        let more = more.iter().map(ColorTarget::scratch_attachment);
        let colors = [self.color.attachment(clear)].into_iter().chain(more);
        let store = wgpu::StoreOp::Store;
        let far = clear.map_or(LoadOp::Load, |_| LoadOp::Clear(self.formats.far_depth()));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &Vec::from_iter(colors.map(Some)),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: far, store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
