//! Draws a scene to a picture.

use super::culling::List;
use super::passes::{Memory, Passes};
use super::shot::{Drawn, Shot};
use super::store::Scene;
use crate::context::Context;
use crate::error::Error;
use crate::hdr::{HdrTarget, Resolve};
use crate::painter::{Coat, Painter};
use crate::particles::Particles;
use crate::target::TargetFormats;
use crate::view::View;
use drift_runtime::Warmup;
use drift_runtime::wgpu::{self, TextureFormat};

const SHADOW_SIZE: u32 = 2048;

/// One camera's view of a scene, with its shadow maps and its HDR target.
///
/// It holds one frame at a time, so submit each before the next, or keep a renderer for each camera.
#[derive(Debug)]
pub struct Renderer {
    context: Context,
    view: View,
    painter: Painter,
    target: HdrTarget,
    output: TextureFormat,
    memory: Memory,
}

impl Renderer {
    /// For pictures of `size` pixels in the format `output`, which should be sRGB. It draws in half floats
    /// with 4x MSAA, and its shadow map has 2,048 texels to a side.
    pub fn new(context: &Context, size: [u32; 2], output: TextureFormat) -> Result<Self, Error> {
        Self::with_formats(context, size, output, TargetFormats::HDR.with_samples(4), SHADOW_SIZE)
    }

    /// As [`Self::new`], with the formats of its target and the size of its [`View`]'s shadow map.
    pub fn with_formats(
        context: &Context,
        size: [u32; 2],
        output: TextureFormat,
        formats: TargetFormats,
        shadow_size: u32,
    ) -> Result<Self, Error> {
        Ok(Self {
            target: HdrTarget::new(context, size, formats, output)?,
            view: View::new(context, shadow_size)?,
            painter: Painter::new(context, formats),
            context: context.clone(),
            output,
            memory: Memory::default(),
        })
    }

    /// Changes the size of its pictures. It does nothing if that is the same.
    pub fn resize(&mut self, size: [u32; 2]) -> Result<(), Error> {
        if size != self.target.size() {
            self.target = HdrTarget::new(&self.context, size, self.target.formats(), self.output)?;
        }
        Ok(())
    }

    /// Its target, which holds the last frame's light and depth.
    pub fn target(&self) -> &HdrTarget {
        &self.target
    }

    /// Queues the stand-ins of all that is in the scene, seen or not, under the lights of `shot`. Once
    /// they are ready, such a frame skips no draw. Returns all that the compiler has queued.
    pub fn warm(&mut self, scene: &mut Scene, shot: &Shot<'_>) -> Result<Warmup, Error> {
        let mut encoder = self.context.gpu.device().create_command_encoder(&Default::default());
        let parts = (scene, &mut self.view, &mut self.memory);
        let passes = Passes::new(
            &mut encoder,
            parts,
            (shot, shot.frame.camera, self.target.depth().texture()),
            !self.target.formats().has_half_floats(),
        )?;
        self.context.queue().submit([encoder.finish()]);
        for particles in shot.particles {
            _ = particles.warm(&self.target, &self.view)?;
        }
        passes.warm(shot, &self.painter, &self.view)
    }

    /// Draws a frame into `output`, and submits it: shadows, the opaque, the sky, skin, glass, the
    /// blended, particles and the resolve. It follows the compiler's policy, and leaves
    /// `Compiler::begin_frame` to you.
    pub fn draw(
        &mut self,
        scene: &mut Scene,
        shot: &Shot<'_>,
        output: &wgpu::TextureView,
    ) -> Result<Drawn, Error> {
        let context = self.context.clone();
        let mut encoder = context.gpu.device().create_command_encoder(&Default::default());
        let mut stages = self.begin(&mut encoder, scene, shot)?;
        let mut rest = || {
            let mut pass = stages.target().clear_pass(&mut encoder, wgpu::Color::BLACK);
            stages.draw_opaque(&mut pass)?;
            stages.draw_sky(&mut pass)?;
            // Ending a pass has a cost, most of all under MSAA.
            if stages.passes.len(List::Subsurface) + stages.passes.len(List::Glass) > 0 {
                drop(pass);
                stages.draw_subsurface(&mut encoder)?;
                stages.draw_glass(&mut encoder)?;
                pass = stages.target().pass(&mut encoder);
            }
            stages.draw_blended(&mut pass)?;
            drop(pass);
            stages.draw_particles(&mut encoder, shot.particles)?;
            stages.resolve(&mut encoder, output)
        };
        // The view counts its shadows as drawn, so they are submitted even if the rest has failed.
        let drawn = rest();
        context.gpu.guard("the frame", || context.queue().submit([encoder.finish()]))?;
        drawn
    }

