//! What a camera or a light can see.

use super::bounds::Bounds;
use drift_types::glam::{Mat4, Vec3, Vec4};

/// Six planes that face inwards. One at an infinite distance has no direction, and passes everything.
pub(super) struct Frustum([Vec4; 6]);

impl Frustum {
    pub fn new(clip_from_world: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self([w + x, w - x, w + y, w - y, z, w - z])
    }

    /// False only if no part of the box is seen.
    pub fn may_see(&self, bounds: Bounds) -> bool {
        let is_inside = |plane: &Vec4| {
            let farthest = Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), bounds.max, bounds.min);
            plane.dot(farthest.extend(1.0)) >= 0.0
        };
        !bounds.is_empty() && self.0.iter().all(is_inside)
    }
}
