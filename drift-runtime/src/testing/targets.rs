//! The textures that a check of stand-ins draws on.

use wgpu::TextureAspect;

/// Unlike what most shaders draw, and not 0, which would hide a blend that multiplies.
const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.2, g: 0.4, b: 0.6, a: 0.8 };

/// What a render state draws on.
pub(super) struct Targets {
    pub colors: Vec<Option<wgpu::Texture>>,
    pub depth: Option<wgpu::Texture>,
    /// The depth that everything is in front of.
    pub far: f32,
}

impl Targets {
    pub fn begin<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        fn clear<V>(to: V) -> wgpu::Operations<V> {
            wgpu::Operations { load: wgpu::LoadOp::Clear(to), store: wgpu::StoreOp::Store }
        }
        let view = |texture: &Option<wgpu::Texture>| {
            Some(texture.as_ref()?.create_view(&Default::default()))
        };
        let (colors, depth) = (Vec::from_iter(self.colors.iter().map(view)), view(&self.depth));
        let colors = colors.iter().map(|view| {
            let (view, ops) = (view.as_ref()?, clear(BACKGROUND));
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(colors),
            depth_stencil_attachment: depth.as_ref().map(|view| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: view.texture().format().has_depth_aspect().then(|| clear(self.far)),
                    stencil_ops: view.texture().format().has_stencil_aspect().then(|| clear(0)),
                }
            }),
            ..Default::default()
        })
    }

    pub fn aspects(&self) -> impl Iterator<Item = (String, (&wgpu::Texture, TextureAspect))> {
        let colors = self.colors.iter().enumerate().filter_map(|(index, texture)| {
            Some((format!("target {index}"), (texture.as_ref()?, TextureAspect::All)))
        });
        let others =
            [("the depth", TextureAspect::DepthOnly), ("the stencil", TextureAspect::StencilOnly)];
        colors.chain(others.into_iter().filter_map(|(name, aspect)| {
            let texture = self.depth.as_ref()?;
            texture
                .format()
                .aspect_specific_format(aspect)
                .map(|_| (name.to_owned(), (texture, aspect)))
        }))
    }
}
