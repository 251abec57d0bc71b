//! What a renderer is asked for, and what it did.

use crate::bloom::Bloom;
use crate::frame::{Camera, Frame};
use crate::lighting::Lighting;
use crate::object::Object;
use crate::particles::Particles;
use crate::records::ShadowLayer;

/// A camera, and all that it sees besides the scene.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shot<'a> {
    /// The camera, the sun, the sky and the exposure. The scene adds its lights and its movers.
    pub frame: Frame<'a>,
    /// The environment, and local lights that are in no scene.
    pub lighting: Lighting<'a>,
    /// Added in the resolve.
    pub bloom: Option<Bloom>,
    /// The view's mask, in place of the scene's.
    pub layers: Option<u32>,
    /// Objects outside the scene that cast shadows, each into a layer. They are not culled, and when they
    /// change you [say so](super::Scene::mark_shadows_stale).
    pub casters: &'a [(&'a Object, ShadowLayer)],
    /// Drawn in this order, after the blended. They are not culled, and no capture has them.
    pub particles: &'a [&'a Particles],
}

impl<'a> Shot<'a> {
    /// From this camera, under the default sun and sky.
    pub fn new(camera: Camera) -> Self {
        Frame { camera, ..Frame::default() }.into()
    }

    setters!(with_bloom => bloom: Option<Bloom>);
    setters!(with_layers => layers: Option<u32>);
    setters!(with_lighting => lighting: Lighting<'a>);
    setters!(with_casters => casters: &'a [(&'a Object, ShadowLayer)]);
    setters!(with_particles => particles: &'a [&'a Particles]);
}

impl<'a> From<Frame<'a>> for Shot<'a> {
    fn from(frame: Frame<'a>) -> Self {
        Self { frame, ..Self::default() }
    }
}

/// Counts of what a frame drew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawn {
    /// The draws of meshes, crowds, sprites, record meshes and overlays in the picture.
    pub draws: usize,
    /// The instances in those draws. A mesh or a sprite is one.
    pub instances: usize,
    /// Those that are shown and on the view's layers, and that the camera cannot see.
    pub culled: usize,
    /// The draws in all shadow maps, pages and tiles.
    pub shadow_draws: usize,
    /// The draws, those of the sky and of particles too, that were left out for want of a pipeline.
    pub skipped: usize,
}
