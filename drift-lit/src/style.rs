//! What differs between instances, besides where they are.

use crate::check;
use crate::error::Error;
use crate::records;
use drift_types::glam::{Vec2, Vec3, Vec4};

/// How an instance looks, or an object that has no instances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Multiplies the albedo.
    pub tint: Vec3,
    /// The share of its pixels that it keeps, from 0 to 1.
    pub opacity: f32,
    /// Its part of the lightmap: a scale in `xy` and a bias in `zw`. Zero means the material's.
    pub lightmap_region: Vec4,
    /// How far it is into the clip at time 0, in seconds.
    pub phase: f32,
    /// How fast it plays the clip. It may be negative.
    pub rate: f32,
    /// Keeps just the pixels that `opacity` would drop. Two draws that differ only in this cover
    /// each pixel once, which fades one into the other.
    pub complement: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            tint: Vec3::ONE,
            opacity: 1.0,
            lightmap_region: Vec4::ZERO,
            phase: 0.0,
            rate: 1.0,
            complement: false,
        }
    }
}

impl Style {
    pub(crate) fn record(&self) -> Result<records::Style, Error> {
        check::color("style.tint", self.tint)?;
        check::fraction("style.opacity", self.opacity)?;
        check::finite("style.lightmap_region", self.lightmap_region.to_array())?;
        check::finite("style.phase", [self.phase])?;
        check::finite("style.rate", [self.rate])?;
        Ok(records::Style {
            color: self.tint.extend(self.opacity),
            lightmap_region: self.lightmap_region,
            clock: Vec2::new(self.phase, self.rate),
            complement: self.complement,
        })
    }
}

impl records::Style {
    /// Whether it needs `DITHER_OPACITY`.
    pub(crate) fn fades(&self) -> bool {
        self.color.w < 1.0 || self.complement
    }
}
