//! Draws the scene: two shadow passes, then the sky and the objects.

use super::{Scene, Shot};
use drift_lit::shaders::{DEPTH, DepthKey, LIT, LitKey, SKY, Shadows, SkyKey};
use drift_lit::{Context, Error, Object, ShadowLayer, View, mesh_state, shadow_state, sky_state};
use drift_runtime::{Pick, RenderPipelines, all_or_none, wgpu};

const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct Renderer {
    context: Context,
    pub view: View,
    pub lit: RenderPipelines<LitKey>,
    pub depth: RenderPipelines<DepthKey>,
    pub sky: RenderPipelines<SkyKey>,
    /// The depth buffer of the last frame.
    pub depth_buffer: Option<wgpu::TextureView>,
    /// Where the still casters were last drawn, and with which keys.
    still_casters: (Shadows, Vec<DepthKey>),
}

/// An object, with the pipelines of its picture and its shadow.
struct Draw<'a> {
    object: &'a Object,
    layer: ShadowLayer,
    key: LitKey,
    lit: Pick<'a, wgpu::RenderPipeline>,
    depth: Pick<'a, wgpu::RenderPipeline>,
}

impl Renderer {
    /// A renderer for targets of `format`, which should be an sRGB one.
    pub fn new(
        context: &Context,
        format: wgpu::TextureFormat,
        shadow_size: u32,
    ) -> Result<Self, Error> {
        let compiler = context.compiler();
        let opaque = mesh_state("opaque")
            .with_target(format)
            .with_depth(DEPTH_FORMAT, wgpu::CompareFunction::Less);
        Ok(Self {
            context: context.clone(),
            view: View::new(
                context,
                shadow_size.min(compiler.device().limits().max_texture_dimension_2d),
            )?,
            lit: compiler.render(&LIT, opaque),
            depth: compiler.render(&DEPTH, shadow_state()),
            sky: compiler.render(&SKY, sky_state(DEPTH_FORMAT).with_target(format)),
            depth_buffer: None,
            still_casters: Default::default(),
        })
    }

    /// Draws and submits a frame. Returns how many objects were left out for want of a pipeline.
    pub fn draw(
        &mut self,
        scene: &mut Scene,
        shot: &Shot,
        target: &wgpu::TextureView,
    ) -> Result<usize, Error> {
        self.draw_with(scene, shot, shot.features, target)
    }

    /// As [`Self::draw`], with `features` in place of the shot's.
    pub fn draw_with(
        &mut self,
        scene: &mut Scene,
        shot: &Shot,
        features: impl Fn(LitKey) -> LitKey,
        target: &wgpu::TextureView,
    ) -> Result<usize, Error> {
        let size = target.texture().size();
        let depth_buffer = self.depth_buffer_of(size);
        let mut encoder =
            self.context.compiler().device().create_command_encoder(&Default::default());
        scene.advance_to(shot.time)?;
        self.view
            .update(&mut encoder, &scene.frame(shot, size.width as f32 / size.height as f32))?;

        let mut draws = Vec::new();
        for (object, layer) in scene.objects() {
            let key = features(object.key(self.view.key()));
            let statuses = [
                self.lit.get_with(key, shot.policy)?,
                self.depth.get_with(key.into(), shot.policy)?,
            ];
            draws.extend(all_or_none(statuses).map(|[lit, depth]| Draw {
                object,
                layer,
                key,
                lit,
                depth,
            }));
        }

        let casters = |layer| draws.iter().filter(move |draw| draw.layer == layer);
        let cast = |pass: &mut wgpu::RenderPass<'_>, layer| {
            for draw in casters(layer) {
                draw.depth.bind(pass);
                draw.object.draw(pass);
            }
        };
        if self.view.key().shadows() != Shadows::Off {
            let keys = casters(ShadowLayer::Still).map(|draw| draw.key.into()).collect();
            let still_casters = (self.view.key().shadows(), keys);
            let have_changed = still_casters != self.still_casters;
            self.still_casters = still_casters;
            if let Some(shadows) = self.view.virtual_shadows() {
                shadows.draw_pages(&mut encoder, |pass, _| {
                    cast(pass, ShadowLayer::Still);
                    Ok(())
                })?;
                if have_changed {
                    shadows.clear();
                }
            } else if have_changed || self.view.is_still_layer_stale() {
                cast(
                    &mut self.view.shadow_pass(&mut encoder, ShadowLayer::Still),
                    ShadowLayer::Still,
                );
            }
            cast(
                &mut self.view.shadow_pass(&mut encoder, ShadowLayer::Moving),
                ShadowLayer::Moving,
            );
        }

        let mut pass = begin_pass(&mut encoder, target, &depth_buffer);
        self.view.bind(&mut pass);
        if let Some(sky) = self.sky.get_with(SkyKey::new(), shot.policy)?.ready() {
            sky.bind(&mut pass);
            pass.draw(0..3, 0..1);
        }
        for draw in &draws {
            draw.lit.bind(&mut pass);
            draw.object.draw(&mut pass);
        }
        drop(pass);
        if let Some(shadows) = self.view.virtual_shadows() {
            shadows.request_pages(&mut encoder, depth_buffer.texture())?;
        }
        self.context.queue().submit([encoder.finish()]);
        Ok(scene.objects().count() - draws.len())
    }

    fn depth_buffer_of(&mut self, size: wgpu::Extent3d) -> wgpu::TextureView {
        self.depth_buffer.take_if(|view| view.texture().size() != size);
        let create = || {
            let texture = super::picture::target(
                self.context.compiler().device(),
                [size.width, size.height],
                DEPTH_FORMAT,
                wgpu::TextureUsages::TEXTURE_BINDING,
            );
            texture.create_view(&Default::default())
        };
        self.depth_buffer.get_or_insert_with(create).clone()
    }
}

fn begin_pass<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    color: &wgpu::TextureView,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'e> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("gallery"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                store: wgpu::StoreOp::Store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
