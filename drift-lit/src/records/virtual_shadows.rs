//! The records of the virtual shadow map.

use drift_types::GpuStruct;
use drift_types::glam::{IVec2, Mat4, UVec2, Vec2, Vec3};

/// In place of an index: there is no such row.
pub const NO_ROW: u32 = u32::MAX;

/// The most levels that a virtual shadow map can have.
pub const MAX_VIRTUAL_LEVELS: usize = 16;

/// The shadows of a directional light. Their visibilities multiply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, GpuStruct)]
#[gpu(name = "shadow_directional")]
pub struct ShadowDirectional {
    /// The first layer that it reads of the ordinary shadow map.
    pub first_cascade: u32,
    /// How many layers it reads.
    pub cascade_count: u32,
    /// Its `shadow_virtual` row, or `0xFFFFFFFF` if it has none.
    pub virtual_map: u32,
}

/// A clipmap of pages around the camera, each level's texel twice the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, GpuStruct)]
#[gpu(name = "shadow_virtual")]
pub struct ShadowVirtual {
    /// From the world to light space: a rotation about the origin, with light going down -z.
    pub view: Mat4,
    /// Where the camera is.
    pub camera_position: Vec3,
    /// `2 tan(fov / 2) / view height`, or 0 with no field of view.
    pub pixel_angle: f32,
    /// The metres along the light at which the depth range starts.
    pub near: f32,
    /// The metres along the light at which it ends.
    pub far: f32,
    /// The metres across a texel of the finest level.
    pub first_texel_size: f32,
    /// Added to the level whose texel matches a pixel.
    pub lod_bias: f32,
    /// Its first `shadow_virtual_level` row.
    pub first_level: u32,
    /// How many levels it has.
    pub level_count: u32,
    /// The pages across a level's window.
    pub pages_per_level: u32,
    /// The texels across a page.
    pub page_size: u32,
    /// The texels that a slot has on each side of its page.
    pub border: u32,
    /// The texel of the pool at which its slots start.
    pub pool_origin: UVec2,
    /// The slots across its part of the pool.
    pub slots_per_axis: u32,
    /// Its first `shadow_virtual_page` row.
    pub first_page: u32,
    /// How many page rows it has.
    pub page_count: u32,
    /// Its first `shadow_virtual_slot` row.
    pub first_slot: u32,
    /// How many slots it has.
    pub slot_count: u32,
}

/// The window of pages that one level shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, GpuStruct)]
#[gpu(name = "shadow_virtual_level")]
pub struct ShadowVirtualLevel {
    /// The window's first page, counted from the origin of light space.
    pub origin: IVec2,
    /// The metres across a texel.
    pub texel_size: f32,
    /// The window's first page row, counted from the map's.
    pub first_page: u32,
}

/// A row of the page table.
#[derive(Clone, Copy, Debug, PartialEq, GpuStruct)]
#[gpu(name = "shadow_virtual_page")]
pub struct ShadowVirtualPage {
    /// The slot that holds the page, or `0xFFFFFFFF` if none does.
    pub slot: u32,
    /// The map's `near` when the page was drawn.
    pub near: f32,
}

/// What a slot of the pool shows, in light space. An empty slot has `min` above `max`.
#[derive(Clone, Copy, Debug, PartialEq, GpuStruct)]
#[gpu(name = "shadow_virtual_slot")]
pub struct ShadowVirtualSlot {
    /// The lower corner, border included.
    pub min: Vec2,
    /// The upper corner.
    pub max: Vec2,
}

/// The rows of the sun's virtual shadow map.
#[derive(Clone, Copy, Debug, GpuStruct)]
#[non_exhaustive]
pub struct VirtualRows {
    /// The virtual maps.
    pub maps: [ShadowVirtual; 1],
    /// Their levels.
    pub levels: [ShadowVirtualLevel; MAX_VIRTUAL_LEVELS],
    /// From the camera's clip space, for finding the pages that it sees.
    pub world_from_clip: Mat4,
    /// The sun.
    pub sun: ShadowDirectional,
    /// The low bits of the map's own count of frames.
    pub frame: u32,
}

impl Default for VirtualRows {
    /// No virtual map, so that the sun reads both layers of the ordinary one.
    fn default() -> Self {
        Self {
            maps: Default::default(),
            levels: Default::default(),
            world_from_clip: Mat4::IDENTITY,
            sun: ShadowDirectional { first_cascade: 0, cascade_count: 2, virtual_map: NO_ROW },
            frame: 0,
        }
    }
}

/// A sphere around a caster that has moved, changed shape, appeared or gone since the last frame.
#[derive(Clone, Copy, Debug, PartialEq, GpuStruct)]
pub struct Mover {
    /// Its centre in the last frame.
    pub before: Vec3,
    /// The radius, in metres.
    pub radius: f32,
    /// Its centre in this frame.
    pub after: Vec3,
}

impl Mover {
    /// A caster that has changed in place.
    pub const fn at(center: Vec3, radius: f32) -> Self {
        Self { before: center, radius, after: center }
    }
}