    /// Starts a frame that you draw stage by stage, with passes of your own between them. This updates the
    /// scene and the view, and records the shadows. Submit `encoder` before the scene is updated again.
    pub fn begin<'a>(
        &'a mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &'a mut Scene,
        shot: &Shot<'_>,
    ) -> Result<Stages<'a>, Error> {
        let Self { view, painter, target, memory, .. } = self;
        let mut passes = Passes::new(
            encoder,
            (scene, view, memory),
            (shot, shot.frame.camera, target.depth().texture()),
            !target.formats().has_half_floats(),
        )?;
        passes.draw_shadows(encoder, shot, painter, view)?;
        let resolve = Resolve::of(&shot.frame).with_bloom(shot.bloom);
        Ok(Stages { passes, view, painter, target, resolve })
    }
}

/// The rest of a frame, from [`Renderer::begin`]. Call its `draw` methods in their order. Each takes a
/// pass of its [target](Self::target) and binds all that it needs, or records passes of its own.
pub struct Stages<'a> {
    passes: Passes<'a>,
    view: &'a mut View,
    painter: &'a Painter,
    target: &'a mut HdrTarget,
    resolve: Resolve,
}

impl Stages<'_> {
    /// The target, to begin passes in. The first should clear it.
    pub fn target(&self) -> &HdrTarget {
        self.target
    }

    /// The view, for draws of your own such as [`StaticDraws`](crate::StaticDraws).
    pub fn view(&self) -> &View {
        self.view
    }

    /// The painter, likewise.
    pub fn painter(&self) -> &Painter {
        self.painter
    }

    /// Draws what is not blended: the lower order first, and then the older node.
    pub fn draw_opaque(&mut self, pass: &mut wgpu::RenderPass<'_>) -> Result<(), Error> {
        self.draw_list(pass, List::Opaque)
    }

    /// Draws the environment or the sky, wherever nothing has written depth.
    pub fn draw_sky(&mut self, pass: &mut wgpu::RenderPass<'_>) -> Result<(), Error> {
        self.view.bind_pbr(pass);
        self.passes.drawn.skipped += usize::from(!self.painter.draw_sky(pass)?);
        Ok(())
    }

    /// Draws the skin that is blurred, if any is seen.
    pub fn draw_subsurface(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        let (passes, tools, list) =
            (&mut self.passes, (self.painter, &*self.view), List::Subsurface);
        let coat = Some(Coat::Subsurface(self.view));
        if passes.len(list) == 0 {
            return Ok(());
        }
        let draw = |pass: &mut wgpu::RenderPass<'_>| passes.draw_list(pass, tools, list, coat);
        if !self.target.draw_subsurface(encoder, self.view, draw)? {
            passes.drawn.skipped += passes.len(list);
        } else if passes.has_overlays(list) {
            passes.draw_list(&mut self.target.pass(encoder), tools, list, None)?;
        }
        Ok(())
    }

    /// Copies the picture so far and draws the glass over it, if any is seen.
    pub fn draw_glass(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        if self.passes.len(List::Glass) == 0 {
            return Ok(());
        }
        // Glass is about to write its depth over that of what is seen through it.
        if let Some(pages) = self.view.virtual_shadows() {
            pages.find_pages(encoder, self.target.depth().texture())?;
        }
        let backdrop = self.target.copy_backdrop(encoder, self.view)?;
        let (mut pass, tools) = (self.target.pass(encoder), (self.painter, &*self.view));
        self.passes.draw_list(&mut pass, tools, List::Glass, Some(Coat::Glass(&backdrop)))
    }

    /// Draws what is blended: the lower order first, and then from far to near.
    pub fn draw_blended(&mut self, pass: &mut wgpu::RenderPass<'_>) -> Result<(), Error> {
        self.draw_list(pass, List::Blended)
    }

    fn draw_list(&mut self, pass: &mut wgpu::RenderPass<'_>, list: List) -> Result<(), Error> {
        self.passes.draw_list(pass, (self.painter, self.view), list, Some(Coat::Picture(self.view)))
    }

    /// Records a pass of its own that draws each of `particles` in turn, such as the shot's.
    pub fn draw_particles(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        particles: &[&Particles],
    ) -> Result<(), Error> {
        let Self { passes, target, view, .. } = self;
        passes.drawn.skipped += Particles::draw_all(particles, encoder, target, view)?;
        Ok(())
    }

    /// Ends the frame. It asks for the pages of virtual shadows that the frame needed, and then adds
    /// bloom, exposes and tone maps into `output`.
    pub fn resolve(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        output: &wgpu::TextureView,
    ) -> Result<Drawn, Error> {
        if let Some(pages) = self.view.virtual_shadows() {
            pages.request_pages(encoder, self.target.depth().texture())?;
        }
        self.target.resolve(encoder, output, &self.resolve)?;
        Ok(self.passes.drawn)
    }
}

impl std::fmt::Debug for Stages<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stages").field("drawn", &self.passes.drawn).finish_non_exhaustive()
    }
}
