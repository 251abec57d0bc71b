//! Draws a scene to a map.

use super::culling::List;
use super::passes::{Memory, Passes};
use super::shot::{Drawn, Shot};
use super::store::Scene;
use crate::capture::Capture;
use crate::error::Error;
use crate::painter::Coat;
use drift_runtime::{Warmup, wgpu};

/// Fills a [`Capture`] from a scene: meshes only, as radiance, with no sky, curve or bloom. Its glass
/// is blended, and its skin is not blurred.
#[derive(Debug)]
pub struct CaptureRenderer {
    capture: Capture,
    memory: Memory,
}

impl CaptureRenderer {
    /// A renderer for this capture.
    pub fn new(capture: Capture) -> Self {
        Self { capture, memory: Memory::default() }
    }

    /// The capture, whose map a material can have.
    pub fn capture(&self) -> &Capture {
        &self.capture
    }

    /// As [`Renderer::warm`](super::Renderer::warm).
    pub fn warm(&mut self, scene: &mut Scene, shot: &Shot<'_>) -> Result<Warmup, Error> {
        let (context, camera) = (scene.context.clone(), self.capture.fit(shot.frame.camera));
        let mut encoder = context.gpu.device().create_command_encoder(&Default::default());
        let depth = self.capture.depth().clone();
        let parts = (scene, self.capture.view_mut(), &mut self.memory);
        let passes = Passes::new(&mut encoder, parts, (shot, camera, &depth), true)?;
        context.queue().submit([encoder.finish()]);
        passes.warm(shot, self.capture.painter(), self.capture.view())
    }

    /// Records the shadows and the picture, from the shot's camera at the map's own aspect. Submit
    /// `encoder` before the scene is updated again.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &mut Scene,
        shot: &Shot<'_>,
    ) -> Result<Drawn, Error> {
        let Self { capture, memory } = self;
        let (painter, camera) = (capture.painter().clone(), capture.fit(shot.frame.camera));
        let depth = capture.depth().clone();
        let mut passes = Passes::new(
            encoder,
            (scene, capture.view_mut(), memory),
            (shot, camera, &depth),
            true,
        )?;
        passes.draw_shadows(encoder, shot, &painter, capture.view_mut())?;
        capture.draw(encoder, |pass, painter, view| {
            [List::Opaque, List::Blended].into_iter().try_for_each(|list| {
                passes.draw_list(pass, (painter, view), list, Some(Coat::Picture(view)))
            })
        })?;
        if let Some(pages) = capture.view_mut().virtual_shadows() {
            pages.request_pages(encoder, &depth)?;
        }
        Ok(passes.drawn)
    }
}
