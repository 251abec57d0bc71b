//! The records of lights.

use drift_types::GpuStruct;
use drift_types::glam::{Mat4, Vec2, Vec3};

/// The most point lights that shade without `CLUSTERED`.
pub const MAX_PLAIN_LIGHTS: usize = 256;
/// The most area lights.
pub const MAX_AREA_LIGHTS: usize = 32;
/// The most point lights that one froxel lists.
pub const LIGHTS_PER_FROXEL: usize = 76;
/// How many froxels there are across the screen, up it, and in depth.
pub const FROXELS: [u32; 3] = [16, 9, 24];

/// How a point light fades at a distance `d` within its range `r`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, GpuStruct)]
#[non_exhaustive]
pub enum Falloff {
    /// `(1 - (d/r)⁴)² / max(d², 0.01)`, as a real light does.
    #[default]
    InverseSquare,
    /// `(1 - d/r)²`, which is easier to place by eye.
    Smooth,
}

/// A light that shines all around a point.
#[derive(Clone, Copy, Debug, PartialEq, GpuStruct)]
pub struct PointLight {
    /// In the world.
    pub position: Vec3,
    /// The metres at which it has faded to nothing.
    pub range: f32,
    /// What a white, matt surface that faces it reflects, before the falloff.
    pub color: Vec3,
    /// How it fades.
    pub falloff: Falloff,
}

impl Default for PointLight {
    fn default() -> Self {
        Self { position: Vec3::ZERO, range: 10.0, color: Vec3::ONE, falloff: Falloff::default() }
    }
}

/// The point lights of the plain loop.
#[derive(Clone, Debug, GpuStruct)]
#[gpu(uniform)]
pub struct PointLights {
    /// How many there are.
    pub count: u32,
    /// The lights from here on are in the light volume too.
    pub first_baked: u32,
    /// The lights.
    pub lights: [PointLight; MAX_PLAIN_LIGHTS],
}

/// The point lights that froxels list.
#[derive(Clone, Debug, GpuStruct)]
pub struct ClusteredLights {
    /// How many there are.
    pub count: u32,
    /// The lights from here on are in the light volume too.
    pub first_baked: u32,
    /// The lights.
    pub lights: Vec<PointLight>,
}

/// The lights that reach one froxel.
#[derive(Clone, Debug, GpuStruct)]
pub struct Froxel {
    /// How many there are.
    pub count: u32,
    /// Their indices, in order.
    pub lights: [u32; LIGHTS_PER_FROXEL],
}

/// How the view is cut into froxels.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
pub struct Clusters {
    /// The camera's view matrix.
    pub view_from_world: Mat4,
    /// The camera's projection.
    pub clip_from_view: Mat4,
    /// The depth from which slices grow.
    pub near: f32,
    /// The depth at which the last slice would end.
    pub far: f32,
}

/// An area light. It shines along `cross(up, right)`.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[non_exhaustive]
pub struct Panel {
    /// In the world.
    pub center: Vec3,
    /// The metres from the centre at which it has faded to nothing.
    pub range: f32,
    /// The unit vector along its width.
    pub right: Vec3,
    /// How far its barn doors stand out from it.
    pub door_depth: f32,
    /// The unit vector along its height.
    pub up: Vec3,
    /// How far its barn doors flare for each metre that they stand out.
    pub door_slope: f32,
    /// The colour of its face.
    pub radiance: Vec3,
    /// Whether it shines backwards too.
    pub two_sided: bool,
    /// Half its width and height.
    pub half_size: Vec2,
}

/// The area lights.
#[derive(Clone, Debug, Default, GpuStruct)]
#[gpu(uniform)]
pub struct Panels {
    /// How many there are.
    pub count: u32,
    /// The lights.
    pub panels: [Panel; MAX_AREA_LIGHTS],
}

/// Where a light volume is, and where it takes over from its lights.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
pub struct Volume {
    /// The lowest corner of its first cell.
    pub origin: Vec3,
    /// The side of a cell, which one brick covers.
    pub cell_size: f32,
    /// The metres from the eye at which it starts to take over.
    pub fade_start: f32,
    /// The metres from the eye at which it has taken over.
    pub fade_end: f32,
}
