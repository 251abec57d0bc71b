//! Making spherical harmonics.

use crate::records::Harmonics;
use drift_types::glam::Vec3;
use std::f32::consts::PI;

/// Directions enough to find nine smooth coefficients to about a thousandth.
const SAMPLES: u16 = 2048;

impl Harmonics {
    /// The same radiance from every side.
    pub fn flat(radiance: Vec3) -> Self {
        let mut coefficients = [Vec3::ZERO; 9];
        coefficients[0] = radiance / basis(Vec3::Y)[0];
        Self { coefficients }
    }

    /// Projects an environment, which gives the radiance that comes from each unit direction.
    pub fn from_radiance(mut radiance: impl FnMut(Vec3) -> Vec3) -> Self {
        let golden_angle = PI * (3.0 - 5f32.sqrt());
        let solid_angle = 4.0 * PI / f32::from(SAMPLES);
        let mut coefficients = [Vec3::ZERO; 9];
        for sample in (0..SAMPLES).map(f32::from) {
            let y = 1.0 - (2.0 * sample + 1.0) / f32::from(SAMPLES);
            let ((sin, cos), radius) = ((sample * golden_angle).sin_cos(), (1.0 - y * y).sqrt());
            let direction = Vec3::new(radius * cos, y, radius * sin);
            let light = radiance(direction) * solid_angle;
            for (coefficient, weight) in coefficients.iter_mut().zip(basis(direction)) {
                *coefficient += light * weight;
            }
        }
        Self { coefficients }
    }
}

fn basis(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    let (first, second) = (0.488_603, 1.092_548);
    [
        0.282_095,
        first * y,
        first * z,
        first * x,
        second * x * y,
        second * y * z,
        0.315_392 * (3.0 * z * z - 1.0),
        second * x * z,
        0.546_274 * (x * x - y * y),
    ]
}
