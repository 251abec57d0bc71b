//! Soft shadows from a signed distance function, for baking.

use crate::check;
use crate::error::Error;
use drift_types::glam::Vec3;

/// No step is shorter than this share of the way, which bounds a march whatever the function gives.
const LEAST_STEP: f32 = 1.0 / 1024.0;
/// Within a penumbra a step is this share of the distance, which finds the least to within 1%.
const FINE_STEP: f32 = 0.25;

/// The solids of a bake, and the radius of the lights that they shade.
pub(super) struct Occluder<F> {
    pub distance: F,
    pub source_radius: f32,
}

impl<F: FnMut(Vec3) -> f32> Occluder<F> {
    pub fn distance_at(&mut self, position: Vec3) -> Result<f32, Error> {
        let metres = (self.distance)(position);
        check::that(!metres.is_nan(), "distance", format_args!("gives NaN at {position}"))?;
        Ok(metres)
    }

    /// The share of a light at `light` that reaches `position`.
    pub fn visibility(&mut self, position: Vec3, light: Vec3) -> Result<f32, Error> {
        let way = position.distance(light);
        let (mut least, mut share) = (1f32, LEAST_STEP);
        while share < 1.0 {
            let clearance = self.distance_at(position.lerp(light, share))?;
            if clearance <= 0.0 {
                return Ok(0.0);
            }
            least = least.min(clearance / (self.source_radius * share));
            // Nothing before this can come far enough into the cone to lower the least.
            let radius = least * self.source_radius;
            let safe = (clearance - radius * share) / (way + radius);
            share += safe.max(FINE_STEP * clearance / way).max(LEAST_STEP);
        }
        Ok(least)
    }
}
