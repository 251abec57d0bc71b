//! The records of particles.

use drift_types::glam::{Vec2, Vec3, Vec4};
use drift_types::{GpuStruct, Vertex};

/// A square that faces the camera. It is drawn while `0 <= age < lifetime`, so one that is all zeroes
/// is not.
#[derive(Clone, Copy, Debug, PartialEq, GpuStruct, Vertex)]
#[vertex(instance, storage)]
pub struct Particle {
    /// Its centre, in the world.
    pub position: Vec3,
    /// In seconds.
    pub age: f32,
    /// In metres a second. Drawing does not read it.
    pub velocity: Vec3,
    /// The age at which it is gone.
    pub lifetime: f32,
    /// Multiplies the map: its light, or its albedo if it is lit, and its alpha in `w`.
    pub color: Vec4,
    /// The metres along its side.
    pub size: f32,
    /// The radians by which it is turned, anticlockwise on the screen.
    pub rotation: f32,
    /// What a second adds to its size. Drawing does not read it.
    pub growth: f32,
    /// What a second adds to its rotation. Drawing does not read it.
    pub spin: f32,
}

impl Default for Particle {
    /// White, 1 m across and still, with a second to live.
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            age: 0.0,
            velocity: Vec3::ZERO,
            lifetime: 1.0,
            color: Vec4::ONE,
            size: 1.0,
            rotation: 0.0,
            growth: 0.0,
            spin: 0.0,
        }
    }
}

/// The uniform of a draw of particles.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[gpu(uniform)]
pub(crate) struct ParticleLook {
    /// The columns and the rows of the map's cells.
    pub flipbook: Vec2,
    /// The shares of a life over which a particle fades in and out.
    pub age_fade: Vec2,
    /// The depths between which it fades in. They are equal if it does not.
    pub near_fade: Vec2,
    /// The gap to the scene over which it fades in.
    pub softness: f32,
    /// Whether its light is added to what is behind it.
    pub is_added: bool,
    /// Whether it is a soft disc, for want of a map.
    pub is_disc: bool,
    /// Zero.
    pub reserved: [Vec4; 4],
}
