//! The records of cloth. Its positions are relative to an origin that follows the cloth, so that a
//! substep's small moves are not rounded away far from the world's.

use drift_types::GpuStruct;
use drift_types::glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

/// The most colliders of a cloth.
pub const MAX_COLLIDERS: usize = 32;

/// A solid that cloth stays out of: all that is within `radius` of a segment.
#[derive(Clone, Copy, Debug, Default, PartialEq, GpuStruct)]
#[non_exhaustive]
pub struct Collider {
    /// One end of the segment.
    pub start: Vec3,
    /// In metres.
    pub radius: f32,
    /// The other end.
    pub end: Vec3,
}

impl Collider {
    /// A ball.
    pub const fn sphere(center: Vec3, radius: f32) -> Self {
        Self::capsule(center, center, radius)
    }

    /// A rod with round ends, whose centres are `start` and `end`.
    pub const fn capsule(start: Vec3, end: Vec3, radius: f32) -> Self {
        Self { start, radius, end }
    }
}

/// All the vertices of a cloth that share a position.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
pub(crate) struct ClothParticle {
    /// Where it is within a substep.
    pub position: Vec3,
    /// 0 if it is pinned.
    pub inverse_mass: f32,
    /// Where the last substep left it.
    pub settled: Vec3,
    /// The metres that it may be from its skinned place.
    pub reach: f32,
    /// In metres a second.
    pub velocity: Vec3,
    /// Its skinned place at the start of the step.
    pub last_place: Vec3,
    /// Its skinned place at the end of the step.
    pub place: Vec3,
    /// Where the mesh has it.
    pub rest: Vec3,
    /// The joints that its place follows.
    pub joints: UVec4,
    /// The pull of each. They sum to 1.
    pub weights: Vec4,
    /// The start and the end of the corners that catch its wind.
    pub corners: UVec2,
}

/// A constraint on the distance between two particles of a cloth.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
pub(crate) struct ClothLink {
    /// The particles.
    pub ends: UVec2,
    /// Their distance at rest.
    pub rest_length: f32,
    /// The metres that it gives under a newton.
    pub compliance: f32,
}

/// A triangle of a cloth, as one of its particles sees it.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
pub(crate) struct ClothCorner {
    /// The other two particles, anticlockwise about the normal.
    pub others: UVec2,
    /// How much of the edge to each goes into the tangent.
    pub tangent: Vec2,
}

/// What a vertex of a cloth is made from.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
pub(crate) struct ClothVertex {
    /// The start and the end of the corners that give its normal and its tangent.
    pub corners: UVec2,
    /// The particle that it is at.
    pub particle: u32,
    /// The `w` of its tangent at rest.
    pub handedness: f32,
}

/// The uniform of one step of a cloth.
#[derive(Clone, Debug, Default, GpuStruct)]
#[gpu(uniform)]
pub(crate) struct ClothStep {
    /// In metres a second, each second.
    pub gravity: Vec3,
    /// The seconds of a substep.
    pub substep: f32,
    /// In metres a second.
    pub wind: Vec3,
    /// The share of a velocity that damping leaves after a substep.
    pub kept_velocity: f32,
    /// What positions are relative to.
    pub origin: Vec3,
    /// How many substeps there are.
    pub substep_count: u32,
    /// How far the origin has moved since the last step.
    pub shift: Vec3,
    /// How many colliders there are.
    pub collider_count: u32,
    /// Whether each particle starts still, at its skinned place.
    pub is_reset: bool,
    /// -1 if the joints mirror the cloth, and otherwise 1.
    pub facing: f32,
    /// The colliders at the start of the step.
    pub last_colliders: [Collider; MAX_COLLIDERS],
    /// The colliders at its end.
    pub colliders: [Collider; MAX_COLLIDERS],
}

/// The uniform of one dispatch of a cloth.
#[derive(Clone, Copy, Debug, Default, GpuStruct)]
#[gpu(uniform)]
pub(crate) struct ClothBatch {
    /// The start and the end of some links that share no particle.
    pub links: UVec2,
    /// The substep that is under way, from 1.
    pub substep: u32,
}
