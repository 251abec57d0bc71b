//! The shape of a virtual shadow map.

use crate::check;
use crate::error::Error;
use crate::records::MAX_VIRTUAL_LEVELS;

const WHAT: &str = "frame.sun.shadows.settings";

/// The shape of a virtual shadow map. The default suits 1080p, and its pool takes 40 MB.
///
/// `lod_bias` and `page_budget` may change in any frame. Changing another field starts a new map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VirtualShadowSettings {
    /// The metres across a texel of the finest level.
    pub first_texel_size: f32,
    /// How many levels there are, up to 16. Each has twice the texel of the last.
    pub level_count: u32,
    /// The pages across a level's window around the camera: an even number, from 2 to 128.
    pub pages_per_level: u32,
    /// The texels across a page, from 8 to 1,024.
    pub page_size: u32,
    /// The texels that are drawn on each side of a page, from 2 to 16, so that filtering never
    /// reads its neighbour in the pool.
    pub border: u32,
    /// The pool holds the square of this many pages. It is up to 128.
    pub slots_per_axis: u32,
    /// The metres along the light, to each side of the camera, within which things cast shadows. A
    /// quarter of it may be lost, since the range follows the camera in steps.
    pub depth_extent: f32,
    /// Added to the level whose texel matches a pixel. At 1, a quarter as many pages are needed.
    pub lod_bias: f32,
    /// The most pages that are drawn in one frame.
    pub page_budget: u32,
}

impl Default for VirtualShadowSettings {
    fn default() -> Self {
        Self {
            first_texel_size: 1.0 / 256.0,
            level_count: 8,
            pages_per_level: 32,
            page_size: 128,
            border: 2,
            slots_per_axis: 24,
            depth_extent: 256.0,
            lod_bias: 0.0,
            page_budget: 32,
        }
    }
}

impl VirtualShadowSettings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        for (field, value, range) in [
            ("level_count", self.level_count, 1..=MAX_VIRTUAL_LEVELS as u32),
            ("pages_per_level", self.pages_per_level, 2..=128),
            ("page_size", self.page_size, 8..=1024),
            ("border", self.border, 2..=16),
            ("slots_per_axis", self.slots_per_axis, 1..=128),
            ("page_budget", self.page_budget, 1..=u32::MAX),
        ] {
            check::within(format_args!("{WHAT}.{field}"), value, range)?;
        }
        let side = self.pages_per_level;
        let cause = format_args!("is {side}, and must be even");
        check::that(side.is_multiple_of(2), format_args!("{WHAT}.pages_per_level"), cause)?;
        check::within(format_args!("{WHAT}.first_texel_size"), self.first_texel_size, 1e-6..=1e6)?;
        check::within(format_args!("{WHAT}.depth_extent"), self.depth_extent, 1e-3..=1e9)?;
        check::finite(format_args!("{WHAT}.lod_bias"), [self.lod_bias])
    }

    /// Whether pages that were drawn under `self` are right under `other`.
    pub(crate) fn has_pages_of(&self, other: &Self) -> bool {
        *self == Self { lod_bias: self.lod_bias, page_budget: self.page_budget, ..*other }
    }

    pub(crate) fn slot_size(&self) -> u32 {
        self.page_size + 2 * self.border
    }

    pub(crate) fn slot_count(&self) -> u32 {
        self.slots_per_axis.pow(2)
    }

    pub(crate) fn page_count(&self) -> u32 {
        self.level_count * self.pages_per_level.pow(2)
    }
}
