//! Rays, and what they meet.

use super::bounds::Bounds;
use crate::frame::Camera;
use drift_types::glam::{Affine3A, Vec2, Vec3};

/// How far outside a triangle a ray may pass and still meet it, as a share of its size. It closes the
/// cracks that rounding leaves between neighbours.
const OVERLAP: f32 = 1e-5;

/// Half of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it goes. It need not be of unit length.
    pub direction: Vec3,
}

impl Ray {
    /// The ray from a camera through a place in its picture of `size` pixels. Places count from the top
    /// left corner, so the middle of the first pixel is (0.5, 0.5).
    pub fn through_pixel(camera: &Camera, pixel: Vec2, size: [u32; 2]) -> Self {
        let clip =
            (pixel / Vec2::from(size.map(|side| side as f32)) * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let view_from_clip = camera.clip_from_view.inverse();
        let seen = |depth| view_from_clip.project_point3(clip.extend(depth));
        let (origin, direction) = match camera.clip_from_view.z_axis.w != 0.0 {
            true => (Vec3::ZERO, seen(0.5)),
            false => (seen(0.0).with_z(seen(0.0).z.max(seen(1.0).z)), Vec3::NEG_Z),
        };
        let world_from_view = camera.view_from_world.inverse();
        Self {
            origin: world_from_view.transform_point3(origin),
            direction: world_from_view.transform_vector3(direction).normalize_or_zero(),
        }
    }

    /// The direction is not normalised, so that a distance along it is the same in both spaces.
    pub(super) fn transformed(&self, transform: Affine3A) -> Self {
        let direction = transform.transform_vector3(self.direction);
        Self { origin: transform.transform_point3(self.origin), direction }
    }

    /// A function that says how far along the ray a box starts, which is 0 from inside it.
    pub(super) fn box_test(&self) -> impl Fn(&Bounds) -> Option<f32> + use<> {
        let (origin, per_metre) = (self.origin, self.direction.recip());
        // Along an axis that the ray does not follow, the products would be infinite or not numbers.
        let is_level = !per_metre.is_finite_mask();
        move |bounds| {
            let (low, high) = (bounds.min - origin, bounds.max - origin);
            let is_beside = is_level & (low.cmpgt(Vec3::ZERO) | high.cmplt(Vec3::ZERO));
            let (a, b) = (low * per_metre, high * per_metre);
            let enters = Vec3::select(is_level, Vec3::ZERO, a.min(b)).max_element().max(0.0);
            let leaves = Vec3::select(is_level, Vec3::INFINITY, a.max(b)).min_element();
            let meets = enters <= leaves * (1.0 + OVERLAP) && !is_beside.any();
            (meets && !bounds.is_empty()).then_some(enters)
        }
    }

    /// How far along the ray it meets a triangle, and the weight of each corner there.
    pub(super) fn meets(&self, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec3)> {
        let (normal, offset) = ((b - a).cross(c - a), self.origin - a);
        let (swept, scale) = (offset.cross(self.direction), -self.direction.dot(normal).recip());
        let (u, v) = ((c - a).dot(swept) * scale, (a - b).dot(swept) * scale);
        let (distance, weights) = (offset.dot(normal) * scale, Vec3::new(1.0 - u - v, u, v));
        let is_inside = weights.cmpge(Vec3::splat(-OVERLAP)).all();
        (is_inside && (0.0..f32::INFINITY).contains(&distance)).then_some((distance, weights))
    }
}
